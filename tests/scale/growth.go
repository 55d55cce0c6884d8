package main

import (
	"fmt"
	"math/rand/v2"
	"time"

	"github.com/layersql/layersql/tests/internal/node"
)

// slowdownLimit bounds a cost against the same work without what could slow it.
const slowdownLimit = 3

// median returns the median time of some work, in milliseconds.
func median(rounds int, work func()) float64 {
	times := make([]time.Duration, rounds)
	for i := range times {
		times[i] = timed(work)
	}
	return percentile(times, 50)
}

func (b *bench) compare(what string, with, without float64) {
	b.report(what, "%.2f ms against %.2f ms: %.2f times (%s)", with, without, with/without, b.target(with/without, slowdownLimit))
}

// queue keeps the deletes in ingest, where a cursor meets each of them.
func (b *bench) queue() {
	for _, deletes := range []int{rowsIn(b.small), 10 * rowsIn(b.small)} {
		n := b.start(b.directory(), "--checkpoint-interval", "0s", "--ingest-size", "1GiB")
		load(n, deletes+1000)
		check(n.Exec("CALL layer_checkpoint()"))
		head := func() {
			check(n.DB.QueryRow("SELECT id FROM item ORDER BY id LIMIT 1 FOR UPDATE SKIP LOCKED").Scan(new(int)))
		}
		fresh := median(500, head)
		for below := batchRows; below <= deletes; below += batchRows {
			check(n.Exec(fmt.Sprintf("DELETE FROM item WHERE id >= %d AND id < %d", below-batchRows, below)))
		}
		b.compare(fmt.Sprintf("the head of a queue after %d deletes", deletes), median(500, head), fresh)
		n.Crash()
	}
}

// stallShare is the part of a long statement's time for which another writer may wait.
const stallShare = 0.1

// besideAWriter runs work while another connection writes all the time, and reports that one's longest wait.
func (b *bench) besideAWriter(what string, write func() error, work func()) {
	done, longest := make(chan struct{}), make(chan time.Duration)
	var failure error
	go func() {
		var wait time.Duration
		for failure == nil {
			select {
			case <-done:
				longest <- wait
				return
			case <-time.After(time.Millisecond):
				wait = max(wait, timed(func() { failure = write() }))
			}
		}
		<-done
		longest <- wait
	}()
	took := timed(work)
	close(done)
	wait := <-longest
	check(failure)
	share := wait.Seconds() / took.Seconds()
	b.report(what, "%.1f s; a writer waited %d ms at most, %.3f of that (%s)", took.Seconds(), wait.Milliseconds(), share, b.target(share, stallShare))
}

func (b *bench) index() {
	for _, rows := range []int{10 * rowsIn(b.small), 100 * rowsIn(b.small)} {
		n := b.start(b.directory())
		load(n, rows)
		b.besideAWriter(fmt.Sprintf("CREATE INDEX on %d rows", rows), randomUpdate(n, rows), func() {
			check(n.Exec("CREATE INDEX by_k ON item (k) LOCK = NONE"))
		})
		check(n.Exec("CHECK TABLE item"))
		n.Crash()
	}
}

func randomUpdate(n *node.Node, rows int) func() error {
	return func() error { return updateOne(n, rand.N(rows)) }
}
