package main

import (
	"context"
	"fmt"
	"strings"

	"golang.org/x/sync/errgroup"

	"github.com/layersql/layersql/tests/internal/node"
)

const (
	idleLimitMiB   = 250
	groupsLimitMiB = 1536
	// With the flag budget, the process may take a quarter more than it says.
	budget, budgetLimitMiB = "512MiB", 640
)

// connections leaves many connections idle, each of which has sent many shapes of statement.
func (b *bench) connections() {
	const connections = 150
	for _, shapes := range []int{100, 1000} {
		n := b.start(b.directory())
		load(n, remoteRows)
		for range connections {
			conn := must(n.DB.Conn(context.Background()))
			for shape := range shapes {
				query := fmt.Sprintf("SELECT a.id, b.k AS k%d FROM item a JOIN item b ON b.id = a.id + 1 WHERE a.id IN (1%s) ORDER BY b.k",
					shape, strings.Repeat(", 2", shape%10))
				must(conn.ExecContext(context.Background(), query))
			}
		}
		peak := takePeakMiB(n)
		b.report(fmt.Sprintf("%d connections that sent %d shapes each", connections, shapes),
			"%.0f MiB resident at most (%s)", peak, b.target(peak, idleLimitMiB))
		n.Crash()
	}
}

// groups runs queries at once that each have more groups than fit in memory.
func (b *bench) groups() {
	for _, rows := range []int{3 * rowsIn(b.small) / 2, 15 * rowsIn(b.small)} {
		site := b.directory()
		n := b.start(site, "--cache-size", "64MiB")
		load(n, rows)
		b.groupAtOnce(n, rows, "", groupsLimitMiB)
		check(n.Exec("CALL layer_checkpoint()"))
		n.Crash()
		n = b.start(site, "--cache-size", "64MiB", "--memory", budget)
		b.groupAtOnce(n, rows, " with --memory "+budget, budgetLimitMiB)
		n.Crash()
	}
}

func (b *bench) groupAtOnce(n *node.Node, rows int, flags string, limitMiB float64) {
	const queries = 6
	takePeakMiB(n)
	took := timed(func() {
		var all errgroup.Group
		for range queries {
			all.Go(func() error {
				const query = "SELECT 1 FROM (SELECT id + 1, COUNT(*) AS n, MAX(k) FROM item GROUP BY id + 1) g HAVING SUM(n) = ? AND COUNT(*) = ?"
				return n.DB.QueryRow(query, rows, rows).Scan(new(int))
			})
		}
		check(all.Wait())
	})
	peak := takePeakMiB(n)
	b.report(fmt.Sprintf("%d queries of %d groups at once%s", queries, rows, flags),
		"%.0f MiB resident at most (%s), %.0f s", peak, b.target(peak, limitMiB), took.Seconds())
}
