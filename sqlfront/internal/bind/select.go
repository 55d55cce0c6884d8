package bind

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	ast "github.com/dolthub/vitess/go/vt/sqlparser"

	"github.com/layersql/layersql/sqlfront/internal/expr"
	"github.com/layersql/layersql/sqlfront/internal/logical"
	"github.com/layersql/layersql/sqlfront/internal/sqlerr"
)

// query is a bound query, with a name and an origin for each output.
type query struct {
	logical.Query
	names   []string
	origins []Origin
	number  int // of its first block
	// scope is that of its only block. It is nil for a set operation.
	scope *scope
	// first is the block that names the outputs, or nil for VALUES.
	first *block
}

func (q *query) add(name string, e *expr.Expr, origin Origin) {
	q.Outputs, q.names, q.origins = append(q.Outputs, e), append(q.names, name), append(q.origins, origin)
}

// block collects the clauses of one SELECT.
type block struct {
	number      int
	firstColumn expr.ColumnID // no column of the block has a lower id
	// combines marks the block that sorts the rows of a set operation.
	combines bool
	straight bool
	locks    *lockClause

	where, having []*expr.Expr
	items         []*item
	keys          []*expr.Expr
	rollup        *rollup
	aggregates    []logical.Call
	namedWindows  ast.Window
	windows       []*logical.Window
	order         []logical.SortKey

	// These columns are computed at three stages of the block.
	beforeGroups, afterGroups, afterWindows []logical.Definition
	// These count the calls that have been bound, equal ones included.
	aggregateCalls, windowCalls int
}

// item is one entry of a select list.
type item struct {
	name   string
	tree   ast.Expr
	column *column    // if it is a column of the block's own FROM
	value  *expr.Expr // nil until it is bound

	unnamed, hasAggregate, hasWindow bool
}

func (k *block) grouped() bool { return len(k.keys) > 0 || len(k.aggregates) > 0 }

// define has a block compute an expression once for each row at some stage, and returns the column.
func (b *binder) define(s *scope, stage *[]logical.Definition, name string, e *expr.Expr) *expr.Expr {
	c := b.columnLike(name, e)
	*stage = append(*stage, logical.Definition{Column: c.Column, Value: e})
	b.definedBy[c.Column] = s.block
	return c
}

// query binds a query inside the current scope.
func (b *binder) query(tree ast.SQLNode) (*query, error) {
	if err := b.proceed(); err != nil {
		return nil, err
	}
	switch n := tree.(type) {
	case *ast.Select:
		return b.selectBlock(n)
	case *ast.SetOp:
		return b.setOperation(n)
	case *ast.ParenSelect:
		return b.query(n.Select)
	case *ast.ValuesStatement:
		return b.values(n)
	}
	return nil, sqlerr.Unsupported("this form of query")
}

func (b *binder) selectBlock(n *ast.Select) (_ *query, err error) {
	if len(n.QueryOpts.DistinctOn) > 0 {
		return nil, sqlerr.New(sqlerr.Syntax, "You have an error in your SQL syntax near 'ON'")
	}
	leaveWith, err := b.with(n.With)
	if err != nil {
		return nil, err
	}
	defer leaveWith()
	defer b.enterBlock()()
	s := b.scope
	s.straight, s.namedWindows = n.QueryOpts.StraightJoinHint, n.Window
	if err := b.fromAndWhere(n.From, n.Where, n.Lock); err != nil {
		return nil, err
	}
	for _, step := range []func(*ast.Select) error{b.listItems, b.groupBy, b.bindItems, b.havingClause, b.checkNamedWindows} {
		if err := step(n); err != nil {
			return nil, err
		}
	}
	aggregated := s.grouped()
	if s.order, err = b.orderBy(n.OrderBy); err != nil {
		return nil, err
	}
	if !aggregated && s.grouped() {
		return nil, sqlerr.New(aggregateOrderPlain,
			"Expression #1 of ORDER BY contains aggregate function and applies to the result of a non-aggregated query")
	}
	if err := b.checkGrouping(n.QueryOpts.Distinct); err != nil {
		return nil, err
	}
	return b.assemble(n.QueryOpts.Distinct, n.Limit)
}

// fromAndWhere binds the clauses that choose the rows of the current block.
func (b *binder) fromAndWhere(from ast.TableExprs, where *ast.Where, lock *ast.Lock) (err error) {
	s := b.scope
	s.locks = b.lockClause(lock)
	if s.from, err = b.from(from, relation{}); err != nil {
		return err
	}
	if err := s.locks.check(s.from); err != nil {
		return err
	}
	if where != nil {
		s.where, err = b.conditions(where.Expr, whereClause)
	}
	return err
}

// listItems names the items of the select list, and expands each *.
func (b *binder) listItems(n *ast.Select) error {
	s := b.scope
	for _, each := range n.SelectExprs {
		switch e := each.(type) {
		case *ast.StarExpr:
			columns, err := s.from.star(e.TableName)
			if err != nil {
				return err
			}
			first := len(s.items)
			for i, c := range columns {
				if !c.invisible {
					s.items = append(s.items, &item{name: c.name, column: &columns[i]})
				}
			}
			b.noteStar(e, s.items[first:])
		case *ast.AliasedExpr:
			_, isName := unparenthesized(e.Expr).(*ast.ColName)
			i := &item{name: nameOf(e), tree: e.Expr, unnamed: e.As.IsEmpty() && !isName}
			if name, ok := unparenthesized(e.Expr).(*ast.ColName); ok && b.programVariable(name) == nil {
				i.column, _ = s.from.find(name, fieldList) // Binding the item reports any error.
				b.noteReference(name, s, i.column)
				if i.column != nil && i.column.namesResult && e.As.IsEmpty() && !b.inViewText() {
					i.name = i.column.name
				}
			}
			if b.meaning != nil && i.unnamed {
				b.meaning.Names[e] = i.name
			}
			s.items = append(s.items, i)
		default:
			return sqlerr.New(sqlerr.Syntax, "You have an error in your SQL syntax near '%s'", ast.String(each))
		}
	}
	return nil
}

func (r relation) star(table ast.TableName) ([]column, error) {
	if table.IsEmpty() {
		if len(r.sources) == 0 {
			return nil, sqlerr.New(noTablesUsed, "No tables used")
		}
		return r.columns, nil
	}
	for _, s := range r.sources {
		if s.is(table) {
			return s.columns, nil
		}
	}
	return nil, sqlerr.New(sqlerr.UnknownTable, "Unknown table '%s'", table.Name.String())
}

// nameOf returns the name of the result column of an item.
func nameOf(e *ast.AliasedExpr) string {
	if !e.As.IsEmpty() {
		return strings.TrimLeft(e.As.String(), " ")
	}
	switch n := unparenthesized(e.Expr).(type) {
	case *ast.ColName:
		if !isVariable(n) {
			return n.Name.String()
		}
		return cmp.Or(e.InputExpression, spell(n))
	case *ast.SQLVal:
		if _, enclosed := e.Expr.(*ast.ParenExpr); n.Type == ast.StrVal || enclosed && n.Type == ast.IntVal {
			return string(n.Val)
		}
	case *ast.NullVal:
		return "NULL"
	case *ast.FuncExpr:
		if n.Name.EqualString("name_const") && len(n.Exprs) == 2 {
			if first, ok := n.Exprs[0].(*ast.AliasedExpr); ok {
				return nameOf(first)
			}
		}
	}
	if e.InputExpression == "" {
		return ast.String(e.Expr)
	}
	return e.InputExpression
}

func (b *binder) bindItems(*ast.Select) error {
	for _, i := range b.scope.items {
		if i.value != nil { // GROUP BY has bound it.
			i.value = b.rolledUp(b.scope, i.value)
		} else if err := b.bindItem(i); err != nil {
			return err
		}
	}
	return nil
}

func (b *binder) bindItem(i *item) (err error) {
	s := b.scope
	if i.column != nil {
		i.value = b.rolledUp(s, i.column.value)
		return nil
	}
	aggregates, windows := s.aggregateCalls, s.windowCalls
	i.value, err = b.expression(i.tree)
	i.hasAggregate, i.hasWindow = s.aggregateCalls > aggregates, s.windowCalls > windows
	return err
}

func (b *binder) havingClause(n *ast.Select) (err error) {
	if n.Having != nil {
		b.scope.having, err = b.conditions(n.Having.Expr, havingClause)
	}
	return err
}

// itemAt returns the item whose position a term of GROUP BY or ORDER BY is, or nil if the term is no position.
func (s *scope) itemAt(term ast.Expr) (*item, error) {
	number, ok := unparenthesized(term).(*ast.SQLVal)
	if !ok || number.Type != ast.IntVal || number.Val[0] == '-' {
		return nil, nil
	}
	position, err := strconv.Atoi(string(number.Val))
	if err != nil || position < 1 || position > len(s.items) {
		return nil, errUnknownColumn(string(number.Val), s.clause)
	}
	return s.items[position-1], nil
}

// orderBy binds the ORDER BY of the current block.
func (b *binder) orderBy(terms ast.OrderBy) (keys []logical.SortKey, _ error) {
	defer b.inClause(orderClause)()
	s := b.scope
	for _, term := range terms {
		i, err := s.itemAt(term.Expr)
		if name, ok := unparenthesized(term.Expr).(*ast.ColName); ok && b.programVariable(name) == nil {
			i, err = s.orderItem(name)
		}
		var e *expr.Expr
		switch {
		case err != nil:
		case i != nil:
			e, err = b.useItem(s, i)
		default:
			e, err = b.expression(term.Expr)
		}
		if err != nil {
			return nil, err
		}
		keys = append(keys, logical.SortKey{Value: e, Descending: term.Direction == ast.DescScr})
	}
	return keys, nil
}

// orderItem returns the item that a bare name in ORDER BY means, or nil if it means a column.
func (s *scope) orderItem(name *ast.ColName) (*item, error) {
	if !name.Qualifier.IsEmpty() {
		return nil, nil
	}
	return s.findItem(name)
}

// assemble stacks the clauses of the current block in the order in which SQL applies them.
func (b *binder) assemble(distinct bool, limit *ast.Limit) (_ *query, err error) {
	s := b.scope
	q := &query{number: s.number, scope: s, first: s.block}
	for _, i := range s.items {
		e, origin := i.value, Origin{}
		if len(s.keys) == 0 && s.grouped() && b.ungrouped(e, nil) != nil {
			e = nullable(e) // The one group may have no row.
		}
		if i.column != nil {
			origin = i.column.origin
		}
		q.add(i.name, e, origin)
	}
	if distinct {
		b.computeOutputs(q)
	}
	node := projected(filtered(s.from.node, s.where), s.beforeGroups)
	if s.grouped() {
		node = &logical.Aggregate{Input: node, Keys: s.keys, Calls: s.aggregates, Rollup: s.rollup.columns()}
	}
	node = filtered(projected(node, s.afterGroups), s.having)
	for _, window := range s.windows {
		window.Input, node = node, window
	}
	node = projected(node, s.afterWindows)
	if distinct {
		node = &logical.Distinct{Input: node, Keys: slices.Clone(q.Outputs)}
	}
	q.Root, err = b.limited(sorted(node, s.order), limit)
	return q, err
}

// computeOutputs gives each output a column, so that DISTINCT, ORDER BY and the result see one value.
func (b *binder) computeOutputs(q *query) {
	s := b.scope
	for i, e := range q.Outputs {
		if e.Op == expr.OpColumn || e.Volatility <= expr.PerExecution {
			continue
		}
		q.Outputs[i] = b.define(s, &s.afterWindows, q.names[i], e)
		for k, key := range s.order {
			if b.x.Equal(key.Value, e) {
				s.order[k].Value = q.Outputs[i]
			}
		}
	}
}

func filtered(input logical.Node, conditions []*expr.Expr) logical.Node {
	if len(conditions) == 0 {
		return input
	}
	return &logical.Filter{Input: input, Conditions: conditions}
}

func projected(input logical.Node, definitions []logical.Definition) logical.Node {
	if len(definitions) == 0 {
		return input
	}
	return &logical.Project{Input: input, Definitions: definitions}
}

func sorted(input logical.Node, keys []logical.SortKey) logical.Node {
	if len(keys) == 0 {
		return input
	}
	return &logical.Sort{Input: input, Keys: keys}
}

// limited puts a LIMIT clause, which may be nil, on a node.
func (b *binder) limited(input logical.Node, clause *ast.Limit) (_ logical.Node, err error) {
	if clause == nil {
		return input, nil
	}
	limit := &logical.Limit{Input: input}
	if limit.Count, err = b.limitValue(clause.Rowcount); err == nil && clause.Offset != nil {
		limit.Offset, err = b.limitValue(clause.Offset)
	}
	return limit, err
}

func (b *binder) limitValue(tree ast.Expr) (*expr.Expr, error) {
	if name, ok := tree.(*ast.ColName); ok {
		if e := b.programVariable(name); e != nil {
			return e, nil
		}
		return nil, sqlerr.New(undeclaredVariable, "Undeclared variable: %s", spell(name))
	}
	e, err := b.node(tree)
	if err == nil && e.Op == expr.OpConstant && !e.Type.IsInteger() {
		err = sqlerr.New(sqlerr.Syntax, "You have an error in your SQL syntax near '%s'", ast.String(tree))
	}
	return e, err
}
