package ddl

import (
	"cmp"
	"fmt"
	"strings"
	"unicode/utf8"

	"github.com/dolthub/go-mysql-server/sql"
	"github.com/dolthub/go-mysql-server/sql/analyzer"
	ast "github.com/dolthub/vitess/go/vt/sqlparser"

	"github.com/layersql/layersql/engine"
	"github.com/layersql/layersql/sqlfront/internal/objects"
	"github.com/layersql/layersql/sqlfront/internal/rowstore"
	"github.com/layersql/layersql/sqlfront/internal/sqlerr"
	"github.com/layersql/layersql/sqlfront/internal/syntax"
)

// Environment is what a statement runs in. Txn must have an open statement of kind DDL.
type Environment struct {
	Txn      *rowstore.Txn
	Analyzer *analyzer.Analyzer
	Links    *objects.Cache
	// Plan returns the finished plan of the query of CREATE TABLE ... SELECT.
	Plan func(*sql.Context, ast.SelectStatement) (sql.Node, error)
}

// run is one statement's execution.
type run struct {
	Environment
	ctx       *sql.Context
	statement *syntax.Statement
	affected  int
}

// Handles reports whether Run takes a statement.
func Handles(statement ast.Statement) bool {
	switch s := statement.(type) {
	case *ast.AlterTable, *ast.DBDDL:
		return true
	case *ast.DDL:
		if s.ViewSpec != nil || s.TriggerSpec != nil || s.ProcedureSpec != nil || s.EventSpec != nil || len(s.FromViews) > 0 {
			return false
		}
		return s.Action != ast.AlterStr
	}
	return false
}

// Run stages a statement and returns the number of affected rows. It does not
// change the parsed statement, which may be run again.
func Run(ctx *sql.Context, env Environment, statement *syntax.Statement) (affected int, err error) {
	r := &run{Environment: env, ctx: ctx, statement: statement}
	switch s := statement.AST.(type) {
	case *ast.AlterTable:
		err = r.alterTable(s)
	case *ast.DBDDL:
		err = r.defineDatabase(s)
	case *ast.DDL:
		err = r.defineTable(s)
	}
	return r.affected, err
}

func (r *run) defineTable(s *ast.DDL) error {
	auth := s.Auth
	if auth.AuthType == ast.AuthType_CREATE { // The parser asks for it on the whole database.
		auth.TargetType, auth.TargetNames = ast.AuthTargetType_SingleTableIdentifier, []string{s.Table.DbQualifier.String(), s.Table.Name.String()}
	}
	if !s.Temporary || s.Action != ast.DropStr { // Anyone may drop their own temporary table.
		if err := r.authorize(auth); err != nil {
			return err
		}
	}
	switch s.Action {
	case ast.CreateStr:
		return r.createTable(s)
	case ast.DropStr:
		return r.dropTables(s)
	case ast.RenameStr:
		return r.renameTables(s)
	case ast.TruncateStr:
		return r.truncate(s.Table)
	}
	return sqlerr.Unsupported(ast.String(s))
}

func (r *run) authorize(auth ast.AuthInformation) error {
	handler := r.Analyzer.Catalog.AuthorizationHandler()
	return handler.HandleAuth(r.ctx, handler.NewQueryState(r.ctx), auth)
}

func (r *run) authorizeOn(privilege string, table engine.Name) error {
	return r.authorize(ast.AuthInformation{
		AuthType: privilege, TargetType: ast.AuthTargetType_SingleTableIdentifier, TargetNames: []string{table.Database, table.Table},
	})
}

// catalog returns the newest catalog, with what the statement has staged.
func (r *run) catalog() *engine.Catalog { return r.Txn.Engine().Catalog() }

func (r *run) links() (*objects.Links, error) { return r.Links.Of(r.catalog()) }

// nameOf completes a name, and spells its database as that was created.
func (r *run) nameOf(table ast.TableName) (engine.Name, error) {
	name := engine.Name{Database: cmp.Or(table.DbQualifier.String(), r.ctx.GetCurrentDatabase()), Table: table.Name.String()}
	if name.Database == "" {
		return name, sql.ErrNoDatabaseSelected.New()
	}
	if database, ok := r.catalog().Database(name.Database); ok {
		name.Database = database.Name
	} else if r.isSystem(name.Database) {
		return name, r.errSystem(name.Database)
	}
	return name, nil
}

// isSystem reports whether a database exists without being stored.
func (r *run) isSystem(database string) bool {
	_, stored := r.catalog().Database(database)
	return !stored && r.Analyzer.Catalog.HasDatabase(r.ctx, database)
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

// isOn reads a session variable that is a switch.
func (r *run) isOn(variable string) bool {
	value, err := r.ctx.GetSessionVariable(r.ctx, variable)
	return err != nil || fmt.Sprint(value) != "0"
}

func (r *run) checksForeignKeys() bool { return r.isOn("foreign_key_checks") }
