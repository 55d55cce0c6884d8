package pipeline

import (
	"encoding/binary"
	"math"

	ast "github.com/dolthub/vitess/go/vt/sqlparser"

	"github.com/layersql/layersql/sqlfront/internal/bind"
	"github.com/layersql/layersql/sqlfront/internal/expr"
	"github.com/layersql/layersql/sqlfront/internal/plan"
	"github.com/layersql/layersql/sqlfront/internal/plancache"
	"github.com/layersql/layersql/sqlfront/internal/routine"
	"github.com/layersql/layersql/sqlfront/internal/syntax"
	"github.com/layersql/layersql/sqlfront/internal/value"
)

// planCacheSize bounds the plans of a node, however large its budget.
const planCacheSize = 32 << 20

// candidate is a statement on its way to a plan.
type candidate struct {
	// parsed has a placeholder for each argument.
	parsed *syntax.Statement
	args   []Argument
	params []value.Value // the values of args
	// key and keyRest join to be that of its plans in the cache. Key is nil if it shares none.
	key     []byte
	keyRest string
	// cached are the plans that the cache had.
	cached []*plancache.Statement
	// variables, if any, are those of the stored program that it is part of. They are then its params, and it has no args.
	variables *routine.Scope
	// rows, if any, are the literals of an INSERT, for which parsed has one row of placeholders.
	rows *literalRows
	// spent says that it has read what cannot be read again.
	spent bool
}

// newCandidate returns one with some arguments, and the memory that it is in. If it shares plans, its key lacks only its text.
func (c *Conn) newCandidate(args []Argument) (*candidate, *scratch) {
	memory := &c.scratch
	if memory.taken { // by the statement that has called a stored program
		memory = &scratch{}
	}
	for i := range args {
		memory.params = append(memory.params, args[i].Value)
	}
	q := &memory.candidate
	q.args, q.params, memory.taken = args, memory.params, true
	if c.sharesPlans() {
		memory.key = c.appendPlanKey(memory.key[:0], args)
		q.key = memory.key
	}
	return q, memory
}

// findShape looks for the plans of a text whose literals have become arguments.
func (c *Conn) findShape(text []byte, args []Argument) *candidate {
	q, memory := c.newCandidate(args)
	if q.key != nil {
		memory.key = append(memory.key, text...)
		q.key, q.cached = memory.key, c.db.plans.Find(memory.key).Plans()
	}
	return q
}

// sharesPlans reports whether the connection uses the cache. One that reads the past would drop the plans of the present.
func (c *Conn) sharesPlans() bool { return c.Settings().FastPath && !c.state.ReadsPast() }

// appendPlanKey appends all but a statement's text that decides how it is bound.
func (c *Conn) appendPlanKey(key []byte, args []Argument) []byte {
	s := c.Settings()
	key = append(append(key, c.Database()...), 0)
	key = append(append(key, s.ModeText...), 0, s.DivisionDigits)
	key = binary.AppendUvarint(binary.AppendUvarint(key, uint64(s.Collation)), uint64(s.GroupConcatLength))
	key = binary.AppendUvarint(binary.AppendUvarint(key, ^c.selectLimit()), uint64(len(args)))
	for i := range args {
		t := &args[i].Type
		key = append(key, byte(t.Base), t.Scale, byte(args[i].Value.Kind()))
		key = binary.AppendUvarint(binary.AppendUvarint(key, uint64(t.Collation)), uint64(t.Length))
	}
	return key
}

const noSelectLimit = math.MaxUint64

// selectLimit returns sql_select_limit, which does not reach into stored programs.
func (c *Conn) selectLimit() uint64 {
	if c.calls.depth() > 0 {
		return noSelectLimit
	}
	return c.Settings().SelectLimit
}

// env returns the environment of an execution with some parameters.
func (c *Conn) env(params []value.Value) expr.Env {
	s := c.Settings()
	return expr.Env{
		Context: value.Context{Zone: s.TimeZone, Mode: s.ValueMode, Now: c.ctx.QueryTime(), Warnings: c.ctx}, Ctx: c.ctx, Params: params,
	}
}

// newBuilder returns the builder of a statement's expressions.
func (c *Conn) newBuilder(params []expr.Param) *expr.Builder {
	s := c.Settings()
	return expr.NewBuilder(expr.Settings{
		Mode: s.ValueMode, Collation: s.Collation, DivisionDigits: s.DivisionDigits, GroupConcatLength: s.GroupConcatLength,
	}, params)
}

// bindContext returns what a statement is bound in.
func (c *Conn) bindContext(q *candidate) bind.Context {
	context := bind.Context{
		Ctx: c.ctx, Catalog: definitions{c}, Database: c.Database(), Function: c.findFunction,
		Permanent:   c.session.Txn().OpenPermanent,
		FullGroupBy: c.Settings().Mode.OnlyFullGroupBy(),
	}
	var params []expr.Param
	for _, arg := range q.args {
		params = append(params, expr.Param{Value: arg.Value, Type: arg.Type})
	}
	if q.variables != nil {
		context.Variables = q.variables
		for slot, t := range q.variables.Types() {
			params = append(params, expr.Param{Value: q.params[slot], Type: t, Variable: true})
		}
	}
	context.Builder = c.newBuilder(params)
	return context
}

// bindStatement resolves a statement's names and checks its privileges.
func (c *Conn) bindStatement(q *candidate) (*bind.Statement, error) {
	in := c.bindContext(q)
	query, isQuery := q.parsed.AST.(ast.SelectStatement)
	if !isQuery {
		return bind.Write(in, q.parsed)
	}
	if limit := c.selectLimit(); limit != noSelectLimit {
		in.SelectLimit = &limit
	}
	return bind.Query(in, query)
}

// findPlan returns a plan for the open statement: one from the cache if any still serves, or else a new one.
func (c *Conn) findPlan(q *candidate, env *expr.Env) (*plancache.Statement, error) {
	world := definitions{c}
	planning := plan.Context{Env: env, Txn: c.session.Txn(), Plain: !c.Settings().FastPath}
	var stale []*plancache.Statement
	for _, s := range q.cached {
		switch {
		case !s.Serves(q.params, world):
		case !s.Current(world) || !c.functionsCurrent(s.Statement):
			stale = append(stale, s)
		case s.Plan.Suits(planning, &c.memory().ranges):
			c.result.request.fast = true
			return s, c.authorize(s)
		}
	}
	bound, err := c.bindStatement(q)
	if err != nil {
		return nil, err
	}
	planned, err := plan.Build(planning, bound.Statement)
	if err != nil {
		return nil, err
	}
	s := plancache.NewStatement(q.parsed, bound, planned, q.params)
	if q.key != nil && s.Shareable() {
		c.db.plans.Add(append(q.key, q.keyRest...), s, stale)
	}
	return s, nil
}

// authorize checks the privileges that a cached plan needs. Rights never change, but are replaced.
func (c *Conn) authorize(s *plancache.Statement) error {
	rights, _ := c.db.accounts.Rights(c.ctx) // Authorize meets any error again.
	if rights != nil && s.Allowed.Load() == rights {
		return nil
	}
	asDefiner := false
	for _, p := range s.Privileges {
		if err := (definitions{c}).Authorize(p); err != nil {
			return err
		}
		asDefiner = asDefiner || p.AsDefiner
	}
	if now, _ := c.db.accounts.Rights(c.ctx); !asDefiner && now == rights {
		s.Allowed.Store(rights)
	}
	return nil
}
