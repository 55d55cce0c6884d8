package exec

import (
	"math"

	"github.com/layersql/layersql/sqlfront/internal/expr"
	"github.com/layersql/layersql/sqlfront/internal/logical"
	"github.com/layersql/layersql/sqlfront/internal/plan"
	"github.com/layersql/layersql/sqlfront/internal/sqlerr"
	"github.com/layersql/layersql/sqlfront/internal/value"
)

// The operators in this file keep no rows.

type filter struct {
	env *expr.Env
	iterator
	conditions []*expr.Expr
}

func (f *filter) next() (bool, error) {
rows:
	for {
		if found, err := f.iterator.next(); !found || err != nil {
			return false, err
		}
		for _, condition := range f.conditions {
			if v, err := condition.Eval(f.env); err != nil {
				return false, err
			} else if !v.IsTrue() {
				continue rows
			}
		}
		return true, nil
	}
}

type project struct {
	env *expr.Env
	iterator
	definitions []logical.Definition
}

func (p *project) next() (found bool, err error) {
	if found, err = p.iterator.next(); !found || err != nil {
		return false, err
	}
	for _, d := range p.definitions {
		if p.env.Columns[d.Column], err = d.Value.Eval(p.env); err != nil {
			return false, err
		}
	}
	return true, nil
}

type join struct {
	run         *Run
	node        *plan.Join
	left, right iterator
	// pairing says that right is open and may have more rows for the current row of left.
	pairing bool
}

func (j *join) open() error {
	j.pairing = false
	return j.left.open()
}

func (j *join) next() (found bool, err error) {
	if j.pairing {
		if j.pairing, err = j.right.next(); j.pairing || err != nil {
			return j.pairing, err
		}
	}
	for {
		if found, err = j.left.next(); !found || err != nil {
			return false, err
		}
		if err = j.run.tick(); err == nil {
			err = j.right.open()
		}
		if err == nil {
			found, err = j.right.next()
		}
		switch kind := j.node.Kind; {
		case err != nil:
			return false, err
		case found && kind != logical.Anti:
			j.pairing = kind != logical.Semi
			return true, nil
		case !found && kind == logical.Anti:
			return true, nil
		case !found && kind == logical.Left:
			for _, id := range j.node.Missing {
				j.run.Env.Columns[id] = value.Value{}
			}
			return true, nil
		}
	}
}

type limit struct {
	run        *Run
	node       *plan.Limit
	input      iterator
	skip, left int64
}

// bounds evaluates a LIMIT clause.
func bounds(env *expr.Env, clause *logical.Limit) (offset, count int64, err error) {
	if count, err = rowCount(env, clause.Count, "EXECUTE"); err == nil && clause.Offset != nil {
		offset, err = rowCount(env, clause.Offset, "EXECUTE")
	}
	return offset, count, err
}

// rowCount evaluates a number of rows that a function or a clause was given.
func rowCount(env *expr.Env, e *expr.Expr, givenTo string) (int64, error) {
	v, err := e.Eval(env)
	if err != nil {
		return 0, err
	}
	if !v.IsNull() {
		// Drivers that prepare statements send numbers as text, too.
		if n := env.ToInt(v, e.Type); !n.Negative && float64(n.Magnitude) == env.ToFloat(v, e.Type) {
			return int64(min(n.Magnitude, math.MaxInt64/2)), nil
		}
	}
	return 0, sqlerr.New(sqlerr.WrongArguments, "Incorrect arguments to %s", givenTo)
}

func (l *limit) open() (err error) {
	if l.skip, l.left, err = bounds(&l.run.Env, l.node.Source); err != nil || l.left == 0 && !l.node.Source.CountsAll {
		return err
	}
	return l.input.open()
}

func (l *limit) next() (bool, error) {
	for l.left > 0 || l.node.Source.CountsAll {
		if found, err := l.input.next(); !found || err != nil {
			return false, err
		}
		if l.skip == 0 && l.left > 0 {
			l.left--
			return true, nil
		}
		if l.skip = max(l.skip-1, 0); l.node.Source.Outermost {
			l.run.skipped++
		}
	}
	return false, nil
}
