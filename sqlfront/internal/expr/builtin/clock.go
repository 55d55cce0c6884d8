package builtin

import (
	"strings"
	"time"

	"github.com/layersql/layersql/sqlfront/internal/expr"
	"github.com/layersql/layersql/sqlfront/internal/expr/builtin/calendar"
	"github.com/layersql/layersql/sqlfront/internal/sqlerr"
	"github.com/layersql/layersql/sqlfront/internal/value"
)

// latestInstant is the end of 3001-01-18, up to which MySQL converts between zones.
const latestInstant = value.Instant(32_536_771_200*value.Second) - 1

func init() {
	local := func(env *expr.Env) value.Civil { return env.Zone.Civil(value.InstantOf(env.Now)) }
	utc := func(env *expr.Env) value.Civil { return value.CivilOf(env.Now.UTC()) }
	sysdate := reading("sysdate", value.Datetime, func(env *expr.Env) value.Civil { return env.Zone.Civil(value.InstantOf(time.Now())) })
	sysdate.volatility = expr.Volatile
	define(
		reading("now", value.Datetime, local, "current_timestamp", "localtime", "localtimestamp"),
		reading("curdate", value.Date, local, "current_date"),
		reading("curtime", value.Time, local, "current_time"),
		reading("utc_timestamp", value.Datetime, utc),
		reading("utc_date", value.Date, utc),
		reading("utc_time", value.Time, utc),
		sysdate,
		function{name: "unix_timestamp", params: params{asWritten}, optional: 1, result: finest(secondsType), nulls: onlyForNull,
			volatility: expr.PerExecution, eval: unixTimestamp},
		function{name: "from_unixtime", params: params{microseconds, otherText}, optional: 1, result: fromUnixtimeType,
			volatility: expr.PerExecution, bind: bindFromUnixtime},
		function{name: "convert_tz", params: params{validDate, ownText, ownText}, eval: convertZone,
			result: func(b *expr.Builder, c *call) value.Type { return value.DatetimeType(precisionOf(b, c.written[0])) }},
	)
}

// reading defines a function that reads a clock. Unless it gives a date, its argument is the precision.
func reading(name string, base value.Base, read func(env *expr.Env) value.Civil, aliases ...string) function {
	f := function{name: name, aliases: aliases, nulls: never, volatility: expr.PerExecution}
	if base != value.Date {
		f.params, f.optional = params{integer}, 1
	}
	f.result = func(b *expr.Builder, c *call) value.Type {
		t := value.Type{Base: base}
		if len(c.args) > 0 {
			digits, _ := b.Constant(c.args[0])
			t.Scale = uint8(min(digits.Uint(), 255))
		}
		return t
	}
	f.bind = func(b *expr.Builder, c *call) (body, error) {
		precision := int(c.result.Scale)
		if precision > value.MaxPrecision {
			return nil, sqlerr.New(precisionTooBig, "Too-big precision %d specified for '%s'. Maximum is 6.", precision, name)
		}
		if len(c.args) > 0 {
			if v, ok := b.Constant(c.args[0]); !ok || v.IsNull() {
				return nil, sqlerr.New(sqlerr.Syntax, "You have an error in your SQL syntax: the precision of %s must be a number", name)
			}
		}
		return func(_ *call, env *expr.Env, _ []value.Value) (value.Value, error) {
			now := read(env).Truncate(precision)
			switch base {
			case value.Date:
				return now.Midnight().Value(), nil
			case value.Time:
				return now.Clock().Value(), nil
			}
			return now.Value(), nil
		}, nil
	}
	return f
}

func secondsType(precision int) value.Type {
	if precision == 0 {
		return value.BigIntType
	}
	return value.DecimalType(11, precision)
}

func isConvertible(i value.Instant) bool {
	return i >= value.Instant(value.Second) && i <= latestInstant
}

// unixTimestamp gives 0 for what is no date, or lies before 1970.
func unixTimestamp(c *call, env *expr.Env, v []value.Value) (value.Value, error) {
	var instant value.Instant
	switch {
	case len(v) == 0:
		instant = value.InstantOf(env.Now)
	case v[0].Kind() == value.KindInstant:
		instant = v[0].Instant()
	default:
		if civil, ok := env.ToDatetime(v[0], c.args[0].Type); ok && !civil.HasZeroPart() {
			instant, _ = env.Zone.Instant(civil)
		}
	}
	if !isConvertible(instant) {
		instant = 0
	}
	if c.result.Base != value.Decimal {
		return value.Int(int64(instant) / calendar.Second), nil
	}
	return value.RoundDecimal(value.SmallDecimal(int64(instant), value.MaxPrecision), int(c.result.Scale), value.Down), nil
}

func fromUnixtimeType(b *expr.Builder, c *call) value.Type {
	if len(c.args) > 1 {
		return formattedDateType(b, c)
	}
	return ofSeconds(0, value.DatetimeType)(b, c)
}

func bindFromUnixtime(b *expr.Builder, _ *call) (body, error) {
	names := perExecution(b, timeNames)
	return func(c *call, env *expr.Env, v []value.Value) (value.Value, error) {
		instant := value.Instant(v[0].Int())
		if instant < 0 || instant > latestInstant {
			return null, nil
		}
		civil := env.Zone.Civil(instant)
		if len(v) == 1 {
			return civil.Value(), nil
		}
		return c.formatted(env, nil, calendar.Of(civil), v[1].Str(), names(env))
	}, nil
}

func convertZone(_ *call, _ *expr.Env, v []value.Value) (value.Value, error) {
	from, knownFrom := value.ParseZone(strings.Clone(v[1].Str()))
	to, knownTo := value.ParseZone(strings.Clone(v[2].Str()))
	if !knownFrom || !knownTo {
		return null, nil
	}
	if instant, _ := from.Instant(v[0].Civil()); isConvertible(instant) {
		return to.Civil(instant).Value(), nil
	}
	return v[0], nil
}
