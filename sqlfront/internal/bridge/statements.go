package bridge

import (
	"slices"
	"strings"

	"github.com/dolthub/go-mysql-server/sql"
	"github.com/dolthub/go-mysql-server/sql/planbuilder"
	"github.com/dolthub/go-mysql-server/sql/rowexec"
	"github.com/dolthub/go-mysql-server/sql/types"
	ast "github.com/dolthub/vitess/go/vt/sqlparser"

	"github.com/layersql/layersql/sqlfront/internal/result"
	"github.com/layersql/layersql/sqlfront/internal/syntax"
)

// replication are the forms of SHOW that list nothing on a server without a binary log.
var replication = []string{"replica status", "slave status", "binary log status", "master status", "binary logs"}

// Needs returns the global privileges that a statement needs. It reports false for one that Run does not take.
func Needs(statement ast.Statement) ([]sql.PrivilegeType, bool) {
	switch s := statement.(type) {
	case *ast.ShowPrivileges:
		return nil, true
	case *ast.CreateSpatialRefSys:
		return []sql.PrivilegeType{sql.PrivilegeType_Super}, true
	case *ast.Show:
		return []sql.PrivilegeType{sql.PrivilegeType_ReplicationClient}, slices.Contains(replication, strings.ToLower(s.Type))
	}
	return nil, false
}

// Run has the library carry out a statement. The table has no columns if that gives no rows.
func Run(ctx *sql.Context, s *syntax.Statement) (table result.Table, _ error) {
	binder := planbuilder.New(ctx, emptyCatalog(), nil)
	binder.DisableAuth()
	node, _, err := binder.BindOnly(s.AST, s.Text, nil)
	if err != nil {
		return table, err
	}
	iter, err := rowexec.NewBuilder(nil, sql.EngineOverrides{}).Build(ctx, node, nil)
	if err != nil {
		return table, err
	}
	if schema := node.Schema(ctx); !types.IsOkResultSchema(schema) {
		table.Columns = columnsOf(schema)
	}
	table.Rows, err = collect(ctx, iter, table.Columns)
	return table, err
}
