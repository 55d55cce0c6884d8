package bind

import (
	"cmp"
	"slices"

	ast "github.com/dolthub/vitess/go/vt/sqlparser"

	"github.com/layersql/layersql/sqlfront/internal/expr"
	"github.com/layersql/layersql/sqlfront/internal/logical"
	"github.com/layersql/layersql/sqlfront/internal/sqlerr"
	"github.com/layersql/layersql/sqlfront/internal/value"
)

// windowSignature describes a function that exists only over a window.
type windowSignature struct {
	function         logical.WindowFunction
	minArgs, maxArgs int
	result           value.Type // unless it is that of the first argument
}

var windowFunctions = map[string]windowSignature{
	"row_number":   {logical.RowNumber, 0, 0, value.UnsignedType},
	"rank":         {logical.Rank, 0, 0, value.UnsignedType},
	"dense_rank":   {logical.DenseRank, 0, 0, value.UnsignedType},
	"percent_rank": {logical.PercentRank, 0, 0, value.DoubleType},
	"cume_dist":    {logical.CumeDist, 0, 0, value.DoubleType},
	"ntile":        {logical.Ntile, 1, 1, value.UnsignedType},
	"lag":          {function: logical.Lag, minArgs: 1, maxArgs: 3},
	"lead":         {function: logical.Lead, minArgs: 1, maxArgs: 3},
	"first_value":  {function: logical.FirstValue, minArgs: 1, maxArgs: 1},
	"last_value":   {function: logical.LastValue, minArgs: 1, maxArgs: 1},
	"nth_value":    {function: logical.NthValue, minArgs: 2, maxArgs: 2},
}

// windowFunction adds a call with OVER to the current block, and returns its column.
func (b *binder) windowFunction(tree *ast.FuncExpr) (*expr.Expr, error) {
	s, name := b.scope, tree.Name.Lowered()
	switch {
	case s.clause == partitionClause || s.clause == windowOrder:
		return nil, sqlerr.New(nestedWindow, "You cannot nest a window function in the specification of window '%s'.", unnamedWindow)
	case s.clause != fieldList && s.clause != orderClause || s.inAggregate || s.inWindow || s.combines:
		return nil, sqlerr.New(misplacedWindow, "You cannot use the window function '%s' in this context.'", name)
	case tree.Distinct && name != "min" && name != "max":
		return nil, sqlerr.Unsupported("<window function>(DISTINCT ..)")
	}
	s.inWindow = true
	defer func() { s.inWindow = false }()
	call, result, err := b.windowCall(tree)
	if err != nil {
		return nil, err
	}
	window, frame, err := b.windowSpecification((*ast.WindowDef)(tree.Over))
	if err != nil {
		return nil, err
	}
	known := slices.IndexFunc(s.windows, func(other *logical.Window) bool {
		return slices.EqualFunc(other.Partition, window.Partition, b.x.Equal) &&
			slices.EqualFunc(other.Order, window.Order, func(x, y logical.SortKey) bool {
				return x.Descending == y.Descending && b.x.Equal(x.Value, y.Value)
			})
	})
	if known >= 0 {
		window = s.windows[known]
	} else {
		s.windows = append(s.windows, window)
	}
	call.Frame, call.Column = frame, result.Column
	window.Calls = append(window.Calls, call)
	s.windowCalls++
	return result, nil
}

func (b *binder) windowCall(tree *ast.FuncExpr) (call logical.WindowCall, result *expr.Expr, err error) {
	call.Name = tree.Name.Lowered()
	signature, own := windowFunctions[call.Name]
	var trees []ast.Expr
	switch {
	case own && len(tree.Exprs) >= signature.minArgs && len(tree.Exprs) <= signature.maxArgs:
		trees, err = argumentsOf(tree)
	case !own && expr.IsAggregate(call.Name):
		trees, err = aggregateArguments(tree)
	default:
		err = errSyntaxIn(tree)
	}
	if err == nil {
		call.Args, err = b.expressions(trees)
	}
	if err != nil {
		return call, nil, err
	}
	if !own {
		if call.Aggregate, err = b.x.Aggregate(call.Name, call.Args, expr.AggregateOptions{}); err != nil {
			return call, nil, err
		}
		return call, b.columnLike(call.Name, resultOf(call.Aggregate)), nil
	}
	call.Function = signature.function
	switch call.Function {
	case logical.Lag, logical.Lead:
		err = b.completeShift(&call)
	case logical.Ntile:
		err = checkCount(call.Name, call.Args[0])
	case logical.NthValue:
		err = checkCount(call.Name, call.Args[1])
	}
	if signature.result != (value.Type{}) {
		return call, b.newColumn(call.Name, signature.result, false), err
	}
	like := *nullable(call.Args[0])
	like.Type.Zerofill = false
	return call, b.columnLike(call.Name, &like), err
}

// checkCount refuses an argument that counts rows unless it is an integer that stands still.
func checkCount(function string, e *expr.Expr) error {
	if e.Op != expr.OpParam && (e.Volatility > expr.PerExecution || !e.Type.IsInteger()) {
		return sqlerr.New(sqlerr.WrongArguments, "Incorrect arguments to %s", function)
	}
	return nil
}

// completeShift gives LAG or LEAD all three arguments, with one type for the value and the default.
func (b *binder) completeShift(call *logical.WindowCall) error {
	if len(call.Args) == 1 {
		call.Args = append(call.Args, b.x.Int(1))
	}
	if len(call.Args) == 2 {
		call.Args = append(call.Args, b.x.Null())
	}
	rows := [][]*expr.Expr{call.Args[:1], call.Args[2:]}
	if _, err := b.unifyRows(rows); err != nil {
		return err
	}
	return checkCount(call.Name, call.Args[1])
}

const unnamedWindow = "<unnamed window>"

// inherit returns a window's definition with that of the window it names merged in.
func (s *scope) inherit(w *ast.WindowDef, depth int) (*ast.WindowDef, error) {
	if w.NameRef.IsEmpty() {
		return w, nil
	}
	own, baseName := cmp.Or(w.Name.String(), unnamedWindow), w.NameRef.String()
	at := slices.IndexFunc(s.namedWindows, func(named *ast.WindowDef) bool { return named.Name.Equal(w.NameRef) })
	if at < 0 {
		return nil, sqlerr.New(noSuchWindow, "Window name '%s' is not defined.", baseName)
	}
	if depth > len(s.namedWindows) {
		return nil, sqlerr.New(windowCycle, "There is a circularity in the window dependency graph.")
	}
	base, err := s.inherit(s.namedWindows[at], depth+1)
	switch {
	case err != nil:
		return nil, err
	case w.Name.IsEmpty() && len(w.PartitionBy) == 0 && len(w.OrderBy) == 0 && w.Frame == nil:
		return base, nil
	case len(w.PartitionBy) > 0:
		return nil, sqlerr.New(windowRepartitions, "A window which depends on another cannot define partitioning.")
	case base.Frame != nil:
		return nil, sqlerr.New(windowInheritsFrame, "Window '%s' has a frame definition, so cannot be referenced by another window.", baseName)
	case len(w.OrderBy) > 0 && len(base.OrderBy) > 0:
		return nil, sqlerr.New(windowReorders, "Window '%s' cannot inherit '%s' since both contain an ORDER BY clause.", own, baseName)
	}
	return &ast.WindowDef{Name: w.Name, PartitionBy: base.PartitionBy, OrderBy: slices.Concat(base.OrderBy, w.OrderBy), Frame: w.Frame}, nil
}

// windowSpecification returns a window without calls, and its frame.
func (b *binder) windowSpecification(tree *ast.WindowDef) (*logical.Window, logical.Frame, error) {
	tree, err := b.scope.inherit(tree, 0)
	if err != nil {
		return nil, logical.Frame{}, err
	}
	name, window := cmp.Or(tree.Name.String(), unnamedWindow), &logical.Window{}
	for _, term := range tree.PartitionBy {
		e, err := b.windowTerm(term, name, partitionClause)
		if err != nil {
			return nil, logical.Frame{}, err
		}
		window.Partition = append(window.Partition, e)
	}
	for _, term := range tree.OrderBy {
		e, err := b.windowTerm(term.Expr, name, windowOrder)
		if err != nil {
			return nil, logical.Frame{}, err
		}
		window.Order = append(window.Order, logical.SortKey{Value: e, Descending: term.Direction == ast.DescScr})
	}
	frame, err := b.frame(tree.Frame, name, window.Order)
	return window, frame, err
}

func (b *binder) windowTerm(term ast.Expr, window string, in clause) (*expr.Expr, error) {
	defer b.inClause(in)()
	if number, ok := term.(*ast.SQLVal); ok && number.Type == ast.IntVal {
		return nil, sqlerr.New(windowPosition,
			"Window '%s': ORDER BY or PARTITION BY uses legacy position indication which is not supported, use expression.", window)
	}
	e, err := b.expression(term)
	if err == nil && e.Volatility == expr.Volatile { // It is read to sort, and again to find peers.
		e = b.define(b.scope, &b.scope.afterGroups, "", e)
	}
	return e, err
}

// checkNamedWindows reports the faults of a WINDOW clause, whether or not its windows are used.
func (b *binder) checkNamedWindows(n *ast.Select) error {
	for i, w := range n.Window {
		if slices.ContainsFunc(n.Window[:i], func(other *ast.WindowDef) bool { return other.Name.Equal(w.Name) }) {
			return sqlerr.New(duplicateWindow, "Window '%s' is defined twice.", w.Name.String())
		}
		if _, _, err := b.windowSpecification(w); err != nil {
			return err
		}
	}
	return nil
}
