package builtin

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/santhosh-tekuri/jsonschema/v6"

	"github.com/layersql/layersql/sqlfront/internal/expr"
	"github.com/layersql/layersql/sqlfront/internal/sqlerr"
	"github.com/layersql/layersql/sqlfront/internal/value"
)

func init() {
	define(
		function{name: "json_schema_valid", params: params{document, document}, result: boolean, nulls: onlyForNull,
			bind: validating(func(fault *jsonschema.ValidationError) value.Value { return value.Bool(fault == nil) })},
		function{name: "json_schema_validation_report", params: params{document, document}, result: jsonTyped,
			bind: validating(validationReport)},
	)
}

// validating binds a function of the way in which a document fails a schema, or of nil.
func validating(answer func(fault *jsonschema.ValidationError) value.Value) func(*expr.Builder, *call) (body, error) {
	return func(b *expr.Builder, c *call) (body, error) {
		compile := cached(b, func(text string) (*jsonschema.Schema, error) { return compileSchema(c.name, text) })
		if v, ok := b.Peek(c.written[0]); ok && !v.IsNull() && c.written[0].Volatility == expr.Fixed && v.Kind() == value.KindString {
			// The schema of a CHECK is compiled once, and not for each statement.
			if schema, err := compileSchema(c.name, v.Str()); err == nil {
				compile = func(*expr.Env, string) (*jsonschema.Schema, error) { return schema, nil }
			}
		}
		return func(_ *call, env *expr.Env, v []value.Value) (value.Value, error) {
			schema, err := compile(env, env.ToText(v[0], value.JSONType))
			if err != nil {
				return null, err
			}
			instance, err := jsonschema.UnmarshalJSON(strings.NewReader(env.ToText(v[1], value.JSONType)))
			if err != nil {
				return null, err
			}
			fault, _ := errors.AsType[*jsonschema.ValidationError](schema.Validate(instance))
			return answer(fault), nil
		}, nil
	}
}

// noReferences keeps a schema from reading files or the network.
type noReferences struct{}

func (noReferences) Load(string) (any, error) { return nil, errors.ErrUnsupported }

// compileSchema reads any schema by draft 4, and checks no formats, as MySQL does.
func compileSchema(function, text string) (*jsonschema.Schema, error) {
	const location = "layersql:///schema.json"
	parsed, err := jsonschema.UnmarshalJSON(strings.NewReader(text))
	object, isObject := parsed.(map[string]any)
	if !isObject || err != nil {
		return nil, sqlerr.New(wrongJSONType, "Invalid JSON type in argument 1 to function %s; an object is required.", function)
	}
	maps.DeleteFunc(object, func(key string, _ any) bool { return key == "$schema" || key == "id" })
	compiler := jsonschema.NewCompiler()
	compiler.DefaultDraft(jsonschema.Draft4)
	compiler.UseLoader(noReferences{})
	for _, format := range strings.Fields("date date-time time duration email hostname ipv4 ipv6 uri uri-reference uuid json-pointer") {
		compiler.RegisterFormat(&jsonschema.Format{Name: format, Validate: func(any) error { return nil }})
	}
	if err := compiler.AddResource(location, object); err != nil {
		return nil, err
	}
	schema, err := compiler.Compile(location)
	if _, isRemote := errors.AsType[*jsonschema.LoadURLError](err); isRemote {
		return nil, sqlerr.Unsupported("references in JSON Schema")
	} else if err != nil {
		return nil, errWrongArguments(function + ": the schema is not one of JSON Schema, draft 4")
	}
	return schema, nil
}

// validationReport tells of the first failure, in the order of the document.
func validationReport(fault *jsonschema.ValidationError) value.Value {
	if fault == nil {
		return value.Document(map[string]any{"valid": true})
	}
	for len(fault.Causes) > 0 && (len(fault.ErrorKind.KeywordPath()) == 0 || fault.ErrorKind.KeywordPath()[0] == "$ref") {
		fault = slices.MinFunc(fault.Causes, func(a, b *jsonschema.ValidationError) int {
			return slices.Compare(a.InstanceLocation, b.InstanceLocation)
		})
	}
	keyword := "not" // the only one for which the library names none
	if path := fault.ErrorKind.KeywordPath(); len(path) > 0 {
		keyword = path[0]
	}
	_, fragment, _ := strings.Cut(fault.SchemaURL, "#")
	inSchema, inDocument := "#"+fragment, strings.Join(append([]string{"#"}, fault.InstanceLocation...), "/")
	const reason = "The JSON document location '%s' failed requirement '%s' at JSON Schema location '%s'"
	return value.Document(map[string]any{
		"valid": false, "reason": fmt.Sprintf(reason, inDocument, keyword, inSchema),
		"schema-location": inSchema, "document-location": inDocument, "schema-failed-keyword": keyword,
	})
}
