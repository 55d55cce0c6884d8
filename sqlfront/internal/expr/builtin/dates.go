package builtin

import (
	"github.com/layersql/layersql/sqlfront/internal/expr"
	"github.com/layersql/layersql/sqlfront/internal/expr/builtin/calendar"
	"github.com/layersql/layersql/sqlfront/internal/value"
)

func init() {
	dateType, yearType := fixed(value.DateType), value.YearType
	yearType.DisplayWidth = 1 // Unlike a column, it prints without leading zeros.
	expr.Register(expr.Function{Name: "date", Min: 1, Max: 1, Strict: true, Bind: bindDate})
	define(
		function{name: "year", params: params{looseDate}, result: fixed(yearType), eval: year},
		function{name: "quarter", params: params{looseDate}, result: digits(1),
			eval: dateNumber(func(d value.Civil) int { return (d.Month() + 2) / 3 })},
		function{name: "month", params: params{looseDate}, result: digits(2), eval: dateNumber(value.Civil.Month)},
		function{name: "dayofmonth", aliases: []string{"day"}, params: params{looseDate}, result: digits(2), eval: dateNumber(value.Civil.Day)},
		function{name: "dayofyear", params: params{validDate}, result: digits(3),
			eval: dateNumber(func(d value.Civil) int { return calendar.Of(d).YearDay() })},
		function{name: "dayofweek", params: params{validDate}, result: digits(1),
			eval: dateNumber(func(d value.Civil) int { return (calendar.Of(d).Weekday()+1)%7 + 1 })},
		function{name: "weekday", params: params{validDate}, result: digits(1),
			eval: dateNumber(func(d value.Civil) int { return calendar.Of(d).Weekday() })},
		function{name: "to_days", params: params{validDate}, result: digits(7), eval: dateNumber(dayNumber)},
		function{name: "to_seconds", params: params{validDate}, result: bigint,
			eval: dateNumber(func(d value.Civil) int { return int(calendar.Of(d).Microseconds() / calendar.Second) })},
		function{name: "weekofyear", params: params{validDate}, result: digits(2), eval: dateNumber(isoWeek)},
		function{name: "week", params: params{validDate, integer}, optional: 1, takesNulls: true, result: digits(2),
			volatility: expr.PerExecution, bind: bindWeek},
		function{name: "yearweek", params: params{validDate, integer}, optional: 1, takesNulls: true, result: digits(6), eval: yearWeek},
		function{name: "datediff", params: params{validDate, validDate}, result: digits(8), eval: dateDiff},
		function{name: "last_day", params: params{looseDate}, result: dateType, eval: lastDay},
		function{name: "from_days", params: params{integer}, result: dateType, eval: fromDays},
		function{name: "makedate", params: params{integer, integer}, result: dateType, eval: makeDate},
		function{name: "period_add", params: params{integer, integer}, result: bigint, nulls: onlyForNull, eval: periodAdd},
		function{name: "period_diff", params: params{integer, integer}, result: bigint, nulls: onlyForNull, eval: periodDiff},
	)
}

func dateNumber(f func(value.Civil) int) body {
	return func(_ *call, _ *expr.Env, v []value.Value) (value.Value, error) {
		return value.Int(int64(f(v[0].Civil()))), nil
	}
}

func bindDate(b *expr.Builder, args []*expr.Expr) (*expr.Expr, error) {
	return b.Cast(args[0], value.DateType), nil
}

func year(_ *call, _ *expr.Env, v []value.Value) (value.Value, error) {
	return value.Uint(uint64(v[0].Civil().Year())), nil
}

func dayNumber(d value.Civil) int { return calendar.Of(d).DayNumber() }

func isoWeek(d value.Civil) int {
	week, _ := calendar.Of(d).Week(calendar.ISO)
	return week
}

func bindWeek(b *expr.Builder, _ *call) (body, error) {
	defaultMode := perExecution(b, defaultWeekMode)
	return func(_ *call, env *expr.Env, v []value.Value) (value.Value, error) {
		if v[0].IsNull() {
			return null, nil
		}
		mode := calendar.WeekMode(count(v, 1, 0))
		if len(v) == 1 {
			mode = defaultMode(env)
		}
		week, _ := calendar.Of(v[0].Civil()).Week(mode)
		return value.Int(int64(week)), nil
	}, nil
}

func yearWeek(_ *call, _ *expr.Env, v []value.Value) (value.Value, error) {
	if v[0].IsNull() {
		return null, nil
	}
	week, year := calendar.Of(v[0].Civil()).Week(calendar.WeekMode(count(v, 1, 0)) | calendar.AcrossYears)
	return value.Int(int64(year*100 + week)), nil
}

func dateDiff(_ *call, _ *expr.Env, v []value.Value) (value.Value, error) {
	return value.Int(int64(dayNumber(v[0].Civil()) - dayNumber(v[1].Civil()))), nil
}

func lastDay(_ *call, env *expr.Env, v []value.Value) (value.Value, error) {
	year, month, _ := v[0].Civil().Date()
	if month == 0 {
		env.WarnIncorrectDatetime(v[0], value.DateType)
		return null, nil
	}
	return value.NewCivil(year, month, value.DaysInMonth(year, month), 0).Value(), nil
}

func fromDays(_ *call, env *expr.Env, v []value.Value) (value.Value, error) {
	// MySQL tells the days just past the calendar's end from those far outside it.
	const firstZeroDay = 3_652_500
	if n := v[0].Int(); n > calendar.LastDayNumber && n < firstZeroDay {
		return warnDateOverflow(env)
	}
	return calendar.FromDayNumber(v[0].Int()).Civil().Value(), nil
}

func makeDate(_ *call, _ *expr.Env, v []value.Value) (value.Value, error) {
	year, days := count(v, 0, 0), count(v, 1, 0)
	if year < 0 || year > value.MaxYear || days < 1 {
		return null, nil
	}
	if year < 100 {
		year = int64(value.FullYear(int(year)))
	}
	n := int64(calendar.Moment{Year: int(year), Month: 1}.DayNumber()) + days
	return dateOrNull(calendar.FromDayNumber(n).Civil(), n <= calendar.LastDayNumber)
}

// monthsOf counts the months up to a period, which is YYMM or YYYYMM.
func monthsOf(period int64) (months int64, ok bool) {
	year, month := period/100, period%100
	if year < 100 {
		year = int64(value.FullYear(int(year)))
	}
	return year*12 + month - 1, month >= 1 && month <= 12
}

func periodAdd(c *call, _ *expr.Env, v []value.Value) (value.Value, error) {
	months, ok := monthsOf(v[0].Int())
	if !ok {
		return null, errWrongArguments(c.name)
	}
	months += v[1].Int()
	return value.Int(months/12*100 + months%12 + 1), nil
}

func periodDiff(c *call, _ *expr.Env, v []value.Value) (value.Value, error) {
	later, ok := monthsOf(v[0].Int())
	earlier, alsoOK := monthsOf(v[1].Int())
	if !ok || !alsoOK {
		return null, errWrongArguments(c.name)
	}
	return value.Int(later - earlier), nil
}
