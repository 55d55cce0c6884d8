package jsontable

import (
	"strings"

	"github.com/layersql/layersql/sqlfront/internal/expr/builtin/jsonpath"
	"github.com/layersql/layersql/sqlfront/internal/sqlerr"
	"github.com/layersql/layersql/sqlfront/internal/value"
)

const (
	invalidDefault sqlerr.Code = 1067
	missingValue   sqlerr.Code = 3665
	notScalar      sqlerr.Code = 3666
	outOfRange     sqlerr.Code = 3669
)

// Kind says what a column holds.
type Kind uint8

// The kinds of column.
const (
	Value      Kind = iota // what its path selects
	Exists                 // whether its path selects anything
	Ordinality             // the number of the row within its level, from 1
)

// Column is one column of a level.
type Column struct {
	Name     string
	Position int // in the whole table
	Kind     Kind
	Type     value.Type
	Path     jsonpath.Path

	OnEmpty, OnError Response
}

// Response is an ON EMPTY or ON ERROR clause. The zero value gives NULL.
type Response struct {
	Fails bool
	// Default is a document.
	Default any
}

// Check refuses a default that the column cannot hold in any session.
func (c *Column) Check() error {
	for _, response := range []Response{c.OnEmpty, c.OnError} {
		if _, err := c.convert(new(value.Context), response.Default); sqlerr.Is(err, notScalar) {
			return sqlerr.New(invalidDefault, "Invalid default value for '%s'", c.Name)
		}
	}
	return nil
}

func (c *Column) read(ctx *value.Context, item any, ordinal int) (value.Value, error) {
	if c.Kind == Ordinality {
		return value.Uint(uint64(ordinal)), nil
	}
	var one [1]any
	found := c.Path.Find(one[:0], item)
	switch {
	case c.Kind == Exists:
		return ctx.Assign(value.Bool(len(found) > 0), value.BigIntType, value.Target{Name: c.Name, Type: c.Type, Row: 1})
	case len(found) == 0 && c.OnEmpty.Fails:
		return value.Value{}, sqlerr.New(missingValue, "Missing value for JSON_TABLE column '%s'", c.Name)
	case len(found) == 0:
		return c.convert(ctx, c.OnEmpty.Default)
	}
	selected := found[0]
	if len(found) > 1 {
		selected = append([]any(nil), found...)
	}
	v, err := c.convert(ctx, selected)
	if err != nil && !c.OnError.Fails {
		return c.convert(ctx, c.OnError.Default)
	}
	return v, err
}

// convert gives a part of a document the column's type. It fails if that loses more than a rounding does.
func (c *Column) convert(ctx *value.Context, part any) (value.Value, error) {
	if part == nil {
		return value.Value{}, nil
	}
	if c.Type.Base == value.JSON {
		return value.Document(part), nil
	}
	switch part.(type) {
	case []any, map[string]any:
		return value.Value{}, sqlerr.New(notScalar, "Can't store an array or an object in the scalar JSON_TABLE column '%s'", c.Name)
	}
	stored, loss := c.store(ctx, c.scalar(part))
	switch {
	case loss.IsSlight():
		return stored, nil
	case c.Type.HasDate() && stored.Int() != c.Type.Zero().Int(): // Something follows the date, such as the Z of ISO 8601.
		return stored, nil
	case c.Type.IsNumber() && loss != value.OutOfRange:
		const message = "Invalid JSON value for CAST to %s from column %s at row 1"
		return stored, sqlerr.New(value.InvalidJSONCast, message, castName(c.Type), c.Name)
	}
	return stored, sqlerr.New(outOfRange, "Value is out of range for JSON_TABLE's column '%s'", c.Name)
}

func (c *Column) store(ctx *value.Context, given value.Value) (value.Value, value.Loss) {
	from := value.TypeOfValue(given, value.DefaultCollation)
	if c.Type.Base == value.Bit { // It would take the bytes of a string, and not the number that they spell.
		number, loss := value.Store(ctx, given, from, value.UnsignedType)
		if loss != value.NoLoss {
			return number, loss
		}
		given, from = number, value.UnsignedType
	}
	return value.Store(ctx, given, from, c.Type)
}

// scalar returns what JSON_UNQUOTE gives, except that true and false are numbers to a column of numbers.
func (c *Column) scalar(part any) value.Value {
	switch typed := part.(type) {
	case string:
		return value.String(typed)
	case bool:
		if c.Type.IsNumber() {
			return value.Bool(typed)
		}
	}
	return value.String(strings.Trim(string(value.AppendJSON(nil, part)), `"`))
}

func castName(t value.Type) string {
	switch {
	case t.IsFloat():
		return "DOUBLE"
	case t.IsInteger():
		return "INTEGER"
	}
	return "DECIMAL"
}
