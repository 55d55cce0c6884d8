package pipeline

import (
	"github.com/dolthub/go-mysql-server/sql"
	ast "github.com/dolthub/vitess/go/vt/sqlparser"

	"github.com/layersql/layersql/engine"
	"github.com/layersql/layersql/sqlfront/internal/accounts"
	"github.com/layersql/layersql/sqlfront/internal/bind"
	"github.com/layersql/layersql/sqlfront/internal/bridge"
	"github.com/layersql/layersql/sqlfront/internal/dictionary"
	"github.com/layersql/layersql/sqlfront/internal/expr"
	"github.com/layersql/layersql/sqlfront/internal/logical"
	"github.com/layersql/layersql/sqlfront/internal/result"
	"github.com/layersql/layersql/sqlfront/internal/rowstore"
	"github.com/layersql/layersql/sqlfront/internal/sqlerr"
	"github.com/layersql/layersql/sqlfront/internal/syntax"
	"github.com/layersql/layersql/sqlfront/internal/system"
	"github.com/layersql/layersql/sqlfront/internal/value"
	"github.com/layersql/layersql/sqlfront/internal/variables"
)

func newDictionary(node *engine.Node, users *accounts.Accounts) (*dictionary.Dictionary, error) {
	tables, err := bridge.Tables(users.GrantTables())
	open := func(ctx *sql.Context) (*dictionary.Source, error) { return connOf(ctx).dictionarySource() }
	return dictionary.New(open, append(tables, system.Tables(node)...)), err
}

func (c *Conn) dictionarySource() (*dictionary.Source, error) {
	rights, err := c.db.accounts.Rights(c.ctx)
	txn := c.session.Txn()
	return &dictionary.Source{
		Ctx: c.ctx, Catalog: txn.Engine().Catalog(), Txn: txn, Links: &c.db.links,
		Accounts: c.db.accounts, Rights: rights, Zone: c.Settings().TimeZone, Collation: c.Settings().Collation,
		Mode: c.mode(), Host: describingHost{c},
	}, err
}

// virtualTable finds a table, if its database is one of those that are computed.
func (c *Conn) virtualTable(name engine.Name) (_ *bind.Virtual, system bool, _ error) {
	if !c.db.dictionary.Has(name.Database) {
		return nil, false, nil
	}
	table, found := c.db.dictionary.Table(name)
	if !found {
		return nil, true, sqlerr.New(sqlerr.NoSuchTable, "Table '%s' doesn't exist", name)
	}
	return table, true, nil
}

// show answers a SHOW or a DESCRIBE.
func (c *Conn) show(q *candidate, show syntax.Show) (table result.Table, err error) {
	err = c.inspect(func() error {
		shown, err := c.db.dictionary.Show(c.ctx, show)
		if err != nil {
			return err
		}
		condition := show.Where
		if show.Like != nil {
			tested := ast.NewColName(shown.Columns[shown.Matched].Name)
			condition = &ast.ComparisonExpr{Operator: ast.LikeStr, Left: tested, Right: ast.NewStrVal([]byte(*show.Like))}
		}
		if table = shown.Table; condition != nil {
			table.Rows, err = c.filter(q, table, condition)
		}
		return err
	})
	return table, err
}

// shownName is the name by which the query that filters a SHOW reads its rows. No table can have it.
var shownName = engine.Name{Database: dictionary.Name, Table: " shown "}

// withShown is a catalog that also has the rows of a SHOW.
type withShown struct {
	bind.Catalog
	rows *bind.Virtual
}

func (w withShown) Source(name engine.Name, lock rowstore.Lock) (bind.Source, error) {
	if name == shownName {
		return bind.Source{Virtual: w.rows}, nil
	}
	return w.Catalog.Source(name, lock)
}

// filter returns the rows of a table that meet a condition.
func (c *Conn) filter(q *candidate, table result.Table, condition ast.Expr) (kept [][]value.Value, _ error) {
	context := c.bindContext(q)
	all := func(*expr.Env, []logical.Equality) ([][]value.Value, error) { return table.Rows, nil }
	context.Catalog = withShown{context.Catalog, bind.NewVirtual(shownName, table.Columns, all)}
	query := selectAll(shownName)
	query.Where = ast.NewWhere(ast.WhereStr, condition)
	bound, err := bind.Query(context, query)
	if err != nil {
		return nil, err
	}
	err = c.eachRow(q, bound, func(row []value.Value) { kept = append(kept, result.Keep(row)) })
	return kept, err
}

func selectAll(from engine.Name) *ast.Select {
	table := ast.TableName{DbQualifier: ast.NewTableIdent(from.Database), Name: ast.NewTableIdent(from.Table)}
	return &ast.Select{SelectExprs: ast.SelectExprs{&ast.StarExpr{}}, From: ast.TableExprs{&ast.AliasedTableExpr{Expr: table}}}
}

// describingHost is a connection as package dictionary uses it.
type describingHost struct{ conn *Conn }

// unchecked is a catalog in which anything may be read.
type unchecked struct{ bind.Catalog }

func (unchecked) Authorize(bind.Privilege) error { return nil }

func (h describingHost) DescribeView(name engine.Name) ([]bind.Result, error) {
	context := h.conn.bindContext(&candidate{})
	context.Catalog = unchecked{context.Catalog}
	bound, err := bind.Query(context, selectAll(name))
	if err != nil {
		return nil, err
	}
	return bound.Results, nil
}

func (h describingHost) References(database string, tree ast.SelectStatement) (map[*ast.ColName]bind.Reference, error) {
	context := h.conn.bindContext(&candidate{})
	context.Catalog, context.Database, context.Variables = unchecked{context.Catalog}, database, nil
	context.FullGroupBy = false
	return bind.References(context, tree)
}

func (h describingHost) Processes() []dictionary.Process { return h.conn.processes() }
func (h describingHost) Status() map[string]string       { return h.conn.status() }

func (h describingHost) Variables(global bool) map[string]string {
	values := h.conn.db.globals.All()
	if !global {
		values = h.conn.session.AllVariables(h.conn.ctx)
	}
	texts := make(map[string]string, len(values))
	for name, setting := range values {
		texts[name] = variables.Shown(setting)
	}
	return texts
}

func (h describingHost) UserVariables() map[string]value.Value {
	texts, env := map[string]value.Value{}, h.conn.env(nil)
	for name, v := range h.conn.session.UserVariables() {
		if texts[name] = v.Value; !v.Value.IsNull() {
			texts[name] = value.String(env.ToText(v.Value, v.Type))
		}
	}
	return texts
}
