package pipeline

import (
	"github.com/dolthub/go-mysql-server/sql"
	"github.com/dolthub/go-mysql-server/sql/plan"
	"github.com/dolthub/go-mysql-server/sql/types"

	"github.com/layersql/layersql/sqlfront/internal/compat"
	"github.com/layersql/layersql/sqlfront/internal/operator"
)

// builder sees each plan node before the library's executor does. Returning
// neither rows nor an error leaves the node to the next in line.
type builder struct {
	db        *DB
	installed sql.NodeExecBuilder // by package catalog; may be nil
}

func (b builder) Build(ctx *sql.Context, node sql.Node, row sql.Row) (rows sql.RowIter, err error) {
	base := b.db.analyzer.ExecBuilder
	if rows, err = b.db.accounts.Build(ctx, node, row); rows != nil || err != nil {
		return rows, err
	}
	if rows, err = buildOwn(ctx, node, row); rows != nil || err != nil {
		return rows, err
	}
	if b.installed != nil {
		if rows, err = b.installed.Build(ctx, node, row); rows != nil || err != nil {
			return rows, err
		}
	}
	if rows, err = (operator.Builder{Base: base}).Build(ctx, node, row); rows != nil || err != nil {
		return rows, err
	}
	return compat.Build(ctx, base, node, row)
}

// buildOwn executes the nodes that would reach the library's process-wide state
// or its interpreter.
func buildOwn(ctx *sql.Context, node sql.Node, row sql.Row) (sql.RowIter, error) {
	switch n := node.(type) {
	case *plan.Kill:
		return noRows(), connOf(ctx).kill(n.ConnID, n.Kt == plan.KillType_Connection)
	case *plan.Set:
		if setsOnlyVariables(n) {
			return noRows(), connOf(ctx).set(ctx, n, row)
		}
	case *plan.ShowVariables:
		return connOf(ctx).showVariables(n)
	case *plan.ShowStatus:
		return connOf(ctx).showStatus(), nil
	}
	return nil, nil
}

func noRows() sql.RowIter { return sql.RowsToRowIter(sql.Row{types.NewOkResult(0)}) }
