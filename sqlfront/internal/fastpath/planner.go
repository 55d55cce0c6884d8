package fastpath

import (
	"errors"

	"github.com/dolthub/go-mysql-server/sql"
	ast "github.com/dolthub/vitess/go/vt/sqlparser"

	"github.com/layersql/layersql/engine"
	"github.com/layersql/layersql/sqlfront/internal/codec"
	"github.com/layersql/layersql/sqlfront/internal/objects"
	"github.com/layersql/layersql/sqlfront/internal/result"
	"github.com/layersql/layersql/sqlfront/internal/rowstore"
	"github.com/layersql/layersql/sqlfront/internal/session"
	"github.com/layersql/layersql/sqlfront/internal/syntax"
	"github.com/layersql/layersql/sqlfront/internal/transaction"
)

// ErrDeclined means that the statement must be undone and take the general path.
var ErrDeclined = errors.New("the fast path declined the statement")

const (
	// shapeMemory bounds the shapes that a connection remembers, by their length
	// plus shapeOverhead.
	shapeMemory   = 512 << 10
	shapeOverhead = 1 << 10
	// keptItems is the longest scratch slice that outlives its statement.
	keptItems = 1 << 10
	// keptBytes is the same for bytes.
	keptBytes = 64 << 10
)

// Host is the general path of a connection.
type Host interface {
	// Admit calls compile where tables can be opened. If that succeeds, it resolves
	// the statement's names and checks its privileges, and returns what the
	// statement locks and the columns of a query.
	Admit(s *syntax.Statement, compile func() bool) (transaction.Statement, []result.Column, bool)
	// Links returns the present triggers and foreign keys, or nil if they cannot be read.
	Links() *objects.Links
	// Literal returns what an argument of a prepared statement stands for.
	Literal(arg any) (sql.Expression, bool)
}

// Plan runs the statements of one shape.
type Plan struct {
	Shape *syntax.Statement
	// Statement is what the caller must enter before [Planner.Run].
	Statement transaction.Statement

	catalog *engine.Catalog
	sources []*engine.Table // those of the statement, then those that its foreign keys reach
	columns []result.Column
	body    interface {
		run(r *run) (result.Set, error)
	}
}

// Planner makes and runs the plans of one connection, one statement at a time.
type Planner struct {
	host    Host
	session *session.Session

	shapes     map[string]*Plan // nil if the shape has no plan
	shapeBytes int
	lifter     lifter
	run        run
}

// run is the statement in progress, and memory that serves one after another.
type run struct {
	ctx    *sql.Context
	txn    *rowstore.Txn
	tables []rowstore.Table
	args   []value

	scan     scan
	rows     rows
	row      codec.Row // being written
	inserted fieldList
	tied     rowstore.Cursor
}

// NewPlanner returns a planner without plans.
func NewPlanner(host Host, s *session.Session) *Planner {
	return &Planner{host: host, session: s, run: run{txn: s.Txn()}}
}

// Forget drops the plans of texts. The caller drops those that it has compiled.
func (p *Planner) Forget() { p.shapes, p.shapeBytes = nil, 0 }

// Match returns the plan of a text, with its literals bound, or nil.
func (p *Planner) Match(ctx *sql.Context, text string, mode syntax.Mode) *Plan {
	var ok bool
	if p.run.args, ok = p.lifter.lift(text, mode, p.run.args[:0]); !ok {
		p.run.release()
		return nil
	}
	plan, known := p.shapes[string(p.lifter.shape)]
	if !known {
		shape := string(p.lifter.shape)
		if s, rest, err := syntax.Parse(shape, mode); err == nil && rest == "" {
			plan = p.Compile(ctx, s)
		}
		p.remember(shape, plan)
	}
	if plan == nil {
		p.run.release()
	}
	return plan
}

func (p *Planner) remember(shape string, plan *Plan) {
	if p.shapes == nil || p.shapeBytes > shapeMemory {
		p.shapes, p.shapeBytes = map[string]*Plan{}, 0
	}
	p.shapes[shape] = plan
	p.shapeBytes += len(shape) + shapeOverhead
}

// Compile returns the plan of a statement, or nil.
func (p *Planner) Compile(ctx *sql.Context, s *syntax.Statement) *Plan {
	c := compiler{ctx: ctx, session: p.session, catalog: p.host.Links(), params: s.Params}
	plan := &Plan{Shape: s, catalog: p.run.txn.Node().Catalog()}
	var ok bool
	plan.Statement, plan.columns, ok = p.host.Admit(s, func() bool {
		switch n := s.AST.(type) {
		case *ast.Select:
			plan.body = c.query(n)
		case *ast.Insert:
			plan.body = c.insert(n)
		case *ast.Update:
			plan.body = c.update(n)
		case *ast.Delete:
			plan.body = c.delete(n)
		}
		return c.require(plan.body != nil)
	})
	if !ok || plan.Statement.LockOf != nil {
		return nil
	}
	for _, from := range c.sources {
		plan.sources = append(plan.sources, from.table.Source())
	}
	plan.sources = append(plan.sources, c.tied...)
	if q, reads := plan.body.(*query); reads && !q.describe(ctx, plan.columns) {
		return nil
	}
	return plan
}

// Bind takes the arguments of a prepared statement, and reports whether they suit a plan.
func (p *Planner) Bind(args []any) bool {
	p.run.args = p.run.args[:0]
	for _, arg := range args {
		v, ok := plainValue(arg)
		if !ok {
			literal, valid := p.host.Literal(arg)
			if v, ok = literalValue(literal); !ok || !valid {
				p.run.release()
				return false
			}
		}
		p.run.args = append(p.run.args, v)
	}
	return true
}

// Run starts a plan with the values that Match or Bind has just bound.
func (p *Planner) Run(ctx *sql.Context, plan *Plan) (set result.Set, err error) {
	r := &p.run
	r.ctx = ctx
	if err = r.open(plan.sources); err == nil {
		set, err = plan.body.run(r)
	}
	if set.Rows != nil {
		set.Columns = plan.columns
		return set, nil
	}
	r.release()
	// A foreign key may have come to point here while the statement waited for its lock.
	if err == nil && r.txn.Node().Catalog() != plan.catalog {
		if links := p.host.Links(); links == nil || links.Involved(plan.sources[0]) {
			err = ErrDeclined
		}
	}
	return set, err
}

func (r *run) open(sources []*engine.Table) error {
	r.tables = r.tables[:0]
	for _, source := range sources {
		table, err := r.txn.OpenSource(source)
		if err != nil {
			return err
		}
		r.tables = append(r.tables, table)
	}
	return nil
}

// release lets go of a statement's values, and of memory that few statements need.
func (r *run) release() {
	r.args = emptied(r.args)
	r.scan.release()
	r.rows.held.release()
	r.inserted.release()
}

// emptied returns a scratch slice with no items, and without its memory if that is large.
func emptied[T any](items []T) []T {
	if cap(items) > keptItems {
		return nil
	}
	clear(items)
	return items[:0]
}

func emptiedBytes(b []byte) []byte {
	if cap(b) > keptBytes {
		return nil
	}
	return b[:0]
}
