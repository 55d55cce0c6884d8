package bind

import (
	"slices"
	"strings"

	"github.com/dolthub/go-mysql-server/sql"
	ast "github.com/dolthub/vitess/go/vt/sqlparser"

	"github.com/layersql/layersql/sqlfront/internal/expr"
	"github.com/layersql/layersql/sqlfront/internal/logical"
	"github.com/layersql/layersql/sqlfront/internal/rowstore"
	"github.com/layersql/layersql/sqlfront/internal/sqlerr"
	"github.com/layersql/layersql/sqlfront/internal/syntax"
	"github.com/layersql/layersql/sqlfront/internal/value"
	"github.com/layersql/layersql/sqlfront/internal/write"
)

// base is a stored table that a statement can write, with the way to it. A view is bound
// in place, so a column of it that merely shows a stored one already has that one's id.
type base struct {
	scan *logical.Scan
	// path starts with the source that the statement names, and ends with the table's own.
	path []*source
}

// basesOf returns the tables under a source, or none if it cannot be written.
func basesOf(s *source, outer ...*source) (bases []*base) {
	path := append(slices.Clip(outer), s)
	if s.scan != nil {
		return []*base{{s.scan, path}}
	}
	if !isUpdatableView(s) {
		return nil
	}
	for _, inner := range s.query.scope.from.sources {
		bases = append(bases, basesOf(inner, path...)...)
	}
	return bases
}

// isUpdatableView reports whether each row of a view is one row of each of its tables.
func isUpdatableView(s *source) bool {
	if s.view == nil || s.query.scope == nil || strings.EqualFold(s.view.Algorithm, "temptable") {
		return false
	}
	tree, ok := unwrapped(s.view.ViewExpr).(*ast.Select)
	k := s.query.scope
	if !ok || tree.QueryOpts.Distinct || tree.Limit != nil || k.grouped() || len(k.having)+len(k.windows) > 0 {
		return false
	}
	return !slices.ContainsFunc(joinsOf(k.from.node), func(j *logical.Join) bool { return j.Kind != logical.Inner })
}

// joinsOf returns the joins of a block's own FROM.
func joinsOf(node logical.Node) []*logical.Join {
	join, ok := node.(*logical.Join)
	if !ok {
		return nil
	}
	return append(append(joinsOf(join.Left), joinsOf(join.Right)...), join)
}

// isJoin reports whether a source may find one stored row more than once.
func isJoin(s *source) bool {
	if s.view == nil || s.query.scope == nil {
		return false
	}
	inner := s.query.scope.from.sources
	return len(inner) > 1 || slices.ContainsFunc(inner, isJoin)
}

func (t *base) named() *source { return t.path[0] }

// position returns the place of a column in the table, and false if it is not one of the table's.
func (t *base) position(c *column) (int, bool) {
	id := c.value.Column
	return t.scan.Position(id), c.value.Op == expr.OpColumn && id >= t.scan.First && id < t.scan.Key()
}

// baseOf finds the table that holds a column.
func baseOf(bases []*base, c *column) (*base, int, error) {
	for _, t := range bases {
		if position, ok := t.position(c); ok {
			return t, position, nil
		}
	}
	return nil, 0, sqlerr.New(columnNotStored, "Column '%s' is not updatable", c.name)
}

func (t *base) checkSettable(position int) error {
	if c := t.scan.Table.Columns[position]; c.Generated != "" {
		return sqlerr.New(generatedGiven, "The value specified for generated column '%s' in table '%s' is not allowed.",
			c.Name, t.scan.Table.Name().Table)
	}
	return nil
}

// target describes a table for package write. It asks for the privileges, of each view's definer in turn.
func (b *binder) target(t *base, needed ...sql.PrivilegeType) (write.Target, error) {
	table, err := Table(t.scan.Table.Layout)
	if err != nil {
		return write.Target{}, err
	}
	target := write.Target{Table: table, Stored: t.scan.Table, Key: t.scan.Key(), Record: t.scan.Record()}
	if chosen := t.path[len(t.path)-1].partitions; chosen != "" {
		if target.InPartitions, err = Stored(t.scan.Table.Layout, chosen); err != nil {
			return target, err
		}
	}
	if view := t.named(); view.view != nil {
		target.View = view.name.Database + "." + view.name.Table
	}
	for _, s := range t.path {
		for _, privilege := range needed {
			if err := b.require(Privilege{Type: privilege, On: s.name}); err != nil {
				return target, err
			}
		}
		if s.view != nil {
			defer b.insideView(s.name, s.view)()
		}
	}
	return target, nil
}

// checkOption returns what the views on the way to a table demand of a new row, or nil.
func (b *binder) checkOption(t *base, inserts bool) (*expr.Expr, error) {
	return b.pathConditions(t, inserts, false)
}

// pathConditions is checkOption. If cascaded is set, it takes the conditions of all the views.
func (b *binder) pathConditions(t *base, inserts, cascaded bool) (*expr.Expr, error) {
	var conditions []*expr.Expr
	for _, s := range t.path[:len(t.path)-1] {
		defer b.insideView(s.name, s.view)()
		cascaded = cascaded || s.view.CheckOption == ast.ViewCheckOptionCascaded
		if !cascaded && s.view.CheckOption == ast.ViewCheckOptionUnspecified {
			continue
		}
		own, err := b.viewConditions(s)
		if err != nil {
			return nil, err
		}
		conditions = append(conditions, own...)
	}
	for i := range conditions {
		conditions[i] = b.inStoredColumns(t, conditions[i])
	}
	if inserts {
		return b.metByOtherTables(t, conditions)
	}
	return b.allOf(conditions), nil
}

// allOf returns nil for no conditions.
func (b *binder) allOf(conditions []*expr.Expr) *expr.Expr {
	if len(conditions) == 0 {
		return nil
	}
	return b.x.And(conditions...)
}

// metByOtherTables returns whether conditions hold for a new row, joined with any rows of the other tables that they read.
func (b *binder) metByOtherTables(t *base, conditions []*expr.Expr) (*expr.Expr, error) {
	var others []*logical.Scan
	for id := range b.Reads(conditions...).All() {
		switch scan := b.Columns[id].Scan; {
		case scan == nil:
			return nil, sqlerr.Unsupported("INSERT through a view WITH CHECK OPTION whose join reads a computed column")
		case scan != t.scan && !slices.Contains(others, scan):
			others = append(others, scan)
		}
	}
	if len(others) == 0 {
		return b.allOf(conditions), nil
	}
	var rows logical.Node = logical.One{}
	for _, scan := range others {
		scan.Lock, rows = rowstore.NoLock, &logical.Join{Kind: logical.Inner, Left: rows, Right: scan}
	}
	s := &logical.Subquery{Kind: logical.Exists, Query: logical.Query{Root: filtered(rows, conditions)}}
	return b.addSubquery(s, &expr.Expr{Type: value.BoolType}), nil
}

// viewConditions returns a view's WHERE and ON. Subqueries are bound anew, since the planner may turn the view's own into joins.
func (b *binder) viewConditions(s *source) (conditions []*expr.Expr, err error) {
	k := s.query.scope
	conditions = slices.Clone(k.where)
	if where := unwrapped(s.view.ViewExpr).(*ast.Select).Where; where != nil && syntax.HasSubquery(where.Expr) {
		defer b.within(k)()
		if conditions, err = b.conditions(where.Expr, whereClause); err != nil {
			return nil, err
		}
	}
	for _, join := range joinsOf(k.from.node) {
		conditions = append(conditions, join.On...)
	}
	return conditions, nil
}

// inStoredColumns replaces the computed columns of views by what they stand for, so that an expression sees a row as it is written.
func (b *binder) inStoredColumns(t *base, e *expr.Expr) *expr.Expr {
	for _, view := range t.path[:len(t.path)-1] {
		e = b.x.Rewrite(e, func(part *expr.Expr) *expr.Expr {
			for i, c := range view.columns {
				if part.Op == expr.OpColumn && c.value.Column == part.Column {
					return view.query.Outputs[i]
				}
			}
			return nil
		})
	}
	return e
}

// registers returns the table's columns that some expressions read.
func (b *binder) registers(t *base, read ...*expr.Expr) (registers []write.Register) {
	read = slices.DeleteFunc(slices.Clone(read), func(e *expr.Expr) bool { return e == nil })
	for id := range b.Reads(read...).All() {
		if id >= t.scan.First && id < t.scan.Key() {
			registers = append(registers, write.Register{Position: t.scan.Position(id), Column: id})
		}
	}
	return registers
}
