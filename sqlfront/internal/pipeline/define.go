package pipeline

import (
	ast "github.com/dolthub/vitess/go/vt/sqlparser"

	"github.com/layersql/layersql/sqlfront/internal/bind"
	"github.com/layersql/layersql/sqlfront/internal/ddl"
	"github.com/layersql/layersql/sqlfront/internal/result"
	"github.com/layersql/layersql/sqlfront/internal/rowstore"
	"github.com/layersql/layersql/sqlfront/internal/syntax"
	"github.com/layersql/layersql/sqlfront/internal/transaction"
	"github.com/layersql/layersql/sqlfront/internal/value"
)

// define runs a statement of package ddl. Unless it is about a temporary table, it is a transaction of its own.
func (c *Conn) define(e *execution, q *candidate) (err error) {
	tree, _ := q.parsed.AST.(*ast.DDL)
	permanent := tree == nil || !tree.Temporary
	if permanent {
		err = c.state.CommitImplicitly()
	}
	if err == nil && (permanent || c.state.ReadOnly()) {
		err = c.mayWrite()
	}
	if err != nil {
		return c.finish(e, err)
	}
	defer c.state.FollowRenames()
	return c.attempt(e, transaction.Statement{Kind: rowstore.DDL, Alone: permanent}, func() error {
		if err := c.state.UseTables(); err != nil {
			return err
		}
		env := c.env(q.params)
		env.Strict = env.Mode.Has(value.StrictMode)
		affected, err := ddl.Run(ddl.Environment{
			Txn: c.session.Txn(), Links: &c.db.links, Accounts: c.db.accounts, Host: definingHost{c, q},
			Env: &env, Settings: c.newBuilder(nil).Settings,
		}, q.parsed)
		e.Affected = uint64(affected)
		return err
	})
}

// definingHost is a connection as package ddl uses it, for one statement.
type definingHost struct {
	conn      *Conn
	statement *candidate
}

func (h definingHost) IsSystem(database string) bool { return h.conn.db.dictionary.Has(database) }

func (h definingHost) Bind(tree ast.SelectStatement) (*bind.Statement, error) {
	return bind.Query(h.conn.bindContext(h.statement), tree)
}

func (h definingHost) Meaning(tree ast.SelectStatement) (syntax.Meaning, error) {
	return bind.Meaning(h.conn.bindContext(h.statement), tree)
}

func (h definingHost) Plan(tree ast.SelectStatement) (ddl.Query, error) {
	bound, err := h.Bind(tree)
	if err != nil {
		return ddl.Query{}, err
	}
	open := func() (result.Rows, error) { return h.conn.openBound(h.statement, bound) }
	return ddl.Query{Results: bound.Results, Open: open}, nil
}

func (h definingHost) Evaluate(tree ast.Expr) (value.Value, value.Type, error) {
	computed, err := h.conn.compute(h.statement, tree)
	if err != nil {
		return value.Value{}, value.Type{}, err
	}
	return computed[0].Value, computed[0].Type, nil
}
