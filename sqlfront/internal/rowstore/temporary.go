package rowstore

import (
	"context"
	"errors"
	"maps"

	"github.com/layersql/layersql/engine"
)

// temporaryCacheSize bounds the decoded pages of one connection's temporary tables.
const temporaryCacheSize = 8 << 20

// temporaries keeps a connection's temporary tables on a private node in memory.
//
// Their rows follow the connection's transaction and their definitions do not.
// So each table's rows have an engine transaction of their own, and definitions
// have another, which ends with the statement.
type temporaries struct {
	node        *engine.Node // nil until first used
	definitions *engine.Txn
	rows        map[engine.TableID]*engine.Txn // definitions, for a table that the open statement defines
	err         error                          // a failure to commit definitions, reported by the next commit
}

func (m *temporaries) open(ctx context.Context) error {
	if m.node != nil {
		return nil
	}
	options := engine.DefaultOptions()
	options.CacheSize, options.IngestSize = temporaryCacheSize, temporaryCacheSize
	options.CheckpointInterval, options.Retain = 0, 0
	node, err := engine.Open(context.WithoutCancel(ctx), "mem://", options)
	if err == nil {
		*m = temporaries{node: node, definitions: node.Begin(), rows: make(map[engine.TableID]*engine.Txn)}
	}
	return err
}

func (m *temporaries) close() error {
	if m.node != nil {
		m.node.Crash() // Nothing is worth a last checkpoint.
	}
	err := m.err
	*m = temporaries{}
	return err
}

func (m *temporaries) table(name engine.Name) (*engine.Table, bool) {
	if m.node == nil {
		return nil, false
	}
	return m.definitions.Catalog().Table(name)
}

func (m *temporaries) rowsOf(id engine.TableID) *engine.Txn {
	txn, ok := m.rows[id]
	if !ok {
		txn = m.node.Begin()
		m.rows[id] = txn
	}
	return txn
}

// define moves a table into the open statement's change of definitions.
func (m *temporaries) define(id engine.TableID) (err error) {
	if txn, ok := m.rows[id]; ok && txn != m.definitions {
		_, err = txn.Commit(context.Background(), 0)
	}
	m.rows[id] = m.definitions
	return err
}

// ensureDatabase stages the private node's counterpart of a database.
func (m *temporaries) ensureDatabase(name string) error {
	if _, ok := m.definitions.Catalog().Database(name); ok {
		return nil
	}
	return m.definitions.CreateDatabase(name, nil)
}

func (m *temporaries) commitDefinitions() {
	if m.node != nil {
		_, err := m.definitions.Commit(context.Background(), 0)
		m.err = errors.Join(m.err, err)
		m.forgetDefined()
	}
}

func (m *temporaries) rollbackDefinitions() {
	if m.node != nil {
		m.definitions.Rollback()
		m.forgetDefined()
	}
}

func (m *temporaries) forgetDefined() {
	maps.DeleteFunc(m.rows, func(_ engine.TableID, txn *engine.Txn) bool { return txn == m.definitions })
}

func (m *temporaries) marks() map[engine.TableID]engine.Mark {
	if len(m.rows) == 0 {
		return nil
	}
	marks := make(map[engine.TableID]engine.Mark, len(m.rows))
	for id, txn := range m.rows {
		marks[id] = txn.Mark()
	}
	return marks
}

func (m *temporaries) rollbackTo(marks map[engine.TableID]engine.Mark) {
	if len(m.rows) == 0 {
		return
	}
	for id, txn := range m.rows {
		mark, ok := marks[id]
		switch {
		case txn == m.definitions:
		case !ok:
			txn.Rollback()
			delete(m.rows, id)
		case mark < txn.Mark():
			txn.RollbackTo(mark)
		}
	}
}

func (m *temporaries) commit() error {
	if m.node == nil {
		return nil
	}
	m.commitDefinitions()
	err := m.err
	for _, txn := range m.rows {
		_, failure := txn.Commit(context.Background(), 0)
		err = errors.Join(err, failure)
	}
	clear(m.rows)
	m.err = nil
	return err
}

// HasTemporary reports whether a temporary table has a name, and so hides any other.
func (t *Txn) HasTemporary(name engine.Name) bool {
	_, ok := t.temporary.table(name)
	return ok
}

// HasTemporaries reports whether the connection has ever made a temporary table.
func (t *Txn) HasTemporaries() bool { return t.temporary.node != nil }
