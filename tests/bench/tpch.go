package main

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/go-sql-driver/mysql"
)

// queryTimeout ends a query that would hold up the run.
const queryTimeout = time.Minute

func (b *bench) tpchFiles() (tpchFiles, error) {
	directory := b.tpchDirectory
	if directory == "" {
		directory = filepath.Join(os.TempDir(), "tpch")
	}
	directory, err := filepath.Abs(directory)
	if err != nil {
		return "", err
	}
	return tpchFiles(directory), tpchFiles(directory).generate()
}

// eachQuery goes on after a query that fails, so that the others are measured.
func (b *bench) eachQuery(files tpchFiles, measure func(name, text string) error) (err error) {
	for _, number := range b.queries {
		statements, queryErr := files.statements(fmt.Sprintf("q%d.sql", number))
		if queryErr == nil {
			queryErr = measure(fmt.Sprint("Q", number), statements[0])
		}
		err = errors.Join(err, queryErr)
	}
	return err
}

func (b *bench) tpchResult(title, query string) result {
	return result{group: title, name: query, series: []series{{title, tpchQueries}}}
}

// tpch times LOAD DATA once, and then each query.
func (b *bench) tpch() error {
	if !b.wants("tpch") && !b.wants("tpch-one-core") {
		return nil
	}
	files, err := b.tpchFiles()
	if err != nil {
		return err
	}
	return b.withPair(func(p pair) error {
		var loads [2]samples
		for i, s := range p {
			m, err := s.measure(files.load)
			if err != nil {
				return err
			}
			loads[i] = samples{m}
		}
		r := b.headline("LOAD DATA and indexes, rows of TPC-H, one round")
		r.ours, r.theirs = loads[0], loads[1]
		b.record(r)
		if err := p.each(analyzeTPCH); err != nil {
			return err
		}
		queries := func(title string) error {
			return b.eachQuery(files, func(name, text string) error { return b.query(p, b.tpchResult(title, name), text) })
		}
		if b.wants("tpch") {
			err = queries("TPC-H, against " + b.peerName())
		}
		if !b.wants("tpch-one-core") {
			return err
		}
		if err := p.each((*server).confineToOneCore); err != nil {
			return err
		}
		return errors.Join(err, queries("TPC-H on one core, against "+b.peerName()))
	})
}

func (f tpchFiles) load(s *server) (sample, error) {
	schema, schemaErr := f.statements("schema.sql")
	load, loadErr := f.statements("load.sql")
	if err := errors.Join(schemaErr, loadErr, execAll(s.db, append(schema, "SET GLOBAL local_infile = 1")...)); err != nil {
		return sample{}, err
	}
	for _, table := range tpchTables {
		mysql.RegisterLocalFile(f.path(table + ".tsv"))
	}
	var m sample
	start := time.Now()
	for _, statement := range load {
		outcome, err := s.db.Exec(statement)
		if err != nil {
			return m, fmt.Errorf("%s: %w", statement, err)
		}
		if rows, err := outcome.RowsAffected(); err == nil && strings.Contains(statement, "LOAD DATA") {
			m.operations += int(rows)
		}
	}
	m.elapsed = time.Since(start)
	return m, nil
}

func analyzeTPCH(s *server) error {
	return execAll(s.db, "ANALYZE TABLE "+strings.Join(tpchTables, ", "))
}

func (s *server) confineToOneCore() error {
	if output, err := exec.Command("taskset", "--all-tasks", "--pid", "1", strconv.Itoa(s.ID())).CombinedOutput(); err != nil {
		return fmt.Errorf("taskset: %w\n%s", err, output)
	}
	time.Sleep(2 * time.Second) // Go's runtime looks at its cores once a second.
	return nil
}

// embeddedTPCH compares only the number of rows, since SQLite computes with floats.
func (b *bench) embeddedTPCH() error {
	if !b.wants("embedded-tpch") {
		return nil
	}
	files, err := b.tpchFiles()
	if err != nil {
		return err
	}
	return b.withLibraries(files.insert, func(handles []handle) error {
		return b.eachQuery(files, func(name, text string) error {
			counts := make([]int, len(handles))
			all, err := b.interleaveLibraries(handles, func(i int, h handle) (sample, error) {
				return drive(b.queryDuration(), func() error {
					ctx, cancel := context.WithTimeout(context.Background(), queryTimeout)
					defer cancel()
					rows, err := readRows(ctx, h.db, h.dialect(text))
					counts[i] = len(rows)
					return err
				})
			})
			if err != nil {
				return fmt.Errorf("%s: %w", name, err)
			}
			if slices.Min(counts) != slices.Max(counts) {
				return fmt.Errorf("%s: the libraries give %v rows", name, counts)
			}
			for i := 1; i < len(handles); i++ {
				r := b.tpchResult("TPC-H embedded, against "+handles[i].name, name)
				r.ours, r.theirs = all[0], all[i]
				b.record(r)
			}
			return nil
		})
	})
}

// insert loads the files without LOAD DATA, which SQLite lacks.
func (f tpchFiles) insert(h handle) error {
	schema, err := f.statements("schema.sql")
	if err != nil {
		return err
	}
	l := newLoader(h.db)
	for _, statement := range schema {
		l.exec(h.dialect(statement))
	}
	quote := strings.NewReplacer("'", "''", "\t", "','", "\n", "")
	for _, table := range tpchTables {
		rows, err := os.ReadFile(f.path(table + ".tsv"))
		if err != nil {
			return err
		}
		for row := range strings.Lines(string(rows)) {
			l.add(table, "'%s'", quote.Replace(row))
		}
		l.flush(table)
	}
	l.exec(createTPCHIndexes()...)
	l.exec(h.analyze...)
	return l.err
}

// sqliteSpellings cover what TPC-H's statements use of MySQL's own syntax.
var sqliteSpellings = []struct {
	mysql  *regexp.Regexp
	sqlite string
}{
	{regexp.MustCompile(`date_add\(('[^']*'), interval '?(\d+)'? (\w+)\)`), "date($1, '+$2 $3')"},
	{regexp.MustCompile(`date_sub\(('[^']*'), interval '?(\d+)'? (\w+)\)`), "date($1, '-$2 $3')"},
	{regexp.MustCompile(`extract\(year from (\w+)\)`), "substr($1, 1, 4)"},
	{regexp.MustCompile(`substring\((\w+) from (\d+) for (\d+)\)`), "substr($1, $2, $3)"},
	{regexp.MustCompile(`KEY BIGINT`), "KEY INTEGER"}, // Only so is a primary key the row's id.
}

func toSQLite(text string) string {
	for _, s := range sqliteSpellings {
		text = s.mysql.ReplaceAllString(text, s.sqlite)
	}
	return text
}

func execAll(db *sql.DB, statements ...string) error {
	l := newLoader(db)
	l.exec(statements...)
	return l.err
}
