package codec

import (
	"bytes"
	"cmp"
	"slices"
	"testing"

	"github.com/dolthub/go-mysql-server/sql"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/layersql/layersql/sqlfront/internal/value"
)

// compareText is the standard's rule, with no thought for speed: under PAD SPACE
// the shorter string is filled up with spaces.
func compareText(collation sql.CollationID, a, b string) int {
	x, y := []rune(a), []rune(b)
	for collation.PadAttribute() == "PAD SPACE" && len(x) != len(y) {
		if len(x) < len(y) {
			x = append(x, ' ')
		} else {
			y = append(y, ' ')
		}
	}
	weigh := collation.Sorter()
	return slices.CompareFunc(x, y, func(p, q rune) int { return cmp.Compare(weigh(p), weigh(q)) })
}

// sqlOrder puts NULL first, as an index does.
func sqlOrder(t *rapid.T, c *Codec, a, b any) int {
	switch {
	case a == nil && b == nil:
		return 0
	case a == nil:
		return -1
	case b == nil:
		return 1
	case c.class == textClass:
		return compareText(c.Type().(sql.StringType).Collation(), a.(string), b.(string))
	}
	order, err := c.Type().Compare(sql.NewEmptyContext(), a, b)
	require.NoError(t, err)
	return order
}

func (s sample) nullable() *rapid.Generator[any] {
	return rapid.OneOf(s.values, s.values, s.values, rapid.Just[any](nil))
}

func TestByteOrderIsSQLOrder(t *testing.T) {
	for _, s := range keyed {
		c := codecOf(t, s.Type)
		t.Run(s.name(), rapid.MakeCheck(func(t *rapid.T) {
			values := rapid.SliceOfN(s.nullable(), 6, 6).Draw(t, "values")
			for _, a := range values {
				for _, b := range values {
					require.Equal(t, sqlOrder(t, c, a, b), bytes.Compare(keyOf(t, c, a, 0), keyOf(t, c, b, 0)), "%v and %v", a, b)
				}
			}
		}))
	}
}

func TestKeysOfSeveralPartsOrderByEachInTurn(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		var keyA, keyB []byte
		var codecs []*Codec
		var parts [][]byte
		want := 0
		for _, s := range rapid.SliceOfN(rapid.SampledFrom(keyed), 2, 4).Draw(t, "types") {
			c, a := codecOf(t, s.Type), s.nullable().Draw(t, "a")
			b := rapid.OneOf(rapid.Just(a), s.nullable()).Draw(t, "b")
			want = cmp.Or(want, sqlOrder(t, c, a, b))
			codecs, parts = append(codecs, c), append(parts, keyOf(t, c, a, 0))
			keyA, keyB = append(keyA, keyOf(t, c, a, 0)...), append(keyB, keyOf(t, c, b, 0)...)
		}
		require.Equal(t, want, bytes.Compare(keyA, keyB))
		for i, c := range codecs {
			require.NotEqual(t, byte(Past), keyA[0])
			part, rest, err := c.CutKey(keyA)
			require.NoError(t, err)
			require.Equal(t, parts[i], part)
			keyA = rest
		}
		require.Empty(t, keyA)
	})
}

func TestEveryCollationKeepsItsOrder(t *testing.T) {
	var codecs []*Codec
	for collations := sql.NewCollationsIterator(); ; {
		collation, ok := collations.Next()
		if !ok {
			break
		}
		if c, err := New(Type{Name: "varchar", Length: 8, Collation: collation.Name}); err == nil && value.LibraryCollation(collation.ID) == collation.ID {
			codecs = append(codecs, c)
		}
	}
	require.Greater(t, len(codecs), 100)
	rapid.Check(t, func(t *rapid.T) {
		a, b := texts.Draw(t, "a"), texts.Draw(t, "b")
		for _, c := range codecs {
			require.Equal(t, sqlOrder(t, c, a, b), bytes.Compare(keyOf(t, c, a, 0), keyOf(t, c, b, 0)), c.Type().String())
		}
	})
}

func TestPrefixCountsCharactersOfTextAndBytesOfBinary(t *testing.T) {
	text := codecOf(t, Type{Name: "text", Length: 255, Collation: "utf8mb4_bin"})
	require.Equal(t, keyOf(t, text, "éé", 0), keyOf(t, text, "ééx", 2))
	blob := codecOf(t, Type{Name: "blob", Length: 255, Collation: "binary"})
	require.Equal(t, keyOf(t, blob, "é", 0), keyOf(t, blob, "ééx", 2))
}

// FuzzKey takes its bytes first as a key and then as a field, of each type.
func FuzzKey(f *testing.F) {
	f.Add([]byte{present, 'a', 0, 1}, uint8(0))
	f.Add([]byte{decimalNegative, 0xF5, 0xF0, 0xFF}, uint8(2))
	var codecs []*Codec
	for _, s := range keyed {
		codecs = append(codecs, codecOf(f, s.Type))
	}
	f.Fuzz(func(t *testing.T, data []byte, prefix uint8) {
		for _, c := range codecs {
			if part, rest, err := c.CutKey(data); err == nil {
				require.NotEmpty(t, part)
				require.True(t, bytes.Equal(data, slices.Concat(part, rest)))
			}
			if _, err := c.Value(data); err != nil {
				continue
			}
			key, err := c.AppendKey(nil, data, int(prefix))
			require.NoError(t, err)
			part, _, err := c.CutKey(slices.Concat(key, data))
			require.NoError(t, err)
			require.True(t, bytes.Equal(key, part), "%s: %x is cut to %x", c.Type(), key, part)
		}
	})
}
