package bind

import (
	ast "github.com/dolthub/vitess/go/vt/sqlparser"

	"github.com/layersql/layersql/sqlfront/internal/bind/scalar"
	"github.com/layersql/layersql/sqlfront/internal/expr"
	"github.com/layersql/layersql/sqlfront/internal/logical"
	"github.com/layersql/layersql/sqlfront/internal/sqlerr"
	"github.com/layersql/layersql/sqlfront/internal/syntax"
	"github.com/layersql/layersql/sqlfront/internal/value"
)

var wideDecimal = value.Type{Base: value.Decimal, Length: 21}

var boundKinds = map[ast.BoundType]logical.BoundKind{
	ast.UnboundedPreceding: logical.UnboundedPreceding, ast.ExprPreceding: logical.Preceding, ast.CurrentRow: logical.CurrentRow,
	ast.ExprFollowing: logical.Following, ast.UnboundedFollowing: logical.UnboundedFollowing,
}

// frame binds a window's frame. Without one it reaches from the first row to the current row's last peer.
func (b *binder) frame(tree *ast.Frame, window string, order []logical.SortKey) (f logical.Frame, err error) {
	f.End.Kind = logical.CurrentRow
	if tree == nil {
		return f, nil
	}
	f.Rows = tree.Unit == ast.RowsUnit
	if f.Start, err = b.frameBound(tree.Extent.Start, f.Rows, window, order); err == nil && tree.Extent.End != nil {
		f.End, err = b.frameBound(tree.Extent.End, f.Rows, window, order)
	}
	switch {
	case err != nil:
	case f.Start.Kind == logical.UnboundedFollowing:
		err = sqlerr.New(badFrameStart, "Window '%s': frame start cannot be UNBOUNDED FOLLOWING.", window)
	case f.End.Kind == logical.UnboundedPreceding:
		err = sqlerr.New(badFrameEnd, "Window '%s': frame end cannot be UNBOUNDED PRECEDING.", window)
	case f.Start.Kind > f.End.Kind:
		err = errBadFrame(window)
	}
	return f, err
}

func errBadFrame(window string) error {
	return sqlerr.New(badFrame, "Window '%s': frame start or end is negative, NULL or of non-integral type", window)
}

func (b *binder) frameBound(tree *ast.FrameBound, rows bool, window string, order []logical.SortKey) (bound logical.Bound, err error) {
	bound.Kind = boundKinds[tree.Type]
	if bound.Kind != logical.Preceding && bound.Kind != logical.Following {
		return bound, nil
	}
	distance := syntax.FrameDistance(tree)
	_, isInterval := distance.(*ast.IntervalExpr)
	if !isInterval {
		if bound.Distance, err = b.node(distance); err != nil {
			return bound, err
		}
	}
	switch {
	case rows && isInterval:
		return bound, sqlerr.New(rowsWithInterval, "Window '%s': INTERVAL can only be used with RANGE frames.", window)
	case rows && bound.Distance.Op != expr.OpParam && !bound.Distance.Type.IsInteger():
		return bound, errBadFrame(window)
	case rows:
		return bound, nil
	case len(order) != 1 || !order[0].Value.Type.IsNumber() && !order[0].Value.Type.IsTemporal():
		return bound, sqlerr.New(rangeNeedsOneKey,
			"Window '%s' with RANGE N PRECEDING/FOLLOWING frame requires exactly one ORDER BY expression, of numeric or temporal type", window)
	case order[0].Value.Type.IsTemporal() && !isInterval:
		return bound, sqlerr.New(rangeNeedsInterval,
			"Window '%s' with RANGE frame has ORDER BY expression of datetime type. Only INTERVAL bound value allowed.", window)
	case order[0].Value.Type.IsNumber() && isInterval:
		return bound, sqlerr.New(rangeNeedsNumber,
			"Window '%s' with RANGE frame has ORDER BY expression of numeric type, INTERVAL bound value not allowed.", window)
	}
	bound.Limit, bound.Key, err = b.rangeLimit(order[0], distance, bound.Kind)
	return bound, err
}

// rangeLimit returns the key moved by a distance, and the key itself, in one type.
func (b *binder) rangeLimit(order logical.SortKey, distance ast.Expr, kind logical.BoundKind) (limit, key *expr.Expr, err error) {
	key = order.Value
	if key.Type.IsInteger() { // The limit may lie outside the integer's range.
		key = b.x.Convert(key, wideDecimal)
	}
	stand := &ast.ColName{}
	moved := &ast.BinaryExpr{Left: stand, Operator: ast.PlusStr, Right: distance}
	if (kind == logical.Preceding) != order.Descending {
		moved.Operator = ast.MinusStr
	}
	limit, err = scalar.Bind(b.x, moved, func(operand ast.Expr) (*expr.Expr, error) {
		if operand == ast.Expr(stand) {
			return key, nil
		}
		return b.node(operand)
	})
	if err != nil {
		return nil, nil, err
	}
	pair := [][]*expr.Expr{{limit}, {key}}
	_, err = b.unifyRows(pair)
	return pair[0][0], pair[1][0], err
}
