package engine

import (
	"context"
	"errors"
	"time"

	"github.com/layersql/layersql/engine/internal/coding"
	"github.com/layersql/layersql/engine/internal/store"
	"github.com/layersql/layersql/engine/internal/term"
)

// A lease says only when to claim. A leader whose lease has lapsed unfairly is
// fenced like any other, so no clock can cost a commit.

const (
	renewalsPerLease = 4
	// A lock on a file system may be held for a moment by a node that is only probing it.
	lockProbes     = 3
	lockProbePause = 10 * time.Millisecond
)

func (n *Node) putLease(ctx context.Context, r *reign, release bool) error {
	r.lease.Lock()
	defer r.lease.Unlock()
	if r.lease.released {
		return nil
	}
	r.lease.renewals, r.lease.released = r.lease.renewals+1, release
	return n.terms.PutLease(ctx, r.term, term.Lease{Renewals: r.lease.renewals, RenewedAt: n.env.now().UnixNano(), Released: release})
}

// releaseLease lets a successor start at once.
func (n *Node) releaseLease(ctx context.Context, r *reign) {
	if err := n.putLease(ctx, r, true); err != nil {
		n.logger.Warn().Err(err).Msg("the lease could not be released; a successor must wait for it to lapse")
	}
}

// vitals is what the store shows of a term's leader.
type vitals struct {
	term.Lease
	length time.Duration // of its lease; zero if it keeps none
	gone   bool          // for certain
	locked bool          // its process lives, on a file system
}

func (n *Node) vitalsOf(ctx context.Context, t Term) (v vitals, err error) {
	claim, err := n.terms.ClaimOf(ctx, t)
	if err != nil {
		return v, err
	}
	if v.Lease, err = n.terms.LeaseOf(ctx, t); err != nil && !coding.IsDamage(err) {
		return v, err
	}
	v.length, v.gone = claim.Lease, v.Released
	files, ok := n.store.(store.FileSystem)
	if !ok || v.gone {
		return v, nil
	}
	free, err := files.Lock(livenessLock(claim.Token))
	if v.locked = errors.Is(err, store.ErrLocked); v.locked {
		return v, nil
	} else if err != nil {
		return v, err
	}
	v.gone = true
	return v, free.Close()
}

// checkVacant refuses to start a leader beside the live one of term t. It waits
// out a lease that nobody renews.
func (n *Node) checkVacant(ctx context.Context, t Term) error {
	if t < n.terms.First() {
		return nil
	}
	inUse := errorf(InUse, "the store has a live leader, in term %d: stop it, or start this node as a follower and step it up", t)
	began := n.env.now()
	first, err := n.vitalsOf(ctx, t)
	for v, probes := first, 1; ; probes++ {
		pause, now := v.length/(2*renewalsPerLease), n.env.now()
		switch {
		case err != nil || v.gone:
			return err
		case v.locked && probes < lockProbes:
			pause = lockProbePause
		case v.locked || v.Renewals != first.Renewals || v.length == 0 && n.options.KeepLeader:
			return inUse
		case now.Sub(began) >= v.length || v.Renewals > 0 && v.Age(now) >= v.length:
			return nil
		}
		if err := n.env.sleep(ctx, pause); err != nil {
			return err
		}
		v, err = n.vitalsOf(ctx, t)
	}
}

// leaderLapsed reports whether the latest term's leader is gone, or has not renewed
// its lease for a whole one by this node's clock. It leaves that term in the watcher.
func (n *Node) leaderLapsed(ctx context.Context) (lapsed bool, err error) {
	w := &n.watcher
	defer func() {
		if err != nil {
			w.unchangedSince = time.Time{} // The leader could not have renewed either.
		}
	}()
	latest := max(w.term, n.state.Load().Log.Term)
	for {
		superseded, err := n.terms.Superseded(latest)(ctx)
		if err != nil {
			return false, err
		} else if !superseded {
			break
		}
		latest++
	}
	v := vitals{length: n.options.AutoStepUp}
	if latest >= n.terms.First() {
		if v, err = n.vitalsOf(ctx, latest); err != nil {
			return false, err
		}
	}
	now := n.env.now()
	if latest != w.term || v.Renewals != w.renewals || w.unchangedSince.IsZero() {
		w.term, w.renewals, w.unchangedSince = latest, v.Renewals, now
	}
	lapsed = v.gone || v.length > 0 && now.Sub(w.unchangedSince) >= max(v.length, n.options.AutoStepUp)
	return lapsed && !now.Before(w.holdOff), nil
}

// stepUpIfLapsed leaves the first checkpoint to the background, so that the caller
// is free to renew the lease.
func (n *Node) stepUpIfLapsed(ctx context.Context) error {
	if lapsed, err := n.leaderLapsed(ctx); !lapsed || n.closing.Load() {
		return err
	}
	if err := n.takeOver(ctx, n.watcher.term); KindOf(err) == NotLeader {
		return nil // Another follower was quicker.
	} else if err != nil {
		return err
	}
	if r := n.reign.Load(); r != nil {
		r.owesCheckpoint = true
		n.background.tend.soon()
	}
	return nil
}
