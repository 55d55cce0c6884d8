package rowstore

import "github.com/layersql/layersql/engine"

// EstimateRows returns roughly how many rows a table has now. It takes no snapshot and no lock.
func (t *Txn) EstimateRows(table Table) (int64, error) {
	rows, err := t.on(table).ReadLatest(table.source, table.Indexes[0].tree, engine.Now)
	if kind := engine.KindOf(err); kind == engine.Replan || kind == engine.TableChanged {
		return 0, nil // Only a snapshot still has the table.
	}
	if err != nil {
		return 0, t.note(err)
	}
	return rows.Estimate(), nil
}
