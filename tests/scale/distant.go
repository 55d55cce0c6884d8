package main

import (
	"fmt"
	"math"
	"strings"

	"github.com/layersql/layersql/tests/internal/node"
)

const (
	lookups          = 300
	lookupLimitInSec = 1
)

// distant reads cold pages from S3.
func (b *bench) distant() {
	for _, rows := range []int{rowsIn(b.small), 10 * rowsIn(b.small)} {
		b.distantWith(rows)
	}
}

func (b *bench) distantWith(rows int) {
	site, proxy := b.bucket()
	diskCache := []string{"--disk-cache", b.directory().Store}
	n := b.start(site)
	load(n, rows)
	check(n.Exec("CREATE INDEX by_k ON item (k)"))
	check(n.Stop())
	proxy.Delay(addedDelay)

	// k is random, so these rows lie all over the table.
	lookUp := func(n *node.Node) (found int) {
		query := fmt.Sprintf("SELECT COUNT(payload) FROM item WHERE k < %d", math.MaxInt64/int64(rows)*lookups)
		check(n.DB.QueryRow(query).Scan(&found))
		return found
	}
	n = b.start(site, append(diskCache, "--cache-size", fmt.Sprint(max(rows*rowSize/3, 16<<20)))...)
	var found int
	took := timed(func() { found = lookUp(n) }).Seconds()
	b.report(fmt.Sprintf("%d of %d rows through a cold index", found, rows), "%.2f s (%s)", took, b.target(took, lookupLimitInSec))

	took = timed(func() { scan(n, rows) }).Seconds()
	b.report("a cold scan, every row sent", "%.1f s, %.0f MB a second", took, float64(rows*rowSize)/1e6/took)
	before := cacheMisses(n)
	lookUp(n)
	misses := cacheMisses(n) - before
	b.report("the same rows after that scan", "%.0f pages missed (%s)", misses, b.target(misses, 0))
	check(n.Stop())

	n = b.start(site, diskCache...)
	proxy.TakePaths()
	lookUp(n)
	scan(n, rows)
	var reads float64
	for _, path := range proxy.TakePaths() {
		if strings.Contains(path, "/pack/") {
			reads++
		}
	}
	b.report("both again after a restart, with --disk-cache", "%.0f reads of packs (%s)", reads, b.target(reads, 0))
	n.Crash()
}

func cacheMisses(n *node.Node) (misses float64) {
	check(n.DB.QueryRow("SELECT cache_misses FROM layersql.status").Scan(&misses))
	return misses
}
