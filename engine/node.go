package engine

import (
	"context"
	"sync"
	"sync/atomic"

	"github.com/rs/zerolog"

	"github.com/layersql/layersql/engine/internal/commitlog"
	"github.com/layersql/layersql/engine/internal/history"
	"github.com/layersql/layersql/engine/internal/lock"
	"github.com/layersql/layersql/engine/internal/manifest"
	"github.com/layersql/layersql/engine/internal/metered"
	"github.com/layersql/layersql/engine/internal/reserve"
	"github.com/layersql/layersql/engine/internal/state"
	"github.com/layersql/layersql/engine/internal/store"
	"github.com/layersql/layersql/engine/internal/term"
	"github.com/layersql/layersql/layered"
	"github.com/layersql/layersql/prepare"
)

// Node is one leader or follower of a store. It is safe for concurrent use.
//
// Two locks order its work, and readers take neither. Maintenance comes first.
type Node struct {
	options Options
	env     environment
	logger  zerolog.Logger

	connection store.Store // as it was opened
	store      store.Store // the same, metered
	essential  store.Store // the same again, for the writes that may spend the reserve
	meter      *metered.Meter
	reserve    *reserve.Keeper
	identity   identity
	archive    *history.Archive
	moments    *history.Moments
	timelines  timelines
	terms      *term.Registry
	log        *commitlog.Log
	cache      *layered.Cache
	packs      cachedPacks

	state atomic.Pointer[state.State] // changes under turn
	reign atomic.Pointer[reign]       // changes under turn; nil on a follower

	// turn is held to make the next state, and across the write that makes it durable.
	turn          sync.Mutex
	preparedLocks map[prepare.ID]branchLocks

	// maintenance is a lock on the slow work: checkpoint, pick-up, replay,
	// step-up and collection. It is a channel so that a wait can be cancelled.
	maintenance chan struct{}
	reader      *commitlog.Reader
	// salvaging is set while a node that recovers to the checkpoint opens.
	salvaging bool

	queue       commitQueue
	locks       lock.Manager
	generations generations
	builds      builds
	identified  identified
	watcher     watcher
	waiters     waiters
	counts      counts
	background  background

	// life ends when the node does. Work that others depend on runs under it,
	// not under one caller's context.
	life    context.Context
	end     context.CancelFunc
	closing atomic.Bool
	stopped atomic.Pointer[Error] // why, once the node has panicked or closed
	closed  struct {
		sync.Once
		err error
	}
}

func newNode(connection store.Store, o Options, env environment) *Node {
	n := &Node{
		options: o, env: env, logger: o.Logger, connection: connection,
		maintenance: make(chan struct{}, 1), background: newBackground(),
	}
	n.life, n.end = context.WithCancel(context.Background())
	n.store, n.meter = metered.Wrap(connection, func(err error) { _ = n.panicWith(err) }, n.checkIdentity)
	n.reserve = reserve.NewKeeper(n.store)
	n.essential = n.reserve.Spending(n.store)
	n.log = commitlog.New(n.store, env.parallelism())
	n.reader = n.log.NewReader()
	n.packs.node = n
	n.cache = layered.NewCache(&n.packs, o.CacheSize)
	n.generations.begin(state.Empty(), &n.state)
	return n
}

// Role returns the node's present role.
func (n *Node) Role() Role {
	if n.reign.Load() == nil {
		return Follower
	}
	return Leader
}

// Manual reports whether the store is in manual mode.
func (n *Node) Manual() bool { return n.options.Manual }

// Catalog returns the newest catalog.
func (n *Node) Catalog() *Catalog { return (*Catalog)(n.state.Load().Catalog) }

// Err returns nil until the node panics or is closed.
func (n *Node) Err() error {
	if err := n.stopped.Load(); err != nil {
		return err
	}
	return nil
}

// Writable returns the error that a change would get now, or nil.
func (n *Node) Writable() error {
	r := n.reign.Load()
	switch err := n.Err(); {
	case err != nil:
		return err
	case n.closing.Load():
		return errClosed
	case n.options.ReadOnly:
		return errReadOnly
	case r == nil && !n.Manual():
		return errFollower
	case r != nil && r.doubt.Load() != nil:
		return errInDoubt
	}
	return nil
}

// panicWith stops the node for good, and returns the error that every call now gets.
func (n *Node) panicWith(cause error) error {
	if n.stop(errorf(Panicked, "the node has panicked and must be reopened: %w", cause)) {
		n.logger.Error().Err(cause).Msg("the node has panicked; it writes nothing more until it is reopened")
	}
	return n.Err()
}

// stop ends all writing and wakes whoever waits. It is false if that had happened.
func (n *Node) stop(why *Error) bool {
	first := n.stopped.CompareAndSwap(nil, why)
	n.meter.Halt()
	n.locks.RevokeAll()
	n.waiters.wake()
	return first
}

func (n *Node) newDraft(base *state.State) *state.Draft {
	return state.NewDraft(base, n.cache, n.Manual())
}

func (n *Node) reconcile(s *state.State, m *manifest.Manifest, own bool) (*state.State, error) {
	next, err := s.Reconcile(m, own, n.Manual(), n.cache)
	return next, refusalOf(err)
}

// publishLocked makes s the current state.
func (n *Node) publishLocked(s *state.State) {
	previous := n.state.Load()
	if s.Generation == nil {
		n.generations.begin(s, &n.state)
	} else {
		n.state.Store(s)
	}
	if s.PreparedRevision != previous.PreparedRevision {
		n.lockPreparedLocked(s.Prepared)
	}
	n.waiters.wake()
}

// update publishes what change makes of a copy of the current state, unless it fails.
func (n *Node) update(change func(*state.State) error) error {
	n.turn.Lock()
	defer n.turn.Unlock()
	next := *n.state.Load()
	if err := change(&next); err != nil {
		return err
	}
	n.publishLocked(&next)
	return nil
}

// maintain runs work under the maintenance lock. The context that it passes also
// ends with the node.
func (n *Node) maintain(ctx context.Context, work func(context.Context) error) error {
	if n.env.stepped && len(n.maintenance) > 0 {
		return errorf(Unavailable, "the node is busy, and nothing runs while one of its calls waits")
	}
	select {
	case n.maintenance <- struct{}{}:
		defer func() { <-n.maintenance }()
	case <-ctx.Done():
		return ctx.Err()
	}
	if err := n.Err(); err != nil {
		return err
	}
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	defer context.AfterFunc(n.life, cancel)()
	return n.explain(ctx, work(ctx))
}
