package pipeline

import (
	"github.com/layersql/layersql/engine"
	"github.com/layersql/layersql/sqlfront/internal/expr"
	"github.com/layersql/layersql/sqlfront/internal/objects"
	"github.com/layersql/layersql/sqlfront/internal/rowstore"
	"github.com/layersql/layersql/sqlfront/internal/sqlerr"
)

// Past implements bind.Catalog.
func (d definitions) Past(name engine.Name, point *expr.Expr, builder *expr.Builder) (rowstore.Table, error) {
	c := d.conn
	if c.db.dictionary.Has(name.Database) {
		return rowstore.Table{}, sqlerr.Unsupported("AS OF on a system table")
	}
	env := c.env(builder.Values())
	v, err := point.Eval(&env)
	if err != nil {
		return rowstore.Table{}, err
	}
	text := "NULL"
	if !v.IsNull() {
		text = env.ToText(v, point.Type)
	}
	table, found, err := c.session.Txn().OpenAt(c.ctx, name, rowstore.ParsePoint(text, env.Zone))
	if found || err != nil {
		return table, err
	}
	if _, isView, _ := objects.Views.Get(c.session.Txn().Engine().Catalog(), name.Database, name.Table); isView {
		return table, sqlerr.Unsupported("AS OF on a view; set layer_as_of instead")
	}
	return table, sqlerr.New(sqlerr.NoSuchTable, "Table '%s.%s' doesn't exist at that point", name.Database, name.Table)
}

// programCatalog returns where routines are found: in the newest catalog, unless the connection reads the past.
func (c *Conn) programCatalog() *engine.Catalog {
	if c.state.ReadsPast() {
		return c.session.Txn().Engine().Catalog()
	}
	return c.db.node.Catalog()
}
