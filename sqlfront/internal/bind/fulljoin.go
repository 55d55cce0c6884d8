package bind

import (
	"slices"

	ast "github.com/dolthub/vitess/go/vt/sqlparser"

	"github.com/layersql/layersql/sqlfront/internal/expr"
	"github.com/layersql/layersql/sqlfront/internal/logical"
	"github.com/layersql/layersql/sqlfront/internal/sqlerr"
	"github.com/layersql/layersql/sqlfront/internal/value"
)

// fullJoin binds FULL OUTER JOIN, which MySQL lacks, as the left join and then the right rows that match nothing.
func (b *binder) fullJoin(n *ast.JoinTableExpr, before relation) (relation, error) {
	if n.Condition.On == nil {
		return relation{}, sqlerr.Unsupported("FULL OUTER JOIN without ON")
	}
	union := &logical.SetOperation{Kind: logical.Union, All: true}
	var joined relation
	for _, unmatched := range []bool{false, true} {
		left, right, err := b.joinSides(n, before, false)
		if err != nil {
			return relation{}, err
		}
		joined = beside(left, right)
		on, err := b.joinConditions(n, joined, left, right, nil)
		if err != nil {
			return relation{}, err
		}
		branch := logical.Query{Root: &logical.Join{Kind: logical.Left, Left: left.node, Right: right.node, On: on}}
		if unmatched {
			branch.Root = &logical.Join{Kind: logical.Anti, Left: right.node, Right: left.node, On: on}
		}
		for i, table := range joined.sources {
			for _, c := range table.columns {
				output := nullable(c.value)
				if unmatched && i < len(left.sources) {
					output = b.x.Literal(value.Value{}, output.Type)
				}
				branch.Outputs = append(branch.Outputs, output)
			}
		}
		union.Branches = append(union.Branches, branch)
	}
	joined = joined.withNulls()
	renamed := map[expr.ColumnID]*expr.Expr{}
	for _, table := range joined.sources {
		table.scan = nil
		for i, c := range table.columns {
			table.columns[i].value = b.columnLike(c.name, c.value)
			renamed[c.value.Column] = table.columns[i].value
			union.Columns = append(union.Columns, table.columns[i].value.Column)
		}
	}
	joined.node, joined.columns = union, slices.Clone(joined.columns)
	for i, c := range joined.columns {
		joined.columns[i].value = renamed[c.value.Column]
	}
	return joined, nil
}
