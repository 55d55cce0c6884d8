package record

import (
	"bytes"
	"errors"
	"slices"

	"github.com/layersql/layersql/engine/internal/coding"
	"github.com/layersql/layersql/epoch"
	"github.com/layersql/layersql/prepare"
)

// Kind says what a record does. The numbers are stored.
type Kind uint8

// The kinds of record, each with the fields that it uses.
const (
	Commit           Kind = iota + 1 // Changes, then Writes
	Prepare                          // XID, Payload
	CommitPrepared                   // XID
	RollbackPrepared                 // XID
	Publish                          // Name, Epoch
	Advance                          // Epoch
	AddPin                           // Pin
	RemovePin                        // Pin.Name
	CommitMerged                     // Base and Merged, then Writes
)

// Record is one atomic change to a node's state.
type Record struct {
	Kind    Kind
	Changes []Change
	Writes  []TreeWrites
	XID     prepare.XID
	Payload []byte // an encoded Branch
	Name    epoch.Name
	Epoch   epoch.Epoch
	Pin     Pin
	Merged  []MergedTree
	// Base is the timestamp of the state whose trees were merged into.
	Base prepare.Timestamp
}

// Append encodes the record.
func (c *Record) Append(data []byte) []byte {
	w := &coding.Writer{Data: data}
	w.Uint(uint64(c.Kind))
	switch c.Kind {
	case Commit:
		coding.WriteList(w, c.Changes, writeChange)
		writeTrees(w, c.Writes)
	case Prepare:
		WriteXID(w, c.XID)
		w.Bytes(c.Payload)
	case CommitPrepared, RollbackPrepared:
		WriteXID(w, c.XID)
	case Publish:
		WriteName(w, c.Name)
		w.Uint(uint64(c.Epoch))
	case Advance:
		w.Uint(uint64(c.Epoch))
	case AddPin:
		WritePin(w, c.Pin)
	case RemovePin:
		w.Text(c.Pin.Name)
	case CommitMerged:
		w.Uint(uint64(c.Base))
		coding.WriteList(w, c.Merged, writeMergedTree)
		writeTrees(w, c.Writes)
	}
	return w.Data
}

// Decode reads what Append wrote.
func Decode(data []byte) (*Record, error) {
	r := coding.NewReader(data)
	c := &Record{Kind: Kind(r.UintUpTo(uint64(CommitMerged)))}
	switch c.Kind {
	case Commit:
		c.Changes = coding.ReadList(r, readChange)
		c.Writes = coding.ReadList(r, readTreeWrites)
	case Prepare:
		c.XID, c.Payload = ReadXID(r), bytes.Clone(r.Bytes())
	case CommitPrepared, RollbackPrepared:
		c.XID = ReadXID(r)
	case Publish:
		c.Name, c.Epoch = ReadName(r), epoch.Epoch(r.Uint())
	case Advance:
		c.Epoch = epoch.Epoch(r.Uint())
	case AddPin:
		c.Pin = ReadPin(r)
	case RemovePin:
		c.Pin.Name = r.Text()
	case CommitMerged:
		c.Base, c.Merged = prepare.Timestamp(r.Uint()), coding.ReadList(r, readMergedTree)
		c.Writes = coding.ReadList(r, readTreeWrites)
	default:
		r.Fail(errors.New("a record has no kind"))
	}
	return c, r.Finish()
}

// Grows reports whether the record may add data. One that does not is taken on a
// full disk: it deletes or drops, or settles what was taken before.
func (c *Record) Grows() bool {
	puts := func(t TreeWrites) bool { return slices.ContainsFunc(t.Writes, func(w Write) bool { return !w.Delete }) }
	return c.Kind == Prepare || c.Kind == AddPin ||
		slices.ContainsFunc(c.Writes, puts) || slices.ContainsFunc(c.Changes, Change.grows)
}

// WriteXID encodes an xid.
func WriteXID(w *coding.Writer, x prepare.XID) {
	w.Int(x.Format)
	w.Text(x.Global)
	w.Text(x.Branch)
}

// ReadXID decodes an xid.
func ReadXID(r *coding.Reader) prepare.XID {
	return prepare.XID{Format: r.Int(), Global: r.Text(), Branch: r.Text()}
}

// WriteName encodes a table's name.
func WriteName(w *coding.Writer, n epoch.Name) {
	w.Text(n.Database)
	w.Text(n.Table)
}

// ReadName decodes a table's name.
func ReadName(r *coding.Reader) epoch.Name { return epoch.Name{Database: r.Text(), Table: r.Text()} }
