package builtin

import (
	"slices"
	"strings"

	"github.com/layersql/layersql/sqlfront/internal/expr"
	"github.com/layersql/layersql/sqlfront/internal/expr/builtin/jsonpath"
	"github.com/layersql/layersql/sqlfront/internal/sqlerr"
	"github.com/layersql/layersql/sqlfront/internal/syntax"
	"github.com/layersql/layersql/sqlfront/internal/value"
)

func init() {
	// It gives a line for each distinct element, which is what a multi-valued index holds.
	define(function{
		name: syntax.ArrayFunction, params: params{document, asWritten}, takesNulls: true, result: fixed(value.BytesType(anyLength)),
		bind: bindArrayCast,
		spell: func(args []string) string {
			_, target, _ := strings.Cut(args[1], " as ")
			return "cast(" + args[0] + " as " + strings.TrimSuffix(target, ")") + " array)"
		},
	})
}

func bindArrayCast(_ *expr.Builder, c *call) (body, error) {
	t := c.args[1].Type
	switch {
	case t.IsString() && t.Length == 0:
		return nil, sqlerr.Unsupported("CAST-ing data to array of char/binary BLOBs")
	case !t.IsString() && !t.IsTemporal() && t.Base != value.BigInt && t.Base != value.Decimal:
		return nil, sqlerr.Unsupported("CAST-ing data to array of " + strings.ToUpper(t.Name()))
	}
	return func(_ *call, _ *expr.Env, v []value.Value) (value.Value, error) {
		if v[0].IsNull() {
			return null, nil
		}
		if _, isObject := v[0].Document().(map[string]any); isObject {
			return null, sqlerr.Unsupported("CAST-ing JSON OBJECT type to array")
		}
		var lines []string
		for _, element := range jsonpath.AsArray(v[0].Document()) {
			line, err := ArrayElement(element, t)
			if err != nil {
				return null, err
			}
			lines = append(lines, line+"\n")
		}
		slices.Sort(lines)
		return value.String(strings.Join(slices.Compact(lines), "")), nil
	}, nil
}

// ArrayElement returns the text under which an index of a type holds an element. It is the same
// for elements that are equal as JSON, in any session, and is part of the stored format.
func ArrayElement(element any, t value.Type) (string, error) {
	if value.JSONDepth(element) > 0 {
		return "", sqlerr.New(nestedElement, "Cannot store an array or an object in a scalar key part of the index.")
	}
	ctx, given := new(value.Context), value.String(value.UnquotedJSON(element))
	if number := ctx.Numeric(value.Document(element), value.JSONType); number.Kind() != value.KindString {
		given = value.String(plainDigits(ctx, number))
	}
	stored, loss := value.Store(ctx, given, value.TypeOfValue(given, value.DefaultCollation), t)
	switch {
	case loss == value.OutOfRange:
		return "", sqlerr.New(elementOutOfRange, "Value is out of range for functional index")
	case loss == value.TooLong:
		return "", sqlerr.New(elementTooLong, "Data too long for functional index.")
	case element == nil || !loss.IsSlight():
		return "", sqlerr.New(invalidElement, "Invalid JSON value for CAST for functional index.")
	}
	return string(value.AppendJSON(nil, ctx.ToText(stored, t))), nil
}

// plainDigits spells equal numbers alike, whatever their types.
func plainDigits(ctx *value.Context, number value.Value) string {
	t := value.TypeOfValue(number, value.Binary)
	digits := ctx.ToText(value.ParseDecimal(ctx.ToText(number, t)), value.FreeDecimalType)
	if strings.Contains(digits, ".") {
		digits = strings.TrimSuffix(strings.TrimRight(digits, "0"), ".")
	}
	return digits
}
