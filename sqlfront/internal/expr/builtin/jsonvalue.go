package builtin

import (
	"cmp"
	"strings"

	"github.com/dolthub/go-mysql-server/sql"

	"github.com/layersql/layersql/sqlfront/internal/expr"
	"github.com/layersql/layersql/sqlfront/internal/sqlerr"
	"github.com/layersql/layersql/sqlfront/internal/syntax"
	"github.com/layersql/layersql/sqlfront/internal/value"
)

// The arguments of JSON_VALUE with its clauses, as package syntax spells them out. A
// response is a keyword, NULL, ERROR or DEFAULT, and is followed by its default.
const (
	returningArgument = 2 // a NULL of the type
	onEmptyArgument   = 3
	onErrorArgument   = 5
)

// jsonValueLength is that of a result without RETURNING.
const jsonValueLength = 512

func init() {
	define(
		function{name: "json_value", params: params{asWritten, jsonPath}, result: fixed(returnedText(jsonValueLength)), bind: bindJSONValue},
		function{
			name: syntax.JSONValueFunction, params: params{asWritten, jsonPath, asWritten, asWritten, asWritten, asWritten, asWritten},
			takesNulls: true, result: returnedType, bind: bindJSONValue, spell: spellJSONValue,
		},
	)
}

func returnedText(length int64) value.Type {
	return value.StringType(length, sql.Collation_utf8mb4_0900_bin)
}

func returnedType(b *expr.Builder, c *call) value.Type {
	switch t := c.written[returningArgument].Type; {
	case t.Base == value.Null:
		return returnedText(jsonValueLength)
	case t.IsString():
		length := cmp.Or(int64(t.Length), anyLength)
		if t.Collation == b.Collation {
			return returnedText(length)
		}
		return value.StringType(length, t.Collation)
	default:
		return t
	}
}

func spellJSONValue(args []string) string {
	spelled := "json_value(" + args[0] + ", " + args[1]
	if _, target, ok := strings.Cut(args[returningArgument], " as "); ok {
		spelled += " returning " + strings.TrimSuffix(target, ")")
	}
	for i, event := range [...]string{onEmptyArgument: " on empty", onErrorArgument: " on error"} {
		switch {
		case event == "":
		case strings.HasSuffix(args[i], "'error'"):
			spelled += " error" + event
		case strings.HasSuffix(args[i], "'default'"):
			spelled += " default " + args[i+1] + event
		}
	}
	return spelled + ")"
}

// response is an ON EMPTY or an ON ERROR clause. The zero response gives NULL.
type response struct {
	fails    bool
	fallback value.Value
}

func (r response) to(fault error) (value.Value, error) {
	if r.fails {
		return null, fault
	}
	return r.fallback, nil
}

func (c *call) responseAt(b *expr.Builder, i int) (response, error) {
	if i >= len(c.written) {
		return response{}, nil
	}
	keyword, _ := b.Constant(b.AsString(c.written[i]))
	given, known := b.Constant(c.written[i+1])
	if !known {
		return response{}, sqlerr.New(sqlerr.Syntax, "You have an error in your SQL syntax: the DEFAULT of JSON_VALUE must be a literal")
	}
	stored, loss := value.Store(&value.Context{Mode: b.Mode}, given.Clone(), c.written[i+1].Type, c.result)
	if !loss.IsSlight() {
		return response{}, sqlerr.New(sqlerr.NumericOverflow, "%s DEFAULT value is out of range in 'json_value'", returnedName(c.result))
	}
	return response{fails: keyword.Str() == "error", fallback: stored}, nil
}

func returnedName(t value.Type) string {
	switch {
	case t.IsString():
		return "STRING"
	case t.Base == value.BigInt && t.Unsigned:
		return "UNSIGNED"
	case t.Base == value.BigInt:
		return "SIGNED"
	}
	return strings.ToUpper(t.Name())
}

func bindJSONValue(b *expr.Builder, c *call) (body, error) {
	onEmpty, err := c.responseAt(b, onEmptyArgument)
	if err != nil {
		return nil, err
	}
	onError, err := c.responseAt(b, onErrorArgument)
	if err != nil {
		return nil, err
	}
	return func(c *call, env *expr.Env, v []value.Value) (value.Value, error) {
		if v[0].IsNull() || v[1].IsNull() {
			return null, nil
		}
		path, err := c.path(env, v, 1)
		if err != nil {
			return null, err
		}
		document, err := parseDocument(v[0], c.args[0].Type, "json_value", 0)
		if sqlerr.Is(err, invalidJSONText) && !onError.fails {
			env.Warn(invalidJSONText, "%s", sqlerr.From(err).Message)
			return onError.fallback, nil
		} else if err != nil {
			return null, err
		}
		found := path.Find(make([]any, 0, 1), document.Document())
		switch {
		case len(found) == 0:
			return onEmpty.to(sqlerr.New(missingJSONValue, "No value was found by 'json_value' on the specified path."))
		case len(found) > 1:
			return onError.to(sqlerr.New(severalJSONValues, "More than one value was found by 'json_value' on the specified path."))
		}
		result, loss := fromJSON(env, found[0], c.result)
		if !loss.IsSlight() {
			return onError.to(sqlerr.New(sqlerr.NumericOverflow, "%s value is out of range in 'json_value'", returnedName(c.result)))
		}
		return result, nil
	}, nil
}

// fromJSON converts a part of a document to a type. JSON's null becomes NULL.
func fromJSON(env *expr.Env, part any, to value.Type) (value.Value, value.Loss) {
	switch {
	case part == nil:
		return null, value.NoLoss
	case to.Base == value.JSON:
		return value.Document(part), value.NoLoss
	}
	v := value.String(value.UnquotedJSON(part))
	if to.IsNumber() {
		v = env.Numeric(value.Document(part), value.JSONType)
	}
	return value.Store(&env.Context, v, value.TypeOfValue(v, value.DefaultCollation), to)
}
