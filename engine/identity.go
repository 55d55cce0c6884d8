package engine

import (
	"context"
	"errors"
	"fmt"
	"sync/atomic"
	"time"

	"github.com/layersql/layersql/engine/internal/history"
	"github.com/layersql/layersql/engine/internal/state"
	"github.com/layersql/layersql/engine/internal/store"
	"github.com/layersql/layersql/engine/internal/term"
)

// identityTrust is how long a look at a bucket's identity is good for. A bucket's
// contents cannot be swapped at once, as a directory can, and a look costs a request.
const identityTrust = 500 * time.Millisecond

// identity is the store that the node has opened, as opposed to its place.
type identity struct {
	// id is zero until the node has read it, and in a store of format version 1 that
	// has never had a leader.
	id     atomic.Uint64
	seenAt atomic.Pointer[time.Time]
	// outdated changes under maintenance.
	outdated bool
}

// identify reads the store's identity, or gives it one, and settles the node's mode.
func (n *Node) identify(ctx context.Context) error {
	id, err := term.ReadIdentity(ctx, n.store)
	if errors.Is(err, term.ErrEmpty) && !n.options.ReadOnly {
		id = n.newIdentity(1)
		if err = term.CreateIdentity(ctx, n.store, id); errors.Is(err, store.ErrExists) {
			id, err = term.ReadIdentity(ctx, n.store)
		}
	}
	switch {
	case errors.Is(err, term.ErrEmpty):
		return errorf(Invalid, "it is not a layersql store: %w", err)
	case errors.Is(err, term.ErrForeign):
		return errorf(Invalid, "%w: name a store, or a place that is empty", err)
	case err != nil:
		return err
	case id.Manual && !n.options.Manual && !n.options.AnyMode:
		return errorf(WrongMode, "the store is in manual mode: open it with --manual")
	case !id.Manual && n.options.Manual && !n.options.AnyMode:
		return errorf(WrongMode, "the store is in managed mode: open it without --manual")
	}
	now := n.env.now()
	n.identity.id.Store(uint64(id.ID))
	n.identity.seenAt.Store(&now)
	n.identity.outdated = id.Outdated
	n.options.Manual, n.terms = id.Manual, term.NewRegistry(n.essential, id)
	n.archive = history.NewArchive(n.store, id, n.terms, n.log, n.env.parallelism())
	n.moments = history.NewMoments(n.archive, n.cache, n.options.IngestSize)
	origin, err := n.archive.Manifest(ctx, term.Checkpoint{})
	if err != nil {
		return err
	}
	if err := n.update(func(s *state.State) error {
		s.Checkpoint, s.Time = origin, origin.Time
		return nil
	}); err != nil {
		return err
	}
	return n.enterTerm(id.First - 1)
}

func (n *Node) newIdentity(first Term) term.Identity {
	return term.Identity{Manual: n.Manual(), First: first, ID: term.StoreID(max(n.env.random(), 1)), Created: n.clock()}
}

// checkIdentity comes before each write, and before a follower acts on what it
// has read. It panics a node whose store has been replaced by another.
func (n *Node) checkIdentity(ctx context.Context) error {
	seenAt, now := n.identity.seenAt.Load(), n.env.now()
	if seenAt == nil || n.log.Fences() && now.Sub(*seenAt) < identityTrust {
		return nil
	}
	found, err := term.CurrentID(ctx, n.store)
	if err != nil {
		return err
	}
	n.identity.id.CompareAndSwap(0, uint64(found))
	if own := term.StoreID(n.identity.id.Load()); found != own {
		return n.panicWith(fmt.Errorf("another store, with the id %s, has taken the place of its own, %s", found, own))
	}
	if n.log.Fences() {
		n.identity.seenAt.Store(&now)
	}
	return nil
}

// upgrade moves the store to this release's format, before a leader writes in it.
func (n *Node) upgrade(ctx context.Context) error {
	if !n.identity.outdated {
		return nil
	}
	if err := term.Upgrade(ctx, n.essential); err != nil {
		return err
	}
	n.identity.outdated = false
	n.logger.Info().Msg("the store is now in format version 2, which earlier releases refuse")
	return nil
}
