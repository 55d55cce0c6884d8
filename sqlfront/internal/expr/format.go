package expr

import (
	"fmt"
	"strings"

	"github.com/dolthub/go-mysql-server/sql"

	"github.com/layersql/layersql/sqlfront/internal/value"
)

// Format returns SQL that parses back to the expression. Name spells each column,
// parameter and subquery.
func Format(e *Expr, name func(*Expr) string) string {
	switch {
	case e.Function == keyword:
		return e.Value.Str()
	case e.Op == OpConstant:
		return FormatValue(e.Value, e.Type)
	case e.Function == nil:
		return name(e)
	}
	args := make([]string, len(e.Args))
	for i, arg := range e.Args {
		args[i] = Format(arg, name)
	}
	if e.Function.Spell != nil {
		return e.Function.Spell(args)
	}
	return e.Function.Name + "(" + strings.Join(args, ",") + ")"
}

// FormatValue returns a literal for a value, which may be NULL.
func FormatValue(v value.Value, t value.Type) string {
	if v.IsNull() {
		return "NULL"
	}
	t.Zerofill = false
	text := string(value.AppendText(nil, v, t, new(value.Context)))
	switch {
	case t.Boolean:
		return fmt.Sprint(v.IsTrue())
	case t.Hex:
		return fmt.Sprintf("x'%X'", text)
	case t.Base == value.Bit:
		return fmt.Sprint(v.Uint())
	case t.IsBinary():
		return fmt.Sprintf("_binary x'%X'", text)
	case t.IsFloat() && !strings.Contains(text, "e"):
		return text + "e0"
	case t.Base == value.Decimal && !strings.Contains(text, "."):
		return text + "."
	case t.IsNumber():
		return text
	case t.IsTemporal():
		return strings.Replace(t.Name(), "datetime", "timestamp", 1) + value.Quote(text)
	case t.Base == value.JSON:
		return "cast(" + value.Quote(text) + " as json)"
	}
	if set := t.Collation.CharacterSet(); set != sql.CharacterSet_utf8mb4 {
		if bytes := value.Encode(text, set); bytes != text {
			return fmt.Sprintf("_%s x'%X'", set.Name(), bytes)
		}
		return "_" + set.Name() + value.Quote(text)
	}
	return value.Quote(text)
}

// Infix spells an operator between its arguments.
func Infix(symbol string) func(args []string) string {
	return func(args []string) string { return "(" + strings.Join(args, " "+symbol+" ") + ")" }
}

// Describe spells e for a message, with the values that its columns and parameters have now.
func (env *Env) Describe(e *Expr) string {
	return Format(e, func(leaf *Expr) string {
		if leaf.Op == OpSubquery {
			return "(select ...)"
		}
		v, _ := leaf.Eval(env) // A register is always readable.
		return FormatValue(v, leaf.Type)
	})
}
