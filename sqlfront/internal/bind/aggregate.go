package bind

import (
	"slices"

	ast "github.com/dolthub/vitess/go/vt/sqlparser"

	"github.com/layersql/layersql/sqlfront/internal/expr"
	"github.com/layersql/layersql/sqlfront/internal/logical"
	"github.com/layersql/layersql/sqlfront/internal/sqlerr"
)

// aggregateArguments returns the arguments of an aggregate. COUNT(*) has none.
func aggregateArguments(call *ast.FuncExpr) ([]ast.Expr, error) {
	name, wanted := call.Name.Lowered(), 1
	if name == "count" && len(call.Exprs) == 1 && !call.Distinct {
		if star, ok := call.Exprs[0].(*ast.StarExpr); ok && star.TableName.IsEmpty() {
			return nil, nil
		}
	}
	if name == "json_objectagg" {
		wanted = 2
	}
	if len(call.Exprs) != wanted && (name != "count" || !call.Distinct || len(call.Exprs) == 0) {
		return nil, errSyntaxIn(call)
	}
	return argumentsOf(call)
}

func (b *binder) aggregateFunction(tree *ast.FuncExpr) (*expr.Expr, error) {
	trees, err := aggregateArguments(tree)
	if err != nil {
		return nil, err
	}
	return b.aggregate(tree.Name.Lowered(), tree.Distinct, trees, nil, "")
}

func (b *binder) groupConcat(tree *ast.GroupConcatExpr) (*expr.Expr, error) {
	trees, ok := expressionsOf(tree.Exprs)
	if !ok {
		return nil, sqlerr.New(sqlerr.Syntax, "You have an error in your SQL syntax near '*'")
	}
	separator := tree.Separator.SeparatorString
	if tree.Separator.DefaultSeparator {
		separator = ","
	}
	return b.aggregate("group_concat", tree.Distinct != "", trees, tree.OrderBy, separator)
}

// aggregate binds a call's arguments, adds it to the block that it belongs to, and returns its column.
func (b *binder) aggregate(name string, distinct bool, trees []ast.Expr, order ast.OrderBy, separator string) (*expr.Expr, error) {
	call := logical.Call{Distinct: distinct}
	s, nested := b.scope, b.scope.inAggregate
	s.inAggregate = true
	args, err := b.expressions(trees)
	if err == nil {
		call.Order, err = b.aggregateOrder(order, args)
	}
	s.inAggregate = nested
	if err != nil {
		return nil, err
	}
	if name == "count" && distinct && !slices.ContainsFunc(args, s.readsRow) {
		// MySQL takes what reads no column for one value, RAND() and UUID() too.
		for i, arg := range args {
			if args[i], err = b.x.Case(nil, b.x.IsNotNull(arg), b.x.Int(1), b.x.Null()); err != nil {
				return nil, err
			}
		}
	}
	if name == "group_concat" && distinct && len(order) == 0 {
		// MySQL gives distinct values in their own order.
		for _, arg := range args {
			call.Order = append(call.Order, logical.SortKey{Value: arg})
		}
	}
	options := expr.AggregateOptions{Separator: separator}
	for _, key := range call.Order {
		options.OrderBy = append(options.OrderBy, expr.Order{Value: key.Value, Descending: key.Descending})
	}
	if call.Aggregate, err = b.x.Aggregate(name, args, options); err != nil {
		return nil, err
	}
	owner, err := b.aggregatingScope(call.Uses())
	if err != nil {
		return nil, err
	}
	owner.aggregateCalls++
	known := slices.IndexFunc(owner.aggregates, func(other logical.Call) bool {
		return other.Name == call.Name && call.Name != "group_concat" && other.Distinct == call.Distinct &&
			slices.EqualFunc(other.Args, call.Args, b.x.Equal)
	})
	if known >= 0 {
		return b.x.ColumnLike(owner.aggregates[known].Column, resultOf(call.Aggregate)), nil
	}
	result := b.columnLike(call.Name, resultOf(call.Aggregate))
	call.Column, b.definedBy[result.Column] = result.Column, owner.block
	owner.aggregates = append(owner.aggregates, call)
	return result, nil
}

// readsRow reports whether an expression has a subquery or a column, looking through the derived tables that MySQL merges.
func (s *scope) readsRow(e *expr.Expr) (reads bool) {
	e.Walk(func(e *expr.Expr) bool {
		reads = reads || e.Op == expr.OpSubquery || e.Op == expr.OpColumn && s.isRowColumn(e.Column)
		return !reads
	})
	return reads
}

func (s *scope) isRowColumn(id expr.ColumnID) bool {
	for _, t := range s.from.sources {
		if t.query == nil || t.query.scope == nil || len(t.query.scope.from.sources) == 0 || !isPlain(t.query.Root) {
			continue
		}
		if i := slices.IndexFunc(t.columns, func(c column) bool { return c.value.Column == id }); i >= 0 {
			shown := t.query.Outputs[i]
			return shown.Volatility != expr.Volatile || t.query.scope.readsRow(shown)
		}
	}
	return true
}

// resultOf describes an aggregate's result, for the column that holds it.
func resultOf(a *expr.Aggregate) *expr.Expr {
	return &expr.Expr{Type: a.Type, Nullable: a.Nullable, Strength: a.Strength}
}

// aggregateOrder binds the ORDER BY of GROUP_CONCAT, in which a position is that of an argument.
func (b *binder) aggregateOrder(terms ast.OrderBy, args []*expr.Expr) (keys []logical.SortKey, _ error) {
	positions := &scope{block: &block{}, clause: orderClause}
	for _, arg := range args {
		positions.items = append(positions.items, &item{value: arg})
	}
	for _, term := range terms {
		key := logical.SortKey{Descending: term.Direction == ast.DescScr}
		i, err := positions.itemAt(term.Expr)
		if i != nil {
			key.Value = i.value
		} else if err == nil {
			key.Value, err = b.expression(term.Expr)
		}
		if err != nil {
			return nil, err
		}
		keys = append(keys, key)
	}
	return keys, nil
}

// aggregatingScope returns the block over whose rows an aggregate runs. That is the innermost
// one that its arguments read, if an aggregate may stand there, and otherwise the one that it is written in.
func (b *binder) aggregatingScope(args []*expr.Expr) (*scope, error) {
	reads := b.Reads(args...)
	var innermost *scope
	for id := range reads.All() {
		if s := b.ownerOf(id); s != nil && (innermost == nil || s.number > innermost.number) {
			innermost = s
		}
	}
	candidates := []*scope{innermost, b.scope}
	// If it reads no column, any block will do.
	for s := b.scope; innermost == nil && s != nil && !b.scope.inAggregate; s = s.outer {
		candidates = append(candidates, s)
	}
	for _, s := range candidates {
		if s == nil || !s.clause.afterGrouping() || s.inAggregate {
			continue
		}
		if s.combines {
			return nil, sqlerr.New(aggregateOrderUnion,
				"Expression #1 of ORDER BY contains aggregate function and applies to a UNION, EXCEPT or INTERSECT")
		}
		if slices.ContainsFunc(s.aggregates, func(call logical.Call) bool { return reads.Has(call.Column) }) {
			continue
		}
		return s, nil
	}
	return nil, errGroupFunction()
}

func (b *binder) anyValue(call *ast.FuncExpr) (*expr.Expr, error) {
	args, err := argumentsOf(call)
	if err != nil {
		return nil, err
	}
	if len(args) != 1 {
		return nil, sqlerr.New(wrongArgumentCount, "Incorrect parameter count in the call to native function '%s'", call.Name.String())
	}
	e, err := b.expression(args[0])
	if err != nil {
		return nil, err
	}
	marked := *e
	marked.Type.Zerofill = false
	b.anyValues[&marked] = true
	return &marked, nil
}
