package ddl

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/dolthub/go-mysql-server/sql"
	ast "github.com/dolthub/vitess/go/vt/sqlparser"

	"github.com/layersql/layersql/engine"
	"github.com/layersql/layersql/sqlfront/internal/accounts"
	"github.com/layersql/layersql/sqlfront/internal/bind"
	"github.com/layersql/layersql/sqlfront/internal/expr"
	"github.com/layersql/layersql/sqlfront/internal/objects"
	"github.com/layersql/layersql/sqlfront/internal/result"
	"github.com/layersql/layersql/sqlfront/internal/rowstore"
	"github.com/layersql/layersql/sqlfront/internal/sqlerr"
	"github.com/layersql/layersql/sqlfront/internal/syntax"
	"github.com/layersql/layersql/sqlfront/internal/value"
)

// Environment is what a statement runs in. Txn must have an open statement of kind DDL.
type Environment struct {
	Txn      *rowstore.Txn
	Links    *objects.Cache
	Accounts *accounts.Accounts
	Host     Host
	// Env and Settings are those of the statement, which converts values strictly if its mode says so.
	Env      *expr.Env
	Settings expr.Settings
}

// Host is the connection, which has the query engine and knows the statement's arguments.
type Host interface {
	// IsSystem reports whether a database exists without being stored.
	IsSystem(database string) bool
	// Bind checks a query's names and privileges.
	Bind(tree ast.SelectStatement) (*bind.Statement, error)
	// Meaning tells what the names in a query stand for.
	Meaning(tree ast.SelectStatement) (syntax.Meaning, error)
	// Plan readies a query to run within the statement.
	Plan(tree ast.SelectStatement) (Query, error)
	// Evaluate computes an expression that reads no column.
	Evaluate(tree ast.Expr) (value.Value, value.Type, error)
}

// Query is one that has been planned.
type Query struct {
	Results []bind.Result
	Open    func() (result.Rows, error)
}

// run is one statement's execution.
type run struct {
	Environment
	ctx       *sql.Context
	statement *syntax.Statement
	affected  int
}

// Handles reports whether Run takes a statement.
func Handles(s *syntax.Statement) bool {
	switch s.Command.(type) {
	case syntax.AlterRoutine, syntax.DropRoutine:
		return true
	}
	switch s.AST.(type) {
	case *ast.AlterTable, *ast.DBDDL, *ast.DDL:
		return !accounts.Handles(s.AST)
	}
	return false
}

// Run stages a statement and returns the number of affected rows. It does not
// change the parsed statement, which may be run again.
func Run(env Environment, statement *syntax.Statement) (affected int, err error) {
	r := &run{Environment: env, ctx: env.Env.Ctx, statement: statement}
	switch s := statement.Command.(type) {
	case syntax.AlterRoutine:
		err = r.alterRoutine(s)
	case syntax.DropRoutine:
		err = r.dropRoutine(s)
	}
	switch s := statement.AST.(type) {
	case *ast.AlterTable:
		err = r.alterTable(s)
	case *ast.DBDDL:
		err = r.defineDatabase(s)
	case *ast.DDL:
		err = r.define(s)
	}
	return r.affected, err
}

func (r *run) define(s *ast.DDL) error {
	drops := s.Action == ast.DropStr
	switch {
	case s.ViewSpec != nil:
		return r.createView(s)
	case len(s.FromViews) > 0:
		return r.dropViews(s)
	case s.TriggerSpec != nil && drops:
		return r.dropTrigger(s)
	case s.TriggerSpec != nil:
		return r.createTrigger(s)
	case s.ProcedureSpec != nil:
		return r.createRoutine(s)
	case s.EventSpec != nil:
		return r.defineEvent(s)
	case s.Action == ast.CreateStr:
		return r.createTable(s)
	case drops:
		return r.dropTables(s)
	case s.Action == ast.RenameStr:
		return r.renameTables(s)
	case s.Action == ast.TruncateStr:
		return r.truncate(s.Table)
	}
	return sqlerr.Unsupported(ast.String(s))
}

// require checks privileges on a table, or on a database if the name has no table.
func (r *run) require(on engine.Name, privileges ...sql.PrivilegeType) error {
	return r.Accounts.Require(r.ctx, on.Database, on.Table, privileges...)
}

// target returns the name of a table on which the session has some privileges. Its own temporary tables need none.
func (r *run) target(table ast.TableName, privileges ...sql.PrivilegeType) (engine.Name, error) {
	name, err := r.nameOf(table)
	if err != nil || r.Txn.HasTemporary(name) {
		return name, err
	}
	return name, r.require(name, privileges...)
}

// catalog returns the newest catalog, with what the statement has staged.
func (r *run) catalog() *engine.Catalog { return r.Txn.Engine().Catalog() }

func (r *run) links() (*objects.Links, error) { return r.Links.Of(r.catalog()) }

// nameOf completes a name, and spells its database as that was created.
func (r *run) nameOf(table ast.TableName) (engine.Name, error) {
	name := engine.Name{Database: cmp.Or(table.DbQualifier.String(), r.ctx.GetCurrentDatabase()), Table: table.Name.String()}
	if name.Database == "" {
		return name, errNoDatabaseSelected
	}
	if database, ok := r.catalog().Database(name.Database); ok {
		name.Database = database.Name
	} else if r.Host.IsSystem(name.Database) {
		return name, r.errSystem(name.Database)
	}
	return name, nil
}

func (r *run) errSystem(database string) error {
	if strings.EqualFold(database, "mysql") {
		return sqlerr.New(systemSchema, "Access to system schema 'mysql' is rejected.")
	}
	client := r.ctx.Client()
	return sqlerr.New(sqlerr.DatabaseDenied, "Access denied for user '%s'@'%s' to database '%s'", client.User, client.Address, database)
}

// find keeps other DDL off a name, and opens the table that has it, if any.
func (r *run) find(name engine.Name) (table rowstore.Table, found bool, err error) {
	if !r.Txn.HasTemporary(name) {
		if err := r.Txn.LockName(r.ctx, name); err != nil {
			return table, false, err
		}
	}
	return r.Txn.Open(name, rowstore.ForUpdate)
}

// lock returns a table once no other transaction holds a lock in it.
func (r *run) lock(name engine.Name) (rowstore.Table, error) {
	table, found, err := r.find(name)
	if err != nil {
		return table, err
	}
	if !found {
		return table, r.errNoTable(name)
	}
	return r.Txn.LockDefinition(r.ctx, table)
}

func (r *run) isView(name engine.Name) bool {
	return objects.Views.Has(r.catalog(), name.Database, name.Table)
}

func (r *run) errNoTable(name engine.Name) error {
	if r.isView(name) {
		return sqlerr.New(notBaseTable, "'%s' is not BASE TABLE", name)
	}
	if _, ok := r.catalog().Database(name.Database); !ok {
		return errNoDatabase(name.Database)
	}
	return sqlerr.New(sqlerr.NoSuchTable, "Table '%s' doesn't exist", name)
}

var errNoDatabaseSelected = sqlerr.New(sqlerr.NoDatabase, "No database selected")

func errNoDatabase(name string) error {
	return sqlerr.New(sqlerr.UnknownDatabase, "Unknown database '%s'", name)
}

// claim locks a name for a new table or view, and fails if it is taken.
func (r *run) claim(name engine.Name, temporary bool) error {
	if err := checkName(name.Table, wrongTableName, "table"); err != nil {
		return err
	}
	taken := r.Txn.HasTemporary(name)
	if !temporary {
		if err := r.Txn.LockName(r.ctx, name); err != nil {
			return err
		}
		_, taken = r.catalog().Table(name)
		taken = taken || r.isView(name)
	}
	if _, ok := r.catalog().Database(name.Database); !ok {
		return errNoDatabase(name.Database)
	}
	if taken {
		return sqlerr.New(sqlerr.TableExists, "Table '%s' already exists", name.Table)
	}
	return nil
}

func checkName(name string, wrong sqlerr.Code, what string) error {
	if name == "" || strings.HasSuffix(name, " ") || strings.ContainsRune(name, 0) || !utf8.ValidString(name) {
		return sqlerr.New(wrong, "Incorrect %s name '%s'", what, name)
	}
	return checkNameLength(name)
}

func checkNameLength(name string) error {
	if utf8.RuneCountInString(name) > sql.MaxIdentifierLength {
		return sqlerr.New(nameTooLong, "Identifier name '%s' is too long", name)
	}
	return nil
}

// note reports what IF EXISTS or IF NOT EXISTS has let pass.
func (r *run) note(err error) {
	e := sqlerr.From(err)
	r.ctx.Session.Warn(&sql.Warning{Level: "Note", Code: e.Num, Message: e.Message})
}

// variable returns the text of a session variable that exists.
func (r *run) variable(name string) string {
	v, _ := r.ctx.GetSessionVariable(r.ctx, name)
	return fmt.Sprint(v)
}

func (r *run) checksForeignKeys() bool { return r.variable("foreign_key_checks") != "0" }

func (r *run) hasMode(flag string) bool {
	return slices.Contains(strings.Split(r.variable("sql_mode"), ","), flag)
}
