package engine

import "slices"

// Fork returns a transaction in which another goroutine may [Txn.Read] this one's snapshot, until
// [Txn.Join] ends it. It returns nil if there is no snapshot, or if this one has locked or changed anything.
func (t *Txn) Fork() *Txn {
	if t.snapshot == nil || len(t.locked) > 0 || t.Wrote() || len(t.staging.changes) > 0 || t.Err() != nil {
		return nil
	}
	t.snapshot.Generation.Pins.Add(1)
	return &Txn{node: t.node, snapshot: t.snapshot, at: t.at, unlocked: t.unlocked}
}

// Join ends a fork that is no longer in use. The tables that it read count as read by this transaction.
func (t *Txn) Join(fork *Txn) {
	for _, table := range fork.read {
		if t.snapshot == fork.snapshot && !slices.Contains(t.read, table) {
			t.read = append(t.read, table)
		}
	}
	fork.Rollback()
}
