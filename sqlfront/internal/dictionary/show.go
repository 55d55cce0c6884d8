package dictionary

import (
	"cmp"
	"slices"
	"strings"

	"github.com/dolthub/go-mysql-server/sql"

	"github.com/layersql/layersql/engine"
	"github.com/layersql/layersql/sqlfront/internal/accounts"
	"github.com/layersql/layersql/sqlfront/internal/expr"
	"github.com/layersql/layersql/sqlfront/internal/result"
	"github.com/layersql/layersql/sqlfront/internal/sqlerr"
	"github.com/layersql/layersql/sqlfront/internal/syntax"
	"github.com/layersql/layersql/sqlfront/internal/value"
)

// Shown is the answer to a SHOW, before its LIKE or WHERE.
type Shown struct {
	result.Table
	// Matched is the column that LIKE tests.
	Matched int
}

// Show answers a statement of the session that runs in ctx.
func (d *Dictionary) Show(ctx *sql.Context, show syntax.Show) (Shown, error) {
	s, err := d.source(ctx)
	if err != nil {
		return Shown{}, err
	}
	switch show.Subject {
	case syntax.ShowDatabases:
		return s.project(schemataTable, filter{}, pick{"SCHEMA_NAME", titled("Database", show)})
	case syntax.ShowVariables:
		return s.project(variablesTable(show.Global), filter{}, variablePicks...)
	case syntax.ShowStatus:
		return s.project(statusTable, filter{}, variablePicks...)
	case syntax.ShowProcesses:
		return s.showProcesses(show.Full)
	case syntax.ShowCharacterSets:
		return s.project(characterSetsTable, filter{}, characterSetPicks...)
	case syntax.ShowCollations:
		return s.project(d.other("collations"), filter{}, collationPicks...)
	case syntax.ShowEngines:
		return s.project(d.other("engines"), filter{}, enginePicks...)
	case syntax.ShowPlugins:
		return s.project(d.other("plugins"), filter{}, pluginPicks...)
	case syntax.ShowProcedures, syntax.ShowFunctions:
		return s.showRoutines(show.Subject)
	case syntax.ShowOpenTables: // It lists the tables that MySQL's own cache holds.
		return Shown{Table: result.Table{Columns: columns{identifier("Database"), identifier("Table"), bigint("In_use"), bigint("Name_locked")}}}, nil
	case syntax.ShowReplicas:
		return Shown{Table: result.Table{Columns: replicaColumns}}, nil
	case syntax.ShowCreateUser:
		account, statement, err := s.Accounts.ShowCreateUser(ctx, show.Account)
		return oneRow(cell{"CREATE USER for " + account, text(statement)}), err
	}
	database, err := s.namedDatabase(show.Object.Database)
	if err != nil {
		return Shown{}, err
	}
	return s.showInDatabase(show, engine.Name{Database: database, Table: show.Object.Name})
}

func (s *Source) showInDatabase(show syntax.Show, name engine.Name) (shown Shown, err error) {
	f := filter{database: &name.Database}
	if show.Like != nil && !strings.ContainsAny(*show.Like, `%_\`) {
		f.table = show.Like
	}
	switch show.Subject {
	case syntax.ShowTables:
		picks := []pick{{"TABLE_NAME", titled("Tables_in_"+name.Database, show)}}
		if show.Full {
			picks = append(picks, pick{"TABLE_TYPE", "Table_type"})
		}
		return s.project(namesTable, f, picks...)
	case syntax.ShowTableStatus:
		return s.project(tablesTable, f, tableStatusPicks...)
	case syntax.ShowTriggers:
		shown, err = s.project(triggersTable, f, triggerPicks...)
		shown.Matched = slices.Index(triggerPicks, pick{"EVENT_OBJECT_TABLE", "Table"})
		return shown, err
	case syntax.ShowEvents:
		if err := s.Rights.Require(accounts.Object{Database: name.Database}, sql.PrivilegeType_Event); err != nil {
			return shown, err
		}
		shown, err = s.project(eventsTable, f, eventPicks...)
		shown.Matched = slices.Index(eventPicks, pick{"EVENT_NAME", "Name"})
		return shown, err
	case syntax.ShowColumns, syntax.ShowIndexes:
		return s.showOfTable(show, name)
	}
	return s.showCreate(show, name)
}

func (s *Source) showOfTable(show syntax.Show, name engine.Name) (Shown, error) {
	r, err := s.namedRelation(name, "SELECT")
	if err == nil && r.kind == view {
		_, err = s.Host.DescribeView(name)
	}
	if err != nil {
		return Shown{}, err
	}
	f := filter{database: &name.Database, table: &name.Table, temporary: true}
	described := columnsTable
	if show.Extended {
		described = extendedColumnsTable
	}
	switch {
	case show.Subject == syntax.ShowIndexes:
		return s.project(indexesInOrder, f, indexPicks...)
	case show.Full:
		return s.project(described, f, fullColumnPicks...)
	}
	return s.project(described, f, columnPicks...)
}

// Database returns, as it was created, the name of a database that the session may use.
func (d *Dictionary) Database(ctx *sql.Context, name string) (string, error) {
	s, err := d.source(ctx)
	if err != nil {
		return "", err
	}
	return s.namedDatabase(name)
}

// namedDatabase returns the database that a statement names, or the current one.
func (s *Source) namedDatabase(given string) (string, error) {
	if given = cmp.Or(given, s.Ctx.GetCurrentDatabase()); given == "" {
		return "", sqlerr.New(sqlerr.NoDatabase, "No database selected")
	}
	if o := (accounts.Object{Database: given}); !s.sees(o) {
		return "", s.Rights.Denied(o, "")
	}
	name, ok := s.database(given)
	if !ok {
		return "", sqlerr.New(sqlerr.UnknownDatabase, "Unknown database '%s'", given)
	}
	return name, nil
}

func (s *Source) namedRelation(name engine.Name, command string) (*relation, error) {
	r, err := s.relation(name, allKinds|namesOnly, true)
	if r != nil || err != nil {
		return r, err
	}
	if o := (accounts.Object{Database: name.Database, Table: name.Table}); !s.sees(o) {
		return nil, s.Rights.Denied(o, command)
	}
	return nil, sqlerr.New(sqlerr.NoSuchTable, "Table '%s' doesn't exist", name)
}

// titled adds a statement's pattern to the name of the column that it tests.
func titled(name string, show syntax.Show) string {
	if show.Like != nil {
		return name + " (" + *show.Like + ")"
	}
	return name
}

func (s *Source) showProcesses(full bool) (Shown, error) {
	shown, err := s.project(processTable, filter{}, processPicks...)
	for _, r := range shown.Rows {
		if !full {
			r[len(r)-1] = shorten(r[len(r)-1])
		}
	}
	return shown, err
}

func (s *Source) showRoutines(subject syntax.Subject) (Shown, error) {
	shown, err := s.project(routinesTable, filter{}, routinePicks...)
	kind := slices.Index(routinePicks, pick{"ROUTINE_TYPE", "Type"})
	shown.Rows = slices.DeleteFunc(shown.Rows, func(r row) bool { return !strings.HasPrefix(string(subject), r[kind].Str()) })
	shown.Matched = slices.Index(routinePicks, pick{"ROUTINE_NAME", "Name"})
	return shown, err
}

// other returns a table of information_schema that is not computed here.
func (d *Dictionary) other(name string) *table {
	v := d.databases[Name][name]
	return &table{resultColumns(v), func(s *Source, _ filter) ([]row, error) { return v.Rows(&expr.Env{Ctx: s.Ctx}, nil) }}
}

// pick takes a column of a table under another name.
type pick struct{ column, as string }

func (s *Source) project(t *table, f filter, picks ...pick) (shown Shown, _ error) {
	positions := make([]int, len(picks))
	for i, p := range picks {
		positions[i] = slices.IndexFunc(t.columns, func(c result.Column) bool { return c.Name == p.column })
		shown.Columns = append(shown.Columns, t.columns[positions[i]])
		shown.Columns[i].Name = p.as
	}
	rows, err := t.rows(s, f)
	for _, whole := range rows {
		picked := make(row, len(picks))
		for i, position := range positions {
			picked[i] = whole[position]
		}
		shown.Rows = append(shown.Rows, picked)
	}
	return shown, err
}

// cell is a named value of an answer that has one row.
type cell struct {
	name  string
	value value.Value
}

func oneRow(cells ...cell) Shown {
	shown := Shown{Table: result.Table{Rows: []row{nil}}}
	for _, c := range cells {
		column := optional(varchar(c.name, uint32(max(len(c.value.Str()), 1024))))
		column.Type.Collation = sql.Collation_utf8mb4_general_ci // A definition may hold any character, and a dump asks for it unconverted.
		if c.value.Kind() == value.KindInstant {
			column = timestamp(c.name, triggerScale)
		}
		shown.Columns, shown.Rows[0] = append(shown.Columns, column), append(shown.Rows[0], c.value)
	}
	return shown
}
