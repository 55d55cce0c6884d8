package record

import (
	"bytes"
	"math"

	"github.com/layersql/layersql/engine/internal/coding"
	"github.com/layersql/layersql/engine/internal/lock"
	"github.com/layersql/layersql/epoch"
)

// TreeID tells the trees of one table apart.
type TreeID uint32

// Marks are the highest numbers that a table's counters had issued.
type Marks struct{ AutoIncrement, RowID uint64 }

// Write is the new state of one key.
type Write struct {
	Key, Value []byte
	Delete     bool
}

// NewWrite copies a key and a value into one allocation.
func NewWrite(key, value []byte, remove bool) Write {
	both := make([]byte, len(key)+len(value))
	n := copy(both, key)
	copy(both[n:], value)
	return Write{Key: both[:n:n], Value: both[n:], Delete: remove}
}

// TreeWrites is what a transaction wrote to one tree, in key order.
type TreeWrites struct {
	Table  epoch.TableID
	Tree   TreeID
	Marks  Marks
	Writes []Write
}

// Branch is all that a prepared transaction needs to outlive its node.
type Branch struct {
	Writes []TreeWrites
	Locks  []lock.Held
}

// Encode returns the branch as a payload.
func (b Branch) Encode() []byte {
	w := &coding.Writer{}
	writeTrees(w, b.Writes)
	coding.WriteList(w, b.Locks, func(w *coding.Writer, l lock.Held) {
		w.Bytes(l.Resource)
		w.Uint(uint64(l.Modes))
	})
	return w.Data
}

// DecodeBranch reads a payload.
func DecodeBranch(payload []byte) (Branch, error) {
	r := coding.NewReader(payload)
	b := Branch{Writes: coding.ReadList(r, readTreeWrites)}
	b.Locks = coding.ReadList(r, func(r *coding.Reader) lock.Held {
		return lock.Held{Resource: bytes.Clone(r.Bytes()), Modes: lock.Modes(r.UintUpTo(uint64(lock.AllModes)))}
	})
	return b, r.Finish()
}

// Keys names each key that the branch sets. A search must wait at those that are new.
func (b Branch) Keys() (keys []lock.Resource) {
	for _, t := range b.Writes {
		for _, w := range t.Writes {
			if !w.Delete {
				keys = append(keys, lock.Resource(nil).Key(t.Table, uint32(t.Tree), w.Key))
			}
		}
	}
	return keys
}

// Retarget moves the branch's writes and locks to the tables that ids gives.
func (b Branch) Retarget(ids map[epoch.TableID]epoch.TableID) {
	for i, writes := range b.Writes {
		if id, ok := ids[writes.Table]; ok {
			b.Writes[i].Table = id
		}
	}
	for _, l := range b.Locks {
		l.Resource.Retarget(ids)
	}
}

func writeTrees(w *coding.Writer, trees []TreeWrites) {
	w.Uint(uint64(len(trees)))
	for _, t := range trees {
		w.Uint(uint64(t.Table))
		w.Uint(uint64(t.Tree))
		writeMarks(w, t.Marks)
		w.Uint(uint64(len(t.Writes)))
		for _, write := range t.Writes {
			w.Bytes(write.Key)
			w.Bool(write.Delete)
			w.Bytes(write.Value)
		}
	}
}

func readTreeWrites(r *coding.Reader) TreeWrites {
	t := TreeWrites{Table: epoch.TableID(r.Uint()), Tree: readTreeID(r), Marks: readMarks(r)}
	t.Writes = coding.ReadList(r, func(r *coding.Reader) Write {
		key, remove := r.Bytes(), r.Bool()
		return NewWrite(key, r.Bytes(), remove)
	})
	return t
}

func readTreeID(r *coding.Reader) TreeID { return TreeID(r.UintUpTo(math.MaxUint32)) }

func writeMarks(w *coding.Writer, m Marks) {
	w.Uint(m.AutoIncrement)
	w.Uint(m.RowID)
}

func readMarks(r *coding.Reader) Marks { return Marks{AutoIncrement: r.Uint(), RowID: r.Uint()} }
