package main

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"slices"

	"github.com/layersql/layersql/tests/internal/node"
)

const terminals = 8

// queries are the joins and aggregates. Each has one right answer on the data as loaded.
var queries = []struct{ name, text string }{
	{"sums by group over all order lines", "SELECT ol_number, COUNT(*), SUM(ol_quantity), SUM(ol_amount) FROM order_line GROUP BY ol_number ORDER BY ol_number"},
	{"top ten of a scan", "SELECT s_w_id, s_i_id FROM stock WHERE s_quantity < 50 ORDER BY s_data DESC, s_w_id, s_i_id LIMIT 10"},
	{"join of one order's lines and items", "SELECT i_name, ol_amount FROM orders JOIN order_line ON ol_w_id = o_w_id AND ol_d_id = o_d_id AND ol_o_id = o_id " +
		"JOIN item ON i_id = ol_i_id WHERE o_w_id = 1 AND o_d_id = 2 AND o_id = 2500 ORDER BY ol_number"},
	{"join and sums over one district", "SELECT c_credit, COUNT(*), SUM(ol_amount) FROM customer JOIN orders ON o_w_id = c_w_id AND o_d_id = c_d_id AND o_c_id = c_id " +
		"JOIN order_line ON ol_w_id = o_w_id AND ol_d_id = o_d_id AND ol_o_id = o_id WHERE c_w_id = 1 AND c_d_id = 3 GROUP BY c_credit ORDER BY c_credit"},
	{"one row with an expression and a subquery", "SELECT CONCAT(c_first, ' ', c_last), (SELECT d_name FROM district WHERE d_w_id = c_w_id AND d_id = c_d_id) " +
		"FROM customer WHERE c_w_id = 1 AND c_d_id = 3 AND c_id = 7"},
	{"sum of an expression over a scan with LIKE", "SELECT SUM(s_quantity * s_i_id) FROM stock WHERE s_data LIKE '%a%'"},
}

// conditions are TPC-C's consistency conditions 1 to 4, 8 and 9, and the sums of 5
// and 10: pairs of queries that must give the same rows.
var conditions = [][2]string{
	{"SELECT w_id, w_ytd FROM warehouse", "SELECT d_w_id, SUM(d_ytd) FROM district GROUP BY d_w_id"},
	{"SELECT d_w_id, d_id, d_next_o_id - 1 FROM district", "SELECT o_w_id, o_d_id, MAX(o_id) FROM orders GROUP BY o_w_id, o_d_id"},
	{"SELECT d_w_id, d_id, d_next_o_id - 1 FROM district", "SELECT no_w_id, no_d_id, MAX(no_o_id) FROM new_order GROUP BY no_w_id, no_d_id"},
	{
		"SELECT no_w_id, no_d_id, MAX(no_o_id) - MIN(no_o_id) + 1 FROM new_order GROUP BY no_w_id, no_d_id",
		"SELECT no_w_id, no_d_id, COUNT(*) FROM new_order GROUP BY no_w_id, no_d_id",
	},
	{"SELECT o_w_id, o_d_id, SUM(o_ol_cnt) FROM orders GROUP BY o_w_id, o_d_id", "SELECT ol_w_id, ol_d_id, COUNT(*) FROM order_line GROUP BY ol_w_id, ol_d_id"},
	{"SELECT w_id, w_ytd FROM warehouse", "SELECT h_w_id, SUM(h_amount) FROM history GROUP BY h_w_id"},
	{"SELECT d_w_id, d_id, d_ytd FROM district", "SELECT h_w_id, h_d_id, SUM(h_amount) FROM history GROUP BY h_w_id, h_d_id"},
	{"SELECT COUNT(*) FROM orders WHERE o_carrier_id IS NULL", "SELECT COUNT(*) FROM new_order"},
	{"SELECT SUM(c_balance) + SUM(c_ytd_payment) FROM customer", "SELECT SUM(ol_amount) FROM order_line WHERE ol_delivery_d IS NOT NULL"},
}

// wholesale runs the workloads on TPC-C's data.
func (b *bench) wholesale() error {
	if !b.wants("queries") && !b.wants("tpcc") {
		return nil
	}
	return b.withPair(func(p pair) error {
		err := p.each(func(s *server) error { return errors.Join(loadWholesale(s.db, b.warehouses), checkConditions(s.db)) })
		for i := 0; i < len(queries) && b.wants("queries") && err == nil; i++ {
			err = b.query(p, result{group: b.otherGroup(), name: queries[i].name}, queries[i].text)
		}
		if err != nil || !b.wants("tpcc") {
			return err
		}
		r := b.headline(fmt.Sprintf("TPC-C-shaped mix, %s, %d threads", plural(b.warehouses, "warehouse"), terminals))
		if err := b.compare(p, r, b.mix); err != nil {
			return err
		}
		return p.each(func(s *server) error { return checkConditions(s.db) })
	})
}

// query times one query, which must give the same rows in the same order every time, on both servers.
func (b *bench) query(p pair, r result, text string) error {
	var first []string
	ask := func(s *server) error {
		rows, err := readRows(context.Background(), s.db, text)
		if err != nil {
			return err
		}
		return sameAnswer(&first, rows)
	}
	if err := p.each(ask); err != nil { // This also warms the caches.
		return fmt.Errorf("%s: %w", r.name, err)
	}
	return b.compare(p, r, func(s *server) (sample, error) { return drive(b.queryDuration(), func() error { return ask(s) }) })
}

// sameAnswer keeps the first answer, and compares each later one with it.
func sameAnswer(first *[]string, rows []string) error {
	if *first == nil {
		*first = append([]string{}, rows...)
	}
	if len(rows) != len(*first) {
		return fmt.Errorf("%d rows, where the first answer had %d", len(rows), len(*first))
	}
	for i, row := range rows {
		if row != (*first)[i] {
			return fmt.Errorf("row %d is %q, where the first answer had %q", i+1, row, (*first)[i])
		}
	}
	return nil
}

func (b *bench) mix(s *server) (_ sample, err error) {
	var clients []func() error
	for i := range terminals {
		db, failure := s.open(node.Database)
		if failure != nil {
			return sample{}, failure
		}
		defer func() { err = errors.Join(err, db.Close()) }()
		db.SetMaxOpenConns(1)
		s.seeds++
		t := &terminal{dice: newDice(s.seeds), db: db, prepared: map[string]*sql.Stmt{}, home: i%b.warehouses + 1, warehouses: b.warehouses}
		clients = append(clients, t.next)
	}
	return drive(longRun*b.duration, clients...)
}

func checkConditions(db *sql.DB) error {
	for _, condition := range conditions {
		var sides [2][]string
		for i, text := range condition {
			var err error
			if sides[i], err = readRows(context.Background(), db, text); err != nil {
				return fmt.Errorf("%s: %w", text, err)
			}
			slices.Sort(sides[i])
		}
		if len(sides[0]) == 0 || !slices.Equal(sides[0], sides[1]) {
			return fmt.Errorf("the data is inconsistent: %q give %q", condition, sides)
		}
	}
	return nil
}

func readRows(ctx context.Context, db *sql.DB, text string) (lines []string, err error) {
	rows, err := db.QueryContext(ctx, text)
	if err != nil {
		return nil, err
	}
	columns, err := rows.Columns()
	cells, targets := make([]sql.RawBytes, len(columns)), make([]any, len(columns))
	for i := range cells {
		targets[i] = &cells[i]
	}
	for err == nil && rows.Next() {
		err = rows.Scan(targets...)
		var line []byte
		for _, cell := range cells {
			line = append(append(line, cell...), '|')
		}
		lines = append(lines, string(line))
	}
	return lines, errors.Join(err, rows.Err(), rows.Close())
}
