package builtin

import (
	"github.com/layersql/layersql/sqlfront/internal/expr"
	"github.com/layersql/layersql/sqlfront/internal/expr/builtin/calendar"
	"github.com/layersql/layersql/sqlfront/internal/sqlerr"
	"github.com/layersql/layersql/sqlfront/internal/value"
)

// direction says whether an amount of time is added or subtracted.
type direction int64

const (
	forwards  direction = 1
	backwards direction = -1
)

// temporalTextLength is that of a result that is a date or a time only if its string argument is.
const temporalTextLength = 29

func init() {
	for name, way := range map[string]direction{"date_add": forwards, "date_sub": backwards} {
		expr.Register(expr.Function{
			Name: name, Min: 3, Max: 3, Strict: true,
			Spell: func(args []string) string { return name + "(" + args[0] + ",interval " + args[1] + " " + args[2] + ")" },
			Bind: func(b *expr.Builder, args []*expr.Expr) (*expr.Expr, error) {
				return bindShift(b, args[0], args[1], args[2], way)
			},
		})
	}
	expr.Register(
		expr.Function{Name: "timestampadd", Min: 3, Max: 3, Strict: true, Bind: func(b *expr.Builder, args []*expr.Expr) (*expr.Expr, error) {
			return bindShift(b, args[2], args[1], args[0], forwards)
		}},
		expr.Function{Name: "extract", Min: 2, Max: 2, Strict: true, Bind: bindExtract,
			Spell: func(args []string) string { return "extract(" + args[0] + " from " + args[1] + ")" }},
	)
	define(function{name: "timestampdiff", params: params{asWritten, validDate, validDate}, result: bigint, bind: bindTimestampDiff})
}

func unitOf(keyword *expr.Expr) (calendar.Unit, error) {
	unit, ok := calendar.ParseUnit(keyword.Value.Str())
	if !ok {
		return unit, errNoUnit(keyword)
	}
	return unit, nil
}

func errNoUnit(keyword *expr.Expr) error {
	return sqlerr.New(sqlerr.Syntax, "You have an error in your SQL syntax: '%s' is no unit of time", keyword.Value.Str())
}

func warnDateOverflow(env *expr.Env) (value.Value, error) {
	env.Warn(value.DatetimeOverflow, "Datetime function: datetime field overflow")
	return null, nil
}

// shift moves a date or a time by an INTERVAL.
type shift struct {
	unit         calendar.Unit
	way          direction
	from, result value.Type
}

func bindShift(b *expr.Builder, start, amount, keyword *expr.Expr, way direction) (*expr.Expr, error) {
	unit, err := unitOf(keyword)
	if err != nil {
		return nil, err
	}
	s := &shift{unit: unit, way: way, from: start.Type, result: shiftedType(b, start.Type, amount, unit)}
	switch {
	case !unit.IsSimple():
		amount = b.AsString(amount)
	case unit.First == calendar.Seconds:
		amount = converted(b, amount, value.BigIntType, onlyForNull, toMicroseconds)
	default:
		amount = b.AsInt(amount)
	}
	return &expr.Expr{Type: s.result, Nullable: true, Eval: expr.Strict2(start, amount, s.apply)}, nil
}

func shiftedType(b *expr.Builder, from value.Type, amount *expr.Expr, unit calendar.Unit) value.Type {
	if !from.IsTemporal() {
		return value.Type{Base: value.Char, Length: temporalTextLength, Collation: b.Collation, Dated: true}
	}
	precision := int(from.Scale)
	if unit.Last == calendar.Microseconds {
		precision = value.MaxPrecision
	} else if unit.First == calendar.Seconds {
		precision = max(precision, int(amount.Type.AsNumber().Scale))
	}
	switch {
	case from.Base == value.Date && !unit.HasClock():
		return value.DateType
	case from.Base == value.Time && unit.HasClock() && (unit.First != calendar.Days || unit.Last == calendar.Microseconds):
		return value.TimeType(precision)
	}
	return value.DatetimeType(precision)
}

func (s *shift) interval(amount value.Value) (by calendar.Interval, ok bool) {
	switch {
	case !s.unit.IsSimple():
		by, ok = s.unit.Parse(amount.Str())
	case s.unit.First == calendar.Seconds:
		by, ok = calendar.Microseconds.Times(amount.Int())
	default:
		by, ok = s.unit.First.Times(amount.Int())
	}
	if s.way == backwards {
		by = by.Negated()
	}
	return by, ok
}

func (s *shift) apply(env *expr.Env, start, amount value.Value) (value.Value, error) {
	by, inRange := s.interval(amount)
	if s.result.Base == value.Time {
		moved := start.Duration() + value.Duration(by.Microseconds)
		if !inRange || max(moved, -moved) > value.MaxDuration {
			return warnDateOverflow(env)
		}
		return moved.Value(), nil
	}
	civil, ok := env.ToValidDatetime(start, s.from)
	if !ok {
		return null, nil
	}
	moved, ok := calendar.Of(civil).Add(by)
	switch {
	case !ok || !inRange:
		return warnDateOverflow(env)
	case s.result.IsTemporal():
		return moved.Civil().Value(), nil
	case !s.unit.HasClock() && !spellsClock(env.ToText(start, s.from)):
		return value.Bytes(moved.Civil().AppendDate(nil)), nil
	}
	return temporalText(env, moved.Civil().Value()), nil
}

func spellsClock(s string) bool {
	_, precision, reading := value.ParseDatetime(s, value.Zone{})
	return reading != value.Invalid && precision >= 0
}

// temporalText prints a date and time, or a time, with a fraction only if it has one.
func temporalText(env *expr.Env, v value.Value) value.Value {
	return value.String(env.ToText(v, value.TypeOfValue(v, value.Binary)))
}

func bindTimestampDiff(_ *expr.Builder, c *call) (body, error) {
	unit, err := unitOf(c.written[0])
	if err != nil || !unit.IsSimple() {
		return nil, errNoUnit(c.written[0])
	}
	return func(_ *call, _ *expr.Env, v []value.Value) (value.Value, error) {
		return value.Int(unit.First.Between(calendar.Of(v[1].Civil()), calendar.Of(v[2].Civil()))), nil
	}, nil
}

func bindExtract(b *expr.Builder, args []*expr.Expr) (*expr.Expr, error) {
	unit, err := unitOf(args[0])
	if err != nil {
		return nil, err
	}
	from, weekMode := args[1].Type, perExecution(b, defaultWeekMode)
	eval := expr.Strict1(args[1], func(env *expr.Env, v value.Value) (value.Value, error) {
		if unit.HasClock() && (unit.First != calendar.Days || formOf(env, v, from) == value.Time) {
			d, ok := env.ToDuration(v, from)
			if !ok {
				return null, nil
			}
			return value.Int(unit.Extract(calendar.Moment{Clock: int64(d)}, 0)), nil
		}
		read, mode := toLooseDate, calendar.WeekMode(0)
		if unit.First == calendar.Weeks {
			read, mode = toValidDate, weekMode(env)
		}
		v, err := read(env, v, from)
		if v.IsNull() || err != nil {
			return null, err
		}
		return value.Int(unit.Extract(calendar.Of(v.Civil()), mode)), nil
	})
	widest := unit.Extract(calendar.Moment{Year: value.MaxYear, Month: 12, Day: 28, Clock: int64(value.MaxDuration) + 999_999}, 0)
	return &expr.Expr{Type: value.TypeOfValue(value.Int(widest), value.Binary), Nullable: true, Eval: eval}, nil
}
