package codec

import (
	"math"
	"math/big"
	"strings"
	"testing"
	"time"

	"github.com/cockroachdb/apd/v3"
	"github.com/dolthub/go-mysql-server/sql"
	"github.com/dolthub/go-mysql-server/sql/types"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"
)

// sample is a column type and a source of its values.
type sample struct {
	Type   Type
	values *rapid.Generator[any]
}

func codecOf(t require.TestingT, typ Type) *Codec {
	c, err := New(typ)
	require.NoError(t, err)
	return c
}

func mapped[V any](g *rapid.Generator[V], f func(V) any) *rapid.Generator[any] {
	return rapid.Map(g, f)
}

// Few letters make near misses likely: case, accents, spaces and what sorts below a space.
var texts = rapid.OneOf(rapid.StringOfN(rapid.SampledFrom([]rune("aAbé \t\x00ß")), 0, 5, -1), rapid.StringN(0, 8, -1)).AsAny()

var binaries = rapid.SliceOfN(rapid.SampledFrom([]byte{0, 1, 2, 'a', 0xFE, 0xFF}), 0, 5).AsAny()

var decimals = rapid.Custom(func(t *rapid.T) any {
	digits := rapid.StringMatching(`-?[0159]{1,4}|-?[0-9]{1,35}`).Draw(t, "digits")
	coefficient, _ := new(big.Int).SetString(digits, 10)
	return apd.NewWithBigInt(new(apd.BigInt).SetMathBigInt(coefficient), rapid.Int32Range(-30, 0).Draw(t, "exponent"))
})

func instants(unit time.Duration, from, to int) *rapid.Generator[any] {
	first, last := time.Date(from, 1, 1, 0, 0, 0, 0, time.UTC), time.Date(to, 1, 1, 0, 0, 0, 0, time.UTC)
	return mapped(rapid.Int64Range(first.UnixMicro(), last.UnixMicro()), func(v int64) any { return time.UnixMicro(v).UTC().Truncate(unit) })
}

func jsonValues(depth int) *rapid.Generator[any] {
	kinds := []*rapid.Generator[any]{
		rapid.Just[any](nil), rapid.Bool().AsAny(), rapid.Int64().AsAny(), rapid.Uint64().AsAny(), rapid.Float64().AsAny(), rapid.String().AsAny(),
	}
	if depth > 0 {
		kinds = append(kinds, rapid.SliceOfN(jsonValues(depth-1), 0, 3).AsAny(), rapid.MapOfN(rapid.String(), jsonValues(depth-1), 0, 3).AsAny())
	}
	return rapid.OneOf(kinds...)
}

var points = rapid.Custom(func(t *rapid.T) types.Point {
	return types.Point{X: rapid.Float64().Draw(t, "x"), Y: rapid.Float64().Draw(t, "y")}
})

// keyed has every type that an ordered index can hold.
var keyed = []sample{
	{Type{Name: "tinyint"}, rapid.Int8().AsAny()},
	{Type{Name: "tinyint unsigned"}, rapid.Uint8().AsAny()},
	{Type{Name: "smallint"}, rapid.Int16().AsAny()},
	{Type{Name: "smallint unsigned"}, rapid.Uint16().AsAny()},
	{Type{Name: "mediumint"}, rapid.Int32Range(-1<<23, 1<<23-1).AsAny()},
	{Type{Name: "mediumint unsigned"}, rapid.Uint32Range(0, 1<<24-1).AsAny()},
	{Type{Name: "int"}, rapid.Int32().AsAny()},
	{Type{Name: "int unsigned"}, rapid.Uint32().AsAny()},
	{Type{Name: "bigint"}, rapid.Int64().AsAny()},
	{Type{Name: "bigint unsigned"}, rapid.Uint64().AsAny()},
	{Type{Name: "year"}, rapid.OneOf(rapid.Just[int16](0), rapid.Int16Range(1901, 2155)).AsAny()},
	{Type{Name: "time", Scale: 6}, mapped(rapid.Int64Range(-3020399e6, 3020399e6), func(v int64) any { return types.Timespan(v) })},
	{Type{Name: "time"}, mapped(rapid.Int64Range(-3020399, 3020399), func(v int64) any { return types.Timespan(v * 1e6) })},
	{Type{Name: "bit", Length: 64}, rapid.Uint64().AsAny()},
	{Type{Name: "enum", Members: []Text{"z", "y", "x"}, Collation: "utf8mb4_0900_ai_ci"}, rapid.Uint16Range(1, 3).AsAny()},
	{Type{Name: "set", Members: []Text{"z", "y", "x"}, Collation: "utf8mb4_0900_ai_ci"}, rapid.Uint64Range(0, 7).AsAny()},
	{Type{Name: "float"}, rapid.Float32().AsAny()},
	{Type{Name: "double"}, rapid.OneOf(rapid.Float64(), rapid.SampledFrom([]float64{0, math.Copysign(0, -1)})).AsAny()},
	{Type{Name: "decimal", Length: 65, Scale: 30}, decimals},
	{Type{Name: "date"}, instants(24*time.Hour, 1, 9999)},
	{Type{Name: "datetime", Scale: 6}, instants(time.Microsecond, 1, 9999)},
	{Type{Name: "timestamp"}, instants(time.Second, 1971, 2038)},
	{Type{Name: "char", Length: 8, Collation: "utf8mb4_bin"}, texts},
	{Type{Name: "varchar", Length: 8, Collation: "utf8mb4_0900_ai_ci"}, texts},
	{Type{Name: "varchar", Length: 8, Collation: "utf8mb4_0900_bin"}, texts},
	{Type{Name: "varchar", Length: 8, Collation: "utf8mb4_general_ci"}, texts},
	{Type{Name: "text", Length: 65535, Collation: "utf8mb4_unicode_ci"}, texts},
	{Type{Name: "binary", Length: 2, Collation: "binary"}, rapid.SliceOfN(rapid.Byte(), 2, 2).AsAny()},
	{Type{Name: "varbinary", Length: 8, Collation: "binary"}, binaries},
	{Type{Name: "blob", Length: 65535, Collation: "binary"}, binaries},
}

var unkeyed = []sample{
	{Type{Name: "json"}, mapped(jsonValues(2), func(v any) any { return types.JSONDocument{Val: v} })},
	{Type{Name: "vector", Length: 2}, rapid.SliceOfN(rapid.Byte(), 8, 8).AsAny()},
	{Type{Name: "point"}, points.AsAny()},
	{Type{Name: "geometry"}, mapped(rapid.SliceOfN(points, 2, 4), func(p []types.Point) any { return types.LineString{Points: p} })},
}

func (s sample) name() string { return strings.TrimSpace(s.Type.Name + " " + s.Type.Collation) }

func fieldOf(t require.TestingT, c *Codec, v any) []byte {
	if v == nil {
		return nil
	}
	field, err := c.AppendField(sql.NewEmptyContext(), []byte{}, v)
	require.NoError(t, err)
	return field
}

func keyOf(t require.TestingT, c *Codec, v any, prefix int) []byte {
	key, err := c.AppendKey(nil, fieldOf(t, c, v), prefix)
	require.NoError(t, err)
	return key
}

func TestSamplesCoverEveryType(t *testing.T) {
	sampled := make(map[string]bool)
	for _, s := range append(keyed[:len(keyed):len(keyed)], unkeyed...) {
		sampled[s.Type.Name] = true
	}
	for name := range typeInfos {
		require.True(t, sampled[name], name)
	}
}
