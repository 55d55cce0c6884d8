package bind

import (
	"slices"
	"strconv"

	ast "github.com/dolthub/vitess/go/vt/sqlparser"

	"github.com/layersql/layersql/sqlfront/internal/expr"
	"github.com/layersql/layersql/sqlfront/internal/logical"
	"github.com/layersql/layersql/sqlfront/internal/sqlerr"
)

type setOperator struct {
	kind logical.SetKind
	all  bool
}

var setKinds = map[string]setOperator{
	ast.UnionStr: {logical.Union, false}, ast.UnionDistinctStr: {logical.Union, false}, ast.UnionAllStr: {logical.Union, true},
	ast.IntersectStr: {logical.Intersect, false}, ast.IntersectDistinctStr: {logical.Intersect, false},
	ast.IntersectAllStr: {logical.Intersect, true},
	ast.ExceptStr:       {logical.Except, false}, ast.ExceptDistinctStr: {logical.Except, false}, ast.ExceptAllStr: {logical.Except, true},
}

func errColumnCountDiffers() error {
	return sqlerr.New(columnCountDiffers, "The used SELECT statements have a different number of columns")
}

// setOperation binds a chain of set operators. All its blocks together decide the types of its columns.
func (b *binder) setOperation(n *ast.SetOp) (*query, error) {
	leaveWith, err := b.with(n.With)
	if err != nil {
		return nil, err
	}
	defer leaveWith()
	trees, operators := chainOf(n)
	first := expr.ColumnID(len(b.Columns))
	branches := make([]*query, len(trees))
	rows := make([][]*expr.Expr, len(trees))
	for i, tree := range trees {
		if branches[i], err = b.query(tree); err != nil {
			return nil, err
		}
		if rows[i] = branches[i].Outputs; len(rows[i]) != len(rows[0]) {
			return nil, errColumnCountDiffers()
		}
	}
	like, err := b.unifyRows(rows)
	if err != nil {
		return nil, err
	}
	q := branches[0]
	for len(operators) > 0 {
		// A DISTINCT union also removes the duplicates of the unions before it, so those go with it.
		count := 1
		for operators[0].kind == logical.Union && count < len(operators) && operators[count].kind == logical.Union {
			count++
		}
		for i := count - 1; i >= 0 && operators[0].kind == logical.Union; i-- {
			if !operators[i].all {
				count = i + 1
				break
			}
		}
		q = b.combine(operators[count-1], like, append([]*query{q}, branches[1:count+1]...))
		operators, branches = operators[count:], branches[count:]
	}
	return b.orderAndLimit(q, first, n.OrderBy, n.Limit)
}

// chainOf returns the operands of a chain from left to right, and the operators between them.
func chainOf(n *ast.SetOp) (trees []ast.SelectStatement, operators []setOperator) {
	last := n.Right
	if block, ok := last.(*ast.Select); ok && n.Lock != nil && n.Lock.Type != "" { // The clause is its last block's.
		locked := *block
		locked.Lock, last = n.Lock, &locked
	}
	trees, operators = []ast.SelectStatement{last}, []setOperator{setKinds[n.Type]}
	for {
		left, chained := n.Left.(*ast.SetOp)
		if !chained {
			break
		}
		n = left
		trees, operators = append(trees, n.Right), append(operators, setKinds[n.Type])
	}
	trees = append(trees, n.Left)
	slices.Reverse(trees)
	slices.Reverse(operators)
	return trees, operators
}

// unifyRows converts each column of some rows, in place, to one type. It returns an expression of each type.
func (b *binder) unifyRows(rows [][]*expr.Expr) ([]*expr.Expr, error) {
	like := make([]*expr.Expr, len(rows[0]))
	for position := range like {
		values := make([]*expr.Expr, len(rows))
		for i, row := range rows {
			values[i] = row[position]
		}
		t, strength, err := b.x.Unify(values...)
		if err != nil {
			return nil, err
		}
		like[position] = &expr.Expr{Type: t, Strength: strength}
		for _, row := range rows {
			row[position] = b.x.Convert(row[position], t)
			like[position].Nullable = like[position].Nullable || row[position].Nullable
		}
	}
	return like, nil
}

func (b *binder) combine(operator setOperator, like []*expr.Expr, branches []*query) *query {
	node := &logical.SetOperation{Kind: operator.kind, All: operator.all}
	for _, branch := range branches {
		node.Branches = append(node.Branches, branch.Query)
	}
	q := &query{number: branches[0].number, first: branches[0].first}
	for i, name := range branches[0].names {
		q.add(name, b.columnLike(name, like[i]), Origin{})
	}
	node.Columns, q.Root = columnIDs(q.Outputs), node
	if operator == (setOperator{logical.Union, false}) {
		q.Root = &logical.Distinct{Input: node, Keys: slices.Clone(q.Outputs)}
	}
	return q
}

// orderAndLimit binds the clauses after a set operation, which see only its columns.
func (b *binder) orderAndLimit(q *query, first expr.ColumnID, order ast.OrderBy, limit *ast.Limit) (*query, error) {
	s := &scope{block: &block{number: q.number, firstColumn: first, combines: true}, outer: b.scope}
	for i, e := range q.Outputs {
		s.from.columns = append(s.from.columns, column{name: q.names[i], value: e})
		s.items = append(s.items, &item{name: q.names[i], value: e, column: &column{name: q.names[i], value: e}})
	}
	defer b.within(s)()
	keys, err := b.orderBy(order)
	if err != nil {
		return nil, err
	}
	q.Root, err = b.limited(sorted(q.Root, keys), limit)
	return q, err
}

// values binds VALUES ROW(...), ROW(...).
func (b *binder) values(n *ast.ValuesStatement) (*query, error) {
	defer b.enterBlock()()
	b.scope.clause = fromClause
	node := &logical.Values{}
	for i, tuple := range n.Rows {
		if len(tuple) == 0 {
			return nil, sqlerr.New(emptyValuesRow,
				"Each row of a VALUES clause must have at least one column, unless when used as source in an INSERT statement.")
		}
		if len(tuple) != len(n.Rows[0]) {
			return nil, sqlerr.New(rowLengthDiffers, "Column count doesn't match value count at row %d", i+1)
		}
		row, err := b.expressions(tuple)
		if err != nil {
			return nil, err
		}
		node.Rows = append(node.Rows, row)
	}
	like, err := b.unifyRows(node.Rows)
	if err != nil {
		return nil, err
	}
	q := &query{number: b.scope.number}
	for i, e := range like {
		name := "column_" + strconv.Itoa(i)
		q.add(name, b.columnLike(name, e), Origin{})
	}
	node.Columns, q.Root = columnIDs(q.Outputs), node
	return q, nil
}
