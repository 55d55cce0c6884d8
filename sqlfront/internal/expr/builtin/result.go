package builtin

import (
	"strings"

	"github.com/dolthub/go-mysql-server/sql"

	"github.com/layersql/layersql/sqlfront/internal/expr"
	"github.com/layersql/layersql/sqlfront/internal/value"
)

// anyLength is the length of a string result that has no bound of its own.
const anyLength = -1

func fixed(t value.Type) typing { return func(*expr.Builder, *call) value.Type { return t } }

// digits types a signed integer.
func digits(n int) typing { return fixed(value.DigitsType(n, false)) }

var (
	bigint    = fixed(value.BigIntType)
	unsigned  = fixed(value.UnsignedType)
	boolean   = fixed(value.BoolType)
	double    = fixed(value.DoubleType)
	jsonTyped = fixed(value.JSONType)
)

// sized types a string in the call's collation. Its length is given those of the arguments.
func sized(length func(widths []int64) int64) typing {
	return func(_ *expr.Builder, c *call) value.Type { return value.StringType(length(c.widths()), c.collation) }
}

// sizedBytes is sized for a binary string.
func sizedBytes(length func(widths []int64) int64) typing {
	return func(_ *expr.Builder, c *call) value.Type { return value.BytesType(length(c.widths())) }
}

func (c *call) widths() []int64 {
	widths := make([]int64, len(c.args))
	for i, arg := range c.args {
		widths[i] = arg.Type.Width()
	}
	return widths
}

// characters types a string of at most n characters in the call's collation.
func characters(n int64) typing { return sized(func([]int64) int64 { return n }) }

// likeFirst types a string that is no longer than the first argument.
var likeFirst = sized(func(widths []int64) int64 { return widths[0] })

// systemName types a name that the server knows.
func systemName(n int64) typing { return fixed(value.StringType(n, sql.Collation_utf8mb3_general_ci)) }

func sum(widths []int64) (total int64) {
	for _, width := range widths {
		total += width
	}
	return total
}

// literalCount returns integer argument i if the statement's text settles it. It
// serves a result's length, for which no plan should be tied to a parameter's value.
func (c *call) literalCount(b *expr.Builder, i int) (int64, bool) {
	if i >= len(c.args) || c.args[i].Volatility != expr.Fixed {
		return 0, false
	}
	v, ok := b.Peek(c.args[i])
	return min(v.Int(), 1<<30), ok && !v.IsNull()
}

// precisionOf returns the digits of fraction that an argument has when it is read as a time.
func precisionOf(b *expr.Builder, arg *expr.Expr) int {
	if arg.Type.IsString() {
		v, ok := b.Constant(arg)
		if !ok || !strings.ContainsAny(v.Str(), "0123456789") {
			return value.MaxPrecision
		}
		return value.FractionDigits(v.Str())
	}
	return b.Precision(arg)
}

// ofSeconds types a result that has the precision of argument i, which is a number of seconds.
func ofSeconds(i int, typeOf func(precision int) value.Type) typing {
	return func(_ *expr.Builder, c *call) value.Type { return typeOf(int(c.written[i].Type.AsNumber().Scale)) }
}

// finest types a result that has the precision of the finest argument.
func finest(typeOf func(precision int) value.Type) typing {
	return func(b *expr.Builder, c *call) value.Type {
		precision := 0
		for _, arg := range c.written {
			precision = max(precision, precisionOf(b, arg))
		}
		return typeOf(precision)
	}
}
