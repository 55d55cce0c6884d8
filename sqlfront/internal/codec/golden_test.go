package codec

import (
	"crypto/sha256"
	"flag"
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/dolthub/go-mysql-server/sql"
	"github.com/dolthub/go-mysql-server/sql/types"
	"github.com/stretchr/testify/require"
)

var update = flag.Bool("update", false, "rewrite the golden files; a changed line is a change of the stored format")

func requireGolden(t *testing.T, path, got string) {
	if *update {
		require.NoError(t, os.WriteFile(path, []byte(got), 0o644))
	}
	want, err := os.ReadFile(path)
	require.NoError(t, err)
	require.Equal(t, strings.ReplaceAll(string(want), "\r\n", "\n"), got)
}

var goldenValues = map[class][]any{
	integerClass:  {1, 3},
	floatClass:    {-1.5, 0.0, 1e10},
	decimalClass:  {"-120.5", "0", "0.001", "12345678901234567890123.25"},
	datetimeClass: {"1971-01-02 03:04:05", "2037-12-31 00:00:00.123456"},
	textClass:     {"", "a", "A ", "a\tb", "a b", "é😀"},
	binaryClass:   {"\x00\xff", "a\x00"},
}

var moreGoldenValues = map[string][]any{
	"bigint":          {int64(-1 << 63), -257, -256, -1, 0, 237, 238, 65536, int64(1<<63 - 1)},
	"bigint unsigned": {uint64(1<<64 - 1)},
	"time":            {"-838:59:59", "12:00:00.25"},
	"date":            {"1000-01-01", "9999-12-31"},
}

func TestFieldsAndKeysKeepTheirBytes(t *testing.T) {
	var got strings.Builder
	for _, s := range keyed {
		c := codecOf(t, s.Type)
		for _, given := range append(goldenValues[c.class], moreGoldenValues[s.Type.Name]...) {
			value, _, err := c.Type().Convert(sql.NewEmptyContext(), given)
			require.NoError(t, err)
			fmt.Fprintf(&got, "%s %#v: field %x key %x\n", s.name(), given, fieldOf(t, c, value), keyOf(t, c, value, 0))
		}
	}
	document := types.JSONDocument{Val: map[string]any{"b": []any{nil, true, int64(-1), uint64(2), 0.5}, "a": "x"}}
	fmt.Fprintf(&got, "json: field %x\n", fieldOf(t, codecOf(t, Type{Name: "json"}), document))
	fmt.Fprintf(&got, "point: field %x\n", fieldOf(t, codecOf(t, Type{Name: "point"}), types.Point{X: 1, Y: 2}))
	fmt.Fprintf(&got, "row: %x\n", (&Row{fields: [][]byte{{0x0A}, nil, {}}}).Append(nil))
	requireGolden(t, "testdata/values.golden", got.String())
}

// The weights come from libraries. If an upgrade changes one, stored indexes are
// out of order: keep the old weights, or give the format a new version.
func TestCollationsKeepTheirWeights(t *testing.T) {
	var characters []rune
	for r := rune(0); r < 0x30000; r++ {
		if r < 0x3400 || r%61 == 0 {
			characters = append(characters, r)
		}
	}
	text := string(characters)
	var got strings.Builder
	for collations := sql.NewCollationsIterator(); ; {
		collation, ok := collations.Next()
		if !ok {
			break
		}
		if c, err := New(Type{Name: "text", Length: 1 << 20, Collation: collation.Name}); err == nil {
			sum := sha256.Sum256(keyOf(t, c, text, 0))
			fmt.Fprintf(&got, "%s %x\n", collation.Name, sum[:8])
		}
	}
	requireGolden(t, "testdata/collations.golden", got.String())
}
