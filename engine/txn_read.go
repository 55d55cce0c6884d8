package engine

import (
	"bytes"
	"cmp"
	"errors"
	"iter"
	"slices"

	"github.com/layersql/layersql/engine/internal/state"
	"github.com/layersql/layersql/engine/internal/writeset"
	"github.com/layersql/layersql/layered"
)

// Catalog returns the newest catalog, with the transaction's own DDL.
func (t *Txn) Catalog() *Catalog { return t.catalogOf(t.newest()) }

func (t *Txn) catalogOf(s *state.State) *Catalog {
	if s.Unsettled != nil && t.doubtful == nil {
		t.doubtful = checkSettled(s, 0)
	}
	return (*Catalog)(s.Catalog)
}

// Settled fails if the transaction has been given a catalog while [Node.Settled]
// would have failed, or in place of a past one that cannot be read. What it found
// there, or did not, must not be passed on.
func (t *Txn) Settled() error { return t.doubtful }

// Snapshot takes the transaction's snapshot, if it has none, and returns its
// catalog. A transaction with DDL of its own gets [Txn.Catalog].
func (t *Txn) Snapshot() *Catalog {
	if t.takeSnapshot(); len(t.staging.changes) > 0 {
		return t.Catalog()
	}
	return t.catalogOf(t.snapshot)
}

func (t *Txn) takeSnapshot() {
	t.noteUse()
	switch {
	case t.snapshot != nil:
	case t.ReadsPast():
		t.snapshot = t.pinPast()
	default:
		t.snapshot = t.node.pin()
	}
}

// HasSnapshot reports whether the transaction has taken its snapshot.
func (t *Txn) HasSnapshot() bool { return t.snapshot != nil }

// ReleaseSnapshot lets the next read take a new snapshot.
func (t *Txn) ReleaseSnapshot() {
	if t.snapshot != nil {
		t.snapshot.Generation.Pins.Add(-1)
		t.snapshot = nil
	}
}

// newest returns the state on which locks and writes act.
func (t *Txn) newest() *state.State {
	if t.unlocked {
		t.takeSnapshot()
		return t.snapshot
	}
	return t.staged(t.node.state.Load())
}

// Read opens a tree as the snapshot has it, with the transaction's writes before
// asOf on top. It takes the snapshot if there is none.
func (t *Txn) Read(table *Table, tree TreeID, asOf Mark) (Reader, error) {
	if t.staging.defines(table.ID()) {
		return t.ReadLatest(table, tree, asOf)
	}
	had := t.HasSnapshot()
	t.takeSnapshot()
	if err := t.Err(); err != nil {
		return Reader{}, err
	}
	if err := checkSettled(t.snapshot, table.ID()); err != nil {
		return Reader{}, err
	}
	c := t.snapshot.Live(table.ID())
	if c == nil || !tableOf(c.Table).SameDefinition(table) {
		if had {
			return Reader{}, errTableChanged(table)
		}
		t.ReleaseSnapshot()
		return Reader{}, errReplan(table)
	}
	for _, held := range t.locked {
		if held.table.inner().SameNameOrID(table.inner()) && !held.table.SameDefinition(table) {
			return Reader{}, errTableChanged(table)
		}
	}
	if !slices.Contains(t.read, table) {
		t.read = append(t.read, table)
	}
	if t.unlocked {
		return t.reader(c, tree, asOf, nil) // The snapshot stands in for the newest state.
	}
	return t.reader(c, tree, asOf, t.snapshot)
}

// ReadLatest is Read on the newest committed state, for keys that are or will be locked.
func (t *Txn) ReadLatest(table *Table, tree TreeID, asOf Mark) (Reader, error) {
	if t.unlocked {
		return t.Read(table, tree, asOf)
	}
	if err := t.Err(); err != nil {
		return Reader{}, err
	}
	base := t.node.state.Load()
	if !slices.Contains(t.pinned, base.Generation) {
		base = t.node.pin()
		t.pinned = append(t.pinned, base.Generation)
	}
	if err := checkSettled(base, table.ID()); err != nil {
		return Reader{}, err
	}
	c := t.staged(base).Live(table.ID())
	if t.staging.defines(table.ID()) && c != nil {
		return t.reader(c, tree, asOf, nil)
	}
	if c == nil || !tableOf(c.Table).SameDefinition(table) {
		return Reader{}, errReplan(table)
	}
	return t.reader(c, tree, asOf, base)
}

func (t *Txn) reader(c *state.Incarnation, id TreeID, asOf Mark, base *state.State) (Reader, error) {
	tree := c.Tree(id)
	if tree == nil {
		return Reader{}, errNoTree(tableOf(c.Table), id)
	}
	return Reader{txn: t, id: writeset.Tree{Table: c.Table.ID(), ID: id}, tree: tree, asOf: asOf, base: base}, nil
}

// Reader is one tree at one moment, under a transaction's own writes.
type Reader struct {
	txn  *Txn
	id   writeset.Tree
	tree *state.Tree
	asOf Mark
	base *state.State // nil if no other transaction's commit can matter
}

// Get returns a key's value.
func (r Reader) Get(key []byte) (value []byte, found bool, err error) {
	own, err := r.txn.writes.Get(r.id, key, r.asOf)
	if err != nil {
		return nil, false, r.txn.explain(err)
	} else if own != nil {
		return own.Value, !own.Delete, nil
	}
	if value, found, err = r.tree.Get(key); err != nil {
		return nil, false, r.txn.explain(err)
	}
	return value, found, nil
}

// Prefetch says that key is about to be read, and then those that upcoming yields.
// It calls upcoming only if the store is distant and the key's page is not cached.
func (r Reader) Prefetch(key []byte, upcoming iter.Seq[[]byte]) { r.tree.Prefetch(key, upcoming) }

func (t *Txn) explain(err error) error {
	if err != nil && errors.Is(err, writeset.ErrSpill) {
		return errorf(TooLarge, "%w: free space in the temporary directory, or commit in smaller parts", err)
	}
	if missing, ok := errors.AsType[*missingPack](err); ok && t.ReadsPast() && t.snapshot != nil {
		return t.explainPast(missing)
	}
	return t.node.explain(t.node.life, err)
}

// Stale reports whether the Reader has missed a commit to its tree.
func (r Reader) Stale() bool {
	now := r.txn.node.state.Load()
	if r.base == nil || r.base == now {
		return false
	}
	tree := now.Live(r.id.Table).Tree(r.id.ID)
	return tree == nil || tree.Written != r.tree.Written
}

// Estimate returns about how many keys the tree has, without I/O.
func (r Reader) Estimate() int64 { return r.tree.Estimate() + r.txn.writes.Keys(r.id) }

// EstimateRange returns about how many committed keys lie in [lo, hi), where nil is open.
func (r Reader) EstimateRange(lo, hi []byte) (int64, error) {
	keys, err := r.tree.EstimateRange(lo, hi)
	return keys, r.txn.explain(err)
}

// Sample returns n committed keys, or none of an empty tree, as [layered.Tree.Sample] does.
func (r Reader) Sample(n int) ([][]byte, error) {
	keys, err := r.tree.Sample(n)
	return keys, r.txn.explain(err)
}

// KeyAfter returns a committed key, or nil, as [layered.Tree.KeyAfter] does.
func (r Reader) KeyAfter(from []byte, n int64) []byte { return r.tree.KeyAfter(from, n) }

// Cursor returns a cursor before the first key of [lo, hi) or, in reverse, after
// the last. A nil bound is open. It keeps neither slice, and needs no closing.
func (r Reader) Cursor(lo, hi []byte, reverse bool) *Cursor {
	c := &Cursor{txn: r.txn, committed: r.tree.Cursor(lo, hi, reverse), reverse: reverse}
	c.own.Start(&r.txn.writes, r.id, r.asOf, lo, hi, reverse)
	return c
}

// Cursor visits a range of a [Reader] in order.
type Cursor struct {
	txn        *Txn
	key, value []byte
	reverse    bool

	committed *layered.Cursor
	// ahead means that committed is at a key not yet visited, or has ended.
	ahead, ended bool
	own          writeset.Cursor
}

// Next moves to the next key. It returns false at the end and after an error.
func (c *Cursor) Next() bool {
	for {
		if !c.ahead {
			c.ahead, c.ended = true, !c.committed.Next()
		}
		if c.ended && c.committed.Err() != nil {
			return false
		}
		own := c.own.Peek(c.key)
		if c.own.Err() != nil {
			return false
		}
		if !c.ended {
			order := 0
			if own != nil {
				order = bytes.Compare(c.committed.Key(), own.Key)
			}
			if own == nil || order != 0 && (order > 0) == c.reverse {
				c.key, c.value, c.ahead = c.committed.Key(), c.committed.Value(), false
				return true
			}
			c.ahead = order != 0
		} else if own == nil {
			return false
		}
		c.own.Skip()
		if c.key, c.value = own.Key, own.Value; !own.Delete {
			return true
		}
	}
}

// Key returns the current key, which stays valid.
func (c *Cursor) Key() []byte { return c.key }

// Value returns the current value, which stays valid.
func (c *Cursor) Value() []byte { return c.value }

// Err returns the error that ended the cursor, if one did.
func (c *Cursor) Err() error { return c.txn.explain(cmp.Or(c.committed.Err(), c.own.Err())) }
