package exec

import (
	"github.com/layersql/layersql/sqlfront/internal/expr"
	"github.com/layersql/layersql/sqlfront/internal/logical"
	"github.com/layersql/layersql/sqlfront/internal/plan"
	"github.com/layersql/layersql/sqlfront/internal/sqlerr"
	"github.com/layersql/layersql/sqlfront/internal/value"
)

// branch computes a query's outputs into the columns of the operation that it is part of.
type branch struct {
	env *expr.Env
	iterator
	outputs []*expr.Expr
	columns []expr.ColumnID
}

func (r *Run) newBranch(q plan.Query, columns []expr.ColumnID) *branch {
	return &branch{&r.Env, r.build(q.Root), q.Outputs, columns}
}

func (b *branch) next() (bool, error) {
	if found, err := b.iterator.next(); !found || err != nil {
		return false, err
	}
	return true, assign(b.env, b.columns, b.outputs)
}

// rowKeys returns the maker of keys of whole rows.
func (r *Run) rowKeys(columns []expr.ColumnID) keyMaker {
	m := keyMaker{env: &r.Env}
	for _, id := range columns {
		read := func(env *expr.Env) (value.Value, error) { return env.Columns[id], nil }
		m.parts = append(m.parts, keyPart{eval: read, domain: value.DomainOf(r.plan.Columns[id].Type)})
	}
	return m
}

func (r *Run) newSetOperation(n *plan.SetOperation) iterator {
	branches := make([]iterator, len(n.Branches))
	for i, q := range n.Branches {
		branches[i] = r.newBranch(q, n.Columns)
	}
	if n.Kind == logical.Union {
		return &union{branches: branches}
	}
	c := &comparison{run: r, node: n, left: branches[0], right: branches[1], keys: r.rowKeys(n.Columns), seen: keySet{account: account{run: r}}}
	r.onClose(c.release)
	return c
}

type union struct {
	branches []iterator
	at       int
}

func (u *union) open() error {
	u.at = 0
	return u.branches[0].open()
}

func (u *union) next() (bool, error) {
	for {
		if found, err := u.branches[u.at].next(); found || err != nil || u.at == len(u.branches)-1 {
			return found, err
		}
		u.at++
		if err := u.branches[u.at].open(); err != nil {
			return false, err
		}
	}
}

// comparison is INTERSECT or EXCEPT. It counts the rows of its right, and then tests those of its left.
type comparison struct {
	run         *Run
	node        *plan.SetOperation
	left, right iterator
	keys        keyMaker
	seen        keySet
	counts      []int64
}

func (c *comparison) release() {
	c.seen.release()
	c.counts = nil
}

// count returns the counter of the current row's key.
func (c *comparison) count(add bool) (*int64, error) {
	key, err := c.keys.make()
	if err != nil {
		return nil, err
	}
	number := c.seen.find(key)
	if number < 0 && !add {
		return new(int64), nil
	}
	if number < 0 {
		c.counts = append(c.counts, 0)
		number, _, err = c.seen.add(key)
	}
	return &c.counts[number], err
}

func (c *comparison) open() error {
	c.release()
	err := c.run.drain(c.right, func() error {
		count, err := c.count(true)
		if err == nil {
			*count++
		}
		return err
	})
	if err != nil {
		return err
	}
	return c.left.open()
}

func (c *comparison) next() (bool, error) {
	except := c.node.Kind == logical.Except
	for {
		if found, err := c.left.next(); !found || err != nil {
			return false, err
		}
		count, err := c.count(except && !c.node.All)
		if err != nil {
			return false, err
		}
		matched := *count > 0
		switch {
		case c.node.All:
			*count = max(*count-1, 0)
		case except:
			*count = 1 // Its duplicates are not given.
		default:
			*count = 0
		}
		if matched != except {
			return true, nil
		}
	}
}

const recursionTooDeep sqlerr.Code = 3636

// recursive gives each row as it is found, so a LIMIT above it ends the recursion.
type recursive struct {
	run                   *Run
	node                  *logical.Recursive
	anchor, step, current iterator
	keys                  keyMaker
	seen                  keySet
	added, previous       *rowBuffer
	round                 int64
	// serial counts the rounds of all openings, so that nothing kept in one is taken for that of another.
	serial int64
}

func (r *Run) newRecursive(n *plan.Recursive) *recursive {
	columns := n.Source.Columns
	c := &recursive{
		run: r, node: n.Source, keys: r.rowKeys(columns), seen: keySet{account: account{run: r}},
		added: &rowBuffer{account: account{run: r}}, previous: &rowBuffer{account: account{run: r}},
	}
	if r.recursions == nil {
		r.recursions = map[expr.ColumnID]*recursive{}
	}
	r.recursions[n.Source.Round] = c
	c.anchor, c.step = r.newBranch(n.Anchor, columns), r.newBranch(n.Step, columns)
	r.onClose(c.release)
	return c
}

func (c *recursive) release() {
	c.seen.release()
	c.added.release()
	c.previous.release()
}

func (c *recursive) open() error {
	c.release()
	c.current, c.round = c.anchor, 0
	return c.anchor.open()
}

func (c *recursive) next() (bool, error) {
	for {
		found, err := c.current.next()
		switch {
		case err != nil:
		case found:
			if found, err = c.isNew(); found && err == nil {
				return true, c.added.add(c.node.Columns)
			}
		case c.added.len() == 0:
			return false, nil
		default:
			err = c.nextRound()
		}
		if err != nil {
			return false, err
		}
	}
}

func (c *recursive) isNew() (bool, error) {
	if !c.node.Distinct {
		return true, nil
	}
	key, err := c.keys.make()
	if err != nil {
		return false, err
	}
	_, added, err := c.seen.add(key)
	return added, err
}

func (c *recursive) nextRound() error {
	if c.round++; c.round > c.run.MaxRounds {
		return sqlerr.New(recursionTooDeep,
			"Recursive query aborted after %d iterations. Try increasing @@cte_max_recursion_depth to a larger value.", c.round)
	}
	c.previous.release()
	c.current, c.added, c.previous = c.step, c.previous, c.added
	c.serial++
	c.run.Env.Columns[c.node.Round] = value.Int(c.serial)
	return c.step.open()
}

// previous reads the rows that the last round added.
type previous struct {
	replay
	source *recursive
}

func (p *previous) open() error {
	p.rows, p.at = p.source.previous, 0
	return nil
}
