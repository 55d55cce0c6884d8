package explain

import (
	"fmt"
	"slices"
	"strings"

	"github.com/layersql/layersql/sqlfront/internal/exec"
	"github.com/layersql/layersql/sqlfront/internal/expr"
	"github.com/layersql/layersql/sqlfront/internal/logical"
	"github.com/layersql/layersql/sqlfront/internal/plan"
	"github.com/layersql/layersql/sqlfront/internal/value"
)

// Verb says what a statement does with the rows that its plan finds.
type Verb string

// The verbs.
const (
	Select  Verb = "select"
	Insert  Verb = "insert"
	Replace Verb = "replace"
	Update  Verb = "update"
	Delete  Verb = "delete"
)

func (v Verb) adds() bool { return v == Insert || v == Replace }

// Statement is what is explained.
type Statement struct {
	Text string
	Verb Verb
	// Targets are the aliases of the tables that it writes.
	Targets []string
	Plan    *plan.Plan
	Params  []value.Value
	// Profile is nil unless the plan has been run.
	Profile exec.Profile
}

// speller prints the expressions of a plan.
type speller struct {
	*Statement
	// computed says what each column without a name of its own holds.
	computed map[expr.ColumnID]func() string
	shown    int // how many of them are being spelled
}

func newSpeller(s *Statement) *speller {
	sp := &speller{Statement: s, computed: map[expr.ColumnID]func() string{}}
	seen := map[plan.Node]bool{}
	var visit func(plan.Node)
	visit = func(node plan.Node) {
		if node == nil || seen[node] {
			return
		}
		seen[node] = true
		sp.learn(node)
		for _, input := range inputsOf(node) {
			visit(input)
		}
	}
	visit(s.Plan.Root)
	for _, subquery := range s.Plan.Subqueries {
		if subquery != nil {
			visit(subquery.Rows)
		}
	}
	return sp
}

// learn notes the columns that a node computes.
func (s *speller) learn(node plan.Node) {
	switch n := node.(type) {
	case *plan.Project:
		for _, d := range n.Definitions {
			s.define(d.Column, d.Value)
		}
	case *plan.Aggregate:
		for _, call := range n.Calls {
			s.computed[call.Column] = func() string { return s.call(call.Name, call.Distinct, call.Args) }
		}
	case *plan.Window:
		for _, call := range n.Source.Calls {
			s.computed[call.Column] = func() string { return s.call(call.Name, false, call.Args) }
		}
	case *plan.Scan:
		for _, d := range n.Source.Computed {
			s.computed[d.Column] = func() string { return s.expression(d.Value) }
		}
	}
}

func (s *speller) define(id expr.ColumnID, e *expr.Expr) {
	if s.Plan.Columns[id].Table == "" {
		s.computed[id] = func() string { return s.expression(e) }
	}
}

func (s *speller) expression(e *expr.Expr) string { return expr.Format(e, s.leaf) }

func (s *speller) leaf(e *expr.Expr) string {
	switch e.Op {
	case expr.OpParam:
		return expr.FormatValue(s.Params[e.Index], e.Type)
	case expr.OpSubquery:
		return s.subquery(e)
	}
	return s.column(e.Column)
}

func (s *speller) column(id expr.ColumnID) string {
	const deepest = 4 // Columns made of columns could make the text grow exponentially.
	if spell := s.computed[id]; spell != nil && s.shown < deepest {
		s.shown++
		defer func() { s.shown-- }()
		return spell()
	}
	switch c := s.Plan.Columns[id]; {
	case c.Table != "":
		return c.Table + "." + c.Name
	case c.Name != "":
		return c.Name
	}
	return fmt.Sprintf("<column %d>", id)
}

func (s *speller) subquery(e *expr.Expr) string {
	planned := s.Plan.Subqueries[e.Index]
	if planned == nil {
		return "(select ...)"
	}
	name := fmt.Sprintf("(select #%d)", planned.Source.Block)
	switch planned.Source.Kind {
	case logical.Exists:
		return "exists" + name
	case logical.Any:
		for i, id := range planned.Source.Left {
			s.define(id, e.Args[i])
		}
		return "<in_optimizer>(" + s.list(e.Args) + "," + name + ")"
	}
	return name
}

func (s *speller) each(expressions []*expr.Expr) []string { return mapped(expressions, s.expression) }

func (s *speller) list(expressions []*expr.Expr) string {
	return strings.Join(s.each(expressions), ", ")
}

// all spells the AND of some conditions.
func (s *speller) all(conditions []*expr.Expr) string { return joined(s.each(conditions), "and") }

func joined(terms []string, operator string) string {
	if len(terms) == 1 {
		return terms[0]
	}
	return expr.Infix(operator)(terms)
}

func (s *speller) call(name string, distinct bool, args []*expr.Expr) string {
	switch {
	case distinct:
		return name + "(distinct " + s.list(args) + ")"
	case name == "count" && len(args) == 0:
		return "count(*)"
	}
	return name + "(" + s.list(args) + ")"
}

func (s *speller) order(keys []logical.SortKey) []string {
	return mapped(keys, func(key logical.SortKey) string {
		if key.Descending {
			return s.expression(key.Value) + " DESC"
		}
		return s.expression(key.Value)
	})
}

// subqueries returns the plans of those that some expressions hold.
func (s *Statement) subqueries(expressions []*expr.Expr) (found []*plan.Subquery) {
	for _, e := range expressions {
		e.Walk(func(part *expr.Expr) bool {
			if part.Op == expr.OpSubquery && s.Plan.Subqueries[part.Index] != nil {
				found = append(found, s.Plan.Subqueries[part.Index])
			}
			return true
		})
	}
	return found
}

// inputsOf is [plan.Inputs], with the query of a common table expression.
func inputsOf(node plan.Node) []plan.Node {
	if shared, ok := node.(*plan.Shared); ok {
		return []plan.Node{shared.Common.Root}
	}
	return plan.Inputs(node)
}

// evaluatedBy returns the expressions that a node itself evaluates.
func evaluatedBy(node plan.Node) []*expr.Expr {
	switch n := node.(type) {
	case *plan.Scan:
		return slices.Concat(n.Implied, n.Conditions)
	case *plan.Filter:
		return n.Conditions
	case *plan.Project:
		return (&logical.Project{Definitions: n.Definitions}).Parts().Uses
	case *plan.Lookup:
		return slices.Concat(n.Build, n.Probe)
	case *plan.Aggregate:
		return (&logical.Aggregate{Keys: n.Keys, Calls: n.Calls}).Parts().Uses
	case *plan.Distinct:
		return n.Keys
	case *plan.Sort:
		return logical.KeyValues(n.Keys)
	case *plan.Window:
		return n.Source.Parts().Uses
	case *plan.Values:
		return n.Parts().Uses
	case *plan.Shared:
		return n.Common.Outputs
	case *plan.Recursive:
		return slices.Concat(n.Anchor.Outputs, n.Step.Outputs)
	case *plan.SetOperation:
		return slices.Concat(mapped(n.Branches, func(q plan.Query) []*expr.Expr { return q.Outputs })...)
	}
	return nil
}

func mapped[From, To any](list []From, f func(From) To) []To {
	results := make([]To, len(list))
	for i, each := range list {
		results[i] = f(each)
	}
	return results
}
