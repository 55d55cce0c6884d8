package engine

import (
	"context"
	"errors"
	"strings"

	"github.com/layersql/layersql/engine/internal/store"
)

// Open starts a node on the store at a location: a directory, "s3://bucket/prefix",
// "mem://name", or "mem://" for a private store in memory. An empty place becomes a
// store. A location in memory may end in "?from=" and another location: it then starts
// as that store is now. Open returns once the node has caught up; ctx bounds only that.
func Open(ctx context.Context, location string, o Options) (*Node, error) {
	return openAt(ctx, location, o, realEnvironment())
}

// Hold keeps a "mem://name" store alive while no node has it open. For any other
// location it does nothing.
func Hold(location string) (release func()) { return store.Hold(location) }

func openAt(ctx context.Context, location string, o Options, env environment) (*Node, error) {
	o, err := o.validated()
	if err != nil {
		return nil, err
	}
	connection, err := connect(ctx, location, o.ReadOnly)
	if err != nil {
		return nil, err
	}
	env.location = location
	n, err := open(ctx, connection, o, env)
	if kind := KindOf(err); kind != 0 {
		return nil, errorf(kind, "cannot open %s: %w", location, err)
	}
	return n, err
}

func connect(ctx context.Context, location string, readOnly bool) (store.Store, error) {
	place, from, seeded := strings.Cut(location, "?from=")
	if !seeded || !strings.HasPrefix(place, "mem://") {
		place, seeded = location, false
	}
	connection, err := store.Open(ctx, place, readOnly && !seeded)
	if err != nil {
		return nil, errorf(Unavailable, "cannot open the store: %w", err)
	}
	if seeded {
		if err := seed(ctx, connection, from); err != nil {
			return nil, errors.Join(err, connection.Close())
		}
	}
	return connection, nil
}

// open takes over the connection, and closes it on failure.
func open(ctx context.Context, connection store.Store, o Options, env environment) (*Node, error) {
	n := newNode(connection, o, env)
	detach := context.AfterFunc(ctx, n.end)
	err := n.explain(ctx, n.start(ctx))
	if !detach() {
		err = ctx.Err()
	}
	if err != nil {
		_ = n.shutDown(connection.Close) // The first error says more.
		return nil, err
	}
	if !env.stepped && !env.idle {
		n.startBackground()
	}
	return n, nil
}

func (n *Node) start(ctx context.Context) error {
	if err := n.packs.openDisk(); err != nil {
		return err
	}
	if err := n.identify(ctx); err != nil {
		return err
	}
	if n.options.Role == Follower {
		return n.load(ctx)
	}
	latest, err := n.terms.Latest(ctx)
	if err != nil {
		return err
	}
	if err := n.checkVacant(ctx, latest); err != nil {
		return err
	}
	// A manual store has nothing but its checkpoints.
	n.salvaging = n.options.RecoverToCheckpoint && !n.Manual()
	defer func() { n.salvaging = false }()
	if err := n.takeOver(ctx, latest); KindOf(err) == NotLeader {
		return errorf(InUse, "another leader has just started on the store: start this node as a follower")
	} else if err != nil || !n.salvaging {
		return err
	}
	return n.checkpointOnce(ctx, noEvacuation)
}

// openToLook opens a follower that neither writes nor moves on. It tells progress
// of the log that it reads.
func openToLook(ctx context.Context, location string, progress Progress) (*Node, error) {
	env := realEnvironment()
	env.idle, env.progress = true, progress
	return openAt(ctx, location, lookingOptions(), env)
}

func lookingOptions() Options {
	o := DefaultOptions()
	o.Role, o.ReadOnly, o.AnyMode, o.CacheSize = Follower, true, true, 16<<20
	return o
}
