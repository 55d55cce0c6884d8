package logical

import (
	"slices"

	"github.com/layersql/layersql/sqlfront/internal/expr"
)

// Window adds the window functions that share a partitioning and an order. Its rows come out in that order.
type Window struct {
	Input     Node
	Partition []*expr.Expr
	Order     []SortKey
	Calls     []WindowCall
}

// WindowFunction names what a window call computes.
type WindowFunction uint8

// The window functions.
const (
	WindowAggregate WindowFunction = iota
	RowNumber
	Rank
	DenseRank
	PercentRank
	CumeDist
	Ntile      // Args: the number of buckets
	Lag        // Args: the value, the distance, the default
	Lead       // likewise
	FirstValue // Args: the value
	LastValue  // likewise
	NthValue   // Args: the value, its place
)

// WindowCall is one window function.
type WindowCall struct {
	Function  WindowFunction
	Name      string
	Args      []*expr.Expr
	Aggregate *expr.Aggregate // of a WindowAggregate
	Frame     Frame
	Column    expr.ColumnID
}

// Frame selects the rows of a partition that a call reads.
type Frame struct {
	Rows       bool // bounds count rows; otherwise they go by the order's values
	Start, End Bound
}

// BoundKind is the form of one end of a frame.
type BoundKind uint8

// The kinds of bound, in the order in which they lie.
const (
	UnboundedPreceding BoundKind = iota
	Preceding
	CurrentRow
	Following
	UnboundedFollowing
)

// Bound is one end of a frame.
type Bound struct {
	Kind BoundKind
	// Distance is the number before PRECEDING or FOLLOWING. It is nil for an interval.
	Distance *expr.Expr
	// In a RANGE frame, Limit is the value of the order at the bound, computed from the
	// current row, and Key is any row's own value. The two have one type.
	Limit, Key *expr.Expr
}

// Parts implements Node.
func (w *Window) Parts() Parts {
	parts := Parts{Inputs: []Node{w.Input}, Uses: slices.Concat(w.Partition, KeyValues(w.Order))}
	for _, call := range w.Calls {
		parts.Uses, parts.Defines = append(parts.Uses, call.Args...), append(parts.Defines, call.Column)
	}
	return parts
}
