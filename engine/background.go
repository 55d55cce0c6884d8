package engine

import (
	"cmp"
	"context"
	"sync"
	"time"
)

// tendInterval is how often a node looks whether a checkpoint or a collection is due.
const tendInterval = time.Second

// background is a node's two loops. One watches the store, and the other tends it.
// They are apart so that a long checkpoint holds up no lease.
type background struct {
	watch, tend alarm
	running     sync.WaitGroup
	sweepAt     time.Time // the tending loop's alone
}

// alarm wakes a loop before its time.
type alarm chan struct{}

func (a alarm) soon() {
	select {
	case a <- struct{}{}:
	default:
	}
}

func newBackground() background { return background{watch: make(alarm, 1), tend: make(alarm, 1)} }

func (n *Node) startBackground() {
	n.background.running.Go(func() { n.repeat(n.background.watch, "keeping in touch with the store", n.watch) })
	n.background.running.Go(func() { n.repeat(n.background.tend, "a background checkpoint or collection", n.tend) })
}

// repeat runs rounds until the node stops. It logs when they start and stop failing.
func (n *Node) repeat(wake alarm, task string, round func() (time.Duration, error)) {
	timer := time.NewTimer(time.Hour)
	defer timer.Stop()
	for failing := false; n.Err() == nil; {
		pause, err := round()
		err = n.explain(n.life, err)
		switch {
		case n.Err() != nil:
			return
		case err != nil && !failing:
			n.logger.Warn().Err(err).Msg(task + " failed, and will be tried again")
		case err == nil && failing:
			n.logger.Info().Msg(task + " works again")
		}
		early := wake
		if failing = err != nil; failing {
			early = nil
		}
		timer.Reset(pause)
		select {
		case <-timer.C:
		case <-early:
		case <-n.life.Done():
		}
	}
}

// tend is one round of the work that a node does unasked.
func (n *Node) tend() (time.Duration, error) {
	if now := n.env.now(); due(&n.background.sweepAt, now, sweepInterval) {
		n.sweepIdle(now)
	}
	pause := tendInterval
	if every := n.options.CheckpointInterval; every > 0 && !n.Manual() {
		pause = min(pause, every)
	}
	if n.Role() == Follower {
		return pause, nil
	}
	err := n.maintain(n.life, n.tendStore)
	if KindOf(err) == NotLeader {
		err = nil
	}
	return pause, err
}

func (n *Node) tendStore(ctx context.Context) error {
	r := n.reign.Load()
	if r == nil || n.closing.Load() {
		return nil
	}
	if r.owesCheckpoint {
		r.owesCheckpoint = false
		return n.checkpoint(ctx, noEvacuation)
	}
	if n.Manual() {
		if err := n.holdReserve(r, 0); !isFull(err) {
			return err
		}
		return nil
	}
	if n.builds.ended.Swap(false) {
		r.collectBy(n.env.now())
	}
	// Each goes on after another's failure, as it may free the space that was lacking.
	return cmp.Or(n.checkpointIfDue(ctx, r), n.announce(ctx, r), n.collectIfDue(ctx, r), n.tendReserve(ctx, r))
}

func (n *Node) checkpointIfDue(ctx context.Context, r *reign) error {
	s, every, now := n.state.Load(), n.options.CheckpointInterval, n.env.now()
	timely := every > 0 && s.Last != s.Checkpoint.Timestamp && now.Sub(r.checkpointedAt) >= every
	if !timely && !n.full(s, 1) && r.pending == nil {
		return nil
	}
	return r.checkpoints.try(n.env.now, func() error { return n.checkpoint(ctx, routineEvacuation) })
}

func (n *Node) collectIfDue(ctx context.Context, r *reign) error {
	if r.collectAt.IsZero() || n.env.now().Before(r.collectAt) {
		return nil
	}
	return r.collections.try(n.env.now, func() error {
		_, err := n.collect(ctx, r, r.policy)
		return err
	})
}

// maxBackoff is the longest pause between attempts at work that keeps failing.
const maxBackoff = time.Minute

// backoff doubles the pause after each failure of costly work.
type backoff struct {
	pause   time.Duration
	until   time.Time
	failure error
}

// try runs work, or returns its last failure if the pause is not over.
func (b *backoff) try(now func() time.Time, work func() error) error {
	if now().Before(b.until) {
		return b.failure
	}
	if b.failure = work(); b.failure == nil {
		*b = backoff{}
		return nil
	}
	b.pause = min(max(2*b.pause, tendInterval), maxBackoff)
	b.until = now().Add(b.pause)
	return b.failure
}
