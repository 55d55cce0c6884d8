package bind

import (
	"slices"

	"github.com/layersql/layersql/sqlfront/internal/expr"
	"github.com/layersql/layersql/sqlfront/internal/logical"
	"github.com/layersql/layersql/sqlfront/internal/sqlerr"
)

// checkGrouping enforces ONLY_FULL_GROUP_BY on the current block.
func (b *binder) checkGrouping(distinct bool) error {
	s := b.scope
	if !b.FullGroupBy {
		return nil
	}
	var selected []*expr.Expr
	for _, i := range s.items {
		selected = append(selected, i.value)
	}
	if s.grouped() {
		var windowed []*expr.Expr
		for _, w := range s.windows {
			windowed = append(windowed, w.Parts().Uses...)
		}
		determined := b.determinedColumns(s)
		err := b.checkGrouped("SELECT list", slices.Concat(selected, windowed), determined)
		if err == nil && len(s.keys) > 0 {
			err = b.checkGrouped("ORDER BY clause", logical.KeyValues(s.order), determined)
		}
		if err == nil {
			err = b.checkGrouped("HAVING clause", s.having, determined)
		}
		if err != nil {
			return err
		}
	}
	if distinct && (len(s.keys) > 0 || !s.grouped()) {
		return b.checkDistinctOrder(selected)
	}
	return nil
}

func (b *binder) checkGrouped(list string, expressions []*expr.Expr, determined logical.ColumnSet) error {
	for i, e := range expressions {
		c := b.ungrouped(e, determined)
		switch {
		case c == nil:
		case len(b.scope.keys) == 0:
			return sqlerr.New(mixedAggregate, "In aggregated query without GROUP BY, expression #%d of %s contains nonaggregated "+
				"column '%s'; this is incompatible with sql_mode=only_full_group_by", i+1, list, c.qualified())
		default:
			return sqlerr.New(notInGroupBy, "Expression #%d of %s is not in GROUP BY clause and contains nonaggregated column '%s' "+
				"which is not functionally dependent on columns in GROUP BY clause; this is incompatible with sql_mode=only_full_group_by",
				i+1, list, c.qualified())
		}
	}
	return nil
}

func (b *binder) checkDistinctOrder(selected []*expr.Expr) error {
	for i, key := range b.scope.order {
		if c := b.columnOutside(key.Value, selected, nil); c != nil {
			return sqlerr.New(orderNotInDistinct, "Expression #%d of ORDER BY clause is not in SELECT list, references column '%s' "+
				"which is not in SELECT list; this is incompatible with DISTINCT", i+1, c.qualified())
		}
	}
	return nil
}

func (c *column) qualified() string {
	name := c.origin.Table + "." + c.name
	if c.origin.Database != "" {
		name = c.origin.Database + "." + name
	}
	return name
}

// ungrouped returns a column of the current block's FROM that e reads and that may vary within a group, or nil.
func (b *binder) ungrouped(e *expr.Expr, determined logical.ColumnSet) *column {
	return b.columnOutside(e, b.scope.keys, determined)
}

// columnOutside returns a column of the current block's FROM that e reads outside some
// expressions and that is not among the excused, or nil.
func (b *binder) columnOutside(e *expr.Expr, known []*expr.Expr, excused logical.ColumnSet) *column {
	if b.anyValues[e] || slices.ContainsFunc(known, func(k *expr.Expr) bool { return b.x.Equal(e, k) }) {
		return nil
	}
	var reads logical.ColumnSet
	switch e.Op {
	case expr.OpColumn:
		reads.Add(e.Column)
	case expr.OpSubquery:
		reads = b.Subqueries[e.Index].Outer.Without(bareColumns(known))
	}
	if reads = reads.Without(excused); !reads.Empty() {
		for _, table := range b.scope.from.sources {
			for i, c := range table.columns {
				if reads.Has(c.value.Column) {
					return &table.columns[i]
				}
			}
		}
	}
	for _, arg := range e.Args {
		if c := b.columnOutside(arg, known, excused); c != nil {
			return c
		}
	}
	return nil
}

func bareColumns(expressions []*expr.Expr) (columns logical.ColumnSet) {
	for _, e := range expressions {
		if e.Op == expr.OpColumn {
			columns.Add(e.Column)
		}
	}
	return columns
}

// functionalDependency says that the values of some columns determine those of others.
type functionalDependency struct{ from, to logical.ColumnSet }

// determinedColumns returns the columns that have one value in each group of a block.
func (b *binder) determinedColumns(s *scope) logical.ColumnSet {
	determined := bareColumns(s.keys)
	if s.rollup != nil {
		return determined
	}
	dependencies := b.equalities(nil, filtered(s.from.node, s.where))
	for _, table := range s.from.sources {
		dependencies = append(dependencies, table.keyDependencies()...)
	}
	own := b.Summarize(logical.Query{Root: s.from.node}).Defines
	for grown := true; grown; {
		grown = false
		for _, d := range dependencies {
			if d.from.Intersection(own).Within(determined) && !d.to.Within(determined) {
				determined, grown = determined.Union(d.to), true
			}
		}
	}
	return determined
}

// equalities appends the dependencies that the conditions of a FROM and a WHERE give.
func (b *binder) equalities(found []functionalDependency, node logical.Node) []functionalDependency {
	switch node.(type) {
	case *logical.Filter, *logical.Join, *logical.Derived, *logical.Project:
	default:
		return found
	}
	parts := node.Parts()
	for _, e := range parts.Uses {
		if e.Op != expr.OpEqual {
			continue
		}
		for i, side := range e.Args {
			if side.Op == expr.OpColumn {
				found = append(found, functionalDependency{b.Reads(e.Args[1-i]), logical.SetOf(side.Column)})
			}
		}
	}
	for _, input := range parts.Inputs {
		found = b.equalities(found, input)
	}
	return found
}

// keyDependencies returns what a table's unique keys determine. The keys of a derived table
// are not traced: any of its columns may be one.
func (s *source) keyDependencies() (found []functionalDependency) {
	var all logical.ColumnSet
	for _, c := range s.columns {
		all.Add(c.value.Column)
	}
	if s.scan == nil {
		for id := range all.All() {
			found = append(found, functionalDependency{logical.SetOf(id), all})
		}
		return found
	}
	for _, index := range s.scan.Table.Indexes {
		var key logical.ColumnSet
		for _, part := range index.Parts {
			key.Add(s.scan.Column(part.Position))
		}
		if index.IsUnique() && !key.Empty() {
			found = append(found, functionalDependency{key, all})
		}
	}
	return found
}
