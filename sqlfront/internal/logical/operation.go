package logical

import (
	"slices"

	"github.com/layersql/layersql/sqlfront/internal/expr"
)

// Filter keeps the rows for which every condition is true. Conditions, here and
// elsewhere, are integers, as [expr.Builder.Truth] makes them.
type Filter struct {
	Input      Node
	Conditions []*expr.Expr
}

// Parts implements Node.
func (f *Filter) Parts() Parts { return Parts{Inputs: []Node{f.Input}, Uses: f.Conditions} }

// Definition gives a column the value of an expression.
type Definition struct {
	Column expr.ColumnID
	Value  *expr.Expr
}

// Project adds computed columns to each row, in order.
type Project struct {
	Input       Node
	Definitions []Definition
}

// Parts implements Node.
func (p *Project) Parts() Parts {
	parts := Parts{Inputs: []Node{p.Input}}
	for _, d := range p.Definitions {
		parts.Uses, parts.Defines = append(parts.Uses, d.Value), append(parts.Defines, d.Column)
	}
	return parts
}

// JoinKind says what a join does with a left row and the right rows that match it.
type JoinKind uint8

// The kinds of join. The planner makes the last two out of subqueries.
const (
	Inner JoinKind = iota // pairs it with each
	Left                  // the same, or with NULLs if there is none
	Semi                  // keeps it if there is one
	Anti                  // keeps it if there is none
)

// Join joins two inputs, of which the right may read the columns of the left.
type Join struct {
	Kind        JoinKind
	Left, Right Node
	On          []*expr.Expr
	// Straight asks that the left be read first.
	Straight bool
}

// Parts implements Node.
func (j *Join) Parts() Parts { return Parts{Inputs: []Node{j.Left, j.Right}, Uses: j.On} }

// Derived marks the query of a derived table, a view or a common table expression.
type Derived struct {
	Input Node
	Alias string
	// Block is the number of its first query block, and Parent that of the block that names it.
	Block, Parent int
}

// Parts implements Node.
func (d *Derived) Parts() Parts { return Parts{Inputs: []Node{d.Input}} }

// Call is one aggregate of a query block.
type Call struct {
	*expr.Aggregate
	Distinct bool
	Order    []SortKey // of GROUP_CONCAT, whose accumulator does the sorting
	Column   expr.ColumnID
}

// Uses returns all that the call evaluates for a row.
func (c *Call) Uses() []*expr.Expr { return append(slices.Clip(c.Args), KeyValues(c.Order)...) }

// Aggregate gives one row for each group, or one in all if there are no keys. The
// columns of its input keep the values of the group's first row.
type Aggregate struct {
	Input  Node
	Keys   []*expr.Expr
	Calls  []Call
	Rollup *Rollup
}

// Rollup adds a row for each shorter prefix of the keys, in which the other keys are NULL.
type Rollup struct {
	// Columns has the value of each key. For a key that is a column, it is that column.
	Columns []expr.ColumnID
	// Level has the length of the prefix.
	Level expr.ColumnID
}

// Parts implements Node.
func (a *Aggregate) Parts() Parts {
	parts := Parts{Inputs: []Node{a.Input}, Uses: slices.Clone(a.Keys)}
	for _, call := range a.Calls {
		parts.Uses, parts.Defines = append(parts.Uses, call.Uses()...), append(parts.Defines, call.Column)
	}
	if a.Rollup != nil {
		parts.Defines = append(append(parts.Defines, a.Rollup.Columns...), a.Rollup.Level)
	}
	return parts
}

// Distinct keeps the first row for each value of its keys.
type Distinct struct {
	Input Node
	Keys  []*expr.Expr
}

// Parts implements Node.
func (d *Distinct) Parts() Parts { return Parts{Inputs: []Node{d.Input}, Uses: d.Keys} }

// SortKey is one term of an ORDER BY. NULL is the lowest value.
type SortKey struct {
	Value      *expr.Expr
	Descending bool
}

// KeyValues returns the expressions of some keys.
func KeyValues(keys []SortKey) []*expr.Expr {
	values := make([]*expr.Expr, len(keys))
	for i, key := range keys {
		values[i] = key.Value
	}
	return values
}

// Ascending returns the keys that sort by some expressions.
func Ascending(values []*expr.Expr) []SortKey {
	keys := make([]SortKey, len(values))
	for i, v := range values {
		keys[i].Value = v
	}
	return keys
}

// Sort orders rows.
type Sort struct {
	Input Node
	Keys  []SortKey
}

// Parts implements Node.
func (s *Sort) Parts() Parts { return Parts{Inputs: []Node{s.Input}, Uses: KeyValues(s.Keys)} }

// Limit skips Offset rows, which may be nil, and keeps the next Count. Both are the same throughout an execution.
type Limit struct {
	Input         Node
	Count, Offset *expr.Expr
	// CountsAll reads the input to its end, for FOUND_ROWS().
	CountsAll bool
	// Outermost marks the statement's own LIMIT, whose skipped rows FOUND_ROWS() counts.
	Outermost bool
}

// Parts implements Node.
func (l *Limit) Parts() Parts { return Parts{Inputs: []Node{l.Input}} }

// SetKind is a set operator.
type SetKind uint8

// The set operators.
const (
	Union SetKind = iota
	Intersect
	Except
)

// SetOperation combines queries whose outputs have the types of its columns. A
// Union has any number of them and keeps duplicates. The others have two.
type SetOperation struct {
	Kind     SetKind
	All      bool
	Branches []Query
	Columns  []expr.ColumnID
}

// Parts implements Node.
func (s *SetOperation) Parts() Parts { return branchParts(s.Columns, s.Branches...) }

func branchParts(columns []expr.ColumnID, branches ...Query) Parts {
	parts := Parts{Defines: columns}
	for _, branch := range branches {
		parts.Inputs, parts.Uses = append(parts.Inputs, branch.Root), append(parts.Uses, branch.Outputs...)
	}
	return parts
}

// Recursive gives the rows of Anchor, and then runs Step on the rows that were added last, until it adds none.
type Recursive struct {
	Anchor, Step Query
	Distinct     bool
	Columns      []expr.ColumnID
	// Round has another value in each round.
	Round expr.ColumnID
}

// Parts implements Node.
func (r *Recursive) Parts() Parts {
	return branchParts(append(slices.Clip(r.Columns), r.Round), r.Anchor, r.Step)
}
