package ddl

import (
	"cmp"
	"context"
	"strings"

	"github.com/dolthub/go-mysql-server/sql"
	ast "github.com/dolthub/vitess/go/vt/sqlparser"

	"github.com/layersql/layersql/engine"
	"github.com/layersql/layersql/sqlfront/internal/codec"
	"github.com/layersql/layersql/sqlfront/internal/objects"
	"github.com/layersql/layersql/sqlfront/internal/rowstore"
	"github.com/layersql/layersql/sqlfront/internal/sqlerr"
	"github.com/layersql/layersql/sqlfront/internal/value"
)

var databasePrivileges = map[string]sql.PrivilegeType{
	ast.CreateStr: sql.PrivilegeType_Create, ast.AlterStr: sql.PrivilegeType_Alter, ast.DropStr: sql.PrivilegeType_Drop,
}

func (r *run) defineDatabase(s *ast.DBDDL) error {
	name := s.DBName
	if s.Action == ast.AlterStr {
		if name = cmp.Or(name, r.ctx.GetCurrentDatabase()); name == "" {
			return errNoDatabaseSelected
		}
	}
	if err := checkName(name, wrongDatabaseName, "database"); err != nil {
		return err
	}
	if err := r.require(engine.Name{Database: name}, databasePrivileges[s.Action]); err != nil {
		return err
	}
	if r.Host.IsSystem(name) && s.Action == ast.CreateStr && s.IfNotExists {
		r.note(errDatabaseExists(name))
		return nil
	}
	if r.Host.IsSystem(name) {
		return r.errSystem(name)
	}
	if s.Action == ast.DropStr {
		return r.dropDatabase(name, s.IfExists)
	}
	var charset, collate string
	for _, option := range s.CharsetCollate {
		switch strings.ToLower(option.Type) {
		case "character set", "charset":
			charset = option.Value
		case "collate":
			collate = option.Value
		}
	}
	r.affected = 1
	if charset == "" && collate == "" {
		if s.Action == ast.AlterStr {
			return r.alterNothing(name, s)
		}
		collate = r.variable("collation_server")
	}
	collation, err := value.ParseCollation(charset, collate)
	if err != nil {
		return err
	}
	if s.Action == ast.AlterStr {
		return setCollation(r.ctx, r.Txn, name, collation)
	}
	return r.createDatabase(name, collation, s.IfNotExists)
}

// alterNothing serves an ALTER DATABASE whose options are all hints.
func (r *run) alterNothing(name string, s *ast.DBDDL) error {
	if len(s.CharsetCollate) == 0 {
		return sqlerr.New(sqlerr.Syntax, "You have an error in your SQL syntax; ALTER DATABASE needs an option")
	}
	if _, ok := r.catalog().Database(name); !ok {
		return errNoDatabase(name)
	}
	return nil
}

func (r *run) createDatabase(name string, collation sql.CollationID, ifMissing bool) error {
	created, err := CreateDatabase(r.ctx, r.Txn, name, collation)
	if created || err != nil {
		return err
	}
	if !ifMissing {
		return errDatabaseExists(name)
	}
	r.note(errDatabaseExists(name))
	return nil
}

func errDatabaseExists(name string) error {
	return sqlerr.New(databaseExists, "Can't create database '%s'; database exists", name)
}

// CreateDatabase stages a database, unless it exists.
func CreateDatabase(ctx context.Context, txn *rowstore.Txn, name string, collation sql.CollationID) (created bool, err error) {
	if err := checkName(name, wrongDatabaseName, "database"); err != nil {
		return false, err
	}
	exists := func() bool { _, ok := txn.Engine().Catalog().Database(name); return ok }
	if exists() { // Then there is no need to wait for DDL within it.
		return false, nil
	}
	if err := txn.LockName(ctx, engine.Name{Database: name}); err != nil || exists() {
		return false, err
	}
	stored, err := codec.Marshal(&codec.Database{Collation: collation.Name()})
	if err != nil {
		return false, err
	}
	return true, txn.Engine().CreateDatabase(name, stored)
}

// setCollation stages a database's default for new tables.
func setCollation(ctx context.Context, txn *rowstore.Txn, name string, collation sql.CollationID) error {
	if err := txn.LockName(ctx, engine.Name{Database: name}); err != nil {
		return err
	}
	database, ok := txn.Engine().Catalog().Database(name)
	if !ok {
		return errNoDatabase(name)
	}
	stored, err := codec.Marshal(&codec.Database{Collation: collation.Name()})
	if err != nil {
		return err
	}
	return txn.Engine().PutDatabase(database.Name, stored)
}

func (r *run) dropDatabase(name string, ifExists bool) error {
	if err := r.Txn.LockName(r.ctx, engine.Name{Database: name}); err != nil {
		return err
	}
	if _, ok := r.catalog().Database(name); !ok {
		missing := sqlerr.New(noDatabaseToDrop, "Can't drop database '%s'; database doesn't exist", name)
		if !ifExists {
			return missing
		}
		r.note(missing)
		return nil
	}
	var tables []rowstore.Table
	for _, source := range r.catalog().Tables(name) {
		table, err := r.Txn.OpenSource(source)
		if err != nil {
			return err
		}
		tables = append(tables, table)
	}
	if err := r.dropAll(tables); err != nil {
		return err
	}
	if err := r.Txn.Engine().DropDatabase(name); err != nil {
		return err
	}
	if r.affected = len(tables); objects.SameName(r.ctx.GetCurrentDatabase(), name) {
		r.ctx.SetCurrentDatabase("")
	}
	return nil
}
