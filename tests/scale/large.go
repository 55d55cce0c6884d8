package main

import (
	"bufio"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
)

const loadLimitMiB = 700

// transaction loads a table with an index in one statement.
func (b *bench) transaction() {
	for _, rows := range []int{3 * rowsIn(b.small), 30 * rowsIn(b.small)} {
		path := filepath.Join(b.directory().Store, "rows.tsv")
		writeRows(path, rows)
		b.loadAtOnce(path, rows, loadLimitMiB)
		b.loadAtOnce(path, rows, budgetLimitMiB, "--memory", budget)
	}
}

func (b *bench) loadAtOnce(path string, rows int, limitMiB float64, flags ...string) {
	n := b.start(b.directory(), append([]string{"--cache-size", "64MiB", "--file-directory", filepath.Dir(path)}, flags...)...)
	load(n, remoteRows)
	check(n.Exec("CREATE TABLE loaded LIKE item", "CREATE INDEX by_k ON loaded (k)"))
	b.besideAWriter(fmt.Sprintf("LOAD DATA of %d rows in one transaction", rows), randomUpdate(n, remoteRows), func() {
		check(n.Exec(fmt.Sprintf("LOAD DATA INFILE '%s' INTO TABLE loaded", path)))
	})
	peak := takePeakMiB(n)
	b.report(strings.Join(flags, " "), "%.0f MiB resident at most (%s)", peak, b.target(peak, limitMiB))
	check(n.DB.QueryRow("SELECT 1 FROM loaded HAVING COUNT(*) = ?", rows).Scan(new(int)))
	n.Crash()
}

func writeRows(path string, rows int) {
	file := must(os.Create(path))
	out := bufio.NewWriter(file)
	for id := range rows {
		must(fmt.Fprintf(out, "%d\t%d\t%s\n", id, rand.Int64(), appendPayload(nil)))
	}
	check(out.Flush())
	check(file.Close())
}
