package record

import (
	"github.com/layersql/layersql/engine/internal/coding"
	"github.com/layersql/layersql/epoch"
	"github.com/layersql/layersql/layered"
)

// MergedTree is a tree as it was at a record's Base, with a large transaction's writes
// on top. Nobody else has written those keys since, for the transaction held their locks.
type MergedTree struct {
	Table epoch.TableID
	Tree  TreeID
	Root  layered.Root
}

func writeMergedTree(w *coding.Writer, m MergedTree) {
	w.Uint(uint64(m.Table))
	w.Uint(uint64(m.Tree))
	w.Bytes(m.Root.Append(nil))
}

func readMergedTree(r *coding.Reader) MergedTree {
	return MergedTree{Table: epoch.TableID(r.Uint()), Tree: readTreeID(r), Root: readRoot(r)}
}

func readRoot(r *coding.Reader) layered.Root {
	root, err := layered.DecodeRoot(r.Bytes())
	if err != nil {
		r.Fail(err)
	}
	return root
}
