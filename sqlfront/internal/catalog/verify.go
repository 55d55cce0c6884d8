package catalog

import (
	"context"

	"github.com/layersql/layersql/sqlfront/internal/rowstore"
)

// Verify checks the indexes of every table in the transaction's snapshot against
// its rows, and returns the number of tables.
func Verify(ctx context.Context, txn *rowstore.Txn) (tables int, err error) {
	snapshot := txn.Engine().Snapshot()
	for _, database := range snapshot.Databases() {
		for _, source := range snapshot.Tables(database.Name) {
			stored, err := txn.OpenSource(source)
			if err == nil {
				err = txn.Verify(ctx, stored)
			}
			if err != nil {
				return tables, err
			}
			tables++
		}
	}
	return tables, nil
}
