package engine

import (
	"cmp"
	"context"
)

// Close stops the node. A leader first takes a last checkpoint, and Close returns
// the error if that is refused or fails. Open transactions are rolled back.
func (n *Node) Close() error {
	n.closed.Do(func() {
		n.closing.Store(true)
		n.locks.RevokeAll()
		var err error
		if n.Role() == Leader {
			err = n.maintain(n.life, n.retire)
		}
		n.closed.err = cmp.Or(err, n.shutDown(n.connection.Close))
	})
	return n.closed.err
}

// retire is a leader's last work. It keeps its lease until that is done.
func (n *Node) retire(ctx context.Context) error {
	r := n.reign.Load()
	if r == nil {
		return nil
	}
	n.turn.Lock() // A group may be in flight.
	s := n.state.Load()
	n.turn.Unlock()

	var err error
	// A checkpoint in each term spares the next start a walk through them all.
	if n.Manual() || s.Last != s.Checkpoint.Timestamp || s.Checkpoint.ID.Term != r.term || r.doubt.Load() != nil {
		err = n.checkpoint(ctx, noEvacuation)
	}
	if KindOf(err) == NotLeader && !n.Manual() {
		return nil // Its successor has every commit.
	}
	if err == nil {
		_ = n.holdReserve(r, 0) // It is left for the next start, which can do with less.
		if _, failed := n.collect(ctx, r, r.policy); failed != nil && KindOf(failed) != NotLeader {
			n.logger.Warn().Err(failed).Msg("the last collection failed; the next leader will do it")
		}
	}
	n.endReign(r, "it is stopping")
	if n.Err() == nil {
		n.releaseLease(ctx, r)
	}
	return err
}

// Crash stops the node at once, and writes nothing more. A store in memory also
// loses what the node had not synced.
func (n *Node) Crash() {
	n.closed.Do(func() {
		_ = n.shutDown(func() error { // A crash has nobody to report to.
			if c, ok := n.connection.(interface{ Crash() }); ok {
				c.Crash()
			}
			return n.connection.Close()
		})
	})
}

func (n *Node) shutDown(disconnect func() error) error {
	n.stop(errClosed)
	n.end()
	n.background.running.Wait()
	n.maintenance <- struct{}{}
	defer func() { <-n.maintenance }()
	n.turn.Lock()
	defer n.turn.Unlock()
	if err := disconnect(); err != nil {
		return errorf(Unavailable, "cannot close the store: %w", err)
	}
	return nil
}
