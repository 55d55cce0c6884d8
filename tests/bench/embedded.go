package main

import (
	"database/sql"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	_ "github.com/mattn/go-sqlite3"
	_ "modernc.org/sqlite"

	_ "github.com/layersql/layersql/sqlfront/driver"
)

// library is a database/sql driver that runs in process.
type library struct {
	name, driver string
	parameters   string              // the size of the cache in KiB takes the place of %d
	dialect      func(string) string // turns MySQL's SQL into the library's
	analyze      []string            // gives its planner statistics
}

// libraries sync every commit. The first is ours.
var libraries = []library{
	{"layersql", "layersql", "database=bench&cache-size=%dKiB", func(text string) string { return text }, nil},
	{
		"modernc.org/sqlite", "sqlite", "_pragma=journal_mode(WAL)&_pragma=synchronous(FULL)&_pragma=cache_size(-%d)",
		toSQLite, []string{"ANALYZE"},
	},
	{"mattn/go-sqlite3", "sqlite3", "_journal_mode=WAL&_synchronous=FULL&_cache_size=-%d", toSQLite, []string{"ANALYZE"}},
}

// handle is an open database of one library.
type handle struct {
	library
	db *sql.DB
}

// embeddedOperations each run one prepared statement on a random row.
var embeddedOperations = []struct {
	name, text string
	run        func(s *sql.Stmt, id int) error
}{
	{"point read", "SELECT k, c FROM t WHERE id = ?", func(s *sql.Stmt, id int) error {
		var k int
		var c string
		return s.QueryRow(id).Scan(&k, &c)
	}},
	{"single-row commit", "UPDATE t SET k = k + 1 WHERE id = ?", func(s *sql.Stmt, id int) error {
		_, err := s.Exec(id)
		return err
	}},
}

// withLibraries loads a new database of each library, and runs work on them.
func (b *bench) withLibraries(load func(handle) error, work func([]handle) error) (err error) {
	directory, err := os.MkdirTemp("", "embedded")
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, os.RemoveAll(directory)) }()
	var handles []handle
	for _, l := range libraries {
		h := handle{library: l}
		if h.db, err = sql.Open(l.driver, filepath.Join(directory, l.driver)+"?"+fmt.Sprintf(l.parameters, b.cacheMiB<<10)); err != nil {
			return err
		}
		defer func() { err = errors.Join(err, h.db.Close()) }()
		if err := load(h); err != nil {
			return fmt.Errorf("%s: %w", l.name, err)
		}
		handles = append(handles, h)
	}
	return work(handles)
}

func (b *bench) interleaveLibraries(handles []handle, work func(int, handle) (sample, error)) ([]samples, error) {
	var contenders []func() (sample, error)
	for i, h := range handles {
		contenders = append(contenders, func() (sample, error) {
			m, err := work(i, h)
			if err != nil {
				err = fmt.Errorf("%s: %w", h.name, err)
			}
			return m, err
		})
	}
	return b.interleave(contenders...)
}

func (b *bench) embedded() error {
	if !b.wants("embedded") {
		return nil
	}
	if b.release != "" {
		return b.releasePointRead()
	}
	size := slices.Min(b.sizes)
	return b.withLibraries(func(h handle) error { return fill(h.db, size) }, func(handles []handle) error {
		for _, operation := range embeddedOperations {
			d := newDice(1)
			all, err := b.interleaveLibraries(handles, func(_ int, h handle) (sample, error) {
				s, err := h.db.Prepare(operation.text)
				if err != nil {
					return sample{}, err
				}
				m, err := drive(b.duration, func() error { return operation.run(s, d.between(1, size)) })
				return m, errors.Join(err, s.Close())
			})
			if err != nil {
				return err
			}
			for i, l := range libraries[1:] {
				b.record(result{
					group: "Embedded, against SQLite", name: operation.name + ", " + l.name, ours: all[0], theirs: all[i+1],
					series: []series{{"Single rows embedded, against " + l.name, len(embeddedOperations)}},
				})
			}
		}
		return nil
	})
}

func fill(db *sql.DB, size int) error {
	l := newLoader(db)
	l.exec("CREATE TABLE t (id INTEGER PRIMARY KEY, k INTEGER NOT NULL, c VARCHAR(120) NOT NULL)")
	for id := 1; id <= size; id++ {
		l.add("t", "%d,%d,'%s'", id, l.IntN(size), l.letters(120, 120))
	}
	return l.finish()
}
