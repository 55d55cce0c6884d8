package bind

import (
	"slices"
	"strings"

	ast "github.com/dolthub/vitess/go/vt/sqlparser"

	"github.com/layersql/layersql/sqlfront/internal/expr"
	"github.com/layersql/layersql/sqlfront/internal/sqlerr"
)

// name binds a column, an alias or a variable.
func (b *binder) name(name *ast.ColName) (*expr.Expr, error) {
	if isVariable(name) {
		return b.variable(name)
	}
	if e := b.programVariable(name); e != nil {
		return e, nil
	}
	for s := b.scope; s != nil; s = s.outer {
		if e, err := b.nameIn(s, name); e != nil || err != nil {
			return e, err
		}
	}
	if b.scope.combines && !name.Qualifier.IsEmpty() {
		return nil, sqlerr.New(tableInGlobalOrder, "Table '%s' from one of the SELECTs cannot be used in global ORDER clause",
			name.Qualifier.Name.String())
	}
	if !name.Qualifier.IsEmpty() && b.Variables == nil && !b.scope.seesTables() {
		return nil, sqlerr.New(unknownTarget, "Unknown table '%s' in %s", name.Qualifier.Name.String(), b.scope.clause)
	}
	return nil, errUnknownColumn(spell(name), b.scope.clause)
}

// seesTables reports whether the scope, or one around it, has a table.
func (s *scope) seesTables() bool {
	return s != nil && (len(s.from.sources) > 0 || s.outer.seesTables())
}

func (b *binder) programVariable(name *ast.ColName) *expr.Expr {
	if b.Variables == nil || len(b.view.open) > 0 || !name.Qualifier.DbQualifier.IsEmpty() {
		return nil
	}
	if index, ok := b.Variables.Resolve(name.Qualifier.Name.String(), name.Name.String()); ok {
		return b.x.Param(index)
	}
	return nil
}

// nameIn looks for a name in one scope, and returns nil if it is not there.
func (b *binder) nameIn(s *scope, name *ast.ColName) (*expr.Expr, error) {
	if s.clause == havingClause && !b.aggregatesIn(s) {
		return b.nameInHaving(s, name)
	}
	c, err := s.from.find(name, b.scope.clause)
	if err != nil {
		return nil, err
	}
	if c != nil {
		b.noteReference(name, s, c)
		return b.rolledUp(s, c.value), nil
	}
	// In the select list only a subquery sees aliases.
	seesAliases := s.clause == groupClause || s.clause.afterGrouping() && (s.clause != fieldList || s != b.scope)
	if !seesAliases {
		return nil, nil
	}
	item, err := s.findItem(name)
	if item == nil || err != nil {
		return nil, err
	}
	if s.clause == fieldList && item.hasAggregate && b.scope.clause != havingClause {
		return nil, sqlerr.New(illegalReference, "Reference '%s' not supported (reference to group function)", item.name)
	}
	return b.useItem(s, item)
}

// aggregatesIn reports whether the binder is within an aggregate of a scope, or of one inside it.
func (b *binder) aggregatesIn(target *scope) bool {
	for s := b.scope; s != target.outer; s = s.outer {
		if s.inAggregate {
			return true
		}
	}
	return false
}

// nameInHaving finds only what the block groups by or selects, in that order.
func (b *binder) nameInHaving(s *scope, name *ast.ColName) (*expr.Expr, error) {
	var grouped *expr.Expr
	for _, table := range s.from.sources {
		if !name.Qualifier.IsEmpty() && !table.is(name.Qualifier) {
			continue
		}
		for _, c := range table.columns {
			isKey := func(key *expr.Expr) bool { return key.Op == expr.OpColumn && key.Column == c.value.Column }
			if !strings.EqualFold(c.name, name.Name.String()) || !slices.ContainsFunc(s.keys, isKey) {
				continue
			}
			if grouped != nil && grouped.Column != c.value.Column {
				return nil, errAmbiguous(spell(name), havingClause)
			}
			grouped = c.value
		}
	}
	if grouped != nil {
		return b.rolledUp(s, grouped), nil
	}
	item, err := s.findItem(name)
	if item == nil || err != nil {
		return nil, err
	}
	return b.useItem(s, item)
}

// findItem returns the item of the select list that has a name, or else the one that is the column of that name.
func (s *scope) findItem(name *ast.ColName) (*item, error) {
	wanted, table := name.Name.String(), name.Qualifier.Name.String()
	var found *item
	for _, matches := range []func(*item) bool{
		func(i *item) bool { return table == "" && strings.EqualFold(i.name, wanted) },
		func(i *item) bool {
			return i.column != nil && strings.EqualFold(i.column.name, wanted) && (table == "" || strings.EqualFold(i.column.origin.Table, table))
		},
	} {
		for _, candidate := range s.items {
			switch {
			case !matches(candidate):
			case candidate.column == nil:
				return candidate, nil // MySQL takes the first computed item of the name.
			case found == nil:
				found = candidate
			case found.column.value.Column != candidate.column.value.Column:
				return nil, errAmbiguous(spell(name), s.clause)
			}
		}
		if found != nil {
			break
		}
	}
	return found, nil
}

// useItem returns the value of an item of the select list, for another clause.
func (b *binder) useItem(s *scope, i *item) (*expr.Expr, error) {
	if s.clause == groupClause {
		return b.groupByItem(s, i)
	}
	switch {
	case i.value == nil:
		return nil, sqlerr.New(illegalReference, "Reference '%s' not supported (forward reference in item list)", i.name)
	case i.hasWindow && (s.clause != orderClause || s.inWindow):
		return nil, sqlerr.New(misplacedWindowName,
			"You cannot use the alias '%s' of an expression containing a window function in this context.'", i.name)
	case i.hasAggregate && s.inAggregate:
		return nil, sqlerr.New(illegalReference, "Reference '%s' not supported (reference to group function)", i.name)
	}
	if plain := expr.WithoutAssignment(i.value); plain != i.value && s.clause == orderClause {
		return plain, nil // The variable takes its values in the order of the result.
	}
	if i.value.Volatility == expr.Volatile { // Both uses must see one value.
		stage := &s.afterGroups
		if s.inAggregate {
			stage = &s.beforeGroups
		} else if i.hasWindow {
			stage = &s.afterWindows
		}
		i.value = b.define(s, stage, i.name, i.value)
	}
	return i.value, nil
}
