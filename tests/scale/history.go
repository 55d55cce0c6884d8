package main

import (
	"fmt"
	"math/rand/v2"
	"path/filepath"
	"slices"
	"strconv"
	"time"

	"github.com/layersql/layersql/tests/internal/node"
)

const (
	historyRounds = 5
	// quickEnough, in milliseconds, passes whatever the growth.
	quickEnough = 1000
	// grace is the history that stays whatever its size.
	grace = 5 * time.Minute
)

func lastTimestamp(n *node.Node) int { return must(strconv.Atoi(must(n.Status("last_timestamp")))) }

// restore times what must not grow with the data: restoring a table, and branching.
func (b *bench) restore() {
	sizes := [2]byteSize{b.small, 10 * b.small}
	var restores, branches [2][]time.Duration
	for i, size := range sizes {
		site := b.directory()
		n := b.start(site)
		load(n, rowsIn(size))
		check(n.Exec("CALL layer_checkpoint()"))
		update(n, sample(rowsIn(size), 1000))
		for round := range historyRounds {
			branch := filepath.Join(b.directory().Store, "branch")
			branches[i] = append(branches[i], timed(func() { check(site.Command("branch", site.Store, branch).Run()) }))
			before := lastTimestamp(n)
			check(n.Exec("DROP TABLE item", "CALL layer_checkpoint()", "CALL layer_evict()"))
			restores[i] = append(restores[i], timed(func() {
				check(n.Exec(fmt.Sprintf("CALL layer_restore_table('item', %d, 'item')", before)))
			}))
			check(updateOne(n, round))
		}
		check(n.Stop())
	}
	compare := func(what string, times [2][]time.Duration) {
		small, large, verdict := percentile(times[0], 50), percentile(times[1], 50), "under a second"
		if large >= quickEnough {
			verdict = b.target(large/small, growthLimit)
		}
		b.report(what, "%.1f ms at %s, %.1f ms at %s: %.2f times (%s)", small, sizes[0], large, sizes[1], large/small, verdict)
	}
	compare("restore a dropped table, median", restores)
	compare("branch a directory, median", branches)
}

// past compares first reads of random moments with restarts after a crash. Each crash
// comes when the most log has built up, just before a checkpoint.
func (b *bench) past() {
	site, rows := b.directory(), rowsIn(b.small)
	flags := []string{"--checkpoint-interval", "0s"}
	n := b.start(site, flags...)
	load(n, rows)
	first := lastTimestamp(n)
	firstRow := func(from string) {
		var k int64
		check(n.DB.QueryRow("SELECT k FROM "+from+" WHERE id = ?", rand.N(rows)).Scan(&k))
	}
	var restarts, reads []time.Duration
	var longest []int
	for range historyRounds {
		check(n.Exec("CALL layer_checkpoint()"))
		write(n, "REPLACE", sample(rows, rows/2))
		longest = append(longest, lastTimestamp(n))
		n.Crash()
		restarts = append(restarts, timed(func() {
			n = b.start(site, flags...)
			firstRow("item")
		}))
		check(updateOne(n, 0))
	}
	for range 2 * historyRounds {
		longest = append(longest, first+rand.N(lastTimestamp(n)-first))
	}
	for _, ts := range longest {
		check(n.Exec("CALL layer_evict()"))
		reads = append(reads, timed(func() { firstRow(fmt.Sprint("item AS OF ", ts)) }))
	}
	restart, worst := percentile(restarts, 50), percentile(reads[:historyRounds], 50)
	b.report("restart after a crash to first row, median", "%.1f ms", restart)
	b.report("first read of a random moment, median", "%.1f ms", percentile(reads[historyRounds:], 50))
	b.report("first read of the crash's moment, median", "%.1f ms: %.2f times (%s)",
		worst, worst/restart, b.target(worst/restart, 1))
}

// retention writes steadily for more than twice the grace period. Each second it holds the
// store's size against the live data, --retain-size, and what was written in the last five minutes.
func (b *bench) retention() {
	site, rows, retained := b.directory(), rowsIn(b.small), 2*b.small
	n := b.start(site, "--retain-size", fmt.Sprint(int64(retained)), "--checkpoint-interval", "10s")
	load(n, rows)
	check(n.Exec("CALL layer_checkpoint()"))
	live := byteSize(must(strconv.Atoi(must(n.Status("(SELECT SUM(stable_bytes) FROM layersql.tables)")))))
	type growth struct {
		at    time.Time
		bytes byteSize
	}
	var window []growth
	var worst struct {
		ratio        float64
		size, recent byteSize
	}
	before := files(site.Store)
	for began, tick := time.Now(), time.Tick(time.Second); time.Since(began) < grace*5/2; <-tick {
		write(n, "REPLACE", sample(rows, rows/200))
		var size, grown, recent byteSize
		now := files(site.Store)
		for name, bytes := range now {
			size, grown = size+bytes, grown+max(bytes-before[name], 0)
		}
		before, window = now, append(window, growth{time.Now(), grown})
		window = slices.DeleteFunc(window, func(g growth) bool { return time.Since(g.at) > grace })
		for _, g := range window {
			recent += g.bytes
		}
		if ratio := float64(size) / float64(live+retained+recent); time.Since(began) > grace && ratio > worst.ratio {
			worst.ratio, worst.size, worst.recent = ratio, size, recent
		}
	}
	b.report("live data, --retain-size, five minutes", "%s, %s, %s", live, retained, worst.recent)
	b.report("the store at its worst", "%s: %.2f times their sum (%s)", worst.size, worst.ratio, b.target(worst.ratio, 1))
}
