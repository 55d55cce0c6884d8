package engine_test

import (
	"fmt"
	"maps"
	"slices"
	"strconv"

	"github.com/stretchr/testify/require"

	"github.com/layersql/layersql/engine"
)

// replication is the log that the caller of manual nodes keeps. Every node replays
// it, from wherever a restart or a pick-up has left that node.
type replication struct {
	opening engine.Timestamp // entry i has the timestamp opening+1+i
	entries []entry
}

// An entry sets an account, at once or by a prepared transaction, or decides one.
type entry struct {
	account, balance int
	prepares         bool
	decides          *entry
	commits          bool
	xid              string

	// What every node must hold once it has the entry.
	rows map[int]int
	open []*entry
}

func (r *replication) at(ts engine.Timestamp) entry {
	if ts > r.opening {
		return r.entries[ts-r.opening-1]
	}
	rows := map[int]int{}
	for account := range accounts {
		rows[account] = openingBalance
	}
	return entry{rows: rows}
}

func (r *replication) end() engine.Timestamp { return r.opening + engine.Timestamp(len(r.entries)) }

func (s *simulation) appendEntry() {
	last := s.at(s.end())
	e := &entry{account: s.random.IntN(accounts), balance: len(s.entries) + 1}
	e.rows, e.open = maps.Clone(last.rows), slices.Clone(last.open)
	if i := slices.IndexFunc(e.open, func(p *entry) bool { return p.account == e.account }); i >= 0 {
		e.decides, e.commits = e.open[i], s.chance(2)
		e.open = slices.Delete(e.open, i, i+1)
		if e.commits {
			e.rows[e.account] = e.decides.balance
		}
	} else if e.prepares = s.chance(4); e.prepares {
		e.xid, e.open = strconv.Itoa(e.account), append(e.open, e)
	} else {
		e.rows[e.account] = e.balance
	}
	s.entries = append(s.entries, *e)
}

func (e entry) replayOn(n *engine.Node, at engine.Timestamp) error {
	write := []statement{put("accounts", e.account, e.balance)}
	switch {
	case e.decides != nil:
		return decide(n, e.decides.xid, e.commits, at)
	case e.prepares:
		return transact(n, write, prepareAt(e.xid, at))
	}
	return transact(n, write, commitAt(at))
}

// replicate makes one client's call on a manual node.
func (s *simulation) replicate(a *actor) {
	n := s.machines[a.machine].node
	if n == nil {
		return
	}
	switch status := n.Status(); {
	case s.chance(6):
		if err := s.compareReplica(n); engine.KindOf(err) != 0 {
			s.outcome("read", err)
		} else if err != nil {
			s.fail("read: %v", err)
		}
	case s.chance(8):
		stable := max(status.LastTimestamp-min(engine.Timestamp(s.random.IntN(5)), status.LastTimestamp), status.StableTimestamp)
		s.outcome("set stable", n.SetStableTimestamp(background, max(stable, status.CheckpointTimestamp)))
	default:
		if status.LastTimestamp == s.end() {
			s.appendEntry()
		}
		next := status.LastTimestamp + 1
		s.deeds = append(s.deeds, &deed{verdict: s.outcome("replay", s.at(next).replayOn(n, next))})
	}
}

// compareReplica checks that a node holds just what the log does, up to its last timestamp.
func (s *simulation) compareReplica(n *engine.Node) error {
	last, prepared := n.Status().LastTimestamp, n.Prepared()
	got, err := contentsOf(n)
	if err != nil {
		return err
	}
	want := s.at(last)
	sameXID := func(p engine.Prepared, e *entry) bool { return p.XID.Global == e.xid }
	if rows := got.Tables["accounts"].Rows; !maps.Equal(rows, want.rows) || !slices.EqualFunc(prepared, want.open, sameXID) {
		return fmt.Errorf("at %d the node has %v and %v, and the log %v with %d prepared",
			last, rows, prepared, want.rows, len(want.open))
	}
	return nil
}

// auditReplicas ends a manual run. A new leader must have every checkpoint that was
// acknowledged, and the nodes that are left must be able to pick up its last one.
func (s *simulation) auditReplicas() {
	require.NoError(s.t, s.verify())
	n := s.start(engine.Follower, nil)
	require.NoError(s.t, n.StepUp(background))
	s.disk.Deliver()
	require.GreaterOrEqual(s.t, n.Status().LastTimestamp, s.checkpointed)
	require.NoError(s.t, s.compareReplica(n))
	for ts := n.Status().LastTimestamp + 1; ts <= s.end(); ts++ {
		require.NoError(s.t, s.at(ts).replayOn(n, ts))
	}
	require.NoError(s.t, n.SetStableTimestamp(background, s.end()))
	s.expire(n)
	for _, m := range s.machines {
		if m.node != nil && !m.dead && m.node.Err() == nil {
			require.NoError(s.t, errorOf(m.node.PickUp(background)))
			require.Equal(s.t, s.end(), m.node.Status().LastTimestamp)
			require.NoError(s.t, s.compareReplica(m.node))
		}
	}
	require.Equal(s.t, imageOf(s.t, n), s.durable())
	require.NoError(s.t, s.verify())
	s.terms = int(n.Status().Term)
}
