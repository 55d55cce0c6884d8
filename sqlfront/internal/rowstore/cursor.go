package rowstore

import (
	"bytes"
	"context"

	"github.com/layersql/layersql/engine"
	"github.com/layersql/layersql/sqlfront/internal/codec"
)

// View says which of its own transaction's writes a read sees.
type View uint8

// The views.
const (
	// BeforeStatement hides the open statement's writes, so that it never meets its own output.
	BeforeStatement View = iota
	// BeforeScan hides only later writes, as a trigger needs.
	BeforeScan
	// Constraint hides nothing. It is for foreign keys, which lock rows alone at
	// every isolation level and always wait for them.
	Constraint
)

// Read describes a scan. A cursor keeps its slices.
type Read struct {
	Index   *Index // nil is the table's own order
	Ranges  []Range
	Reverse bool  // within each range; the ranges are read in the order given
	Columns []int // the positions of the only columns that will be used; nil is all
	View    View
	// Lazy says that the caller calls [codec.Row.Reach] before it reads a field, and reads it with [codec.Row.Load].
	Lazy bool

	// Lock is NoLock to read the snapshot, and otherwise reads the newest rows.
	// Rows to update or delete are read ForUpdate. Above READ COMMITTED the ranges
	// are locked too, as far as the cursor has got.
	Lock Lock
	Wait Wait

	// Match, if set, is the statement's condition. READ COMMITTED uses it to let go
	// of the rows that fail it. The cursor may still return such rows.
	Match func(*codec.Row) (bool, error)
	// SemiConsistent also passes over a locked row if its committed version fails
	// Match, as UPDATE does.
	SemiConsistent bool
}

// Everything is the ranges of a full scan.
var Everything = []Range{{}}

// cancelInterval is how many entries a cursor reads between looks at its context.
const cancelInterval = 1024

// Cursor reads rows. One value can serve scan after scan, and needs no closing.
type Cursor struct {
	search
	row       codec.Row
	scratch   batch
	restSpace []byte
}

// search is what a cursor has of one scan.
type search struct {
	ctx   context.Context
	txn   *Txn
	on    *engine.Txn
	table Table
	read  Read
	asOf  engine.Mark

	latest      bool // reads the newest state, not the snapshot
	locksRows   bool // false where a lock on the table covers them
	locksRanges bool
	covered     bool // entries have all the columns needed
	rechecks    bool // an entry may disagree with its row

	index, rows engine.Reader
	pending     []Range
	current     *Range
	entries     *engine.Cursor // nil between ranges
	visited     int
	lookahead   int             // see widenLookahead
	rest        engine.KeyRange // of the current range, what a locking read has yet to pass

	key    []byte
	record []byte
	err    error
}

// Scan starts c on a table. It takes the snapshot or the table's lock, as the read needs.
func (t *Txn) Scan(ctx context.Context, c *Cursor, table Table, read Read) error {
	if read.Index == nil {
		read.Index = table.Indexes[0]
	}
	if t.forked && !read.needsOnlySnapshot(table) {
		return errForked
	}
	if table.past != nil {
		read.Lock = NoLock
	}
	if c.txn != nil {
		c.search = search{}
	}
	c.ctx, c.txn, c.on, c.table, c.read, c.pending = ctx, t, t.on(table), table, read, read.Ranges
	c.latest = read.Lock != NoLock || table.temporary
	switch read.View {
	case BeforeStatement:
		c.asOf = t.statementStart(table)
	case BeforeScan:
		c.asOf = c.on.Mark()
	case Constraint:
		c.asOf = engine.Now
	}
	if c.latest {
		c.err = c.lockTable()
	} else {
		c.err = c.openSnapshot()
	}
	return c.Err()
}

func (c *Cursor) openSnapshot() (err error) {
	x := c.read.Index
	if c.index, err = c.on.Read(c.table.source, x.tree, c.asOf); err != nil || x.Kind == codec.Primary {
		return err
	}
	// A transaction's write replaces the newest version of a row, whose entries
	// need not be those in its snapshot. Such leftovers are skipped here.
	c.rechecks = c.on.Wrote()
	if c.covered = !c.rechecks && x.Covers(c.read.Columns); !c.covered {
		c.rows, err = c.on.Read(c.table.source, c.table.Indexes[0].tree, c.asOf)
	}
	return err
}

// Next moves to the next row. When it returns false, see Err.
func (c *Cursor) Next() bool {
	for c.err == nil {
		var found bool
		switch {
		case c.entries != nil:
			found, c.err = c.step()
		case len(c.pending) == 0:
			return false
		default:
			c.current, c.pending = &c.pending[0], c.pending[1:]
			found, c.err = c.enterRange()
		}
		if found && c.err == nil {
			c.txn.rowsRead++
			return true
		}
	}
	return false
}

// Row returns the row, which is good until the next call of Next.
func (c *Cursor) Row() *codec.Row { return &c.row }

// Key returns the row's key in the table, which is good until the next call of Next.
func (c *Cursor) Key() []byte { return c.key }

// Record returns the row as it is stored, unless its index alone has answered. The bytes never change.
func (c *Cursor) Record() []byte { return c.record }

// Forget lets go of the table and the pages that the last scan reached.
func (c *Cursor) Forget() {
	if c.txn != nil {
		c.row.Reset(c.table.Definition.Slots)
		c.search = search{}
		c.scratch, c.restSpace = batch{}, nil
	}
}

// Err returns the error that stopped the cursor.
func (c *Cursor) Err() error { return c.txn.explain(c.table, c.err) }

// enterRange reports true if the range is a point, and has a row.
func (c *Cursor) enterRange() (bool, error) {
	if err := c.refreshIndex(); err != nil {
		return false, err
	}
	if len(c.pending) > 0 {
		c.index.Prefetch(c.current.Lo, c.upcomingRanges)
	}
	if c.current.Point && c.locksRows {
		return c.lockPoint()
	}
	if !c.current.Point {
		c.entries = c.index.Cursor(c.current.Lo, c.current.Hi, c.read.Reverse)
		c.rest = engine.KeyRange{Lo: c.current.Lo, Hi: c.current.Hi, Reverse: c.read.Reverse}
		return false, nil
	}
	value, found, err := c.index.Get(c.current.Lo)
	if !found || err != nil {
		return false, err
	}
	return c.load(c.current.Lo, value)
}

// refreshIndex moves a read of the newest state on to what is newest now.
func (c *Cursor) refreshIndex() (err error) {
	if c.latest {
		c.index, err = c.on.ReadLatest(c.table.source, c.read.Index.tree, c.asOf)
	}
	return err
}

// step moves on by one entry, and reports whether that gave a row.
func (c *Cursor) step() (bool, error) {
	if c.visited++; c.visited%cancelInterval == 0 && c.ctx.Err() != nil {
		return false, c.ctx.Err()
	}
	if c.locksRows {
		return c.lockNext()
	}
	if !c.entries.Next() {
		return false, c.leaveRange()
	}
	key, value := c.entries.Key(), c.entries.Value()
	if ok, err := c.current.admitsEntry(c.read.Index, key, value); !ok || err != nil {
		return false, err
	}
	return c.load(key, value)
}

func (c *Cursor) leaveRange() error {
	err := c.entries.Err()
	c.entries = nil
	return err
}

// load makes an entry's row the cursor's, and reports whether it is in the range.
func (c *Cursor) load(key, value []byte) (found bool, err error) {
	x := c.read.Index
	if x.Kind == codec.Primary {
		c.key = key
	} else if c.key, err = x.rowKey(key, value); err != nil {
		return false, err
	}
	if c.covered {
		c.row.Reset(c.table.Definition.Slots)
		if err := x.fill(&c.row, key); err != nil {
			return false, err
		}
		return true, c.table.Indexes[0].fill(&c.row, c.key)
	}
	if x.Kind != codec.Primary {
		if value, found, err = c.fetch(key); !found || err != nil {
			return false, err
		}
	}
	c.record = value
	if c.read.Lazy && !c.latest && !c.rechecks && len(c.current.checks) == 0 {
		if err = c.row.Open(value, c.table.initial); err == nil && c.row.HasApart() {
			err = c.attachLarge()
		}
		return true, err
	}
	if err = c.row.Parse(value, c.table.initial); err == nil && c.row.HasApart() {
		err = c.attachLarge()
	}
	if err != nil {
		return false, err
	}
	if c.rechecks {
		c.scratch.reset()
		err := c.scratch.add(x, &c.row, c.key)
		if err != nil || len(c.scratch.entries) != 1 || !bytes.Equal(c.scratch.entries[0].key, key) {
			return false, err
		}
	}
	return c.current.admitsRow(x, &c.row)
}

// fetch reads the record that an entry of another index points to.
func (c *Cursor) fetch(entry []byte) (record []byte, found bool, err error) {
	if c.latest {
		if c.rows, err = c.on.ReadLatest(c.table.source, c.table.Indexes[0].tree, c.asOf); err != nil {
			return nil, false, err
		}
	}
	c.rows.Prefetch(c.key, func(yield func([]byte) bool) { c.upcomingRows(entry, yield) })
	record, found, err = c.rows.Get(c.key)
	if !found && err == nil && !c.latest && !c.rechecks {
		err = damaged(c.table, "index '%s' has an entry without a row", c.read.Index.Name)
	}
	return record, found, err
}
