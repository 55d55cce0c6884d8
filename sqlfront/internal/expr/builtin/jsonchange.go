package builtin

import (
	"maps"
	"slices"

	"github.com/layersql/layersql/sqlfront/internal/expr"
	"github.com/layersql/layersql/sqlfront/internal/expr/builtin/jsonpath"
	"github.com/layersql/layersql/sqlfront/internal/sqlerr"
	"github.com/layersql/layersql/sqlfront/internal/value"
)

// change returns a document with a value put at a path.
type change func(path jsonpath.Path, document, v any) (any, error)

func init() {
	anywhere := func(f func(path jsonpath.Path, document, v any) any) change {
		return func(path jsonpath.Path, document, v any) (any, error) { return f(path, document, v), nil }
	}
	for name, apply := range map[string]change{
		"json_set":          anywhere(jsonpath.Path.Set),
		"json_insert":       anywhere(jsonpath.Path.Insert),
		"json_replace":      anywhere(jsonpath.Path.Replace),
		"json_array_append": anywhere(jsonpath.Path.ArrayAppend),
		"json_array_insert": arrayInsert,
	} {
		define(function{name: name, params: params{document, jsonPath, jsonValue}, repeats: 2, result: jsonTyped, eval: apply.each})
	}
	define(
		function{name: "json_remove", params: params{document, jsonPath}, repeats: 1, result: jsonTyped, eval: jsonRemove},
		function{name: "json_merge_preserve", params: params{document, document}, repeats: 1, result: jsonTyped, eval: mergeAll},
		function{name: "json_merge", params: params{document, document}, repeats: 1, result: jsonTyped, bind: bindOldMerge},
		function{name: "json_merge_patch", params: params{document, document}, repeats: 1, takesNulls: true,
			result: jsonTyped, eval: patchAll},
	)
}

// each applies the change for every pair of a path and a value.
func (apply change) each(c *call, env *expr.Env, v []value.Value) (value.Value, error) {
	tree := v[0].Document()
	for i := 1; i < len(v); i += 2 {
		path, err := c.singularPath(env, v, i)
		if err != nil {
			return null, err
		}
		if tree, err = apply(path, tree, v[i+1].Document()); err != nil {
			return null, err
		}
	}
	return checkedDocument(tree)
}

func arrayInsert(path jsonpath.Path, document, v any) (any, error) {
	if !path.EndsInCell() {
		return nil, sqlerr.New(notArrayCell, "A path expression is not a path to a cell in an array.")
	}
	return path.ArrayInsert(document, v), nil
}

func jsonRemove(c *call, env *expr.Env, v []value.Value) (value.Value, error) {
	tree := v[0].Document()
	for i := 1; i < len(v); i++ {
		path, err := c.singularPath(env, v, i)
		if err != nil {
			return null, err
		}
		if len(path) == 0 {
			return null, sqlerr.New(emptyPath, "The path expression '$' is not allowed in this context.")
		}
		tree = path.Remove(tree)
	}
	return value.Document(tree), nil
}

func bindOldMerge(b *expr.Builder, _ *call) (body, error) {
	warnOnce := perExecution(b, func(env *expr.Env) struct{} {
		env.Warn(deprecated, "'JSON_MERGE' is deprecated and will be removed in a future release. "+
			"Please use JSON_MERGE_PRESERVE/JSON_MERGE_PATCH instead")
		return struct{}{}
	})
	return func(c *call, env *expr.Env, v []value.Value) (value.Value, error) {
		warnOnce(env)
		return mergeAll(c, env, v)
	}, nil
}

func mergeAll(_ *call, _ *expr.Env, v []value.Value) (value.Value, error) {
	tree := v[0].Document()
	for _, next := range v[1:] {
		tree = merge(tree, next.Document())
	}
	return checkedDocument(tree)
}

// merge unites two objects, and joins anything else as arrays.
func merge(a, b any) any {
	first, isObject := a.(map[string]any)
	second, alsoObject := b.(map[string]any)
	if !isObject || !alsoObject {
		return slices.Concat(jsonpath.AsArray(a), jsonpath.AsArray(b))
	}
	merged := maps.Clone(first)
	for key, member := range second {
		if old, ok := first[key]; ok {
			member = merge(old, member)
		}
		merged[key] = member
	}
	return merged
}

// patchAll is unknown after a NULL, until a patch that is no object replaces the whole.
func patchAll(_ *call, _ *expr.Env, v []value.Value) (value.Value, error) {
	result := v[0]
	for _, next := range v[1:] {
		if next.IsNull() {
			result = null
		} else if _, isObject := next.Document().(map[string]any); !isObject {
			result = next
		} else if !result.IsNull() {
			result = value.Document(patch(result.Document(), next.Document()))
		}
	}
	return result, nil
}

// patch follows RFC 7396.
func patch(target, changes any) any {
	members, isObject := changes.(map[string]any)
	if !isObject {
		return changes
	}
	old, _ := target.(map[string]any)
	patched := make(map[string]any, len(old))
	maps.Copy(patched, old)
	for key, member := range members {
		if member == nil {
			delete(patched, key)
		} else {
			patched[key] = patch(old[key], member)
		}
	}
	return patched
}
