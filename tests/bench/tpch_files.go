package main

import (
	"bufio"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/pingcap/go-tpc/tpch/dbgen"
)

const (
	tpchQueries = 22
	// lastOrder cuts scale factor 1 to a tenth of its orders.
	lastOrder = 600_000
)

var (
	tpchTables = []string{"region", "nation", "supplier", "customer", "part", "partsupp", "orders", "lineitem"}
	// tpchIndexes are the foreign keys that no primary key starts with.
	tpchIndexes = []struct{ table, columns string }{
		{"nation", "n_regionkey"}, {"supplier", "s_nationkey"}, {"customer", "c_nationkey"}, {"partsupp", "ps_suppkey"},
		{"orders", "o_custkey"}, {"lineitem", "l_partkey, l_suppkey"}, {"lineitem", "l_suppkey"},
	}
	tableSource = regexp.MustCompile("`\\s*(CREATE TABLE[^`]*)`")
	querySource = regexp.MustCompile("(q\\d+) = `([^`]*)/\\*PLACEHOLDER\\*/([^;]*;)")
)

// tpchFiles is a directory with schema.sql, load.sql, q1.sql to q22.sql, and each
// table's rows in the format that LOAD DATA reads by default.
type tpchFiles string

func (f tpchFiles) path(name string) string { return filepath.Join(string(f), name) }

// statements returns those of one SQL file.
func (f tpchFiles) statements(name string) ([]string, error) {
	text, err := os.ReadFile(f.path(name))
	return splitStatements(string(text)), err
}

func splitStatements(text string) []string {
	return strings.Split(strings.TrimRight(text, ";\r\n"), ";")
}

// generate writes the files, unless an earlier run has.
func (f tpchFiles) generate() error {
	if _, err := os.Stat(f.path("load.sql")); err == nil {
		return nil
	}
	if err := os.MkdirAll(string(f), 0o755); err != nil {
		return err
	}
	if err := errors.Join(f.writeSQL(), f.writeRows()); err != nil {
		return err
	}
	var load strings.Builder
	for _, table := range tpchTables {
		fmt.Fprintf(&load, "LOAD DATA LOCAL INFILE %q INTO TABLE %s;\n", f.path(table+".tsv"), table)
	}
	for _, statement := range createTPCHIndexes() {
		load.WriteString(statement + ";\n")
	}
	return os.WriteFile(f.path("load.sql"), []byte(load.String()), 0o644)
}

func createTPCHIndexes() (statements []string) {
	for i, index := range tpchIndexes {
		statements = append(statements, fmt.Sprintf("CREATE INDEX fk%d ON %s (%s)", i+1, index.table, index.columns))
	}
	return statements
}

// writeSQL takes the schema and the queries from go-tpc's source, as it exports neither.
func (f tpchFiles) writeSQL() error {
	module, err := exec.Command("go", "list", "-m", "-f", "{{.Dir}}", "github.com/pingcap/go-tpc").Output()
	if err != nil {
		return fmt.Errorf("go list, which must run in tests/bench: %w", err)
	}
	source := filepath.Join(strings.TrimSpace(string(module)), "tpch")
	tables, tablesErr := os.ReadFile(filepath.Join(source, "ddl.go"))
	queries, queriesErr := os.ReadFile(filepath.Join(source, "query.go"))
	err = errors.Join(tablesErr, queriesErr)
	var schema string
	for _, m := range tableSource.FindAllStringSubmatch(string(tables), -1) {
		schema += strings.TrimSpace(m[1]) + ";\n"
	}
	for _, m := range querySource.FindAllStringSubmatch(string(queries), -1) {
		name, view, query := m[1], strings.TrimSpace(m[2]), strings.TrimSpace(m[3])
		schema += view
		err = errors.Join(err, os.WriteFile(f.path(name+".sql"), []byte(query+"\n"), 0o644))
	}
	return errors.Join(err, os.WriteFile(f.path("schema.sql"), []byte(schema+"\n"), 0o644))
}

var errEnoughOrders = errors.New("enough orders")

// rowWriter takes the generator's rows, of all tables.
type rowWriter struct {
	tables map[string]*bufio.Writer
	done   bool
}

func (f tpchFiles) writeRows() (err error) {
	w := &rowWriter{tables: map[string]*bufio.Writer{}}
	for _, table := range tpchTables {
		file, createErr := os.Create(f.path(table + ".tsv"))
		if createErr != nil {
			return createErr
		}
		w.tables[table] = bufio.NewWriter(file)
		defer func() { err = errors.Join(err, w.tables[table].Flush(), file.Close()) }()
	}
	order := []dbgen.Table{dbgen.TRegion, dbgen.TNation, dbgen.TSupp, dbgen.TCust, dbgen.TPartPsupp, dbgen.TOrderLine}
	loaders := map[dbgen.Table]dbgen.Loader{}
	for _, table := range order {
		loaders[table] = w
	}
	dbgen.InitDbGen(1)
	if err := dbgen.DbGen(loaders, order); !w.done {
		return err
	}
	return nil
}

func (w *rowWriter) Flush() error { return nil }

func (w *rowWriter) Load(item any) error {
	money := dbgen.FmtMoney
	switch r := item.(type) {
	case *dbgen.Region:
		w.write("region", r.Code, r.Text, r.Comment)
	case *dbgen.Nation:
		w.write("nation", r.Code, r.Text, r.Join, r.Comment)
	case *dbgen.Supp:
		w.write("supplier", r.SuppKey, r.Name, r.Address, r.NationCode, r.Phone, money(r.Acctbal), r.Comment)
	case *dbgen.Cust:
		w.write("customer", r.CustKey, r.Name, r.Address, r.NationCode, r.Phone, money(r.Acctbal), r.MktSegment, r.Comment)
	case *dbgen.Part:
		w.write("part", r.PartKey, r.Name, r.Mfgr, r.Brand, r.Type, r.Size, r.Container, money(r.RetailPrice), r.Comment)
		for _, s := range r.S {
			w.write("partsupp", s.PartKey, s.SuppKey, s.Qty, money(s.SCost), s.Comment)
		}
	case *dbgen.Order:
		if w.done = r.OKey > lastOrder; w.done {
			return errEnoughOrders
		}
		w.write("orders", r.OKey, r.CustKey, string(r.Status), money(r.TotalPrice), r.Date,
			r.OrderPriority, r.Clerk, r.ShipPriority, r.Comment)
		for _, l := range r.Lines {
			w.write("lineitem", l.OKey, l.PartKey, l.SuppKey, l.LCnt, l.Quantity, money(l.EPrice), money(l.Discount), money(l.Tax),
				string(l.RFlag), string(l.LStatus), l.SDate, l.CDate, l.RDate, l.ShipInstruct, l.ShipMode, l.Comment)
		}
	}
	return nil
}

func (w *rowWriter) write(table string, fields ...any) {
	fmt.Fprintf(w.tables[table], strings.Repeat("%v\t", len(fields)-1)+"%v\n", fields...)
}
