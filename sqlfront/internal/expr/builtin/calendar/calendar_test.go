package calendar

import (
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/layersql/layersql/sqlfront/internal/expr/builtin/locale"
)

func TestDaysAndWeeksAgreeWithPackageTime(t *testing.T) {
	for n := int64(FirstDayNumber); n <= LastDayNumber; n += 13 {
		want := time.Date(1, 1, int(n)-FirstDayNumber+1, 0, 0, 0, 0, time.UTC)
		wantYear, wantWeek := want.ISOWeek()
		m := FromDayNumber(n)
		week, year := m.Week(ISO)
		if m != (Moment{want.Year(), int(want.Month()), want.Day(), 0}) || int64(m.DayNumber()) != n ||
			(m.Weekday()+1)%7 != int(want.Weekday()) || week != wantWeek || year != wantYear {
			t.Fatalf("day %d is %v, in week %d of %d; want %v", n, m, week, year, want)
		}
	}
}

func TestParseReadsWhatFormatWrites(t *testing.T) {
	formats := []string{"%Y-%m-%d %T.%f", "%W, %D %M %Y %r %f", "%x%v %a %k:%i:%s.%f", "%X %V %w %l%p %i %S %f", "%Y %U %W %T %f"}
	for n := int64(730_000); n < 733_000; n += 3 {
		m := FromDayNumber(n)
		m.Clock = n * 7_654_321_987 % Day
		for _, format := range formats {
			text, _ := m.AppendFormat(nil, format, locale.English())
			read, rest, ok := Parse(string(text), format)
			require.True(t, ok && rest == "" && read == m, "%s by %s gave %v", text, format, read)
		}
	}
}
