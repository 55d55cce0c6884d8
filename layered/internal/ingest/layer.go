package ingest

import (
	"bytes"
	"encoding/binary"
	"sort"
	"sync"

	"github.com/tidwall/btree"

	"github.com/layersql/layersql/prepare"
)

// Version is one committed state of a key. It is read-only.
type Version struct {
	Key, Value []byte
	Deleted    bool
	at         prepare.Timestamp
	older      *Version // older.at < at
}

// AsOf returns the newest version at or below ts, or nil.
func (v *Version) AsOf(ts prepare.Timestamp) *Version {
	for v != nil && v.at > ts {
		v = v.older
	}
	return v
}

// memory estimates what a version holds: itself, its share of a half-full node,
// and its bytes.
func (v *Version) memory() int64 { return int64(80 + 40 + len(v.Key) + len(v.Value)) }

// An item is two words, because every commit copies a node of them at each
// level. Its head, the key's first eight bytes, settles most comparisons.
type item struct {
	head   uint64
	newest *Version
}

func itemOf(v *Version) item {
	var head [8]byte
	copy(head[:], v.Key)
	return item{binary.BigEndian.Uint64(head[:]), v}
}

func less(a, b item) bool {
	if a.head != b.head {
		return a.head < b.head
	}
	return bytes.Compare(a.newest.Key, b.newest.Key) < 0
}

// Layer is an immutable set of versions. The zero value is empty.
type Layer struct {
	items   *btree.BTreeG[item] // nil or not empty
	memory  int64
	deleted int64 // keys whose newest version is a delete
	// Every version lies in [oldest, newest].
	oldest, newest prepare.Timestamp
}

// Empty reports whether the layer has no version.
func (l *Layer) Empty() bool { return l.items == nil }

// Len returns the number of keys.
func (l *Layer) Len() int64 {
	if l.Empty() {
		return 0
	}
	return int64(l.items.Len())
}

// Deleted returns the number of keys whose newest version is a delete.
func (l *Layer) Deleted() int64 { return l.deleted }

// Memory estimates the bytes that the layer holds.
func (l *Layer) Memory() int64 { return l.memory }

// pivots spares each lookup the allocation of the item that it searches for.
var pivots = sync.Pool{New: func() any { return new(Version) }}

func pivot(key []byte) item {
	v := pivots.Get().(*Version)
	v.Key = key
	return itemOf(v)
}

func release(pivot item) {
	pivot.newest.Key = nil
	pivots.Put(pivot.newest)
}

// Get returns the newest version of key, or nil.
func (l *Layer) Get(key []byte) *Version {
	if l.Empty() {
		return nil
	}
	p := pivot(key)
	found, _ := l.items.Get(p)
	release(p)
	return found.newest
}

// Rank returns the number of keys below key.
func (l *Layer) Rank(key []byte) int64 {
	return int64(sort.Search(int(l.Len()), func(i int) bool {
		it, _ := l.items.GetAt(i)
		return bytes.Compare(it.newest.Key, key) >= 0
	}))
}

// Key is the reverse of Rank.
func (l *Layer) Key(rank int64) []byte {
	it, _ := l.items.GetAt(int(rank))
	return it.newest.Key
}

// Above returns the versions above ts. It visits none of them if that is all or
// nothing.
func (l *Layer) Above(ts prepare.Timestamp) Layer {
	if l.Empty() || l.newest <= ts {
		return Layer{}
	}
	if l.oldest > ts {
		return *l
	}
	kept := Layer{items: newItems(), oldest: ts + 1, newest: l.newest}
	l.items.Scan(func(it item) bool {
		if it.newest = it.newest.above(ts); it.newest == nil {
			return true
		}
		kept.items.Load(it)
		if it.newest.Deleted {
			kept.deleted++
		}
		for v := it.newest; v != nil; v = v.older {
			kept.memory += v.memory()
		}
		return true
	})
	return kept
}

// above returns the part of v's history that lies above ts.
func (v *Version) above(ts prepare.Timestamp) *Version {
	if v.AsOf(ts) == nil {
		return v
	}
	var first *Version
	for link := &first; v.at > ts; v = v.older {
		*link = &Version{Key: v.Key, Value: v.Value, Deleted: v.Deleted, at: v.at}
		link = &(*link).older
	}
	return first
}

func newItems() *btree.BTreeG[item] {
	return btree.NewBTreeGOptions(less, btree.Options{Degree: 16, NoLocks: true})
}
