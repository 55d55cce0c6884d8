package bind

import (
	"slices"

	ast "github.com/dolthub/vitess/go/vt/sqlparser"

	"github.com/layersql/layersql/sqlfront/internal/expr"
	"github.com/layersql/layersql/sqlfront/internal/logical"
	"github.com/layersql/layersql/sqlfront/internal/sqlerr"
	"github.com/layersql/layersql/sqlfront/internal/syntax"
	"github.com/layersql/layersql/sqlfront/internal/value"
)

// rollup is a block's WITH ROLLUP. After grouping, each key is read from a column that the subtotals make NULL.
type rollup struct {
	// spellings has each key as it is bound after grouping, when its parts may be other keys.
	spellings []*expr.Expr
	values    []*expr.Expr
	level     *expr.Expr
}

func (r *rollup) columns() *logical.Rollup {
	if r == nil {
		return nil
	}
	return &logical.Rollup{Columns: columnIDs(r.values), Level: r.level.Column}
}

func (b *binder) groupBy(n *ast.Select) error {
	defer b.inClause(groupClause)()
	s := b.scope
	terms, rollsUp := syntax.CutRollup(n.GroupBy)
	var named []*item // the item that each term names, or nil
	for _, term := range terms {
		i, err := s.itemAt(term)
		var key *expr.Expr
		switch {
		case err != nil:
		case i != nil:
			key, err = b.groupByItem(s, i)
		default:
			key, err = b.groupTerm(term)
		}
		if err != nil {
			return err
		}
		if name, ok := term.(*ast.ColName); ok && rollsUp {
			i, _ = s.findItem(name)
		}
		s.keys, named = append(s.keys, key), append(named, i)
	}
	if rollsUp {
		b.addRollup(s, named)
	}
	return nil
}

// groupTerm binds a term of GROUP BY. A name that two tables have may still be that of one item.
func (b *binder) groupTerm(term ast.Expr) (*expr.Expr, error) {
	key, err := b.expression(term)
	if name, ok := term.(*ast.ColName); ok && sqlerr.Is(err, ambiguousColumn) {
		if i, _ := b.scope.findItem(name); i != nil {
			return b.groupByItem(b.scope, i)
		}
	}
	return key, err
}

// groupByItem returns the value of an item that GROUP BY names.
func (b *binder) groupByItem(s *scope, i *item) (*expr.Expr, error) {
	if i.value == nil {
		defer b.within(s)()
		defer b.inClause(fieldList)()
		if err := b.bindItem(i); err != nil {
			return nil, err
		}
	}
	if i.hasAggregate || i.hasWindow {
		return nil, sqlerr.New(cannotGroupOn, "Can't group on '%s'", i.name)
	}
	if i.value.Volatility == expr.Volatile {
		i.value = b.define(s, &s.beforeGroups, i.name, i.value)
	}
	return i.value, nil
}

func (b *binder) addRollup(s *scope, named []*item) {
	r := &rollup{level: b.newColumn("level", value.BigIntType, false)}
	for i, key := range s.keys {
		column := key
		if same := slices.IndexFunc(s.keys[:i], func(other *expr.Expr) bool { return b.x.Equal(key, other) }); same >= 0 {
			column = r.values[same]
			if own := named[i]; own != nil && own.value != nil && !slices.Contains(named[:i], own) { // It is the key under another name.
				column = b.columnLike("", key)
				own.value = nullable(column)
			}
		} else if key.Op != expr.OpColumn || b.ownerOf(key.Column) != s {
			column = b.columnLike("", key)
		}
		r.values = append(r.values, nullable(column))
	}
	for _, key := range s.keys {
		r.spellings = append(r.spellings, b.x.Rewrite(key, func(part *expr.Expr) *expr.Expr {
			if i := slices.IndexFunc(s.keys, func(other *expr.Expr) bool { return b.x.Equal(part, other) }); i >= 0 && part != key {
				return r.values[i]
			}
			return nil
		}))
	}
	s.rollup = r
}

// rolledUp returns the column of a key of WITH ROLLUP if e is one, and otherwise e.
func (b *binder) rolledUp(s *scope, e *expr.Expr) *expr.Expr {
	if s.rollup == nil || s.inAggregate || !s.clause.afterGrouping() {
		return e
	}
	for i, key := range s.keys {
		if b.x.Equal(e, key) || b.x.Equal(e, s.rollup.spellings[i]) {
			return s.rollup.values[i]
		}
	}
	return e
}

// grouping binds GROUPING(key, ...), which has a bit for each key that the row totals over.
func (b *binder) grouping(call *ast.FuncExpr) (*expr.Expr, error) {
	s := b.scope
	trees, err := argumentsOf(call)
	if err != nil {
		return nil, err
	}
	if len(s.keys) == 0 || s.inAggregate || !s.clause.afterGrouping() {
		return nil, errGroupFunction()
	}
	keys, level := s.keys, b.x.Int(int64(len(s.keys)))
	if s.rollup != nil {
		keys, level = s.rollup.values, s.rollup.level
	}
	s.aggregateCalls++
	bits := b.x.Int(0)
	for n, tree := range trees {
		arg, err := b.expression(tree)
		if err != nil {
			return nil, err
		}
		key := slices.IndexFunc(keys, func(v *expr.Expr) bool { return b.x.Equal(arg, v) })
		if key < 0 {
			return nil, sqlerr.New(groupingNotGrouped, "Argument #%d of GROUPING function is not in GROUP BY", n+1)
		}
		totalled, err := b.x.Compare(expr.OpLessOrEqual, level, b.x.Int(int64(key)))
		if err == nil {
			bits, err = b.x.Call("*", bits, b.x.Int(2))
		}
		if err == nil {
			bits, err = b.x.Call("+", bits, totalled)
		}
		if err != nil {
			return nil, err
		}
	}
	return bits, nil
}
