package pipeline_test

import (
	"context"
	"fmt"
	"io"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/layersql/layersql/engine"
	"github.com/layersql/layersql/sqlfront/internal/pipeline"
)

const (
	benchmarkRows = 20_000
	itemColumns   = `purchase INT, line INT, part INT, quantity INT, price DECIMAL(9,2), shipped DATE, note VARCHAR(44),
		PRIMARY KEY (purchase, line), KEY (part)`
)

// items returns rows for the benchmarks' table, in a format.
func items(format string) string {
	var text strings.Builder
	for i := range benchmarkRows {
		fmt.Fprintf(&text, format, i/4, i%4, i*7919%1000, i%50+1, i%9000, i%100, i%12+1, i%28+1, i)
	}
	return text.String()
}

// BenchmarkWrites fills a table in one statement, which it then rolls back.
func BenchmarkWrites(b *testing.B) {
	const load = "LOAD DATA LOCAL INFILE 'items' INTO TABLE item"
	list := "INSERT INTO item VALUES " + strings.TrimSuffix(items("(%d,%d,%d,%d,%d.%02d,'2024-%02d-%02d','a note on item %d'),"), ",")
	for _, each := range []struct{ name, constraints, trigger, text string }{
		{name: "load", text: load},
		{name: "list", text: list},
		{name: "checks", text: load, constraints: ", CHECK (quantity > 0), CHECK (price >= 0)"},
		{name: "parents", text: load, constraints: ", FOREIGN KEY (purchase) REFERENCES one (id), FOREIGN KEY (part) REFERENCES one (id)"},
		{name: "before", text: load, trigger: "BEFORE INSERT ON item FOR EACH ROW IF NEW.quantity > 10 THEN SET NEW.line = -NEW.line; END IF"},
		{name: "after", text: load, trigger: "AFTER INSERT ON item FOR EACH ROW INSERT INTO log VALUES (NEW.part)"},
	} {
		b.Run(each.name, func(b *testing.B) {
			run := benchmarkClient(b, items("%d\t%d\t%d\t%d\t%d.%02d\t2024-%02d-%02d\ta note on item %d\n"))
			run("CREATE DATABASE test; USE test; CREATE TABLE one (id INT PRIMARY KEY); CREATE TABLE log (id INT)")
			run("SET cte_max_recursion_depth = 5000")
			run("INSERT INTO one WITH RECURSIVE s (n) AS (SELECT 0 UNION ALL SELECT n + 1 FROM s WHERE n < 4999) SELECT n FROM s")
			run("CREATE TABLE item (" + itemColumns + each.constraints + ")")
			if each.trigger != "" {
				run("CREATE TRIGGER g " + each.trigger)
			}
			b.ReportAllocs()
			for b.Loop() {
				run("BEGIN")
				run(each.text)
				run("ROLLBACK")
			}
			b.ReportMetric(float64(b.Elapsed().Nanoseconds())/float64(b.N*benchmarkRows), "ns/row")
		})
	}
}

func benchmarkClient(b *testing.B, file string) (run func(text string)) {
	node, err := engine.Open(context.Background(), "mem://", engine.DefaultOptions())
	require.NoError(b, err)
	db, err := pipeline.Open(node, pipeline.Options{})
	require.NoError(b, err)
	b.Cleanup(func() {
		db.Close()
		require.NoError(b, node.Close())
	})
	c, err := db.Connect(pipeline.Client{MultiStatements: true, LocalFile: func(string) (io.ReadCloser, error) {
		return io.NopCloser(strings.NewReader(file)), nil
	}})
	require.NoError(b, err)
	b.Cleanup(c.Close)
	return func(text string) {
		_, err := read(c.Query(context.Background(), text))
		require.NoError(b, err)
	}
}
