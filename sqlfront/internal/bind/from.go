package bind

import (
	"slices"
	"strings"

	ast "github.com/dolthub/vitess/go/vt/sqlparser"

	"github.com/layersql/layersql/sqlfront/internal/expr"
	"github.com/layersql/layersql/sqlfront/internal/logical"
	"github.com/layersql/layersql/sqlfront/internal/sqlerr"
)

// from binds a list of tables. Before has the tables to their left, which a LATERAL one may read.
func (b *binder) from(list ast.TableExprs, before relation) (joined relation, _ error) {
	if len(list) == 0 {
		return relation{node: logical.One{}}, nil
	}
	for i, each := range list {
		r, err := b.tableExpression(each, beside(before, joined))
		if err != nil {
			return relation{}, err
		}
		if i == 0 {
			joined = r
			continue
		}
		if err := checkAliases(joined, r); err != nil {
			return relation{}, err
		}
		node := &logical.Join{Left: joined.node, Right: r.node, Straight: b.scope.straight}
		joined = beside(joined, r)
		joined.node = node
	}
	return joined, nil
}

// beside returns the names of two relations, without a node.
func beside(left, right relation) relation {
	return relation{sources: slices.Concat(left.sources, right.sources), columns: slices.Concat(left.columns, right.columns)}
}

func checkAliases(left, right relation) error {
	for _, l := range left.sources {
		for _, r := range right.sources {
			if strings.EqualFold(l.alias, r.alias) && strings.EqualFold(l.database, r.database) {
				return errDuplicateAlias(r.alias)
			}
		}
	}
	return nil
}

func (b *binder) tableExpression(tree ast.TableExpr, before relation) (relation, error) {
	switch n := tree.(type) {
	case *ast.AliasedTableExpr:
		return b.table(n, before)
	case *ast.ParenTableExpr:
		return b.from(n.Exprs, before)
	case *ast.JoinTableExpr:
		return b.join(n, before)
	case *ast.JSONTableExpr:
		defer b.seeing(before, tableFunction)()
		return b.jsonTable(n)
	}
	return relation{}, sqlerr.New(sqlerr.Syntax, "You have an error in your SQL syntax near '%.80s'", ast.String(tree))
}

// seeing lets names reach only some tables of the current block, and returns the function that undoes that.
func (b *binder) seeing(tables relation, in clause) (leave func()) {
	return b.within(&scope{block: b.scope.block, outer: b.scope.outer, from: tables, clause: in})
}

func (b *binder) join(n *ast.JoinTableExpr, before relation) (_ relation, err error) {
	join := &logical.Join{Straight: b.scope.straight || n.Join == ast.StraightJoinStr}
	swapped := n.Join == ast.RightJoinStr || n.Join == ast.NaturalRightJoinStr
	switch n.Join {
	case ast.LeftJoinStr, ast.NaturalLeftJoinStr, ast.RightJoinStr, ast.NaturalRightJoinStr:
		join.Kind = logical.Left
	case ast.FullOuterJoinStr, ast.NaturalFullJoinStr:
		return b.fullJoin(n, before)
	}
	left, right, err := b.joinSides(n, before, !swapped)
	if err != nil {
		return relation{}, err
	}
	written := beside(left, right)
	if swapped {
		left, right = right, left
	}
	shared, err := sharedNames(n, left, right)
	if err != nil {
		return relation{}, err
	}
	if b.meaning != nil {
		b.meaning.Shared[n] = shared
	}
	if join.On, err = b.joinConditions(n, written, left, right, shared); err != nil {
		return relation{}, err
	}
	join.Left, join.Right = left.node, right.node
	if join.Kind == logical.Left {
		right = right.withNulls()
	}
	joined := beside(left, right)
	if swapped {
		joined = beside(right, left)
	}
	if shared != nil {
		isShared := func(c column) bool { return hasName(shared, c.name) }
		common := slices.DeleteFunc(slices.Clone(left.columns), func(c column) bool { return !isShared(c) })
		joined.columns = append(common, slices.DeleteFunc(slices.Concat(left.columns, right.columns), isShared)...)
	}
	joined.node = join
	return joined, nil
}

// joinSides binds the two sides of a join as they are written. With lateral, the right may read the left.
func (b *binder) joinSides(n *ast.JoinTableExpr, before relation, lateral bool) (left, right relation, err error) {
	if left, err = b.tableExpression(n.LeftExpr, before); err != nil {
		return left, right, err
	}
	if lateral {
		before = beside(before, left)
	}
	if right, err = b.tableExpression(n.RightExpr, before); err != nil {
		return left, right, err
	}
	return left, right, checkAliases(left, right)
}

func hasName(names []string, name string) bool {
	return slices.ContainsFunc(names, func(other string) bool { return strings.EqualFold(name, other) })
}

// sharedNames returns the columns of USING or NATURAL. It is nil for any other join.
func sharedNames(n *ast.JoinTableExpr, left, right relation) (names []string, _ error) {
	for _, name := range n.Condition.Using {
		names = append(names, name.String())
	}
	if !strings.HasPrefix(n.Join, "natural") {
		return names, nil
	}
	names = []string{}
	for _, c := range left.columns {
		other, err := right.find(&ast.ColName{Name: ast.NewColIdent(c.name)}, fromClause)
		if err != nil {
			return nil, err
		}
		if other != nil && !c.invisible && !other.invisible {
			names = append(names, c.name)
		}
	}
	return names, nil
}

func (b *binder) joinConditions(n *ast.JoinTableExpr, both, left, right relation, shared []string) (on []*expr.Expr, _ error) {
	if n.Condition.On != nil {
		defer b.seeing(both, onClause)()
		return b.conditions(n.Condition.On, onClause)
	}
	for _, name := range shared {
		var sides [2]*expr.Expr
		for i, side := range []relation{left, right} {
			c, err := side.find(&ast.ColName{Name: ast.NewColIdent(name)}, fromClause)
			if err != nil {
				return nil, err
			}
			if c == nil {
				return nil, errUnknownColumn(name, fromClause)
			}
			sides[i] = c.value
		}
		equal, err := b.x.Compare(expr.OpEqual, sides[0], sides[1])
		if err != nil {
			return nil, err
		}
		on = append(on, equal)
	}
	return on, nil
}
