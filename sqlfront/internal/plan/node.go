package plan

import (
	"github.com/layersql/layersql/sqlfront/internal/expr"
	"github.com/layersql/layersql/sqlfront/internal/keyrange"
	"github.com/layersql/layersql/sqlfront/internal/logical"
	"github.com/layersql/layersql/sqlfront/internal/rowstore"
	"github.com/layersql/layersql/sqlfront/internal/value"
)

// Node is one operator.
type Node interface{ Estimated() Estimate }

// Query is a tree of operators, and the expressions that are read from each of its rows.
type Query struct {
	Root    Node
	Outputs []*expr.Expr
}

// Scan reads a stored table.
type Scan struct {
	Estimate
	Source *logical.Scan
	// Index is read whole if there are no Searches. Several searches may find a row twice, and it is given once.
	Index    *rowstore.Index
	Searches []*keyrange.Search
	Reverse  bool
	// Conditions are tested on each row, and Implied too unless the searches are exact.
	Conditions, Implied []*expr.Expr

	// Candidates are the indexes that could have been searched, and Examined the rows that one opening reads.
	Candidates []*rowstore.Index
	Examined   float64

	// Exact is how a row is read when Implied needs no test, and Inexact when it does.
	Exact, Inexact Reading
}

// Reading says how a scan decodes and tests a row. Each field is decoded just before its first use.
type Reading struct {
	Steps []Step
	// Positions are those of all the columns that are decoded, or nil if the whole row is needed.
	Positions []int
	// Repeatable says that the tests can be made twice, and run no subquery.
	Repeatable bool
}

// Step decodes some columns, and then makes a test unless that is nil.
type Step struct {
	Columns []expr.ColumnID
	Test    *expr.Expr
}

// One is a single row without columns.
type One struct{ Estimate }

// Values is a list of rows.
type Values struct {
	Estimate
	*logical.Values
}

// Generator reads a computed table. Wanted has a text that it is told for some of its columns.
type Generator struct {
	Estimate
	*logical.Generator
	Wanted []logical.Definition
}

// Filter keeps the rows for which every condition is true.
type Filter struct {
	Estimate
	Input      Node
	Conditions []*expr.Expr
}

// Project adds computed columns to each row, in order.
type Project struct {
	Estimate
	Input       Node
	Definitions []logical.Definition
}

// Join opens Right for each row of Left. The join's conditions are part of Right.
type Join struct {
	Estimate
	Kind        logical.JoinKind
	Left, Right Node
	// Missing are the columns that a left join makes NULL when Right has no row.
	Missing []expr.ColumnID
}

// Lookup keeps its input's rows. Each opening gives those whose Build keys equal the
// Probe keys, which is all of them if there are no keys.
type Lookup struct {
	Estimate
	Input        Node
	Build, Probe []*expr.Expr
	Domains      []value.Domain
	// Carry, here and elsewhere, has the columns that are kept with each row.
	Carry []expr.ColumnID
	// DependsOn are the outer columns that Input reads. It is read again when one has changed.
	DependsOn []expr.ColumnID
}

// Derived marks the query of a derived table, for EXPLAIN.
type Derived struct {
	Estimate
	Input  Node
	Source *logical.Derived
}

// Aggregate groups rows: with a hash table, unless they come sorted by its keys.
type Aggregate struct {
	Estimate
	Input  Node
	Keys   []*expr.Expr
	Calls  []logical.Call
	Rollup *logical.Rollup
	Sorted bool
	Carry  []expr.ColumnID
	// Spill has the columns of an input row that does not fit in memory.
	Spill []expr.ColumnID
}

// Distinct keeps the first row for each value of its keys, in their order.
type Distinct struct {
	Estimate
	Input Node
	Keys  []*expr.Expr
	Carry []expr.ColumnID
}

// Sort orders rows, and keeps equal ones in their order. With Top, it needs only those that the limit can reach.
type Sort struct {
	Estimate
	Input Node
	Keys  []logical.SortKey
	Top   *logical.Limit
	// Unique gives only the first of equal rows.
	Unique bool
	Carry  []expr.ColumnID
}

// Limit is that of its source.
type Limit struct {
	Estimate
	Input  Node
	Source *logical.Limit
}

// Window computes the calls of its source over an input that comes in the window's order.
type Window struct {
	Estimate
	Input  Node
	Source *logical.Window
	Carry  []expr.ColumnID
}

// SetOperation is a [logical.SetOperation].
type SetOperation struct {
	Estimate
	Kind     logical.SetKind
	All      bool
	Branches []Query
	Columns  []expr.ColumnID
}

// Recursive is a [logical.Recursive].
type Recursive struct {
	Estimate
	Source       *logical.Recursive
	Anchor, Step Query
}

// Previous reads the rows that the last round of a Recursive added.
type Previous struct {
	Estimate
	*logical.Previous
}

// Common is a query whose rows are kept for all who read it.
type Common struct {
	Query
	Name      string
	Columns   []expr.ColumnID // that its outputs are computed into
	DependsOn []expr.ColumnID
}

// Shared reads a Common into its own columns.
type Shared struct {
	Estimate
	Common  *Common
	Columns []expr.ColumnID
}

// Subquery is the plan of a subquery expression.
type Subquery struct {
	Source *logical.Subquery
	// Rows gives the query's rows. For an Any it gives only those that pass the test.
	Rows Node
	// If none passes, an Any is NULL when these have a row. They are nil if that cannot happen.
	// UnknownToNull serves a left side with a NULL, and Unknown any other.
	Unknown, UnknownToNull Node
	// Key has the columns on which the result depends. With Cached, a result is kept for each of their values.
	Key    []expr.ColumnID
	Cached bool
}

// Inputs returns the operators that a node reads.
func Inputs(node Node) []Node {
	switch n := node.(type) {
	case *Filter:
		return []Node{n.Input}
	case *Project:
		return []Node{n.Input}
	case *Join:
		return []Node{n.Left, n.Right}
	case *Lookup:
		return []Node{n.Input}
	case *Derived:
		return []Node{n.Input}
	case *Aggregate:
		return []Node{n.Input}
	case *Distinct:
		return []Node{n.Input}
	case *Sort:
		return []Node{n.Input}
	case *Limit:
		return []Node{n.Input}
	case *Window:
		return []Node{n.Input}
	case *Recursive:
		return []Node{n.Anchor.Root, n.Step.Root}
	case *SetOperation:
		inputs := make([]Node, len(n.Branches))
		for i, branch := range n.Branches {
			inputs[i] = branch.Root
		}
		return inputs
	}
	return nil
}
