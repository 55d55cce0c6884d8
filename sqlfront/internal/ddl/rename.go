package ddl

import (
	"slices"
	"strings"

	"github.com/dolthub/go-mysql-server/sql"
	ast "github.com/dolthub/vitess/go/vt/sqlparser"

	"github.com/layersql/layersql/engine"
	"github.com/layersql/layersql/sqlfront/internal/codec"
	"github.com/layersql/layersql/sqlfront/internal/objects"
	"github.com/layersql/layersql/sqlfront/internal/rowstore"
	"github.com/layersql/layersql/sqlfront/internal/sqlerr"
	"github.com/layersql/layersql/sqlfront/internal/syntax"
)

func (r *run) renameTables(s *ast.DDL) error {
	for i := range s.FromTables {
		from, err := r.target(s.FromTables[i], sql.PrivilegeType_Drop, sql.PrivilegeType_Alter)
		if err != nil {
			return err
		}
		to, err := r.newName(s.ToTables[i], from)
		if err != nil {
			return err
		}
		table, found, err := r.find(from)
		switch {
		case err != nil:
		case found:
			err = r.renameTable(table, to)
		case r.isView(from):
			err = r.renameView(from, to)
		default:
			err = r.errNoTable(from)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// newName returns a name that the session may give to a table.
func (r *run) newName(given ast.TableName, from engine.Name) (engine.Name, error) {
	to, err := r.nameOf(given)
	if err != nil || r.Txn.HasTemporary(from) {
		return to, err
	}
	return to, r.require(to, sql.PrivilegeType_Create, sql.PrivilegeType_Insert)
}

// renameTable takes along whatever knows the table by name.
func (r *run) renameTable(table rowstore.Table, to engine.Name) error {
	from := table.Name()
	if err := r.claim(to, table.Temporary()); err != nil {
		return err
	}
	if err := r.Txn.Rename(r.ctx, table, to); err != nil || table.Temporary() {
		return err
	}
	if err := r.renameInTriggers(r.Txn.Current(table), from); err != nil {
		return err
	}
	if err := r.editDefinition(table, func(t *codec.Table) { renameConstraints(t, from.Table, to.Table) }); err != nil {
		return err
	}
	if err := r.editChildren(from, func(key *codec.ForeignKey) { key.ParentDatabase, key.ParentTable = to.Database, to.Table }); err != nil {
		return err
	}
	table = r.Txn.Current(table)
	if err := r.checkConstraintNames(to, table.Definition); err != nil {
		return err
	}
	return r.touchParents(table.Definition.ForeignKeys)
}

// renameConstraints renames those whose names were made from the table's.
func renameConstraints(t *codec.Table, from, to string) {
	follow := func(name *string, infix string) {
		if number, ok := strings.CutPrefix(*name, from+infix); ok {
			*name = to + infix + number
		}
	}
	for i := range t.ForeignKeys {
		follow(&t.ForeignKeys[i].Name, foreignKeyInfix)
	}
	for i := range t.Checks {
		follow(&t.Checks[i].Name, checkInfix)
	}
}

func (r *run) renameInTriggers(table rowstore.Table, from engine.Name) error {
	triggers, err := objects.TriggersOf(table.Source())
	if len(triggers) == 0 {
		return err
	}
	if !objects.SameName(from.Database, table.Name().Database) {
		return sqlerr.New(triggerElsewhere, "Trigger in wrong schema")
	}
	return objects.EditTriggers(r.ctx, r.Txn, table, func(triggers []codec.Trigger) []codec.Trigger {
		for i, trigger := range triggers {
			triggers[i].Statement = replaceName(trigger.Statement, trigger.SQLMode, table.Name().Table, "ON")
		}
		return triggers
	})
}

func (r *run) renameView(from, to engine.Name) error {
	if !objects.SameName(from.Database, to.Database) {
		return sqlerr.New(viewElsewhere, "Changing schema from '%s' to '%s' is not allowed.", from.Database, to.Database)
	}
	if err := r.claim(to, false); err != nil {
		return err
	}
	view, _, err := objects.Views.Get(r.catalog(), from.Database, from.Table)
	if err != nil {
		return err
	}
	if err := objects.Views.Delete(r.Txn.Engine(), from.Database, from.Table); err != nil {
		return err
	}
	v := view.Definition
	v.Statement = replaceName(v.Statement, v.SQLMode, to.Table, "VIEW", "IF", "NOT", "EXISTS")
	return objects.Views.Put(r.Txn.Engine(), to.Database, to.Table, v)
}

// replaceName replaces the last part of the name that follows the first of some
// keywords, and any run of the others.
func replaceName(statement codec.Text, sqlMode, name string, keywords ...string) codec.Text {
	text := string(statement)
	scanner := syntax.NewScanner(text, syntax.ParseMode(sqlMode))
	spelling := func(t syntax.Token) string { return strings.ToUpper(text[t.Start:t.End]) }
	token := scanner.Next()
	for token.Kind != syntax.End && spelling(token) != keywords[0] {
		token = scanner.Next()
	}
	token = scanner.Next()
	for slices.Contains(keywords[1:], spelling(token)) {
		token = scanner.Next()
	}
	if spelling(scanner.Next()) == "." {
		token = scanner.Next()
	}
	return codec.Text(text[:token.Start] + syntax.QuoteName(name) + text[token.End:])
}
