package bind

import (
	"slices"
	"strings"

	ast "github.com/dolthub/vitess/go/vt/sqlparser"

	"github.com/layersql/layersql/sqlfront/internal/expr"
	"github.com/layersql/layersql/sqlfront/internal/write"
)

// offered returns a column of the row that could not be inserted.
func (ins *insertion) offered(position int) *expr.Expr {
	stored := ins.base.scan.Table.Columns[position]
	t := stored.Codec.ValueType()
	if i := slices.IndexFunc(ins.Offered, func(r write.Register) bool { return r.Position == position }); i >= 0 {
		return ins.x.Column(ins.Offered[i].Column, t, true)
	}
	e := ins.newColumn(stored.Name, t, true)
	ins.Offered = append(ins.Offered, write.Register{Position: position, Column: e.Column})
	return e
}

// rowAlias binds the AS of a list of rows, which makes a table of the row that could not be inserted.
func (ins *insertion) rowAlias(list *ast.AliasedValues) (relation, error) {
	alias := list.As.String()
	if alias == "" {
		return relation{}, nil
	}
	if strings.EqualFold(alias, ins.named.alias) {
		return relation{}, errDuplicateAlias(alias)
	}
	q := &query{}
	for i, c := range ins.given {
		q.add(c.name, ins.offered(ins.Positions[i]), Origin{})
	}
	if err := q.rename(list.Columns); err != nil {
		return relation{}, err
	}
	s := &source{alias: alias}
	for i, e := range q.Outputs {
		s.columns = append(s.columns, column{name: q.names[i], value: e})
	}
	return relationOf(nil, s), nil
}

// onDuplicate binds ON DUPLICATE KEY UPDATE, whose values may also read the columns of some other tables.
func (ins *insertion) onDuplicate(list ast.OnDup, others relation) error {
	defer ins.seeing(beside(ins.scope.from, others), fieldList)()
	ins.special = func(tree ast.Expr) (*expr.Expr, error) {
		inserted, ok := tree.(*ast.ValuesFuncExpr)
		if !ok {
			return nil, nil
		}
		_, position, err := ins.find(inserted.Name)
		if err != nil {
			return nil, err
		}
		return ins.offered(position), nil
	}
	defer func() { ins.special = nil }()
	for _, each := range list {
		_, position, err := ins.find(each.Name)
		if err != nil {
			return err
		}
		a, err := ins.assign(ins.base, position, each.Expr)
		if err != nil {
			return err
		}
		ins.OnDuplicate = append(ins.OnDuplicate, a)
	}
	return nil
}
