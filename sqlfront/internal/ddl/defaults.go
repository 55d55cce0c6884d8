package ddl

import (
	"fmt"
	"slices"
	"strconv"

	ast "github.com/dolthub/vitess/go/vt/sqlparser"

	"github.com/layersql/layersql/sqlfront/internal/codec"
	"github.com/layersql/layersql/sqlfront/internal/sqlerr"
	"github.com/layersql/layersql/sqlfront/internal/syntax"
	"github.com/layersql/layersql/sqlfront/internal/value"
)

// A default is stored in one of three forms: a literal, CURRENT_TIMESTAMP, or an expression in parentheses.

var clockNames = []string{"now", "current_timestamp", "localtime", "localtimestamp"}

// clockPrecision reports whether an expression is CURRENT_TIMESTAMP or a synonym, and with how many digits.
func clockPrecision(tree ast.Expr) (digits int, ok bool) {
	call, ok := tree.(*ast.FuncExpr)
	if !ok || !slices.Contains(clockNames, call.Name.Lowered()) {
		return 0, false
	}
	if len(call.Exprs) == 0 {
		return 0, true
	}
	digits, err := strconv.Atoi(ast.String(call.Exprs))
	return digits, err == nil
}

// clockFor returns the stored form of a clock, if it suits a type.
func clockFor(t value.Type, digits int) (codec.Text, bool) {
	suits := (t.Base == value.Datetime || t.Base == value.Timestamp) && digits == int(t.Scale)
	if digits == 0 {
		return codec.Clock, suits
	}
	return codec.Text(fmt.Sprintf("%s(%d)", codec.Clock, digits)), suits
}

func bindOnUpdate(c *column) error {
	if !c.onUpdate.isNew() {
		return nil
	}
	digits, isClock := clockPrecision(c.onUpdate.tree)
	text, suits := clockFor(c.Type, digits)
	if !isClock || !suits {
		return sqlerr.New(invalidOnUpdate, "Invalid ON UPDATE clause for '%s' column", c.name)
	}
	c.onUpdate.text = text
	return nil
}

func (d *draft) bindDefault(c *column) error {
	given := &c.defaultValue
	if !given.isNew() {
		return nil
	}
	if digits, isClock := clockPrecision(given.tree); isClock {
		var suits bool
		if given.text, suits = clockFor(c.Type, digits); !suits {
			return errInvalidDefault(c)
		}
		return nil
	}
	e, err := d.bindExpression(given.tree, defaultUse, c.name)
	if err != nil {
		return err
	}
	if !syntax.IsLiteral(given.tree) {
		if slices.ContainsFunc(references(given.tree), func(n *ast.ColName) bool { return d.columnNamed(n.Name.String()).automatic }) {
			return sqlerr.New(defaultOnAutoKey, "Default value expression of column '%s' cannot refer to an auto-increment column.", c.name)
		}
		given.text = "(" + d.spell(e) + ")"
		return nil
	}
	v, err := e.Eval(d.Env)
	if err != nil {
		return err
	}
	given.text, err = d.literalFor(c, v, e.Type)
	return err
}

// literalFor converts a literal default to its column's type, and returns its stored form.
func (d *draft) literalFor(c *column, given value.Value, from value.Type) (codec.Text, error) {
	switch {
	case given.IsNull() && c.automatic:
		return "", nil
	case given.IsNull() && c.notNull, c.automatic:
		return "", errInvalidDefault(c)
	case given.IsNull():
		return "NULL", nil
	case c.Type.Base == value.JSON || c.Type.Base == value.Geometry || c.Type.Base == value.Vector:
		return "", sqlerr.New(blobDefault, "BLOB, TEXT, GEOMETRY or JSON column '%s' can't have a default value", c.name)
	case c.Type.HasMembers() && from.IsNumber():
		return "", errInvalidDefault(c)
	}
	// MySQL refuses the zero date as a default in strict mode. Released versions took it, and schemas rely on that.
	ctx := value.Context{Zone: d.Env.Zone, Mode: d.Env.Mode &^ value.NoZeroDate, Now: d.Env.Now}
	if !ctx.Mode.Has(value.StrictMode) {
		ctx.Mode &^= value.NoZeroInDate
	}
	v, loss := value.Store(&ctx, given, from, c.Type)
	if !loss.IsSlight() || c.Type.HasMembers() && isPosition(given, v, c.Type) {
		return "", errInvalidDefault(c)
	}
	c.literal = v
	return spellLiteral(v, c.Type), nil
}

// isPosition reports whether a string stood for the members of an ENUM or SET by their number, which a default may not.
func isPosition(given, stored value.Value, t value.Type) bool {
	number, err := strconv.ParseUint(given.Str(), 10, 64)
	named, nameErr := strconv.ParseUint(string(value.AppendText(nil, stored, t, new(value.Context))), 10, 64)
	return err == nil && (nameErr != nil || named != number)
}

// spellLiteral gives a TIMESTAMP in UTC.
func spellLiteral(v value.Value, t value.Type) codec.Text {
	t.Zerofill = false
	text := string(value.AppendText(nil, v, t, new(value.Context)))
	switch {
	case t.Base == value.Bit:
		text = strconv.FormatUint(v.Uint(), 10)
	case t.Base == value.Single && t.Scale == value.FreeScale:
		if number, _ := strconv.ParseFloat(text, 32); number != v.Float() { // Six digits do not tell every FLOAT.
			text = strconv.FormatFloat(v.Float(), 'g', -1, 32)
		}
	case t.IsNumber():
	case t.IsBinary() && !t.HasMembers() && text != "":
		text = fmt.Sprintf("0x%X", text)
	default:
		text = syntax.QuoteString(text)
	}
	return codec.Text(text)
}

func errInvalidDefault(c *column) error {
	return sqlerr.New(invalidDefault, "Invalid default value for '%s'", c.name)
}

// initialValue returns what a new column holds in old rows. It reports false if that must be computed for each.
func (c *column) initialValue() (value.Value, bool) {
	switch {
	case c.automatic || c.generated.exists() || codec.IsComputed(c.defaultValue.text):
		return value.Value{}, false
	case !c.literal.IsNull() || !c.notNull:
		return c.literal, true
	case c.Type.Base == value.Enum:
		return c.Type.Member(1), true
	}
	// No geometry is zero, and a mode may forbid the zero date: such a table takes the column only while it is empty.
	return c.Type.Zero(), c.Type.Base != value.Geometry && !mayForbidZero(c.Type)
}

// mayForbidZero reports whether NO_ZERO_DATE bears on a new column's value in old rows. MySQL exempts a TIMESTAMP.
func mayForbidZero(t value.Type) bool { return t.HasDate() && t.Base != value.Timestamp }
