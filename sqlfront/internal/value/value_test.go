package value

import (
	"bytes"
	"math"
	"math/big"
	"testing"
	"time"

	"github.com/cockroachdb/apd/v3"
	"github.com/dolthub/go-mysql-server/sql"
	"github.com/dolthub/go-mysql-server/sql/types"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"
)

// The answers are those of MySQL 9.6.
func TestStore(t *testing.T) {
	ctx := &Context{Mode: DefaultMode}
	tiny, short := IntegerType(TinyInt, false), StringType(2, sql.Collation_utf8mb3_general_ci)
	colours := MemberType(Set, []string{"red", "green"}, DefaultCollation)
	for _, c := range []struct {
		to    Type
		given Value
		want  string
		loss  Loss
	}{
		{tiny, String(" 1.5 "), "2", NoLoss},
		{tiny, Float(2.5), "2", NoLoss},
		{tiny, String("12x"), "12", Cut},
		{tiny, String(""), "0", Incorrect},
		{tiny, String("1e999"), "127", OutOfRange},
		{UnsignedType, Int(-1), "0", OutOfRange},
		{YearType, String("69"), "2069", NoLoss},
		{DecimalType(2, 1), String("99.95"), "99.9", OutOfRange},
		{DecimalType(2, 1), Float(-0.04), "0.0", Rounded},
		{SingleType, Int(1234567), "1234570", NoLoss},
		{Type{Base: Single, Length: 5, Scale: 2}, Float(1.5), "1.50", NoLoss},
		{short, String("éé   "), "éé", Rounded},
		{short, Float(1e15), "1e", TooLong},
		{StringType(6, DefaultCollation), Float(2e6), "2e6", NoLoss},
		{StringType(6, DefaultCollation), Float(0.123456789), "0.1235", NoLoss},
		{short, String("😀"), "?", BadText},
		{colours, String("GREEN,blue,red"), "red,green", Cut},
		{colours, String("2"), "green", NoLoss},
		{DateType, String("1962/2/18"), "1962-02-18", NoLoss},
		{DateType, Int(690101), "2069-01-01", NoLoss},
		{DateType, String("2023-02-29"), "0000-00-00", BadTime},
		{DateType, String("2023-02-00"), "0000-00-00", BadTime},
		{DatetimeType(0), String("991231235959.5"), "2000-01-01 00:00:00", NoLoss},
		{DatetimeType(0), String("2024-01-01T10:00:00+02:00"), "2024-01-01 08:00:00", NoLoss},
		{TimestampType(0), String("1960-01-01"), "0000-00-00 00:00:00", BadTime},
		{TimeType(0), String("1 2:3"), "26:03:00", NoLoss},
		{TimeType(1), Float(-102.25), "-00:01:02.3", NoLoss},
		{TimeType(0), String("900:00:00"), "838:59:59", BadTime},
	} {
		from := TypeOfValue(c.given, DefaultCollation)
		v, loss := Store(ctx, c.given, from, c.to)
		assert.Equal(t, c.want, ctx.ToText(v, c.to), "%s into %s", ctx.ToText(c.given, from), c.to)
		assert.Equal(t, c.loss, loss, "%s into %s", ctx.ToText(c.given, from), c.to)
	}
}

func TestCivilAgreesWithPackageTime(t *testing.T) {
	assert.Equal(t, types.ZeroTime.UnixMicro(), int64(ZeroInstant))
	first, last := time.Date(0, 1, 1, 0, 0, 0, 0, time.UTC), time.Date(MaxYear, 12, 31, 0, 0, 0, 0, time.UTC)
	for day := first; !day.After(last); day = day.Add(11*24*time.Hour + time.Minute) {
		c := CivilOf(day)
		if c.Year() != day.Year() || c.Month() != int(day.Month()) || c.Day() != day.Day() || !c.Time().Equal(day) {
			t.Fatalf("%s became %s", day, c.Append(nil, 0))
		}
	}
}

var decimals = rapid.Custom(func(t *rapid.T) Value {
	edges := rapid.SampledFrom([]int64{math.MaxInt64, math.MinInt64, 1e18, -5e17})
	if rapid.Bool().Draw(t, "small") {
		return SmallDecimal(rapid.OneOf(rapid.Int64(), edges).Draw(t, "digits"), rapid.IntRange(0, 22).Draw(t, "scale"))
	}
	return ParseDecimal(rapid.StringMatching(`-?[0159]{1,25}\.[059]{0,12}`).Draw(t, "text"))
})

func rational(d Value) *big.Rat {
	r, _ := new(big.Rat).SetString(string(d.appendDecimal(nil)))
	return r
}

func TestDecimalsAreExact(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		a, b := decimals.Draw(t, "a"), decimals.Draw(t, "b")
		x, y := rational(a), rational(b)
		require.Equal(t, x.Cmp(y), CompareDecimals(a, b))
		require.Zero(t, new(big.Rat).Add(x, y).Cmp(rational(AddDecimals(a, b))))
		require.Zero(t, new(big.Rat).Sub(x, y).Cmp(rational(SubtractDecimals(a, b))))
		require.Zero(t, new(big.Rat).Mul(x, y).Cmp(rational(MultiplyDecimals(a, b))))
		if b.Sign() != 0 {
			restored := AddDecimals(MultiplyDecimals(Quotient(a, b, 0), b), RemainderOfDecimals(a, b))
			require.Zero(t, CompareDecimals(a, restored))
		}
		scale := rapid.IntRange(-3, 25).Draw(t, "places")
		rounding := rapid.SampledFrom([]Rounding{HalfUp, Down, Floor, Ceiling}).Draw(t, "rounding")
		require.True(t, Identical(BigDecimal(roundBig(a.Big(), scale, rounding)), RoundDecimal(a, scale, rounding)))
	})
}

func documents(depth int) *rapid.Generator[any] {
	kinds := []*rapid.Generator[any]{
		rapid.SampledFrom([]any{nil, true, false, int64(1), 1.0, apd.New(15, -1), uint64(math.MaxUint64), "", "a\x00"}),
	}
	if depth > 0 {
		kinds = append(kinds, rapid.SliceOfN(documents(depth-1), 0, 2).AsAny(),
			rapid.MapOfN(rapid.StringMatching("[ab]"), documents(depth-1), 0, 2).AsAny())
	}
	return rapid.OneOf(kinds...)
}

func TestKeysOrderAsValuesDo(t *testing.T) {
	integers := rapid.OneOf(rapid.Map(rapid.Int64(), Int), rapid.Map(rapid.Uint64(), Uint))
	texts := rapid.Map(rapid.StringOfN(rapid.RuneFrom([]rune("aAé esß\t\x00\u0301")), 0, 4, -1), String)
	samples := map[Domain]*rapid.Generator[Value]{
		{Kind: KindInt}:     integers,
		{Kind: KindDecimal}: rapid.OneOf(decimals, integers),
		{Kind: KindFloat}:   rapid.Map(rapid.Float64(), Float),
		{Kind: KindTime}:    rapid.Map(rapid.Int64(), func(n int64) Value { return Duration(n).Value() }),
		{Kind: KindJSON}:    rapid.Map(documents(2), Document),
	}
	for _, collation := range []sql.CollationID{
		Binary, DefaultCollation, sql.Collation_utf8mb4_bin, sql.Collation_utf8mb4_general_ci, sql.Collation_utf8mb4_unicode_ci,
		sql.Collation_utf8mb4_0900_as_cs, sql.Collation_utf8mb4_0900_as_ci,
	} {
		samples[DomainOf(StringType(0, collation))] = texts
	}
	for domain, values := range samples {
		rapid.Check(t, func(t *rapid.T) {
			drawn := append(rapid.SliceOfN(values, 5, 5).Draw(t, "values"), Value{})
			for _, a := range drawn {
				for _, b := range drawn {
					x, y := domain.AppendKey(nil, a), domain.AppendKey(nil, b)
					require.Equal(t, domain.Compare(a, b), bytes.Compare(x, y))
					require.Equal(t, bytes.Equal(x, y), bytes.HasPrefix(x, y))
				}
				read, rest, err := ReadBinary(AppendBinary(nil, a))
				require.NoError(t, err)
				require.Empty(t, rest)
				require.True(t, Identical(a, read))
			}
		})
	}
}

func TestJSONKeepsItsNumbers(t *testing.T) {
	const text = `{"b": 1.0, "aa": [9007199254740993, 18446744073709551615, "\u0001\n<é>", null]}`
	document, err := ParseJSON(text)
	require.NoError(t, err)
	assert.Equal(t, text, string(AppendJSON(nil, document.Document())))
}

func FuzzSpellings(f *testing.F) {
	for _, text := range []string{"1962/2/18", "20240301120000.5", "2024-01-01T1:2:3+02:00", "-1 2:3:4.5", " +1.5e3x", "2024-0-0"} {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		if read, _, reading := ParseDatetime(text, Zone{}); reading != Invalid {
			again, _, _ := ParseDatetime(string(read.Append(nil, MaxPrecision)), Zone{})
			require.Equal(t, read, again)
		}
		read, _ := ParseDuration(text)
		again, _ := ParseDuration(string(read.Append(nil, MaxPrecision)))
		require.Equal(t, read, again)
		number, _ := NumberPrefix(text)
		require.LessOrEqual(t, ParseDecimal(number).WholeDigits(), 83)
		require.LessOrEqual(t, FractionDigits(text), MaxPrecision)
	})
}
