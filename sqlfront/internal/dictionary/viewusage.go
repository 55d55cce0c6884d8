package dictionary

import (
	"cmp"
	"slices"

	ast "github.com/dolthub/vitess/go/vt/sqlparser"

	"github.com/layersql/layersql/engine"
	"github.com/layersql/layersql/sqlfront/internal/syntax"
)

// viewTableUsageTable lists the tables and views that each view's own text reads, of those that the account sees.
var viewTableUsageTable = perRelation(view|namesOnly, slices.Concat(columns{
	identifier("VIEW_CATALOG"), identifier("VIEW_SCHEMA"), identifier("VIEW_NAME"),
}, ofTable), func(s *Source, r *relation) (rows []row, _ error) {
	spec, _, err := parseView(r)
	if err != nil {
		return nil, err
	}
	for _, name := range namedTables(spec.ViewExpr, r.name.Database) {
		used, err := s.relation(name, baseTable|view|namesOnly, false)
		if err != nil {
			return nil, err
		}
		if used != nil {
			rows = append(rows, slices.Concat(r.identity(), used.identity()))
		}
	}
	return rows, nil
})

// namedTables returns each name in a query's FROM clauses once, but for those that a WITH defines.
func namedTables(query ast.SelectStatement, database string) (names []engine.Name) {
	common := map[string]bool{}
	syntax.Visit(query, func(node any) {
		if n, ok := node.(*ast.CommonTableExpr); ok {
			common[n.As.String()] = true
		}
	})
	syntax.Visit(query, func(node any) {
		source, ok := node.(*ast.AliasedTableExpr)
		if !ok {
			return
		}
		if table, ok := source.Expr.(ast.TableName); ok && (!table.DbQualifier.IsEmpty() || !common[table.Name.String()]) {
			name := engine.Name{Database: cmp.Or(table.DbQualifier.String(), database), Table: table.Name.String()}
			if !slices.ContainsFunc(names, func(other engine.Name) bool { return other.Folded() == name.Folded() }) {
				names = append(names, name)
			}
		}
	})
	return names
}
