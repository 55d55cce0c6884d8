package engine

import (
	"cmp"
	"context"
	"errors"
	"time"

	"github.com/layersql/layersql/engine/internal/coding"
	"github.com/layersql/layersql/engine/internal/commitlog"
	"github.com/layersql/layersql/engine/internal/manifest"
	"github.com/layersql/layersql/engine/internal/term"
)

// This file finds out which of a store's objects count. A term's checkpoints and
// log count up to its seal; those of the latest term count for as long as it is
// seen, after they were read, to be the latest.

const (
	// rereads is how often a reader starts again after finding an object gone that
	// a live leader may just have collected.
	rereads = 3
	// sealPatience is how long a read-only node waits for a claimant to seal.
	sealPatience = 2 * time.Second
	sealPoll     = 50 * time.Millisecond
)

// errUnsealed tells a read-only node that a superseded term has no seal yet. The
// next term has written nothing then, so the node treats this one as the latest.
var errUnsealed = errors.New("the term has no seal yet")

// newestCheckpoint returns the newest checkpoint that counts, and the latest term.
func (n *Node) newestCheckpoint(ctx context.Context) (*manifest.Manifest, Term, error) {
	for failures := 0; ; {
		m, latest, err := n.readNewestCheckpoint(ctx)
		if err != nil {
			if failures++; failures == rereads || !coding.IsDamage(err) {
				return nil, 0, err
			}
			continue
		}
		if superseded, err := n.terms.Superseded(latest)(ctx); !superseded {
			return m, latest, err
		}
	}
}

func (n *Node) readNewestCheckpoint(ctx context.Context) (*manifest.Manifest, Term, error) {
	latest, err := n.terms.Latest(ctx)
	if err != nil {
		return nil, 0, err
	}
	if latest < n.terms.First() {
		written, err := n.hasWritten(ctx, latest+1)
		if written {
			err = term.MissingClaim(latest + 1)
		}
		return n.state.Load().Checkpoint, latest, err
	}
	id, err := n.lastCheckpointOf(ctx, latest)
	if err != nil {
		return nil, 0, err
	}
	m, err := n.manifestOf(ctx, id)
	return m, latest, err
}

// lastCheckpointOf returns a term's last checkpoint, or the one that it inherited.
func (n *Node) lastCheckpointOf(ctx context.Context, t Term) (term.Checkpoint, error) {
	// The hint follows the manifest, so it is read first.
	hinted, err := n.terms.HintOf(ctx, t)
	if err != nil && !coding.IsDamage(err) {
		return term.Checkpoint{}, err
	}
	objects, err := n.store.List(ctx, term.Prefix(manifest.Folder, t))
	if err != nil {
		return term.Checkpoint{}, err
	}
	last := term.Checkpoint{Term: t}
	for _, o := range objects {
		if id, ok := manifest.ParseName(o.Name); ok {
			last.Number = max(last.Number, id.Number)
		}
	}
	switch {
	case hinted > last.Number:
		return last, coding.Missing(manifest.Name(term.Checkpoint{Term: t, Number: hinted}))
	case last.Number > 0:
		return last, nil
	}
	seal, err := n.sealOf(ctx, t-1)
	if errors.Is(err, errUnsealed) {
		return n.lastCheckpointOf(ctx, t-1)
	}
	return seal.Checkpoint, err
}

func (n *Node) manifestOf(ctx context.Context, id term.Checkpoint) (*manifest.Manifest, error) {
	if current := n.state.Load().Checkpoint; current.ID == id {
		return current, nil
	}
	return n.archive.Manifest(ctx, id)
}

// hasWritten reports whether a term has left anything that follows the seal of the one before.
func (n *Node) hasWritten(ctx context.Context, t Term) (bool, error) {
	for _, folder := range []string{manifest.Folder, commitlog.Folder} {
		if objects, err := n.store.List(ctx, term.Prefix(folder, t)); len(objects) > 0 || err != nil {
			return err == nil, err
		}
	}
	_, sealed, err := n.terms.SealOf(ctx, t)
	return sealed && err == nil, err
}

// sealOf returns the seal of a term that has a successor. If there is none yet it
// proposes one: anyone may, and the first wins.
func (n *Node) sealOf(ctx context.Context, t Term) (term.Seal, error) {
	seal, found, err := n.terms.SealOf(ctx, t)
	if found || err != nil {
		return seal, err
	}
	written, err := n.hasWritten(ctx, t+1)
	switch {
	case err != nil:
	case written:
		err = term.MissingSeal(t)
	case n.options.ReadOnly:
		err = n.awaitSeal(ctx, t)
	default:
		if seal, err = n.findEnd(ctx, t); err == nil {
			return n.terms.Seal(ctx, t, seal)
		}
	}
	// Another node may have sealed the term meanwhile, and collected its objects.
	if seal, found, again := n.terms.SealOf(ctx, t); found || again != nil {
		return seal, again
	}
	return term.Seal{}, err
}

func (n *Node) awaitSeal(ctx context.Context, t Term) error {
	if Term(n.watcher.unsealed.Load()) == t {
		return errUnsealed
	}
	for range sealPatience / sealPoll {
		if err := n.env.sleep(ctx, sealPoll); err != nil {
			return err
		}
		if _, found, err := n.terms.SealOf(ctx, t); found || err != nil {
			return err
		}
	}
	n.watcher.unsealed.Store(uint64(t))
	return errUnsealed
}

// findEnd finds a superseded term's last checkpoint and last record, and sees to
// it that its leader acknowledges nothing later. It reads the log from no earlier
// than that checkpoint, since what lies before may have been trimmed.
func (n *Node) findEnd(ctx context.Context, t Term) (seal term.Seal, err error) {
	// A seal with no claim after it would leave a store that no node can open.
	if superseded, err := n.terms.Superseded(t)(ctx); !superseded {
		return seal, cmp.Or(err, term.MissingClaim(t+1))
	}
	if seal.Checkpoint, err = n.lastCheckpointOf(ctx, t); err != nil {
		return seal, err
	}
	// A listing shows names that are not yet durable. Reading one makes it so.
	m, err := n.manifestOf(ctx, seal.Checkpoint)
	if err != nil || n.Manual() {
		return seal, err
	}
	from := commitlog.Start(t, m.Timestamp+1)
	if seal.Checkpoint.Term != t {
		previous, err := n.sealOf(ctx, t-1)
		if err != nil {
			return seal, err
		}
		from = commitlog.Start(t, previous.Last+1)
	}
	if own := n.state.Load().Log; own.Term == t && own.Next > from.Next {
		from = own
	}
	var torn string
	if seal.Last, torn, err = n.log.Finish(ctx, from); torn != "" {
		n.logger.Warn().Str("object", torn).Uint64("after_timestamp", uint64(seal.Last)).
			Msg("the log ends in a group that is not intact, as after a crash in mid-write; it is dropped")
	}
	if seal.Broken = n.salvaging && coding.IsDamage(err); seal.Broken {
		n.logger.Warn().Err(err).Msg("recovery to the checkpoint passes over damage")
		err = n.log.FinishDamaged(ctx, commitlog.Start(t, seal.Last+1))
	}
	return seal, err
}
