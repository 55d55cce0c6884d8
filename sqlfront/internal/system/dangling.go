package system

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/dolthub/go-mysql-server/sql"
	ast "github.com/dolthub/vitess/go/vt/sqlparser"

	"github.com/layersql/layersql/engine"
	"github.com/layersql/layersql/sqlfront/internal/codec"
	"github.com/layersql/layersql/sqlfront/internal/objects"
	"github.com/layersql/layersql/sqlfront/internal/syntax"
)

// builtIn are the databases that no catalog lists.
var builtIn = []string{Name, sql.InformationSchemaDatabaseName, "mysql", "performance_schema", "sys"}

// Dangling describes each foreign key and view that names a table which the catalog
// lacks. A recovery to a checkpoint leaves such, if the table was still staged.
// So can DROP TABLE, as in MySQL, which is why they do not count as damage.
func Dangling(catalog *engine.Catalog) (found []string, err error) {
	for _, database := range catalog.Databases() {
		for _, table := range catalog.Tables(database.Name) {
			definition, err := codec.Unmarshal[codec.Table](table.Definition())
			if err != nil {
				return nil, fmt.Errorf("table %s: %w", table.Name(), err)
			}
			for _, key := range definition.ForeignKeys {
				if parent := objects.Parent(&key); !exists(catalog, parent) {
					found = append(found, fmt.Sprintf("foreign key %s of %s names the missing table %s", key.Name, table.Name(), parent))
				}
			}
		}
		views, err := objects.Views.All(catalog, database.Name)
		if err != nil {
			return nil, err
		}
		for _, view := range views {
			for _, source := range sourcesOf(database.Name, view.Definition) {
				if !exists(catalog, source) {
					found = append(found, fmt.Sprintf("view %s.%s names the missing table %s", database.Name, view.Name, source))
				}
			}
		}
	}
	return found, nil
}

func exists(catalog *engine.Catalog, name engine.Name) bool {
	_, isTable := catalog.Table(name)
	return isTable || objects.Views.Has(catalog, name.Database, name.Table) || slices.Contains(builtIn, name.Folded().Database)
}

// sourcesOf returns the tables and views that a view of a database reads.
func sourcesOf(database string, view *codec.View) (sources []engine.Name) {
	statement, _, err := syntax.Parse(string(view.Query), syntax.NewMode(sql.NewSqlModeFromString(view.SQLMode)))
	if err != nil {
		return nil // Whoever reads the view is told why.
	}
	local := map[string]bool{"dual": true}
	syntax.Visit(statement.AST, func(node any) {
		switch n := node.(type) {
		case *ast.With:
			for _, expression := range n.Ctes {
				local[strings.ToLower(expression.As.String())] = true
			}
		case *ast.AliasedTableExpr:
			if table, ok := n.Expr.(ast.TableName); ok {
				sources = append(sources, engine.Name{Database: table.DbQualifier.String(), Table: table.Name.String()})
			}
		}
	})
	var named []engine.Name
	for _, source := range sources {
		isLocal := source.Database == "" && local[strings.ToLower(source.Table)]
		source.Database = cmp.Or(source.Database, database)
		if !isLocal && !slices.Contains(named, source) {
			named = append(named, source)
		}
	}
	return named
}
