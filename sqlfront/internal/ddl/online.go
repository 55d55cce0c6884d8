package ddl

import (
	"slices"

	ast "github.com/dolthub/vitess/go/vt/sqlparser"

	"github.com/layersql/layersql/engine"
	"github.com/layersql/layersql/sqlfront/internal/rowstore"
	"github.com/layersql/layersql/sqlfront/internal/sqlerr"
	"github.com/layersql/layersql/sqlfront/internal/syntax"
)

const mustBlock sqlerr.Code = 1846

// lockToAlter is lock, but lets the table's writers go on if the statement may build
// an index. Whatever changes the table then locks it when it must.
func (r *run) lockToAlter(name engine.Name, clauses []*ast.DDL) (rowstore.Table, error) {
	addsIndex := slices.ContainsFunc(clauses, func(c *ast.DDL) bool { return c.IndexSpec != nil && c.IndexSpec.Action == ast.CreateStr })
	if asked := r.statement.Writers; asked == syntax.WritersWait || asked == syntax.WritersUnspecified && !addsIndex {
		return r.lock(name)
	}
	table, found, err := r.find(name)
	if err != nil {
		return table, err
	}
	if !found {
		return table, r.errNoTable(name)
	}
	return table, r.Txn.HoldDefinition(r.ctx, table)
}

// checkOnline refuses LOCK=NONE for a change whose writers would wait while it goes through the rows.
func (d *draft) checkOnline(rewrites bool) error {
	var reason string
	switch {
	case d.statement.Writers != syntax.WritersGoOn || d.temporary:
		return nil
	case rewrites:
		reason = "The change rewrites the table"
	case d.hasUnverifiedChecks():
		reason = "Adding a check constraint or changing partitions reads every row"
	case d.checksForeignKeys() && slices.ContainsFunc(d.foreignKeys, func(key *foreignKey) bool { return !key.existed }):
		reason = "Adding foreign keys needs foreign_key_checks=OFF"
	default:
		return nil
	}
	refusal := sqlerr.New(mustBlock, "LOCK=NONE is not supported. Reason: %s. Try LOCK=SHARED.", reason)
	refusal.State = "0A000"
	return refusal
}
