package builtin

import (
	"fmt"
	"strings"

	"github.com/layersql/layersql/sqlfront/internal/expr"
	"github.com/layersql/layersql/sqlfront/internal/expr/builtin/calendar"
	"github.com/layersql/layersql/sqlfront/internal/value"
)

func init() {
	timeType := finest(value.TimeType)
	define(
		function{name: "time", params: params{clock}, result: timeType, eval: identity},
		function{name: "hour", params: params{clock}, result: digits(3), eval: clockField(calendar.Hours)},
		function{name: "minute", params: params{clock}, result: digits(2), eval: clockField(calendar.Minutes)},
		function{name: "second", params: params{clock}, result: digits(2), eval: clockField(calendar.Seconds)},
		function{name: "microsecond", params: params{clock}, result: bigint, eval: clockField(calendar.Microseconds)},
		function{name: "time_to_sec", params: params{clock}, result: digits(9), eval: timeToSeconds},
		function{name: "sec_to_time", params: params{microseconds}, result: ofSeconds(0, value.TimeType), eval: secondsToTime},
		function{name: "maketime", params: params{integer, integer, microseconds}, result: ofSeconds(2, value.TimeType), eval: makeTime},
		function{name: "timediff", params: params{asWritten, asWritten}, result: timeType, eval: timeDiff},
		function{name: "addtime", params: params{asWritten, asWritten}, result: addedTimeType, eval: addTime(forwards)},
		function{name: "subtime", params: params{asWritten, asWritten}, result: addedTimeType, eval: addTime(backwards)},
		function{name: "timestamp", aliases: []string{"datetime"}, params: params{date, clock}, optional: 1,
			result: finest(value.DatetimeType), eval: timestamp},
	)
}

func identity(_ *call, _ *expr.Env, v []value.Value) (value.Value, error) { return v[0], nil }

// clockField ignores a time's sign.
func clockField(f calendar.Field) body {
	return func(_ *call, _ *expr.Env, v []value.Value) (value.Value, error) {
		d := int64(v[0].Duration())
		return value.Int(calendar.Unit{First: f, Last: f}.Extract(calendar.Moment{Clock: max(d, -d)}, 0)), nil
	}
}

func timeToSeconds(_ *call, _ *expr.Env, v []value.Value) (value.Value, error) {
	return value.Int(int64(v[0].Duration() / value.Second)), nil
}

// clampedTime returns the nearest TIME, with a warning if that is another.
func clampedTime(env *expr.Env, d value.Duration, spelled func() string) value.Value {
	clamped := min(max(d, -value.MaxDuration), value.MaxDuration)
	if clamped != d {
		env.WarnTruncated("time", spelled())
	}
	return clamped.Value()
}

func clampedSum(env *expr.Env, d value.Duration) value.Value {
	return clampedTime(env, d, func() string { return temporalText(env, d.Value()).Str() })
}

func secondsToTime(c *call, env *expr.Env, v []value.Value) (value.Value, error) {
	return clampedTime(env, value.Duration(v[0].Int()), func() string { return env.Describe(c.written[0]) }), nil
}

func makeTime(_ *call, env *expr.Env, v []value.Value) (value.Value, error) {
	const pastAnyTime = 1000
	hours, minutes, seconds := min(max(v[0].Int(), -pastAnyTime), pastAnyTime), v[1].Int(), value.Duration(v[2].Int())
	if minutes < 0 || minutes > 59 || seconds < 0 || seconds >= value.Minute {
		return null, nil
	}
	d := value.Duration(max(hours, -hours))*value.Hour + value.Duration(minutes)*value.Minute + seconds
	if hours < 0 {
		d = -d
	}
	return clampedTime(env, d, func() string { return fmt.Sprintf("%d:%02d:%02d", v[0].Int(), minutes, seconds/value.Second) }), nil
}

// formOf tells whether a value is a Date, a Datetime, or an amount of Time.
func formOf(env *expr.Env, v value.Value, t value.Type) value.Base {
	switch {
	case t.Base == value.Timestamp:
		return value.Datetime
	case t.IsTemporal():
		return t.Base
	}
	s := strings.TrimSpace(env.ToText(v, t))
	whole, _, _ := strings.Cut(s, ".")
	_, precision, reading := value.ParseDatetime(s, value.Zone{})
	switch {
	case reading == value.Invalid:
	case precision >= 0 && len(whole) >= len("YYMMDDHHMMSS"):
		return value.Datetime
	case precision < 0 && len(whole) >= len("YYYYMMDD") && !strings.Contains(s, ":"):
		return value.Date
	}
	return value.Time
}

func timeDiff(c *call, env *expr.Env, v []value.Value) (value.Value, error) {
	first, second := c.args[0].Type, c.args[1].Type
	form := formOf(env, v[0], first)
	if form != formOf(env, v[1], second) {
		return null, nil
	}
	if form != value.Time {
		a, ok := env.ToDatetime(v[0], first)
		b, alsoOK := env.ToDatetime(v[1], second)
		if !ok || !alsoOK {
			return null, nil
		}
		return clampedSum(env, value.Duration(calendar.Of(a).Microseconds()-calendar.Of(b).Microseconds())), nil
	}
	a, ok := env.ToDuration(v[0], first)
	b, alsoOK := env.ToDuration(v[1], second)
	if !ok || !alsoOK {
		return null, nil
	}
	return clampedSum(env, a-b), nil
}

func addedTimeType(b *expr.Builder, c *call) value.Type {
	switch t := c.args[0].Type; {
	case t.HasDate():
		return finest(value.DatetimeType)(b, c)
	case t.Base == value.Time:
		return finest(value.TimeType)(b, c)
	}
	return value.Type{Base: value.Char, Length: temporalTextLength, Collation: c.collation, Dated: true}
}

func addTime(way direction) body {
	return func(c *call, env *expr.Env, v []value.Value) (value.Value, error) {
		from := c.args[0].Type
		amount, ok := env.ToDuration(v[1], c.args[1].Type)
		if !ok || formOf(env, v[1], c.args[1].Type) == value.Datetime {
			return null, nil
		}
		amount *= value.Duration(way)
		var moved value.Value
		if formOf(env, v[0], from) == value.Time {
			if d, ok := env.ToDuration(v[0], from); ok {
				moved = clampedSum(env, d+amount)
			}
		} else if civil, ok := env.ToDatetime(v[0], from); ok {
			moved = later(env, civil, amount)
		}
		if moved.IsNull() || c.result.IsTemporal() {
			return moved, nil
		}
		return temporalText(env, moved), nil
	}
}

// later returns a date moved on, or NULL if that leaves the calendar.
func later(env *expr.Env, civil value.Civil, amount value.Duration) value.Value {
	moved, ok := calendar.Of(civil).Add(calendar.Interval{Microseconds: int64(amount)})
	if !ok {
		_, _ = warnDateOverflow(env)
	}
	if !ok || moved.Day == 0 {
		return null
	}
	return moved.Civil().Value()
}

func timestamp(_ *call, env *expr.Env, v []value.Value) (value.Value, error) {
	if len(v) == 1 {
		return v[0], nil
	}
	return later(env, v[0].Civil(), v[1].Duration()), nil
}
