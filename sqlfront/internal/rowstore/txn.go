package rowstore

import (
	"context"

	"github.com/layersql/layersql/engine"
	"github.com/layersql/layersql/sqlfront/internal/codec"
)

// Txn is a connection's transaction, over the node's tables and the connection's
// temporary ones. After Commit, Prepare or Rollback it is the next transaction.
type Txn struct {
	node      *engine.Node
	main      *engine.Txn
	temporary temporaries
	pasts     map[engine.Timestamp]*engine.Txn // that the open statement reads
	frames    []frame                          // frames[0] stands for no statement
	rowsRead  int64
	forked    bool

	// Scratch space, so that a write allocates only what the engine keeps.
	batch batch
	seen  codec.Row
	probe [1]Range // of Finds
}

// NewTxn returns a connection's transaction.
func NewTxn(n *engine.Node) *Txn {
	return &Txn{node: n, main: n.Begin(), frames: make([]frame, 1, 2)}
}

// Node returns the node that holds the permanent tables.
func (t *Txn) Node() *engine.Node { return t.node }

// Engine returns the transaction over the permanent tables. It must be ended only through t.
func (t *Txn) Engine() *engine.Txn { return t.main }

// Snapshot takes the transaction's snapshot now, if it has none.
func (t *Txn) Snapshot() { t.main.Snapshot() }

// Savepoint is a point in a transaction to which it can return.
type Savepoint struct {
	main      engine.Mark
	temporary map[engine.TableID]engine.Mark
}

// Savepoint returns the present point.
func (t *Txn) Savepoint() Savepoint {
	return Savepoint{t.main.Mark(), t.temporary.marks()}
}

// RollbackTo undoes the work since a savepoint of this transaction. Locks stay.
func (t *Txn) RollbackTo(s Savepoint) {
	if s.main < t.main.Mark() {
		t.main.RollbackTo(s.main)
	}
	t.temporary.rollbackTo(s.temporary)
}

// Commit ends the transaction, as [engine.Txn.Commit] does.
func (t *Txn) Commit(ctx context.Context, at engine.Timestamp) (engine.Timestamp, error) {
	committed, err := t.main.Commit(ctx, at)
	return committed, t.ended(err)
}

// Prepare hands the transaction to the node, as [engine.Txn.Prepare] does. Rows of
// temporary tables cannot leave the connection, and are committed.
func (t *Txn) Prepare(ctx context.Context, xid engine.XID, at engine.Timestamp) (engine.Timestamp, error) {
	prepared, err := t.main.Prepare(ctx, xid, at)
	if kind := engine.KindOf(err); kind == engine.TimestampRule || kind == engine.DuplicateXID {
		return prepared, err
	}
	return prepared, t.ended(err)
}

// Rollback ends the transaction and undoes its work.
func (t *Txn) Rollback() {
	t.main.Rollback()
	t.temporary.rollbackDefinitions()
	t.temporary.rollbackTo(nil)
	t.restartFrames()
}

// ended gives the temporary tables the outcome of the permanent ones.
func (t *Txn) ended(err error) error {
	if err == nil {
		err = t.temporary.commit()
	}
	t.temporary.rollbackTo(nil)
	t.restartFrames()
	return err
}

// restartFrames moves statements that outlive a transaction into the next.
func (t *Txn) restartFrames() {
	if len(t.frames) == 1 {
		t.releasePasts()
	}
	for i := range t.frames {
		t.frames[i].start, t.frames[i].staged = t.Savepoint(), nil
	}
}

// Close rolls back and drops the temporary tables. The Txn can then be used again.
func (t *Txn) Close() error {
	t.Rollback()
	clear(t.frames)
	t.frames = t.frames[:1]
	t.releasePasts()
	t.main.ReadAt(engine.Point{})
	return t.temporary.close()
}

// RowsRead returns how many rows its cursors have given, over all its transactions.
func (t *Txn) RowsRead() int64 { return t.rowsRead }

// on returns the engine transaction that reaches a table.
func (t *Txn) on(table Table) *engine.Txn {
	if table.past != nil {
		return table.past
	}
	if table.temporary {
		return t.temporary.rowsOf(table.source.ID())
	}
	return t.main
}

// statementStart returns the mark below which lie the writes of earlier statements.
func (t *Txn) statementStart(table Table) engine.Mark {
	switch {
	case len(t.frames) == 1 || table.past != nil:
		return t.on(table).Mark()
	case table.temporary:
		return t.frame().start.temporary[table.source.ID()]
	}
	return t.frame().start.main
}
