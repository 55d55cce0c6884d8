package engine

import (
	"bytes"
	"maps"
	"slices"

	"github.com/layersql/layersql/engine/internal/record"
	"github.com/layersql/layersql/layered"
)

// An index is built online in three steps. A Builder takes the entries of the rows in
// one Reader, while others go on writing. [Reader.Changed] then names the rows that
// have changed since, and the builder is amended for them, round after round. Only
// the last round needs the table's lock.

const (
	// maxAmended bounds the amendments that wait in memory, and so the record of the commit.
	maxAmended = 4 << 20
	// amendmentBytes is what one costs beside its key and value.
	amendmentBytes = 128
)

// Changed calls visit with each key whose committed value differs in an older Reader
// of the same tree, until that fails. Some may come twice, or turn out unchanged.
// Its cost follows the size of ingest and of the changes, not of the tree.
func (r Reader) Changed(older Reader, visit func(key []byte) error) error {
	var refusal error
	err := r.tree.Changed(older.tree.Tree, func(key []byte) error {
		refusal = visit(key)
		return refusal
	})
	if refusal != nil {
		return refusal
	}
	return r.txn.explain(err)
}

// Seal ends the adding and writes the tree, which Put and Delete can then amend. It
// fails with a [*DuplicateKeyError] if a key was added twice. Manual mode refuses it.
func (b *Builder) Seal() error {
	if b.packs == nil {
		return errorf(WrongMode, "manual mode cannot amend a tree that is being built")
	}
	if b.sealed != nil {
		return nil
	}
	root, err := b.packs.Finish()
	if err != nil {
		return b.explain(err)
	}
	b.sealed, b.amended = layered.NewTree(b.txn.node.cache, root), map[string]record.Write{}
	return nil
}

// Get returns a key's value, and seals the builder first if need be, as Put and Delete do.
func (b *Builder) Get(key []byte) (value []byte, found bool, err error) {
	if err := b.Seal(); err != nil {
		return nil, false, err
	}
	if w, ok := b.amended[string(key)]; ok {
		return w.Value, !w.Delete, nil
	}
	value, found, err = b.sealed.Get(key)
	return value, found, b.explain(err)
}

// Put sets a key. It copies its arguments.
func (b *Builder) Put(key, value []byte) error { return b.amend(record.NewWrite(key, value, false)) }

// Delete removes a key.
func (b *Builder) Delete(key []byte) error { return b.amend(record.NewWrite(key, nil, true)) }

func (b *Builder) amend(w record.Write) error {
	if err := b.Seal(); err != nil {
		return err
	}
	b.amended[string(w.Key)] = w
	if b.bytes += amendmentBytes + len(w.Key) + len(w.Value); b.bytes < maxAmended {
		return nil
	}
	n, rest := b.txn.node, slices.SortedFunc(maps.Values(b.amended), func(a, b record.Write) int { return bytes.Compare(a.Key, b.Key) })
	out := layered.NewWriter(n.cache, b.sink, n.env.layout)
	root, err := b.sealed.Merge(out, func() (next layered.Change, ok bool) {
		if ok = len(rest) > 0; ok {
			next, rest = layered.Change(rest[0]), rest[1:]
		}
		return next, ok
	})
	if err == nil {
		err = out.Close()
	}
	if err != nil {
		return b.explain(err)
	}
	b.sealed, b.bytes = layered.NewTree(n.cache, root), 0
	clear(b.amended)
	return nil
}
