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

type generator struct {
	run  *Run
	node *plan.Generator
	rest [][]value.Value
}

func (r *Run) newGenerator(n *plan.Generator) *generator {
	g := &generator{run: r, node: n}
	r.onClose(func() { g.rest = nil })
	return g
}

func (g *generator) open() (err error) {
	var wanted []logical.Equality
	for _, each := range g.node.Wanted {
		v, err := each.Value.Eval(&g.run.Env)
		if v.IsNull() || err != nil {
			g.rest = nil
			return err
		}
		wanted = append(wanted, logical.Equality{Position: slices.Index(g.node.Columns, each.Column), Text: v.Str()})
	}
	g.rest, err = g.node.Generator.Rows(&g.run.Env, wanted)
	return err
}

func (g *generator) next() (bool, error) {
	if len(g.rest) == 0 {
		return false, nil
	}
	for i, id := range g.node.Columns {
		g.run.Env.Columns[id] = g.rest[0][i]
	}
	g.rest = g.rest[1:]
	return true, g.run.tick()
}
