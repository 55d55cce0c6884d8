package engine

import (
	"context"
	"strings"

	"github.com/layersql/layersql/engine/internal/term"
)

// Report is what a store holds.
type Report struct {
	Manual      bool
	Terms       []TermInfo
	Checkpoints []CheckpointInfo
	Tables      []TableInfo
	Prepared    []Prepared
	// Status is that of a follower that has just caught up.
	Status  Status
	Objects []ObjectUsage

	// ID is empty in a store of format version 1 that has never had a leader.
	ID string
	// These are empty in manual mode.
	History       History
	Pins          []Pin
	SchemaChanges []SchemaChange
}

// TermInfo describes a term. LastRecord is its seal's or, if it has none, the log's.
type TermInfo struct {
	Term       Term
	Sealed     bool
	LastRecord Timestamp
}

// ObjectUsage adds up the objects of one kind, which is their folder's name.
type ObjectUsage struct {
	Kind  string
	Count int
	Bytes int64
}

// Inspect describes a store. It never writes, and works beside a live leader.
func Inspect(ctx context.Context, location string) (Report, error) {
	n, err := openToLook(ctx, location, nil)
	if err != nil {
		return Report{}, err
	}
	defer n.Crash()
	r := Report{Manual: n.Manual(), Tables: n.Tables(), Prepared: n.Prepared(), Status: n.Status()}
	if r.Checkpoints, err = n.Checkpoints(ctx); err != nil {
		return Report{}, err
	}
	if id := term.StoreID(n.identity.id.Load()); id != 0 {
		r.ID = id.String()
	}
	if r.Pins = n.Pins(); !r.Manual {
		if r.History, err = n.History(ctx); err != nil {
			return Report{}, err
		}
		if r.SchemaChanges, err = n.SchemaChanges(ctx); err != nil {
			return Report{}, err
		}
	}
	for t := n.terms.First(); t <= r.Status.Term; t++ {
		seal, sealed, err := n.terms.SealOf(ctx, t)
		if err != nil {
			return Report{}, n.explain(ctx, err)
		}
		if !sealed && !r.Manual {
			seal.Last = r.Status.LastTimestamp
		}
		r.Terms = append(r.Terms, TermInfo{t, sealed, seal.Last})
	}
	objects, err := n.store.List(ctx, "")
	for _, o := range objects {
		kind, _, inFolder := strings.Cut(o.Name, "/")
		if !inFolder {
			continue
		}
		if len(r.Objects) == 0 || r.Objects[len(r.Objects)-1].Kind != kind {
			r.Objects = append(r.Objects, ObjectUsage{Kind: kind})
		}
		usage := &r.Objects[len(r.Objects)-1]
		usage.Count, usage.Bytes = usage.Count+1, usage.Bytes+o.Size
	}
	return r, n.explain(ctx, err)
}
