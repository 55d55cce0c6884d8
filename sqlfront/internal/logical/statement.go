package logical

import (
	"github.com/layersql/layersql/sqlfront/internal/expr"
	"github.com/layersql/layersql/sqlfront/internal/value"
)

// Statement is a bound query, or the part of a write that finds its rows.
type Statement struct {
	Query
	Columns    []Column    // by id
	Subqueries []*Subquery // by the index of their expressions
	// CallsPrograms says that an expression calls a stored function, which the planner must not run.
	CallsPrograms bool
	// Builder made the statement's expressions, and makes those that the planner derives.
	Builder *expr.Builder
}

// Query is a tree, and the expressions that are read from each of its rows.
type Query struct {
	Root    Node
	Outputs []*expr.Expr
}

// Column describes one column id.
type Column struct {
	Table, Name string // for EXPLAIN
	Type        value.Type
	// Scan defines the column if it is stored. It is nil for a computed one.
	Scan *Scan
}

// SubqueryKind says what a subquery expression makes of its query's rows.
type SubqueryKind uint8

// The kinds of subquery. ALL is the negation of an Any.
const (
	// Scalar is the one output of the only row, or NULL if there is no row.
	Scalar SubqueryKind = iota
	// Exists is whether there is a row.
	Exists
	// Any is the OR of Test over all rows.
	Any
)

// Subquery is a query inside an expression.
type Subquery struct {
	Query
	Kind  SubqueryKind
	Block int // the number of its first query block
	// Outer are the columns of enclosing queries that it reads, apart from Left.
	Outer ColumnSet

	// An Any first computes the arguments of its expression into Left. Test compares
	// those with Outputs. With In, it is the equality of each with the output in its place.
	Left []expr.ColumnID
	Test *expr.Expr
	In   bool
}

// NewColumn returns an id that the statement has not used.
func (s *Statement) NewColumn(c Column) expr.ColumnID {
	s.Columns = append(s.Columns, c)
	return expr.ColumnID(len(s.Columns) - 1)
}

// Reads returns the columns that some expressions read, through their subqueries too.
func (s *Statement) Reads(expressions ...*expr.Expr) (columns ColumnSet) {
	for _, e := range expressions {
		s.addReads(&columns, e)
	}
	return columns
}

func (s *Statement) addReads(columns *ColumnSet, e *expr.Expr) {
	switch e.Op {
	case expr.OpColumn:
		columns.Add(e.Column)
	case expr.OpSubquery:
		columns.AddAll(s.Subqueries[e.Index].Outer)
	}
	for _, arg := range e.Args {
		s.addReads(columns, arg)
	}
}

// Summary describes a whole subtree.
type Summary struct {
	Defines ColumnSet
	// Outer are the columns that it reads and does not define.
	Outer ColumnSet
	// Volatile says that running it twice may give other rows, or have an effect twice.
	Volatile bool
}

// Summarize describes a query.
func (s *Statement) Summarize(q Query) (sum Summary) {
	use := func(expressions []*expr.Expr) {
		for _, e := range expressions {
			s.addReads(&sum.Outer, e)
			sum.Volatile = sum.Volatile || e.Volatility == expr.Volatile
		}
	}
	var visit func(n Node)
	visit = func(n Node) {
		parts := n.Parts()
		use(parts.Uses)
		for _, id := range parts.Defines {
			sum.Defines.Add(id)
		}
		sum.Outer.AddAll(parts.DependsOn)
		for _, input := range parts.Inputs {
			visit(input)
		}
	}
	visit(q.Root)
	use(q.Outputs)
	sum.Outer = sum.Outer.Without(sum.Defines)
	return sum
}
