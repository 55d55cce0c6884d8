package engine

import (
	"context"
	"sync/atomic"
	"time"
)

// pace is how often a node looks at its store.
type pace struct {
	// A follower polls the log after busy, and backs off to idle while it is quiet.
	busy, idle time.Duration
	// thorough is the time between a follower's looks at hints, claims and leases.
	thorough time.Duration
	// confirm is the time between an idle leader's looks for a newer claim.
	confirm time.Duration
}

var (
	filePace   = pace{busy: 5 * time.Millisecond, idle: 50 * time.Millisecond, thorough: 200 * time.Millisecond, confirm: time.Second}
	objectPace = pace{busy: 50 * time.Millisecond, idle: time.Second, thorough: 2 * time.Second, confirm: 2 * time.Second}
)

// retryPause follows a round in which the store failed.
const retryPause = 250 * time.Millisecond

func (n *Node) pace() pace {
	p := filePace
	if n.log.Fences() {
		p = objectPace
	}
	if renewal := n.renewalInterval(); renewal > 0 {
		p.thorough = min(p.thorough, time.Second, renewal)
	}
	return p
}

func (n *Node) renewalInterval() time.Duration {
	if n.options.AutoStepUp == 0 {
		return 0
	}
	return max(n.options.AutoStepUp/renewalsPerLease, time.Millisecond)
}

// watcher is the memory of the loop that watches the store.
type watcher struct {
	caughtUp atomic.Int64  // when a follower last had all that the store held
	unsealed atomic.Uint64 // a term whose seal a read-only node has stopped waiting for

	// These are the loop's alone.
	pause                          time.Duration
	thoroughAt, confirmAt, renewAt time.Time

	// These change under maintenance.
	term           Term
	renewals       uint64
	unchangedSince time.Time
	holdOff        time.Time
}

// due reports whether a recurring task should run now, and if so sets its next time.
func due(at *time.Time, now time.Time, every time.Duration) bool {
	if now.Before(*at) {
		return false
	}
	*at = now.Add(every)
	return true
}

// watch is one round of keeping in touch with the store. It returns the pause
// before the next. It never waits for maintenance, which could outlast a lease.
func (n *Node) watch() (time.Duration, error) {
	if r := n.reign.Load(); r != nil {
		return n.watchAsLeader(r)
	}
	select {
	case n.maintenance <- struct{}{}:
		defer func() { <-n.maintenance }()
	default:
		return n.pace().busy, nil
	}
	if n.reign.Load() != nil {
		return 0, nil
	}
	return n.watchAsFollower(n.life)
}

func (n *Node) watchAsLeader(r *reign) (time.Duration, error) {
	w, now := &n.watcher, n.env.now()
	if err := n.resolveDoubt(r); err != nil {
		return retryPause, err
	}
	if due(&w.confirmAt, now, n.pace().confirm) || !n.inContact(r) {
		if err := n.checkIdentity(n.life); err != nil {
			return retryPause, err
		}
		if leads, err := n.stillLeads(n.life); err != nil {
			return retryPause, err
		} else if !leads {
			return 0, nil
		}
		if n.options.AutoStepUp == 0 {
			r.contact.Store(&now)
		}
	}
	pause := w.confirmAt.Sub(now)
	if renewal := n.renewalInterval(); renewal > 0 {
		if due(&w.renewAt, now, renewal) {
			if err := n.putLease(n.life, r, false); err != nil {
				return min(renewal, retryPause), err
			}
			r.contact.Store(&now)
		}
		pause = min(pause, w.renewAt.Sub(now))
	}
	return pause - n.env.now().Sub(now), nil
}

func (n *Node) watchAsFollower(ctx context.Context) (time.Duration, error) {
	w, p, now := &n.watcher, n.pace(), n.env.now()
	thorough, awaited := due(&w.thoroughAt, now, p.thorough), n.waiters.count.Load() > 0
	var more bool
	var err error
	if before := n.state.Load(); n.Manual() {
		w.pause = p.thorough
	} else if more, err = n.follow(ctx, thorough || awaited); awaited || n.state.Load() != before {
		w.pause = p.busy
	} else {
		w.pause = min(max(2*w.pause, p.busy), p.idle)
	}
	if err != nil {
		w.unchangedSince = time.Time{}
	} else if thorough && n.options.AutoStepUp > 0 {
		err = n.stepUpIfLapsed(ctx)
	}
	switch {
	case err != nil:
		return retryPause, err
	case more:
		return 0, nil
	}
	return min(w.pause, w.thoroughAt.Sub(now)), nil
}
