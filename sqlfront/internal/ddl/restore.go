package ddl

import (
	"strings"

	"github.com/dolthub/go-mysql-server/sql"

	"github.com/layersql/layersql/engine"
	"github.com/layersql/layersql/sqlfront/internal/codec"
	"github.com/layersql/layersql/sqlfront/internal/objects"
	"github.com/layersql/layersql/sqlfront/internal/rowstore"
	"github.com/layersql/layersql/sqlfront/internal/sqlerr"
)

// Restore stages a table with the rows, indexes and checks that another had at a
// point, and without its foreign keys and triggers. txn must have an open statement
// of kind DDL. The caller has checked privileges.
func Restore(ctx *sql.Context, txn *rowstore.Txn, from engine.Name, at engine.Point, to engine.Name) error {
	r := &run{Environment: Environment{Txn: txn, Links: new(objects.Cache)}, ctx: ctx}
	if err := r.claim(to, false); err != nil {
		return err
	}
	return txn.Restore(ctx, from, at, to, func(table *codec.Table) error {
		table.ForeignKeys = nil
		return r.renameChecks(table, from, to)
	})
}

// renameChecks calls after the new table those that were called after the old. If a
// name is then taken, as it is while the old table lives, all are numbered afresh.
func (r *run) renameChecks(table *codec.Table, from, to engine.Name) error {
	var names []*string
	for i := range table.Checks {
		name := &table.Checks[i].Name
		if rest, ok := strings.CutPrefix(*name, from.Table+checkInfix); ok {
			*name = to.Table + checkInfix + rest
		}
		names = append(names, name)
	}
	if err := r.checkConstraintNames(to, table); sqlerr.Is(err, duplicateCheck) {
		for _, name := range names {
			*name = ""
		}
	}
	if err := number(names, to.Table+checkInfix); err != nil {
		return err
	}
	return r.checkConstraintNames(to, table)
}
