package dictionary

import (
	"slices"
	"strings"

	"github.com/dolthub/go-mysql-server/sql"
	ast "github.com/dolthub/vitess/go/vt/sqlparser"

	"github.com/layersql/layersql/engine"
	"github.com/layersql/layersql/sqlfront/internal/accounts"
	"github.com/layersql/layersql/sqlfront/internal/bind"
	"github.com/layersql/layersql/sqlfront/internal/expr"
	"github.com/layersql/layersql/sqlfront/internal/logical"
	"github.com/layersql/layersql/sqlfront/internal/objects"
	"github.com/layersql/layersql/sqlfront/internal/result"
	"github.com/layersql/layersql/sqlfront/internal/rowstore"
	"github.com/layersql/layersql/sqlfront/internal/syntax"
	"github.com/layersql/layersql/sqlfront/internal/value"
)

// The databases whose tables this package computes.
const (
	Name        = "information_schema"
	performance = "performance_schema"
)

// IsPublic reports whether every account may read a database. Its tables show each account its own share.
func IsPublic(database string) bool {
	return strings.EqualFold(database, Name) || strings.EqualFold(database, performance)
}

// Source is a node as one statement sees it.
type Source struct {
	Ctx      *sql.Context
	Catalog  *engine.Catalog
	Txn      *rowstore.Txn
	Links    *objects.Cache
	Accounts *accounts.Accounts
	Rights   *accounts.Rights
	Zone     value.Zone
	// Collation is that of the connection.
	Collation sql.CollationID
	Mode      syntax.Mode
	Host      Host

	dictionary *Dictionary
}

// Host is what only the connection knows.
type Host interface {
	// DescribeView returns a view's columns.
	DescribeView(name engine.Name) ([]bind.Result, error)
	// References returns what the names in a query stand for, when it is read in a database.
	References(database string, tree ast.SelectStatement) (map[*ast.ColName]bind.Reference, error)
	// Processes lists the connections that the account may see, by id.
	Processes() []Process
	// Variables, Status and UserVariables return values by name, as they are shown.
	Variables(global bool) map[string]string
	Status() map[string]string
	UserVariables() map[string]value.Value
}

type (
	row     = []value.Value
	columns []result.Column
)

// table is the definition of a computed table.
type table struct {
	columns columns
	// rows may leave out those that the filter does not admit.
	rows func(*Source, filter) ([]row, error)
}

// filter narrows what is read to a database, to a table's name, or both.
type filter struct {
	database, table *string
	temporary       bool // a temporary table of that name counts, and hides any other
}

// The columns on which a condition narrows the filter.
var (
	databaseColumns = []string{
		"SCHEMA_NAME", "TABLE_SCHEMA", "CONSTRAINT_SCHEMA", "INDEX_SCHEMA", "TRIGGER_SCHEMA", "EVENT_OBJECT_SCHEMA",
		"ROUTINE_SCHEMA", "SPECIFIC_SCHEMA", "EVENT_SCHEMA",
	}
	tableColumns = []string{"TABLE_NAME", "EVENT_OBJECT_TABLE"}
)

func (t *table) filterOf(wanted []logical.Equality) (f filter) {
	if t == viewTableUsageTable { // Its TABLE_NAME is not that of the view that gives the row.
		return f
	}
	for _, equality := range wanted {
		name, given := t.columns[equality.Position].Name, strings.TrimRight(equality.Text, " ")
		if slices.Contains(databaseColumns, name) {
			f.database = &given
		} else if slices.Contains(tableColumns, name) {
			f.table = &given
		}
	}
	return f
}

var ownTables = map[string]map[string]*table{
	Name: {
		"schemata": schemataTable, "schemata_extensions": schemataExtensionsTable,
		"tables": tablesTable, "tables_extensions": tablesExtensionsTable, "partitions": partitionsTable,
		"columns": columnsTable, "columns_extensions": columnsExtensionsTable, "st_geometry_columns": geometryColumnsTable,
		"statistics": statisticsTable, "key_column_usage": keyColumnUsageTable,
		"table_constraints": tableConstraintsTable, "table_constraints_extensions": constraintsExtensionsTable,
		"referential_constraints": referentialConstraintsTable, "check_constraints": checkConstraintsTable,
		"views": viewsTable, "triggers": triggersTable, "routines": routinesTable, "parameters": parametersTable, "events": eventsTable,
		"view_table_usage": viewTableUsageTable, "character_sets": characterSetsTable,
		"processlist": processTable, "user_attributes": userAttributesTable,
		"user_privileges": userPrivilegesTable, "schema_privileges": schemaPrivilegesTable, "table_privileges": tablePrivilegesTable,
	},
	"mysql": {"general_log": generalLogTable, "slow_log": slowLogTable},
	performance: {
		"global_variables": variablesTable(true), "session_variables": variablesTable(false),
		"global_status": statusTable, "session_status": statusTable,
		"user_variables_by_thread": userVariablesTable, "processlist": processTable,
	},
}

// systemViews are the tables of information_schema that are views in MySQL.
var systemViews = []string{
	"character_sets", "check_constraints", "collation_character_set_applicability", "collations", "columns", "columns_extensions",
	"events", "key_column_usage", "keywords", "parameters", "partitions", "referential_constraints", "routines", "schemata",
	"schemata_extensions", "st_geometry_columns", "statistics", "table_constraints", "table_constraints_extensions", "tables",
	"tables_extensions", "triggers", "user_attributes", "view_table_usage", "views",
}

// Dictionary is every database whose tables are computed. It is immutable.
type Dictionary struct {
	databases map[string]map[string]*bind.Virtual // in lower case
	open      func(*sql.Context) (*Source, error)
}

// New returns a dictionary that has some other tables too, unless it has its own of their names.
// Open gives the source of the statement that runs in a context.
func New(open func(*sql.Context) (*Source, error), others []*bind.Virtual) *Dictionary {
	d := &Dictionary{databases: map[string]map[string]*bind.Virtual{}, open: open}
	for _, other := range others {
		d.add(other)
	}
	for database, tables := range ownTables {
		for name, t := range tables {
			d.add(d.virtual(engine.Name{Database: database, Table: name}, t))
		}
	}
	return d
}

func (d *Dictionary) add(v *bind.Virtual) {
	name := v.Name.Folded()
	v.IsView = name.Database == Name && slices.Contains(systemViews, name.Table)
	if d.databases[name.Database] == nil {
		d.databases[name.Database] = map[string]*bind.Virtual{}
	}
	d.databases[name.Database][name.Table] = v
}

func (d *Dictionary) virtual(name engine.Name, t *table) *bind.Virtual {
	return bind.NewVirtual(name, t.columns, func(env *expr.Env, wanted []logical.Equality) ([]row, error) {
		s, err := d.source(env.Ctx)
		if err != nil {
			return nil, err
		}
		return t.rows(s, t.filterOf(wanted))
	})
}

func (d *Dictionary) source(ctx *sql.Context) (*Source, error) {
	s, err := d.open(ctx)
	if err == nil {
		s.dictionary = d
	}
	return s, err
}

// Has reports whether a database is one of the dictionary's.
func (d *Dictionary) Has(database string) bool { return d.databases[strings.ToLower(database)] != nil }

// Table finds a table, by a name in any case.
func (d *Dictionary) Table(name engine.Name) (*bind.Virtual, bool) {
	name = name.Folded()
	v, ok := d.databases[name.Database][name.Table]
	return v, ok
}

func resultColumns(v *bind.Virtual) (described columns) {
	for _, c := range v.Columns {
		described = append(described, result.Column{Name: c.Name, Type: c.Type, Nullable: c.Nullable})
	}
	return described
}
