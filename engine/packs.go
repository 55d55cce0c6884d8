package engine

import (
	"context"
	"errors"
	"slices"
	"sync/atomic"

	"github.com/layersql/layersql/engine/internal/coding"
	"github.com/layersql/layersql/engine/internal/history"
	"github.com/layersql/layersql/engine/internal/store"
	"github.com/layersql/layersql/engine/internal/term"
	"github.com/layersql/layersql/layered"
)

const packFolder = "pack/"

func packName(id layered.PackID) string { return term.Name(packFolder, Term(id.Term), id.Serial) }

// listPacks returns the size of each pack in the store.
func (n *Node) listPacks(ctx context.Context) (map[layered.PackID]int64, error) {
	objects, err := n.store.List(ctx, packFolder)
	return packSizes(objects), err
}

func packSizes(objects []store.Object) map[layered.PackID]int64 {
	sizes := make(map[layered.PackID]int64, len(objects))
	for _, o := range objects {
		if t, serial, ok := term.ParseName(packFolder, o.Name); ok {
			sizes[layered.PackID{Term: uint64(t), Serial: serial}] = o.Size
		}
	}
	return sizes
}

// missingPack is damage, or the sign of a reader that has fallen too far behind.
type missingPack struct{ id layered.PackID }

func (e *missingPack) Error() string { return packName(e.id) + " is missing" }

// explainMissing tells the two apart: the leader never collects what the newest
// checkpoint reaches, or the log after it.
func (n *Node) explainMissing(ctx context.Context, id layered.PackID) error {
	newest, _, err := n.newestCheckpoint(ctx)
	if err != nil {
		return err
	}
	s := n.state.Load()
	inLogAfter := newest.ID == s.Checkpoint.ID && history.PacksOf(slices.Values(s.Roots())).Has(id)
	if inLogAfter || history.PacksOf(newest.Roots()).Has(id) {
		return coding.Missing(packName(id))
	}
	for _, pin := range s.Pins {
		if m, err := n.archive.PinManifest(ctx, pin.Manifest); err == nil && history.PacksOf(m.Roots()).Has(id) {
			return coding.Missing(packName(id))
		}
	}
	return errorf(SnapshotTooOld, "the leader has collected %s, which this snapshot reads: run the transaction again "+
		"on a newer checkpoint, or raise the leader's --retain", packName(id))
}

type packSource struct {
	ctx   context.Context
	store store.Store
}

func (n *Node) packSource(ctx context.Context) layered.Source { return packSource{ctx, n.store} }

func (s packSource) ReadPack(id layered.PackID, p []byte, offset int64) (int, error) {
	count, err := s.store.ReadAt(s.ctx, packName(id), p, offset)
	if errors.Is(err, store.ErrNotFound) {
		err = &missingPack{id}
	}
	return count, err
}

// packSink writes the packs of one term.
type packSink struct {
	ctx     context.Context
	store   store.Store
	term    Term
	serials *atomic.Uint64
}

func (r *reign) sink(ctx context.Context, s store.Store) layered.Sink {
	return packSink{ctx, s, r.term, &r.packs}
}

func (s packSink) NewPack() layered.PackID {
	return layered.PackID{Term: uint64(s.term), Serial: s.serials.Add(1)}
}

func (s packSink) WritePack(id layered.PackID, data []byte) error {
	return createOwn(s.ctx, s.store, packName(id), data)
}

// roomySink makes room for a pack that the disk refuses.
type roomySink struct {
	layered.Sink
	node  *Node
	reign *reign
}

func (s roomySink) WritePack(id layered.PackID, data []byte) error {
	return s.node.withRoom(s.reign, func() error { return s.Sink.WritePack(id, data) })
}

// createOwn writes an object whose name no other writer uses, and this one for no
// other bytes. If it exists, that is an earlier attempt.
func createOwn(ctx context.Context, s store.Store, name string, data []byte) error {
	if err := s.Create(ctx, name, data); !errors.Is(err, store.ErrExists) {
		return err
	}
	return nil
}
