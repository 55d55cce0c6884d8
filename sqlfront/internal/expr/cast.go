package expr

import (
	"errors"
	"fmt"
	"math"
	"strings"

	"github.com/dolthub/go-mysql-server/sql"

	"github.com/layersql/layersql/sqlfront/internal/sqlerr"
	"github.com/layersql/layersql/sqlfront/internal/value"
)

// Cast is CAST to a type that is no string.
func (b *Builder) Cast(e *Expr, t value.Type) *Expr {
	spelled, convert := t.String(), conversion(nil)
	switch t.Base {
	case value.BigInt:
		if spelled, convert = "signed", castToSigned; t.Unsigned {
			spelled, convert = "unsigned", castToUnsigned
		}
	case value.Decimal:
		convert = castToDecimal(t, !e.IsSteady())
	case value.Single, value.Double:
		convert = castToFloat(t)
	case value.Year:
		convert = castToYear
	case value.Date, value.Datetime:
		convert = castToDatetime(t)
	case value.Time:
		convert = castToTime(t)
	default:
		convert = castToJSON
	}
	mayFail := t.IsTemporal() || t.Base == value.Year || t.Base == value.JSON
	if t.IsTemporal() && e.Op == OpConstant && e.Type.IsText() && !e.Nullable { // as in DATE '2024-01-01'
		v, err := convert(b.scratch(), e.Value, e.Type)
		mayFail = v.IsNull() || err != nil
	}
	return b.cast(e, "cast(%s as "+spelled+")", t, mayFail, convert)
}

func (b *Builder) cast(e *Expr, form string, t value.Type, mayFail bool, convert conversion) *Expr {
	bind := func(_ *Builder, args []*Expr) (*Expr, error) {
		from := args[0].Type
		eval := Strict1(args[0], func(env *Env, v value.Value) (value.Value, error) { return convert(env, v, from) })
		return &Expr{Type: t, Nullable: mayFail || args[0].Nullable, Strength: Implicit, Eval: eval}, nil
	}
	spell := func(args []string) string { return fmt.Sprintf(form, args[0]) }
	return b.must(&Function{Name: form, Bind: bind, Spell: spell, Strict: true}, e)
}

func castToInteger(env *Env, v value.Value, from value.Type, unsigned bool) value.Value {
	// Here alone, MySQL skips only spaces and tabs.
	if from.IsText() && !from.HasMembers() && strings.IndexAny(strings.TrimLeft(v.Str(), " \t"), "\n\v\f\r") == 0 {
		env.WarnTruncated("INTEGER", v.Str())
		return value.Wide{}.Value(unsigned)
	}
	n := env.ToInt(v, from)
	if from.Base == value.Decimal {
		if _, fits := value.DecimalToInt(v); !fits || !n.Fits(false) && (n.Negative || !unsigned) {
			env.WarnTruncated("DECIMAL", env.ToText(v, from))
		}
	}
	if n.Negative || from.IsFloat() || from.Base == value.Decimal && !unsigned {
		n = value.Signed(n.Clamp())
	}
	if v.Kind() == value.KindString && !from.Hex && !n.Fits(unsigned) {
		if unsigned {
			env.Warn(sqlerr.Unknown, "Cast to unsigned converted negative integer to its positive complement")
		} else {
			env.Warn(sqlerr.Unknown, "Cast to signed converted positive out-of-range integer to its negative complement")
		}
	}
	return n.Value(unsigned)
}

func castToSigned(env *Env, v value.Value, from value.Type) (value.Value, error) {
	return castToInteger(env, v, from, false), nil
}

func castToUnsigned(env *Env, v value.Value, from value.Type) (value.Value, error) {
	return castToInteger(env, v, from, true), nil
}

// castToDecimal has, as MySQL does, one more warning for text that varies and holds no number.
func castToDecimal(t value.Type, varies bool) conversion {
	return func(env *Env, v value.Value, from value.Type) (value.Value, error) {
		if varies && v.Kind() == value.KindString && !from.Hex {
			if number, _ := value.NumberPrefix(v.Str()); number == "" {
				env.Warn(sqlerr.WrongColumnValue, "Incorrect DECIMAL value: '%.128s'", v.Str())
			}
		}
		d, loss := value.Store(&env.Context, env.ToDecimal(v, from), value.FreeDecimalType, t)
		if loss == value.OutOfRange {
			env.Warn(sqlerr.OutOfRange, "Out of range value for column 'cast(%s as %s)' at row 1", FormatValue(v, from), t)
		}
		return d, nil
	}
}

func castToFloat(t value.Type) conversion {
	return func(env *Env, v value.Value, from value.Type) (value.Value, error) {
		f := env.ToFloat(v, from)
		if t.Base == value.Single {
			if math.Abs(f) > math.MaxFloat32 {
				return value.Value{}, ErrOutOfRange(value.DoubleType, "cast("+FormatValue(v, from)+" as float)")
			}
			f = float64(float32(f))
		}
		return value.Float(f), nil
	}
}

func castToYear(env *Env, v value.Value, from value.Type) (value.Value, error) {
	year, loss := value.Store(&env.Context, v, from, value.YearType)
	if loss != value.NoLoss {
		env.WarnTruncated("YEAR", env.ToText(v, from))
		if year.Uint() == 0 {
			return value.Value{}, nil
		}
	}
	return year, nil
}

func castToDatetime(t value.Type) conversion {
	return func(env *Env, v value.Value, from value.Type) (value.Value, error) {
		civil, ok := env.ToDatetime(v, from)
		switch {
		case !ok:
			return value.Value{}, nil
		case from.Base == value.Timestamp && !env.Mode.Allows(civil):
			env.WarnIncorrectDatetime(v, from)
			return value.Value{}, nil
		case t.Base == value.Date:
			return civil.Midnight().Value(), nil
		case env.Mode.Has(value.TimeTruncateFractional):
			return civil.Truncate(int(t.Scale)).Value(), nil
		}
		if civil, ok = civil.Round(int(t.Scale)); !ok {
			env.Warn(value.DatetimeOverflow, "Datetime function: datetime field overflow")
			return value.Value{}, nil
		}
		return civil.Value(), nil
	}
}

func castToTime(t value.Type) conversion {
	return func(env *Env, v value.Value, from value.Type) (value.Value, error) {
		d, ok := env.ToDuration(v, from)
		if !ok {
			return value.Value{}, nil
		}
		rounded, _ := value.Store(&env.Context, d.Value(), t, t) // It is in range already.
		return rounded, nil
	}
}

func castToJSON(env *Env, v value.Value, from value.Type) (value.Value, error) {
	if !from.IsText() || from.HasMembers() {
		return value.Document(env.ToJSON(v, from)), nil
	}
	document, err := value.ParseJSON(v.Str())
	if _, malformed := errors.AsType[*value.JSONSyntaxError](err); malformed {
		return v, sqlerr.New(3141, "Invalid JSON text in argument 1 to function cast_as_json: %v.", err)
	}
	return document, err
}

// CastToString is CAST to CHAR or BINARY, and CONVERT with USING. A negative length is none.
func (b *Builder) CastToString(e *Expr, collation sql.CollationID, length int64) *Expr {
	set, room, size := collation.CharacterSet(), length, ""
	switch {
	case length >= 0:
		size = fmt.Sprintf("(%d)", length)
	case collation == value.Binary:
		room = e.Type.MaxBytes()
	default:
		room = e.Type.Width()
	}
	t := value.StringType(room, collation)
	if collation == value.Binary {
		return b.cast(e, "cast(%s as binary"+size+")", t, true, castToBytes(length))
	}
	return b.cast(e, "cast(%s as char"+size+" charset "+set.Name()+")", t, true, castToText(set, length))
}

func castToText(set sql.CharacterSetID, length int64) conversion {
	return func(env *Env, v value.Value, from value.Type) (value.Value, error) {
		text := env.ToText(v, from)
		if from.IsBinary() {
			decoded, ok := value.Decode(value.PadToCharacter(text, set), set)
			if !ok {
				env.Warn(value.InvalidString, "Invalid %s character string: '%.32X'", set.Name(), text)
				if env.Mode.Has(value.StrictMode) {
					return value.Value{}, nil
				}
			}
			text = decoded
		}
		text, _ = value.Encodable(text, set)
		if length >= 0 {
			if end := value.CharacterOffset(text, length); end < len(text) {
				env.WarnTruncated(fmt.Sprintf("CHAR(%d)", length), text)
				text = text[:end]
			}
		}
		return value.String(text), nil
	}
}

func castToBytes(length int64) conversion {
	return func(env *Env, v value.Value, from value.Type) (value.Value, error) {
		bytes := env.ToBytes(v, from)
		switch missing := length - int64(len(bytes)); {
		case length < 0:
		case missing < 0:
			env.WarnTruncated(fmt.Sprintf("BINARY(%d)", length), bytes)
			bytes = bytes[:length]
		case !env.FitsPacket("cast_as_binary", length):
			return value.Value{}, nil
		default:
			bytes += strings.Repeat("\x00", int(missing))
		}
		return value.String(bytes), nil
	}
}
