package main

import (
	"fmt"
	"math/rand/v2"
	"path/filepath"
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

// retention writes steadily for more than twice the grace period. What the last five
// minutes may take is what the store grew by in the first five, when nothing had expired.
func (b *bench) retention() {
	site, rows, retained := b.directory(), rowsIn(b.small), 2*b.small
	n := b.start(site, "--retain-size", fmt.Sprint(int64(retained)), "--checkpoint-interval", "10s")
	size := func() (total byteSize) {
		for _, bytes := range files(site.Store) {
			total += bytes
		}
		return total
	}
	load(n, rows)
	check(n.Exec("CALL layer_checkpoint()"))
	loaded := size()
	live := byteSize(must(strconv.Atoi(must(n.Status("(SELECT SUM(stable_bytes) FROM layersql.tables)")))))
	var recent, peak byteSize
	for began, tick := time.Now(), time.Tick(time.Second); time.Since(began) < grace*5/2; <-tick {
		write(n, "REPLACE", sample(rows, rows/200))
		if now := size(); time.Since(began) < grace {
			recent = now - loaded
		} else {
			peak = max(peak, now)
		}
	}
	ratio := float64(peak) / float64(live+retained+recent)
	b.report("live data, --retain-size, five minutes", "%s, %s, %s", live, retained, recent)
	b.report("the store at its largest", "%s: %.2f times their sum (%s)", peak, ratio, b.target(ratio, 1))
}
