package builtin

import (
	"strings"

	"github.com/layersql/layersql/sqlfront/internal/expr"
	"github.com/layersql/layersql/sqlfront/internal/expr/builtin/calendar"
	"github.com/layersql/layersql/sqlfront/internal/expr/builtin/locale"
	"github.com/layersql/layersql/sqlfront/internal/value"
)

// longestTimeName is the most characters that a day or a month has in any locale.
const longestTimeName = 21

func init() {
	define(
		function{name: "date_format", params: params{looseDate, ownText}, result: formattedDateType,
			volatility: expr.PerExecution, bind: formatting(func(v []value.Value) string { return v[1].Str() })},
		function{name: "dayname", params: params{validDate}, result: characters(longestTimeName),
			volatility: expr.PerExecution, bind: formatting(func([]value.Value) string { return "%W" })},
		function{name: "monthname", params: params{looseDate}, result: characters(longestTimeName),
			volatility: expr.PerExecution, bind: formatting(func([]value.Value) string { return "%M" })},
		function{name: "time_format", params: params{clock, ownText}, result: formattedDateType, eval: timeFormat},
		function{name: "str_to_date", params: params{ownText, ownText}, result: parsedDateType, eval: strToDate},
		function{name: "get_format", params: params{ownText, ownText}, result: characters(17), eval: getFormat,
			spell: func(args []string) string { return "get_format(" + strings.Trim(args[0], "'") + "," + args[1] + ")" }},
	)
}

func formattedDateType(b *expr.Builder, c *call) value.Type {
	if format, ok := b.Peek(c.args[1]); ok && c.args[1].Volatility == expr.Fixed {
		return value.StringType(calendar.FormatLength(format.Str()), c.collation)
	}
	return value.StringType(10*c.args[1].Type.Width(), c.collation)
}

func (c *call) formatted(env *expr.Env, sign []byte, m calendar.Moment, format string, names *locale.Locale) (value.Value, error) {
	out, ok := m.AppendFormat(append(make([]byte, 0, len(format)+16), sign...), format, names)
	if !ok || format == "" || !c.fitsPacket(env, int64(len(out))) {
		return null, nil
	}
	return value.Bytes(out), nil
}

// formatting binds a function that prints its first argument with the session's names.
func formatting(formatOf func(v []value.Value) string) func(*expr.Builder, *call) (body, error) {
	return func(b *expr.Builder, _ *call) (body, error) {
		names := perExecution(b, timeNames)
		return func(c *call, env *expr.Env, v []value.Value) (value.Value, error) {
			return c.formatted(env, nil, calendar.Of(v[0].Civil()), formatOf(v), names(env))
		}, nil
	}
}

func timeFormat(c *call, env *expr.Env, v []value.Value) (value.Value, error) {
	d, format := int64(v[0].Duration()), v[1].Str()
	if calendar.HasSpecifier(format, calendar.CalendarSpecifiers) {
		return null, nil
	}
	if d < 0 {
		return c.formatted(env, []byte("-"), calendar.Moment{Clock: -d}, format, locale.English())
	}
	return c.formatted(env, nil, calendar.Moment{Clock: d}, format, locale.English())
}

// datedSpecifiers make a date of what STR_TO_DATE reads. A day of the month alone counts the days of a TIME.
var datedSpecifiers = strings.NewReplacer("d", "", "e", "", "D", "").Replace(calendar.DateSpecifiers)

func parsedDateType(b *expr.Builder, c *call) value.Type {
	v, known := b.Constant(c.args[1])
	if !known || v.IsNull() {
		return value.DatetimeType(value.MaxPrecision)
	}
	format, precision := v.Str(), 0
	if calendar.HasSpecifier(format, "f") {
		precision = value.MaxPrecision
	}
	switch {
	case !calendar.HasSpecifier(format, calendar.ClockSpecifiers):
		return value.DateType
	case !calendar.HasSpecifier(format, datedSpecifiers):
		return value.TimeType(precision)
	}
	return value.DatetimeType(precision)
}

func strToDate(c *call, env *expr.Env, v []value.Value) (value.Value, error) {
	m, rest, ok := calendar.Parse(v[0].Str(), v[1].Str())
	parsed := m.Civil().Value()
	if c.result.Base == value.Time {
		parsed = (value.Duration(m.Clock) + value.Duration(m.Day)*value.Day).Value()
		ok = ok && (m.Day == 0 || !env.Mode.Has(value.NoZeroDate|value.NoZeroInDate))
	} else if m.Civil().HasZeroPart() {
		ok = ok && !env.Mode.Has(value.NoZeroDate) && (m.Civil() == 0 || !env.Mode.Has(value.NoZeroInDate))
	} else {
		ok = ok && env.Mode.Allows(m.Civil())
	}
	if !ok {
		return c.warnWrongValue(env, "datetime", v[0].Str())
	}
	if rest != "" {
		env.WarnTruncated(c.result.Name(), v[0].Str())
	}
	return parsed, nil
}

var standardFormats = map[string]struct{ date, datetime, time string }{
	"USA":      {"%m.%d.%Y", "%Y-%m-%d %H.%i.%s", "%h:%i:%s %p"},
	"JIS":      {"%Y-%m-%d", "%Y-%m-%d %H:%i:%s", "%H:%i:%s"},
	"ISO":      {"%Y-%m-%d", "%Y-%m-%d %H:%i:%s", "%H:%i:%s"},
	"EUR":      {"%d.%m.%Y", "%Y-%m-%d %H.%i.%s", "%H.%i.%s"},
	"INTERNAL": {"%Y%m%d", "%Y%m%d%H%i%s", "%H%i%s"},
}

func getFormat(_ *call, _ *expr.Env, v []value.Value) (value.Value, error) {
	formats, ok := standardFormats[strings.ToUpper(v[1].Str())]
	switch kind := strings.ToUpper(v[0].Str()); {
	case !ok:
		return null, nil
	case kind == "DATE":
		return value.String(formats.date), nil
	case kind == "TIME":
		return value.String(formats.time), nil
	}
	return value.String(formats.datetime), nil
}
