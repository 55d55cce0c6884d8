package bind

import (
	ast "github.com/dolthub/vitess/go/vt/sqlparser"

	"github.com/layersql/layersql/sqlfront/internal/sqlerr"
)

func (b *binder) jsonTable(*ast.JSONTableExpr) (relation, error) {
	return relation{}, sqlerr.Unsupported("JSON_TABLE")
}
