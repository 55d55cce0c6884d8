package main

import (
	"fmt"

	"github.com/layersql/layersql/tests/internal/node"
)

const manyTables = 9400

// tables times what concerns one table, alone in its store and then among thousands.
// Each table but the first has a foreign key, as in an application's schema.
func (b *bench) tables() {
	n := b.start(b.directory())
	check(n.Exec("CREATE TABLE t0 (id INT PRIMARY KEY, parent INT, name VARCHAR(50))"))
	made := 1
	create := func() {
		const definition = "CREATE TABLE t%d (id INT PRIMARY KEY, parent INT, name VARCHAR(50), FOREIGN KEY (parent) REFERENCES t%d (id))"
		check(n.Exec(fmt.Sprintf(definition, made, made-1)))
		made++
	}
	columns := func() {
		const query = "SELECT 1 FROM information_schema.columns WHERE table_schema = ? AND table_name = 't0' HAVING COUNT(*) = 3"
		check(n.DB.QueryRow(query, node.Database).Scan(new(int)))
	}
	const rounds = 100
	alone, first := median(rounds, columns), median(rounds, create)
	for _, count := range []int{manyTables / 10, manyTables} {
		for made < count-rounds {
			create()
		}
		last := median(rounds, create)
		b.compare(fmt.Sprintf("one table's columns among %d tables", made), median(rounds, columns), alone)
		b.report("CREATE TABLE there", "%.2f ms against %.2f ms", last, first)
	}
}
