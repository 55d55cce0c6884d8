package expr

import (
	"slices"
	"strings"

	"github.com/dolthub/go-mysql-server/sql"

	"github.com/layersql/layersql/sqlfront/internal/sqlerr"
	"github.com/layersql/layersql/sqlfront/internal/value"
)

// unseen spells a conversion that the user did not write.
func unseen(args []string) string { return args[0] }

// implicit builds a conversion that the user did not write. Mayfail says that it can give NULL for a value.
func (b *Builder) implicit(name string, e *Expr, t value.Type, mayFail bool, convert conversion) *Expr {
	bind := func(_ *Builder, args []*Expr) (*Expr, error) {
		from := args[0].Type
		eval := Strict1(args[0], func(env *Env, v value.Value) (value.Value, error) { return convert(env, v, from) })
		return &Expr{Type: t, Nullable: args[0].Nullable || mayFail, Strength: max(args[0].Strength, Coercible), Eval: eval}, nil
	}
	return b.memoized(b.must(&Function{Name: name, Bind: bind, Spell: unseen, Strict: true}, e))
}

type conversion func(env *Env, v value.Value, from value.Type) (value.Value, error)

// Convert gives e a type that has room for it, as UNION does. It returns e if it has that type.
func (b *Builder) Convert(e *Expr, t value.Type) *Expr {
	if e.Type == t {
		return e
	}
	bind := func(_ *Builder, args []*Expr) (*Expr, error) {
		from, eval := args[0].Type, args[0].Eval
		if args[0].mayChangeType() {
			eval = args[0].Function.readAs(t)
		} else if t.IsText() && from.IsText() && !t.Keeps(from) {
			eval = Strict1(args[0], func(_ *Env, v value.Value) (value.Value, error) { return recoded(v, from, t) })
		} else if !t.Keeps(from) {
			eval = Strict1(args[0], func(env *Env, v value.Value) (value.Value, error) { return env.Convert(v, from, t), nil })
		}
		nullable := args[0].Nullable || t.IsTemporal() && !from.IsTemporal()
		return &Expr{Type: t, Nullable: nullable, Strength: max(args[0].Strength, Coercible), Eval: eval}, nil
	}
	return b.memoized(b.must(&Function{Name: "as", Bind: bind, Spell: unseen, Strict: true}, e))
}

const impossibleConversion sqlerr.Code = 3854

// recoded takes text to another character set. Nobody asked for that, so no character may be lost.
func recoded(v value.Value, from, to value.Type) (value.Value, error) {
	set := to.Collation.CharacterSet()
	text, loss := value.Encodable(v.Str(), set)
	if loss != value.NoLoss {
		const message = "Cannot convert string '%.32s' from %s to %s"
		return v, sqlerr.New(impossibleConversion, message, strings.ToValidUTF8(v.Str(), "?"), from.Collation.CharacterSet(), set)
	}
	return value.String(text), nil
}

// Store converts e as a column of type t would, with that column's errors and warnings.
func (b *Builder) Store(e *Expr, t value.Type, column string) *Expr {
	if e.Type == t {
		return e
	}
	return b.implicit("store", e, t, false, func(env *Env, v value.Value, from value.Type) (value.Value, error) {
		strict := env.Strict
		env.Strict = env.Mode.Has(value.StrictMode)
		stored, err := env.Assign(v, from, value.Target{Name: column, Type: t, Row: 1})
		env.Strict = strict
		return stored, err
	})
}

// AsInt returns e as a KindInt. A number past its range becomes the nearest.
func (b *Builder) AsInt(e *Expr) *Expr {
	if e.Type.Kind() == value.KindInt {
		return e
	}
	return b.implicit("as integer", e, value.BigIntType, false, func(env *Env, v value.Value, from value.Type) (value.Value, error) {
		return value.Int(env.ToInt(v, from).Clamp()), nil
	})
}

// AsFloat returns e as a KindFloat.
func (b *Builder) AsFloat(e *Expr) *Expr {
	if e.Type.Kind() == value.KindFloat {
		return e
	}
	return b.Convert(e, value.DoubleType)
}

// AsDecimal returns e as what decimal arithmetic reads: a KindDecimal or a KindInt.
func (b *Builder) AsDecimal(e *Expr) *Expr {
	if e.mayChangeType() {
		return b.Convert(e, value.FreeDecimalType)
	}
	if kind := e.Type.Kind(); kind == value.KindDecimal || kind == value.KindInt {
		return e
	}
	if t := e.Type.AsNumber(); !t.IsFloat() {
		return b.Convert(e, value.DecimalType(t.Whole(), int(t.Scale)))
	}
	return b.Convert(e, value.FreeDecimalType)
}

// AsNumber returns e as the number that arithmetic takes it for.
func (b *Builder) AsNumber(e *Expr) *Expr {
	if e.Type.IsNumber() {
		return e
	}
	return b.Convert(e, e.Type.AsNumber())
}

// AsString returns e as a string in its own collation, which [value.Value.Str] reads.
func (b *Builder) AsString(e *Expr) *Expr {
	if e.Type.IsString() {
		return e
	}
	return b.Convert(e, value.StringType(e.Type.Width(), e.Type.TextCollation(b.Collation)))
}

// AsStringIn returns e as a string of a collation's character set.
func (b *Builder) AsStringIn(e *Expr, collation sql.CollationID) *Expr {
	width := e.Type.Width()
	if collation == value.Binary {
		width = e.Type.MaxBytes()
	}
	if t := value.StringType(width, collation); !e.Type.IsString() || !t.Keeps(e.Type) {
		return b.Convert(e, t)
	}
	return e
}

// AsBytes returns the bytes that e has in its own character set.
func (b *Builder) AsBytes(e *Expr) *Expr { return b.AsStringIn(e, value.Binary) }

// AsDatetime returns e as a KindDatetime, or NULL with a warning.
func (b *Builder) AsDatetime(e *Expr) *Expr {
	if e.Type.Kind() == value.KindDatetime {
		return e
	}
	return b.Convert(e, value.DatetimeType(b.Precision(e)))
}

// ClockFor returns the default of a column. CURRENT_TIMESTAMP gives a TIMESTAMP the instant
// itself, since in the hour that a zone repeats the clock's reading stands for two.
func (b *Builder) ClockFor(e *Expr, column value.Type) *Expr {
	names := []string{"now", "current_timestamp", "localtime", "localtimestamp"}
	if column.Base != value.Timestamp || e.Function == nil || !slices.Contains(names, e.Function.Name) {
		return e
	}
	precision := int(e.Type.Scale)
	return b.nullary(e.Function.Name, PerExecution, &Expr{Type: value.TimestampType(precision), Eval: func(env *Env) (value.Value, error) {
		return value.Instant(value.Duration(env.Now.UnixMicro()).Truncate(precision)).Value(), nil
	}})
}

// AsTime returns e as a KindTime, or NULL with a warning.
func (b *Builder) AsTime(e *Expr) *Expr {
	if e.Type.Kind() == value.KindTime {
		return e
	}
	return b.Convert(e, value.TimeType(b.Precision(e)))
}

// Precision returns the digits of fraction that e has when it is read as a time. A
// string literal has those that it spells, and a string parameter all six.
func (b *Builder) Precision(e *Expr) int {
	if !e.Type.IsString() {
		return min(int(e.Type.AsNumber().Scale), value.MaxPrecision)
	}
	if v, ok := b.Peek(e); ok && e.Volatility == Fixed && !v.IsNull() {
		return value.FractionDigits(v.Str())
	}
	return value.MaxPrecision
}
