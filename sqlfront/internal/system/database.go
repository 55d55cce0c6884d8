package system

import (
	"github.com/layersql/layersql/engine"
	"github.com/layersql/layersql/sqlfront/internal/bind"
	"github.com/layersql/layersql/sqlfront/internal/expr"
	"github.com/layersql/layersql/sqlfront/internal/logical"
	"github.com/layersql/layersql/sqlfront/internal/value"
)

// Name is the name of the system database.
const Name = "layersql"

// Tables returns those of a node's system database.
func Tables(node *engine.Node) (tables []*bind.Virtual) {
	for name, v := range views {
		rows := func(env *expr.Env, _ []logical.Equality) ([][]value.Value, error) { return v.rows(env.Ctx, node) }
		tables = append(tables, bind.NewVirtual(engine.Name{Database: Name, Table: name}, v.columns, rows))
	}
	return tables
}
