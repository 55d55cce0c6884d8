package main

import "fmt"

const blobRows = 4

// blobs compares two tables with the same small columns, of which one has large values beside them.
func (b *bench) blobs() {
	const updates = 50
	for _, size := range []byteSize{b.small / 12, 10 * b.small / 12} {
		site := b.directory()
		n := b.start(site, "--checkpoint-interval", "0s")
		for table, body := range map[string]string{"plain": "NULL", "heavy": fmt.Sprintf("REPEAT(RANDOM_BYTES(1000), %d)", size/1000)} {
			check(n.Exec("CREATE TABLE " + table + " (id INT PRIMARY KEY, n INT, body LONGBLOB)"))
			for id := range blobRows {
				check(n.Exec(fmt.Sprintf("INSERT INTO %s VALUES (%d, 0, %s)", table, id, body)))
			}
		}
		check(n.Exec("CALL layer_checkpoint()"))
		cost := func(statement, table string) float64 {
			return median(updates, func() { check(n.Exec(fmt.Sprintf(statement, table))) })
		}
		const update, sum = "UPDATE %s SET n = n + 1 WHERE id = 1", "SELECT SUM(n) FROM %s"
		b.compare(fmt.Sprintf("a scan of small columns beside %s values", size), cost(sum, "heavy"), cost(sum, "plain"))
		b.compare("an update of a counter there", cost(update, "heavy"), cost(update, "plain"))
		b.report("", "%s bytes logged for %d updates", must(n.Status("log_bytes")), 2*updates)
		n.Crash()
	}
}
