package main

import (
	"database/sql"
	_ "embed"
	"fmt"
	"math/rand/v2"
)

//go:embed tpcc_schema.sql
var wholesaleSchema string

// The sizes that TPC-C gives each warehouse.
const (
	items        = 100_000
	districts    = 10
	customers    = 3000 // of a district; it starts with as many orders
	firstPending = 2101 // the first order that is not delivered at the start
)

// dice draws TPC-C's random values.
type dice struct{ *rand.Rand }

func newDice(seed uint64) dice { return dice{rand.New(rand.NewPCG(seed, 0))} }

func (d dice) between(low, high int) int { return low + d.IntN(high-low+1) }

// skewed is the specification's NURand.
func (d dice) skewed(a, low, high int) int {
	return (d.between(0, a)|d.between(low, high))%(high-low+1) + low
}

func (d dice) letters(low, high int) string {
	text := make([]byte, d.between(low, high))
	for i := range text {
		text[i] = byte('a' + d.IntN(26))
	}
	return string(text)
}

func lastName(n int) string {
	syllables := [...]string{"BAR", "OUGHT", "ABLE", "PRI", "PRES", "ESE", "ANTI", "CALLY", "ATION", "EING"}
	return syllables[n/100] + syllables[n/10%10] + syllables[n%10]
}

func money(cents int) string { return fmt.Sprintf("%d.%02d", cents/100, cents%100) }

// loader gathers rows into large INSERTs. After an error it does nothing.
type loader struct {
	dice
	db      *sql.DB
	pending map[string][]byte // by table
	err     error
}

func newLoader(db *sql.DB) *loader {
	return &loader{dice: newDice(1), db: db, pending: map[string][]byte{}}
}

func (l *loader) exec(statements ...string) {
	for i := 0; i < len(statements) && l.err == nil; i++ {
		if _, err := l.db.Exec(statements[i]); err != nil {
			l.err = fmt.Errorf("%.80s: %w", statements[i], err)
		}
	}
}

func (l *loader) finish() error {
	for table := range l.pending {
		l.flush(table)
	}
	return l.err
}

func (l *loader) add(table, format string, values ...any) {
	const batch = 512 << 10
	if l.pending[table] = fmt.Appendf(l.pending[table], ",("+format+")", values...); len(l.pending[table]) > batch {
		l.flush(table)
	}
}

func (l *loader) flush(table string) {
	if rows := l.pending[table]; len(rows) > 0 {
		l.exec("INSERT INTO " + table + " VALUES " + string(rows[1:]))
	}
	l.pending[table] = l.pending[table][:0]
}

// loadWholesale gives every server the same rows.
func loadWholesale(db *sql.DB, warehouses int) error {
	l := newLoader(db)
	l.exec(splitStatements(wholesaleSchema)...)
	for i := 1; i <= items; i++ {
		l.add("item", "%d,'%s',%s,'%s'", i, l.letters(14, 24), money(l.between(100, 10000)), l.letters(26, 50))
	}
	for w := 1; w <= warehouses; w++ {
		l.add("warehouse", "%d,'%s','%s',0.%04d,300000.00", w, l.letters(6, 10), l.letters(41, 71), l.IntN(2001))
		for i := 1; i <= items; i++ {
			l.add("stock", "%d,%d,%d,'%s',0,0,0,'%s'", w, i, l.between(10, 100), l.letters(240, 240), l.letters(26, 50))
		}
		for d := 1; d <= districts; d++ {
			l.add("district", "%d,%d,'%s','%s',0.%04d,30000.00,%d", w, d, l.letters(6, 10), l.letters(41, 71), l.IntN(2001), customers+1)
			l.addCustomers(w, d)
			l.addOrders(w, d)
		}
	}
	return l.finish()
}

const loadDate = "'2020-01-01 00:00:00'"

func (l *loader) addCustomers(w, d int) {
	for c := 1; c <= customers; c++ {
		name, credit := c-1, "GC"
		if c > 1000 {
			name = l.skewed(255, 0, 999)
		}
		if l.IntN(10) == 0 {
			credit = "BC"
		}
		l.add("customer", "%d,%d,%d,'%s','%s','%s',%s,'%s',0.%04d,-10.00,10.00,1,0,'%s'",
			w, d, c, l.letters(8, 16), lastName(name), l.letters(57, 87), loadDate, credit, l.IntN(5001), l.letters(300, 500))
		l.add("history", "%d,%d,%d,%d,%d,%s,10.00,'%s'", w, d, c, w, d, loadDate, l.letters(12, 24))
	}
}

func (l *loader) addOrders(w, d int) {
	for i, buyer := range l.Perm(customers) {
		o, lines, carrier, delivered := i+1, l.between(5, 15), fmt.Sprint(l.between(1, 10)), loadDate
		if o >= firstPending {
			carrier, delivered = "NULL", "NULL"
			l.add("new_order", "%d,%d,%d", w, d, o)
		}
		l.add("orders", "%d,%d,%d,%d,%s,%s,%d", w, d, o, buyer+1, loadDate, carrier, lines)
		for line := 1; line <= lines; line++ {
			amount := 0
			if o >= firstPending {
				amount = l.between(1, 999_999)
			}
			l.add("order_line", "%d,%d,%d,%d,%d,%d,%s,5,%s,'%s'", w, d, o, line, l.between(1, items), w, delivered, money(amount), l.letters(24, 24))
		}
	}
}
