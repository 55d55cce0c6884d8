package builtin

import (
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/dolthub/go-mysql-server/sql"

	"github.com/layersql/layersql/sqlfront/internal/expr"
	"github.com/layersql/layersql/sqlfront/internal/expr/builtin/jsonpath"
	"github.com/layersql/layersql/sqlfront/internal/sqlerr"
	"github.com/layersql/layersql/sqlfront/internal/value"
)

func init() {
	define(
		function{name: "json_contains", params: params{document, document, jsonPath}, optional: 1, result: boolean, eval: jsonContains},
		function{name: "json_contains_path", params: params{document, ownText, jsonPath}, repeats: 1, result: boolean, eval: containsPath},
		function{name: "json_overlaps", params: params{document, document}, result: boolean, eval: jsonOverlaps},
		function{name: "member_of", params: params{asWritten, document}, result: boolean, eval: memberOf,
			spell: func(args []string) string { return "(" + args[0] + " member of (" + args[1] + "))" }},
		function{name: "json_search", params: params{document, ownText, text, ownText, jsonPath}, optional: 2, repeats: 1,
			takesNulls: true, result: jsonTyped, eval: jsonSearch},
	)
}

func hasElement(array []any, wanted any) bool {
	return slices.ContainsFunc(array, func(element any) bool { return value.EqualJSON(element, wanted) })
}

func memberOf(c *call, env *expr.Env, v []value.Value) (value.Value, error) {
	return value.Bool(hasElement(jsonpath.AsArray(v[1].Document()), env.ToJSON(v[0], c.args[0].Type))), nil
}

func jsonContains(c *call, env *expr.Env, v []value.Value) (value.Value, error) {
	target, found, err := c.part(env, v, 2)
	if !found {
		return null, err
	}
	return value.Bool(contains(target, v[1].Document())), nil
}

func contains(target, candidate any) bool {
	switch container := target.(type) {
	case map[string]any:
		wanted, isObject := candidate.(map[string]any)
		for key, member := range wanted {
			if own, ok := container[key]; !ok || !contains(own, member) {
				return false
			}
		}
		return isObject
	case []any:
		for _, wanted := range jsonpath.AsArray(candidate) {
			// A cell that is an array is sought only in such cells, and any other in all.
			_, nested := wanted.([]any)
			holds := func(element any) bool {
				_, isArray := element.([]any)
				return (isArray || !nested) && contains(element, wanted)
			}
			if !slices.ContainsFunc(container, holds) {
				return false
			}
		}
		return true
	}
	return value.EqualJSON(target, candidate)
}

func jsonOverlaps(_ *call, _ *expr.Env, v []value.Value) (value.Value, error) {
	a, b := v[0].Document(), v[1].Document()
	first, isObject := a.(map[string]any)
	second, alsoObject := b.(map[string]any)
	if !isObject || !alsoObject {
		others := jsonpath.AsArray(b)
		return value.Bool(slices.ContainsFunc(jsonpath.AsArray(a), func(element any) bool { return hasElement(others, element) })), nil
	}
	for key, member := range first {
		if other, ok := second[key]; ok && value.EqualJSON(member, other) {
			return value.Bool(true), nil
		}
	}
	return value.Bool(false), nil
}

// wantsAll reads the argument that is 'one' or 'all'.
func (c *call) wantsAll(v value.Value) (bool, error) {
	all := strings.EqualFold(v.Str(), "all")
	if !all && !strings.EqualFold(v.Str(), "one") {
		return false, sqlerr.New(notOneOrAll, "The oneOrAll argument to %s may take these values: 'one' or 'all'.", c.name)
	}
	return all, nil
}

func containsPath(c *call, env *expr.Env, v []value.Value) (value.Value, error) {
	all, err := c.wantsAll(v[1])
	if err != nil {
		return null, err
	}
	for i := 2; i < len(v); i++ {
		path, err := c.path(env, v, i)
		if err != nil {
			return null, err
		}
		if _, found := path.Lookup(v[0].Document()); found != all {
			return value.Bool(found), nil
		}
	}
	return value.Bool(all), nil
}

// jsonSearch gives the locations of the strings that are LIKE its third argument.
func jsonSearch(c *call, env *expr.Env, v []value.Value) (value.Value, error) {
	const escapeArgument, firstPath = 3, 4
	escape := `\`
	if len(v) > escapeArgument && v[escapeArgument].Str() != "" {
		escape = v[escapeArgument].Str()
	}
	if utf8.RuneCountInString(escape) > 1 {
		return null, errWrongArguments("ESCAPE")
	}
	if v[0].IsNull() || v[1].IsNull() {
		return null, nil
	}
	all, err := c.wantsAll(v[1])
	if err != nil || v[2].IsNull() {
		return null, err
	}
	roots := jsonpath.Path{}.Locate(v[0].Document())
	if len(v) > firstPath {
		roots = nil
	}
	for i := firstPath; i < len(v); i++ {
		if v[i].IsNull() {
			return null, nil
		}
		path, err := c.path(env, v, i)
		if err != nil {
			return null, err
		}
		roots = append(roots, path.Locate(v[0].Document())...)
	}
	collator := value.CollatorOf(sql.Collation_utf8mb4_bin)
	if c.written[2].Strength > expr.Coercible {
		collator = value.CollatorOf(c.collation)
	}
	found := locationsOf(roots, func(s string) bool { return collator.Like(s, v[2].Str(), escape) })
	switch {
	case len(found) == 0:
		return null, nil
	case len(found) == 1 || !all:
		return value.Document(found[0]), nil
	}
	return value.Document(found), nil
}

func locationsOf(roots []jsonpath.Match, wanted func(s string) bool) (found []any) {
	seen := make(map[string]bool)
	for _, root := range roots {
		for _, m := range root.Descendants() {
			if s, ok := m.Value.(string); ok && !seen[m.Location] && wanted(s) {
				seen[m.Location] = true
				found = append(found, m.Location)
			}
		}
	}
	return found
}
