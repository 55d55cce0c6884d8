package rowstore_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"
)

var literals = map[string][]string{
	"a": {"NULL", "-300", "-1", "0", "1", "237", "238"},
	"s": {"NULL", "''", "'a'", "'a '", "'A'", "'ab'", "'abc'", "'abd'", "'b'"},
	"d": {"NULL", "-1.50", "0.00", "0.05", "10.00"},
}

func condition(t *rapid.T, depth int) string {
	if depth > 0 && rapid.Bool().Draw(t, "nests") {
		return "(" + condition(t, depth-1) + rapid.SampledFrom([]string{" AND ", " OR "}).Draw(t, "connective") + condition(t, depth-1) + ")"
	}
	column := rapid.SampledFrom([]string{"a", "s", "d"}).Draw(t, "column")
	value := func() string { return rapid.SampledFrom(literals[column]).Draw(t, "value") }
	switch operator := rapid.SampledFrom([]string{"=", "<", "<=", ">", ">=", "<>", "<=>", "IN", "IS NULL", "IS NOT NULL"}).Draw(t, "operator"); {
	case operator == "IN":
		return fmt.Sprintf("%s IN (%s, %s, %s)", column, value(), value(), value())
	case strings.HasPrefix(operator, "IS"):
		return column + " " + operator
	default:
		return column + " " + operator + " " + value()
	}
}

func TestIndexesFindWhatScansFind(t *testing.T) {
	s := start(t)
	const columns = "id INT, a INT, s VARCHAR(5) COLLATE utf8mb4_general_ci, d DECIMAL(6, 2)"
	s.must("CREATE TABLE plain (" + columns + ")")
	var rows []string
	for _, a := range literals["a"] {
		for _, text := range literals["s"] {
			rows = append(rows, fmt.Sprintf("(%d, %s, %s, %s)", len(rows), a, text, literals["d"][len(rows)%len(literals["d"])]))
		}
	}
	s.must("INSERT INTO plain VALUES " + strings.Join(rows, ", "))
	keys := []string{"KEY (a, s, d)", "KEY (s(2), a), PRIMARY KEY (id)", "UNIQUE (d, id), KEY (s), KEY (a), PRIMARY KEY (id)"}
	for i, key := range keys {
		// Half of the rows are in stable pages, and half in ingest.
		s.must(fmt.Sprintf("CREATE TABLE t%d (%s, %s) SELECT * FROM plain WHERE id %% 2 = 0", i, columns, key))
		s.must(fmt.Sprintf("INSERT INTO t%d SELECT * FROM plain WHERE id %% 2 = 1", i))
	}
	rapid.Check(t, func(t *rapid.T) {
		c := client{t, s.conn}
		for range 5 {
			where := condition(t, 2)
			order := rapid.SampledFrom([]string{"a", "a DESC", "d", "d DESC"}).Draw(t, "order")
			ordered := func(table string) []string {
				return c.must(fmt.Sprintf("SELECT %s FROM %s WHERE %s ORDER BY %s", order[:1], table, where, order))
			}
			for i := range keys {
				table := fmt.Sprint("t", i)
				require.ElementsMatch(t, c.must("SELECT id FROM plain WHERE "+where), c.must("SELECT id FROM "+table+" WHERE "+where), "%s: %s", keys[i], where)
				require.Equal(t, ordered("plain"), ordered(table), "%s: %s", keys[i], where)
			}
		}
	})
}

func TestSpatialIndexFindsWhatAScanFinds(t *testing.T) {
	s := start(t)
	s.must("CREATE TABLE plain (id INT, g GEOMETRY NOT NULL SRID 0)")
	s.must("CREATE TABLE indexed (id INT, g GEOMETRY NOT NULL SRID 0, SPATIAL KEY (g))")
	coordinate := rapid.SampledFrom([]float64{-1e6, -4, -1.5, -1, 0, 1e-3, 1, 1.25, 2, 3, 1e6})
	line := rapid.Custom(func(t *rapid.T) string {
		c := rapid.SliceOfN(coordinate, 4, 4).Draw(t, "coordinates")
		return fmt.Sprintf("LINESTRING(POINT(%g, %g), POINT(%g, %g))", c[0], c[1], c[2], c[3])
	})
	for id := range 100 {
		s.must(fmt.Sprintf("INSERT INTO plain VALUES (%d, %s), (-%[1]d, ST_StartPoint(%[2]s))", id, line.Example(id)))
	}
	s.must("INSERT INTO indexed SELECT * FROM plain")
	require.Contains(t, fmt.Sprint(s.must("EXPLAIN FORMAT=TREE SELECT id FROM indexed WHERE ST_Intersects(g, POINT(1, 1))")), "Index range scan on indexed using g")
	rapid.Check(t, func(t *rapid.T) {
		c, where := client{t, s.conn}, " WHERE ST_Intersects(g, "+line.Draw(t, "line")+")"
		require.ElementsMatch(t, c.must("SELECT id FROM plain"+where), c.must("SELECT id FROM indexed"+where))
	})
}
