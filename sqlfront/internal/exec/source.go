package exec

import (
	"slices"

	"github.com/layersql/layersql/sqlfront/internal/expr"
	"github.com/layersql/layersql/sqlfront/internal/logical"
	"github.com/layersql/layersql/sqlfront/internal/plan"
	"github.com/layersql/layersql/sqlfront/internal/value"
)

// The operators in this file make rows that no table stores.

type one struct{ due bool }

func (o *one) open() error {
	o.due = true
	return nil
}

func (o *one) next() (found bool, _ error) {
	found, o.due = o.due, false
	return found, nil
}

type values struct {
	env  *expr.Env
	node *plan.Values
	rest [][]*expr.Expr
}

func (v *values) open() error {
	v.rest = v.node.Values.Rows
	return nil
}

func (v *values) next() (bool, error) {
	if len(v.rest) == 0 {
		return false, nil
	}
	row := v.rest[0]
	v.rest = v.rest[1:]
	return true, assign(v.env, v.node.Columns, row)
}

// assign evaluates some expressions into as many columns.
func assign(env *expr.Env, columns []expr.ColumnID, expressions []*expr.Expr) (err error) {
	for i, e := range expressions {
		if env.Columns[columns[i]], err = e.Eval(env); err != nil {
			return err
		}
	}
	return nil
}

// generator keeps all its rows before it gives the first, in memory or in a file.
type generator struct {
	run   *Run
	node  *plan.Generator
	rows  rowBuffer
	given int
}

func (r *Run) newGenerator(n *plan.Generator) *generator {
	g := &generator{run: r, node: n, rows: rowBuffer{account: account{run: r}}}
	r.onClose(g.rows.release)
	return g
}

func (g *generator) open() error {
	if g.run.borrowed != nil && g.node.Function == "" { // a system table
		return errNeedsSession
	}
	g.rows.release()
	g.given = 0
	var wanted []logical.Equality
	for _, each := range g.node.Wanted {
		v, err := each.Value.Eval(&g.run.Env)
		if v.IsNull() || err != nil {
			return err
		}
		wanted = append(wanted, logical.Equality{Position: slices.Index(g.node.Columns, each.Column), Text: v.Str()})
	}
	return g.node.Generator.Rows(&g.run.Env, wanted, g.keep)
}

func (g *generator) keep(row []value.Value) error {
	for i, id := range g.node.Columns {
		g.run.Env.Columns[id] = row[i]
	}
	if err := g.rows.add(g.node.Columns); err != nil {
		return err
	}
	return g.run.tick()
}

func (g *generator) next() (bool, error) {
	if g.given == g.rows.len() {
		return false, nil
	}
	g.given++
	if err := g.run.tick(); err != nil {
		return false, err
	}
	return true, g.rows.restore(g.given-1, g.node.Columns)
}
