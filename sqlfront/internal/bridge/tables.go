package bridge

import (
	"strings"

	"github.com/dolthub/go-mysql-server/sql"
	"github.com/dolthub/go-mysql-server/sql/analyzer"
	"github.com/dolthub/go-mysql-server/sql/information_schema"

	"github.com/layersql/layersql/engine"
	"github.com/layersql/layersql/sqlfront/internal/bind"
	"github.com/layersql/layersql/sqlfront/internal/expr"
	"github.com/layersql/layersql/sqlfront/internal/logical"
	"github.com/layersql/layersql/sqlfront/internal/result"
	"github.com/layersql/layersql/sqlfront/internal/value"
)

func emptyCatalog() *analyzer.Catalog {
	return analyzer.NewCatalog(sql.NewDatabaseProvider(), sql.EngineOverrides{})
}

// Tables returns those of the library's information_schema, and of some other databases of the library's.
func Tables(others ...sql.Database) (tables []*bind.Virtual, _ error) {
	ctx, catalog := sql.NewEmptyContext(), emptyCatalog()
	for _, database := range append(others, information_schema.NewInformationSchemaDatabase()) {
		names, err := database.GetTableNames(ctx)
		if err != nil {
			return nil, err
		}
		for _, name := range names {
			table, found, err := database.GetTableInsensitive(ctx, name)
			if err != nil {
				return nil, err
			}
			if reader, ok := table.(sql.CatalogTable); ok {
				table = reader.AssignCatalog(catalog)
			}
			if found {
				tables = append(tables, virtual(engine.Name{Database: database.Name(), Table: name}, table, columnsOf(table.Schema(ctx))))
			}
		}
	}
	return tables, nil
}

func virtual(name engine.Name, table sql.Table, columns []result.Column) *bind.Virtual {
	return bind.NewVirtual(name, columns, func(env *expr.Env, _ []logical.Equality) ([][]value.Value, error) {
		if strings.HasPrefix(name.Table, "help_") || name.Table == information_schema.ColumnStatisticsTableName {
			return nil, nil // The library defines them, and has nothing to read them from.
		}
		partitions, err := table.Partitions(env.Ctx)
		if err != nil {
			return nil, err
		}
		return collect(env.Ctx, sql.NewTableRowIter(env.Ctx, table, partitions), columns)
	})
}

// columnsOf makes every column nullable, since the library's rows do not keep to its schemas.
func columnsOf(schema sql.Schema) (columns []result.Column) {
	for _, c := range schema {
		columns = append(columns, result.Column{Name: c.Name, Type: value.TypeOf(c.Type), Nullable: true})
	}
	return columns
}

func collect(ctx *sql.Context, iter sql.RowIter, columns []result.Column) ([][]value.Value, error) {
	rows, err := sql.RowIterToRows(ctx, iter)
	if err != nil {
		return nil, err
	}
	converted := make([][]value.Value, len(rows))
	for n, row := range rows {
		converted[n] = make([]value.Value, len(columns))
		for i, c := range columns {
			if converted[n][i], err = value.FromLibrary(row[i], c.Type); err != nil {
				return nil, err
			}
		}
	}
	return converted, nil
}
