package ddl

import (
	"cmp"
	"strings"

	"github.com/dolthub/go-mysql-server/sql"
	ast "github.com/dolthub/vitess/go/vt/sqlparser"

	"github.com/layersql/layersql/engine"
	"github.com/layersql/layersql/sqlfront/internal/objects"
	"github.com/layersql/layersql/sqlfront/internal/rowstore"
	"github.com/layersql/layersql/sqlfront/internal/sqlerr"
)

func (r *run) createTable(s *ast.DDL) error {
	name, err := r.nameOf(s.Table)
	if err != nil {
		return err
	}
	if s.Temporary {
		err = r.require(engine.Name{Database: name.Database}, sql.PrivilegeType_CreateTempTable)
	} else {
		err = r.require(name, sql.PrivilegeType_Create)
	}
	if err != nil {
		return err
	}
	if err = r.claim(name, s.Temporary); s.IfNotExists && sqlerr.Is(err, sqlerr.TableExists) {
		r.note(err)
		return nil
	}
	if err != nil {
		return err
	}
	var d *draft
	if s.OptLike != nil {
		d, err = r.draftLike(s.OptLike.LikeTables[0], name, s.Temporary)
	} else {
		d, err = r.draftFrom(s.TableSpec, name, s.Temporary)
	}
	if err != nil {
		return err
	}
	if s.OptSelect != nil {
		return d.createFromQuery(s.OptSelect.Select)
	}
	_, err = d.create()
	return err
}

// draftFrom takes a nil spec for an empty one.
func (r *run) draftFrom(spec *ast.TableSpec, name engine.Name, temporary bool) (*draft, error) {
	database, _ := r.catalog().Database(name.Database)
	collation, err := objects.CollationOf(database)
	if err != nil {
		return nil, err
	}
	d := r.newDraft(name, temporary, collation)
	defaultEngine := "default_storage_engine"
	if temporary {
		defaultEngine = "default_tmp_storage_engine"
	}
	d.table.Engine = engines[strings.ToUpper(r.variable(defaultEngine))]
	if err := d.applyOptions(); err != nil || spec == nil {
		return d, err
	}
	return d, d.addElements(spec)
}

// draftLike copies all but the foreign keys and the names of checks.
func (r *run) draftLike(given ast.TableName, name engine.Name, temporary bool) (*draft, error) {
	if r.Host.IsSystem(cmp.Or(given.DbQualifier.String(), r.ctx.GetCurrentDatabase())) {
		return r.draftLikeSystem(given, name, temporary)
	}
	from, err := r.target(given, sql.PrivilegeType_Select)
	if err != nil {
		return nil, err
	}
	model, found, err := r.Txn.Open(from, rowstore.ForShare)
	if err != nil {
		return nil, err
	}
	if !found {
		return nil, r.errNoTable(from)
	}
	d, err := r.draftOf(model)
	if err != nil {
		return nil, err
	}
	d.name, d.temporary, d.old, d.foreignKeys = name, temporary, nil, nil
	for _, c := range d.columns {
		c.old = nil
	}
	for _, c := range d.checks {
		c.Name = ""
	}
	return d, nil
}

// draftLikeSystem copies the columns of a table that is not stored.
func (r *run) draftLikeSystem(given ast.TableName, name engine.Name, temporary bool) (*draft, error) {
	all := &ast.Select{SelectExprs: ast.SelectExprs{&ast.StarExpr{}}, From: ast.TableExprs{&ast.AliasedTableExpr{Expr: given}}}
	bound, err := r.Host.Bind(all)
	if err != nil {
		return nil, err
	}
	d, err := r.draftFrom(nil, name, temporary)
	if err == nil {
		_, err = d.addSelected(bound.Results)
	}
	return d, err
}

// create finishes the draft of a new table, and stages the table.
func (d *draft) create() (table rowstore.Table, err error) {
	if err := d.finish(); err != nil {
		return table, err
	}
	if d.temporary {
		err = d.Txn.CreateTemporary(d.ctx, d.name, d.table)
	} else {
		err = d.Txn.Create(d.name, d.table)
	}
	if err != nil {
		return table, err
	}
	if table, err = d.reopen(); err != nil {
		return table, err
	}
	if err := d.storeAutoIncrement(table); err != nil {
		return table, err
	}
	return table, d.touchParents(d.table.ForeignKeys)
}

// reopen returns the draft's table as the statement has staged it.
func (d *draft) reopen() (table rowstore.Table, err error) {
	if d.temporary {
		table, _, err = d.Txn.Open(d.name, rowstore.ForUpdate)
	} else {
		table, _, err = d.Txn.OpenPermanent(d.name)
	}
	return table, err
}
