package plancache

import (
	"sync"
	"sync/atomic"

	"github.com/layersql/layersql/sqlfront/internal/accounts"
	"github.com/layersql/layersql/sqlfront/internal/bind"
	"github.com/layersql/layersql/sqlfront/internal/exec"
	"github.com/layersql/layersql/sqlfront/internal/expr"
	"github.com/layersql/layersql/sqlfront/internal/plan"
	"github.com/layersql/layersql/sqlfront/internal/result"
	"github.com/layersql/layersql/sqlfront/internal/rowstore"
	"github.com/layersql/layersql/sqlfront/internal/summary"
	"github.com/layersql/layersql/sqlfront/internal/syntax"
	"github.com/layersql/layersql/sqlfront/internal/value"
)

// Statement is a planned statement, with what it rests on. Any number of connections may run it at once.
type Statement struct {
	Parsed *syntax.Statement
	*bind.Statement
	Plan *plan.Plan
	// Header describes its rows.
	Header []result.Column
	// Totals leads to where its executions are added up.
	Totals summary.Shortcut
	// Allowed is nil, or rights that are known to suffice for it.
	Allowed atomic.Pointer[accounts.Rights]

	pins []pin
	size int64
	// currentIn is the stamp of a catalog in which its tables and views are known to be unchanged.
	currentIn atomic.Uint64
	runs      sync.Pool
}

// pin is a parameter on whose value a plan rests.
type pin struct {
	index int
	value value.Value
}

// These are the bytes that a plan takes for each byte of its text, and for each of its parts.
// TestSizesAreReal holds them to the heap.
const (
	baseSize       = 2000
	textSize       = 8
	expressionSize = 420
	columnSize     = 520
	operatorSize   = 500
)

// NewStatement joins a statement's forms. It was planned for these parameters.
func NewStatement(parsed *syntax.Statement, bound *bind.Statement, p *plan.Plan, params []value.Value) *Statement {
	s := &Statement{Parsed: parsed, Statement: bound, Plan: p, Header: Describe(bound)}
	s.size = int64(baseSize + textSize*len(parsed.Text) + expressionSize*bound.Builder.Made() + columnSize*len(p.Columns) + operatorSize*p.Operators)
	for _, index := range bound.Builder.Pinned() {
		s.pins = append(s.pins, pin{index, params[index].Clone()})
		s.size += params[index].Size()
	}
	bound.Builder.ForgetValues()
	return s
}

// Describe returns the columns of a statement's rows.
func Describe(bound *bind.Statement) (columns []result.Column) {
	for _, r := range bound.Results {
		column := result.Column{
			Name: r.Name, OriginalName: r.OriginalName, Table: r.Table, OriginalTable: r.OriginalTable, Database: r.Database,
			Type: r.Type, Nullable: r.Nullable,
		}
		if r.Layout != nil {
			column.Traits = result.TraitsOf(r.Layout.Definition, r.Position)
		}
		columns = append(columns, column)
	}
	return columns
}

// Shareable reports whether other executions may use the plan.
func (s *Statement) Shareable() bool {
	for _, d := range s.Dependencies {
		if d.Table != nil && d.Table.Temporary() {
			return false
		}
	}
	return !s.Transient
}

// Serves reports whether the plan was made for these values of the parameters, and for user variables of the present types.
func (s *Statement) Serves(params []value.Value, catalog bind.Catalog) bool {
	for _, p := range s.pins {
		if !value.Identical(p.value, params[p.index]) {
			return false
		}
	}
	for _, v := range s.UserVariables {
		if catalog.UserVariable(v.Name) != v.Type {
			return false
		}
	}
	return true
}

// Catalog is a transaction's view of the definitions.
type Catalog interface {
	bind.Catalog
	// Unchanged reports whether a dependency's name still stands for its table.
	Unchanged(bind.Dependency) bool
	// Stamp returns that of the one catalog in which all names are found, or 0 if they may be found elsewhere.
	Stamp() uint64
	// Use opens a table whose name is known to stand for it, and reports whether it could.
	Use(*rowstore.Table) bool
}

// Current reports whether every name in the statement still stands for what it did.
func (s *Statement) Current(catalog Catalog) bool {
	if len(s.Dependencies) == 0 {
		return true
	}
	stamp := catalog.Stamp()
	known := stamp != 0 && stamp == s.currentIn.Load()
	for i := range s.Dependencies {
		switch d := &s.Dependencies[i]; {
		case known:
			if d.Table != nil && !catalog.Use(d.Table) {
				return false
			}
		case d.Table != nil && !catalog.Unchanged(*d):
			return false
		case d.View != nil:
			if now, err := catalog.Source(d.Name, d.Lock); err != nil || now.View == nil || *now.View != *d.View {
				return false
			}
		}
	}
	if !known && stamp != 0 && stamp == catalog.Stamp() { // No DDL has come between the looks.
		s.currentIn.Store(stamp)
	}
	return true
}

// TakeRun returns the state for one execution, which [Statement.PutRun] ends.
func (s *Statement) TakeRun(env *expr.Env) *exec.Run {
	r, idle := s.runs.Get().(*exec.Run)
	if !idle {
		r = exec.New(s.Plan)
	}
	r.Env.Context, r.Env.Ctx, r.Env.Params = env.Context, env.Ctx, env.Params
	return r
}

// PutRun closes a run, and keeps it for another execution.
func (s *Statement) PutRun(r *exec.Run) {
	r.Close()
	s.runs.Put(r)
}
