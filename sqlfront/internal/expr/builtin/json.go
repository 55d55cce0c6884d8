package builtin

import (
	"errors"
	"slices"
	"strings"

	"github.com/dolthub/go-mysql-server/sql"

	"github.com/layersql/layersql/sqlfront/internal/expr"
	"github.com/layersql/layersql/sqlfront/internal/expr/builtin/jsonpath"
	"github.com/layersql/layersql/sqlfront/internal/sqlerr"
	"github.com/layersql/layersql/sqlfront/internal/value"
)

func init() {
	define(
		function{name: "json_array", params: params{jsonValue}, optional: 1, repeats: 1, result: jsonTyped, eval: jsonArray},
		function{name: "json_object", params: params{jsonKey, jsonValue}, optional: 2, repeats: 2, result: jsonTyped, eval: jsonObject},
		function{name: "json_extract", params: params{document, jsonPath}, repeats: 1, result: jsonTyped, eval: jsonExtract},
		function{name: "json_keys", params: params{document, jsonPath}, optional: 1, result: jsonTyped, eval: jsonKeys},
		function{name: "json_length", params: params{document, jsonPath}, optional: 1, result: bigint, eval: jsonLength},
		function{name: "json_depth", params: params{document}, result: bigint, eval: jsonDepth},
		function{name: "json_type", params: params{document}, result: jsonText(17), eval: jsonType},
		function{name: "json_valid", params: params{asWritten}, result: boolean, eval: jsonValid},
		function{name: "json_pretty", params: params{document}, result: jsonText(anyLength), eval: jsonPretty},
		function{name: "json_quote", params: params{asWritten}, eval: jsonQuote, result: func(b *expr.Builder, c *call) value.Type {
			return jsonText(6*c.args[0].Type.Width()+2)(b, c)
		}},
		function{name: "json_unquote", params: params{asWritten}, eval: jsonUnquote, result: func(b *expr.Builder, c *call) value.Type {
			return jsonText(c.args[0].Type.Width())(b, c)
		}},
		function{name: "json_storage_size", params: params{document}, result: bigint, eval: jsonStorageSize},
		function{name: "json_storage_free", params: params{document}, result: bigint, eval: jsonStorageFree},
	)
}

func jsonText(length int64) typing { return fixed(value.StringType(length, sql.Collation_utf8mb4_bin)) }

func errBinaryJSON() error {
	return sqlerr.New(binaryJSON, "Cannot create a JSON value from a string with CHARACTER SET 'binary'.")
}

// asDocument returns argument i of a function as JSON.
func asDocument(b *expr.Builder, arg *expr.Expr, function string, i int) *expr.Expr {
	if arg.Type.Base == value.JSON {
		return arg
	}
	return converted(b, arg, value.JSONType, onlyForNull, func(_ *expr.Env, v value.Value, from value.Type) (value.Value, error) {
		return parseDocument(v, from, function, i)
	})
}

// AsDocument returns the first argument of a function such as JSON_TABLE as JSON. A string is parsed.
func AsDocument(b *expr.Builder, arg *expr.Expr, function string) *expr.Expr {
	return asDocument(b, arg, function, 0)
}

func parseDocument(v value.Value, from value.Type, function string, i int) (value.Value, error) {
	switch {
	case from.Base == value.JSON:
		return v, nil
	case !from.IsString():
		const message = "Invalid data type for JSON data in argument %d to function %s; a JSON string or JSON type is required."
		return null, sqlerr.New(notJSON, message, i+1, function)
	case from.IsBinary():
		return null, errBinaryJSON()
	}
	parsed, err := value.ParseJSON(v.Str())
	if _, malformed := errors.AsType[*value.JSONSyntaxError](err); malformed {
		return null, sqlerr.New(invalidJSONText, "Invalid JSON text in argument %d to function %s: %v.", i+1, function, err)
	}
	return parsed, err
}

// checkedDocument refuses a document that is too deep to be stored or read again.
func checkedDocument(tree any) (value.Value, error) {
	if value.JSONDepth(tree) > value.MaxJSONDepth {
		return null, value.ErrJSONTooDeep()
	}
	return value.Document(tree), nil
}

var jsonNull = value.Document(nil)

func asJSONValue(arg *expr.Expr) *expr.Expr {
	return &expr.Expr{Type: value.JSONType, Volatility: arg.Volatility, Eval: func(env *expr.Env) (value.Value, error) {
		v, err := arg.Eval(env)
		if v.IsNull() || err != nil {
			return jsonNull, err
		}
		return value.Document(env.ToJSON(v, arg.Type)), nil
	}}
}

func asJSONKey(b *expr.Builder, arg *expr.Expr) *expr.Expr {
	key := b.AsString(arg)
	return &expr.Expr{Type: key.Type, Volatility: arg.Volatility, Eval: func(env *expr.Env) (value.Value, error) {
		v, err := key.Eval(env)
		switch {
		case err != nil:
			return null, err
		case v.IsNull():
			return null, sqlerr.New(nullMemberName, "JSON documents may not contain NULL member names.")
		case key.Type.IsBinary():
			return null, errBinaryJSON()
		}
		return v, nil
	}}
}

// path compiles argument i.
func (c *call) path(env *expr.Env, v []value.Value, i int) (jsonpath.Path, error) {
	return c.paths[i](env, v[i].Str())
}

// singularPath is path where no wildcard or range is allowed.
func (c *call) singularPath(env *expr.Env, v []value.Value, i int) (jsonpath.Path, error) {
	path, err := c.path(env, v, i)
	if path.IsPlural() {
		return nil, sqlerr.New(pluralPath, "In this situation, path expressions may not contain the * and ** tokens or an array range.")
	}
	return path, err
}

// part returns the first argument, or the part of it that argument i selects if the call has one.
func (c *call) part(env *expr.Env, v []value.Value, i int) (part any, found bool, err error) {
	if i >= len(v) {
		return v[0].Document(), true, nil
	}
	path, err := c.singularPath(env, v, i)
	if err != nil {
		return nil, false, err
	}
	part, found = path.Lookup(v[0].Document())
	return part, found, nil
}

func jsonArray(_ *call, _ *expr.Env, v []value.Value) (value.Value, error) {
	array := make([]any, len(v))
	for i := range v {
		array[i] = v[i].Document()
	}
	return checkedDocument(array)
}

func jsonObject(_ *call, _ *expr.Env, v []value.Value) (value.Value, error) {
	object := make(map[string]any, len(v)/2)
	for member := range slices.Chunk(v, 2) {
		object[strings.Clone(member[0].Str())] = member[1].Document()
	}
	return checkedDocument(object)
}

// jsonExtract gives an array for several paths, or for one that could select several values.
func jsonExtract(c *call, env *expr.Env, v []value.Value) (value.Value, error) {
	var found []any
	for i := 1; i < len(v); i++ {
		path, err := c.path(env, v, i)
		if err != nil {
			return null, err
		}
		if len(v) > 2 || path.IsPlural() {
			found = path.Find(found, v[0].Document())
		} else if only, ok := path.Lookup(v[0].Document()); ok {
			return value.Document(only), nil
		}
	}
	if len(found) == 0 {
		return null, nil
	}
	return value.Document(found), nil
}

func jsonKeys(c *call, env *expr.Env, v []value.Value) (value.Value, error) {
	part, _, err := c.part(env, v, 1)
	object, ok := part.(map[string]any)
	if !ok {
		return null, err
	}
	keys := make([]any, 0, len(object))
	for _, key := range value.SortedKeys(object) {
		keys = append(keys, key)
	}
	return value.Document(keys), nil
}

func jsonLength(c *call, env *expr.Env, v []value.Value) (value.Value, error) {
	part := v[0]
	if len(v) > 1 {
		var err error
		if part, err = jsonExtract(c, env, v); part.IsNull() {
			return null, err
		}
	}
	if object, ok := part.Document().(map[string]any); ok {
		return value.Int(int64(len(object))), nil
	}
	return value.Int(int64(len(jsonpath.AsArray(part.Document())))), nil
}

func jsonDepth(_ *call, _ *expr.Env, v []value.Value) (value.Value, error) {
	return value.Int(levels(v[0].Document())), nil
}

// levels is the depth of a document, in which a scalar or an empty container counts as one.
func levels(tree any) (below int64) {
	switch node := tree.(type) {
	case []any:
		for _, element := range node {
			below = max(below, levels(element))
		}
	case map[string]any:
		for _, member := range node {
			below = max(below, levels(member))
		}
	}
	return below + 1
}

func jsonType(_ *call, _ *expr.Env, v []value.Value) (value.Value, error) {
	return value.String(value.JSONTypeName(v[0].Document())), nil
}

func jsonValid(c *call, _ *expr.Env, v []value.Value) (value.Value, error) {
	_, err := parseDocument(v[0], c.args[0].Type, c.name, 0)
	if sqlerr.Is(err, sqlerr.Code(value.ErrJSONTooDeep().Num)) {
		return null, err
	}
	return value.Bool(err == nil), nil
}

func (c *call) requireText() error {
	switch t := c.args[0].Type; {
	case !t.IsString():
		return sqlerr.New(wrongArgumentType, "Incorrect type for argument 1 in function %s.", c.name)
	case t.IsBinary():
		return errBinaryJSON()
	}
	return nil
}

func jsonQuote(c *call, _ *expr.Env, v []value.Value) (value.Value, error) {
	if err := c.requireText(); err != nil {
		return null, err
	}
	return value.Bytes(value.AppendJSON(nil, v[0].Str())), nil
}

func jsonUnquote(c *call, _ *expr.Env, v []value.Value) (value.Value, error) {
	if v[0].Kind() == value.KindJSON {
		return value.String(value.UnquotedJSON(v[0].Document())), nil
	}
	if err := c.requireText(); err != nil {
		return null, err
	}
	if s := v[0].Str(); len(s) < 2 || s[0] != '"' || s[len(s)-1] != '"' {
		return value.String(s), nil
	}
	parsed, err := parseDocument(v[0], c.args[0].Type, c.name, 0)
	if err != nil {
		return null, err
	}
	return value.String(value.UnquotedJSON(parsed.Document())), nil
}

func jsonPretty(_ *call, _ *expr.Env, v []value.Value) (value.Value, error) {
	return value.Bytes(appendPretty(nil, v[0].Document(), "\n")), nil
}

// appendPretty puts each cell and member on its own line, which starts as newline does.
func appendPretty(dst []byte, tree any, newline string) []byte {
	inner := newline + "  "
	if array, _ := tree.([]any); len(array) > 0 {
		separator := byte('[')
		for _, element := range array {
			dst = appendPretty(append(append(dst, separator), inner...), element, inner)
			separator = ','
		}
		return append(append(dst, newline...), ']')
	}
	if object, _ := tree.(map[string]any); len(object) > 0 {
		separator := byte('{')
		for _, key := range value.SortedKeys(object) {
			dst = value.AppendJSON(append(append(dst, separator), inner...), key)
			dst = appendPretty(append(dst, ": "...), object[key], inner)
			separator = ','
		}
		return append(append(dst, newline...), '}')
	}
	return value.AppendJSON(dst, tree)
}

// jsonStorageSize is the size of the text, which is what a table stores.
func jsonStorageSize(_ *call, _ *expr.Env, v []value.Value) (value.Value, error) {
	return value.Int(int64(len(value.AppendJSON(nil, v[0].Document())))), nil
}

// jsonStorageFree is always 0, since no document is changed in place.
func jsonStorageFree(*call, *expr.Env, []value.Value) (value.Value, error) { return value.Int(0), nil }
