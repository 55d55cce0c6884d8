package codec

import (
	"bytes"
	"cmp"
	"testing"

	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/layersql/layersql/sqlfront/internal/value"
)

func valueOf(t require.TestingT, c *Codec, v any) value.Value {
	converted, err := value.FromLibrary(v, c.ValueType())
	require.NoError(t, err)
	return converted
}

func keyOfField(t require.TestingT, c *Codec, field []byte) []byte {
	key, err := c.AppendKey(nil, field, 0)
	require.NoError(t, err)
	return key
}

func TestDatesThatTheCalendarLacksKeepTheirPlace(t *testing.T) {
	c := codecOf(t, Type{Name: "datetime", Scale: 6})
	dates := rapid.Custom(func(t *rapid.T) value.Civil {
		pick := func(choices ...int) int { return rapid.SampledFrom(choices).Draw(t, "field") }
		return value.NewCivil(pick(0, 1, 2023, 2024), pick(0, 1, 2, 12), pick(0, 1, 28, 29, 31), value.Duration(pick(0, int(value.Day-1))))
	})
	rapid.Check(t, func(t *rapid.T) {
		a, b := dates.Draw(t, "a"), dates.Draw(t, "b")
		field := c.Write(nil, a.Value())
		read, err := c.Read(field)
		require.NoError(t, err)
		require.Equal(t, a, read.Civil())

		key := AppendInt(keyOfField(t, c, field), 1<<62)
		require.Equal(t, cmp.Compare(a, b), bytes.Compare(key, AppendInt(keyOfField(t, c, c.Write(nil, b.Value())), 1<<62)))
		part, _, err := c.CutKey(key)
		require.NoError(t, err)
		require.Equal(t, field, part)
	})
}

func TestBoundsDivideKeysAsTheirValuesDo(t *testing.T) {
	numbers := rapid.OneOf(
		rapid.Map(rapid.Int64(), value.Int), rapid.Map(rapid.Uint64(), value.Uint), rapid.Map(rapid.Float64(), value.Float),
		rapid.Map(rapid.StringMatching(`-?[019]{1,21}(\.[05])?`), value.ParseDecimal))
	rapid.Check(t, func(t *rapid.T) {
		s := rapid.SampledFrom(keyed).Filter(func(s sample) bool { return codecOf(t, s.Type).ValueType().IsNumber() }).Draw(t, "type")
		c, sought := codecOf(t, s.Type), numbers.Draw(t, "sought")
		domain := value.DomainOf(value.TypeOfValue(sought, 0))
		if domain.Kind == value.KindInt {
			domain.Kind = value.KindDecimal
		}
		if !c.Searchable(domain) {
			return
		}
		field, fit := c.Bound([]byte{}, sought, domain)
		if fit == Unordered {
			return
		}
		stored := valueOf(t, c, s.values.Draw(t, "stored"))
		order := bytes.Compare(keyOfField(t, c, c.Write(nil, stored)), keyOfField(t, c, field))
		if domain.Kind == value.KindFloat {
			stored = value.Float(new(value.Context).ToFloat(stored, c.ValueType()))
		}
		require.Equal(t, domain.Compare(stored, sought), cmp.Or(order, map[Fit]int{Below: -1, Above: 1}[fit]))
	})
}

func TestPrefixRangesHoldEveryMatch(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		s := rapid.SampledFrom(keyed).Filter(func(s sample) bool { return codecOf(t, s.Type).kind == value.KindString }).Draw(t, "type")
		c, prefix := codecOf(t, s.Type), rapid.IntRange(0, 3).Draw(t, "prefix")
		start := valueOf(t, c, s.values.Draw(t, "start")).Str()
		key, err := c.AppendKey(nil, append([]byte{}, start+valueOf(t, c, s.values.Draw(t, "rest")).Str()...), prefix)
		require.NoError(t, err)
		if lo, hi, ok := c.PrefixRange(start, prefix); ok {
			require.LessOrEqual(t, string(lo), string(key))
			require.Less(t, string(key), string(hi))
		}
	})
}
