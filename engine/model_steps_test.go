package engine_test

import (
	"slices"
	"time"

	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/layersql/layersql/engine"
	"github.com/layersql/layersql/engine/internal/model"
)

// Few names, so that steps meet.
var (
	tableNames = []string{"a", "b", "c"}
	xids       = []string{"x", "y"}
)

const modelKeys = 12

// change is one step that changes a node's state, for the engine and for the model.
type change struct {
	engine func(*engine.Node) error
	model  func(*model.State) model.Outcome
}

// stepNames has each step as often as its weight. rapid favours the front of a
// list, so they take turns.
var stepNames = func() *rapid.Generator[string] {
	weights := []struct {
		name   string
		weight int
	}{
		{"write", 8}, {"checkpoint", 5}, {"create", 5}, {"publish", 6}, {"advance", 5}, {"prepare", 3}, {"decide", 4},
		{"drop", 3}, {"pick up", 3}, {"step up", 3}, {"crash", 2}, {"recreate", 2}, {"mode's own", 5}, {"watch", 2},
		{"sweep", 2}, {"evict", 1}, {"collect", 2}, {"expire", 1}, {"step down", 1}, {"stop", 1}, {"read", 1},
		{"entry", 1}, {"other mode's", 1}, {"read the past", 7}, {"age", 2}, {"pin", 2}, {"restore", 3}, {"recover", 1},
	}
	var names []string
	for round := range weights[0].weight {
		for _, w := range weights {
			if w.weight > round {
				names = append(names, w.name)
			}
		}
	}
	return rapid.SampledFrom(names)
}()

var followersSteps = map[string]bool{"pick up": true, "step up": true, "watch": true, "read": true, "read the past": true}

func (h *history) step(*rapid.T) {
	// Most steps go to the leader, or make one.
	i, step := h.draw("node", 0, len(h.nodes)-1), stepNames.Draw(h.t, "step")
	if leader := slices.IndexFunc([]int{0, 1, 2}, h.model.Leads); !followersSteps[step] && h.draw("anywhere", 0, 4) != 3 {
		if leader >= 0 {
			i = leader
		} else {
			step = "step up"
		}
	}
	switch n := h.model.Nodes[i]; {
	case !n.Up:
		how := h.draw("start", 0, 4)
		h.t.Logf("node %d starts", i)
		h.startNode(i, how != 1 && how != 2, how == 4)
	case n.Panicked:
		h.t.Logf("node %d stops", i)
		requireKind(h.t, engine.Panicked, run(h.nodes[i], create("a", 0, false)))
		requireKind(h.t, engine.Panicked, errorOf(h.nodes[i].Checkpoint(background)))
		h.expect(h.model.Stop(i), h.nodes[i].Close())
	default:
		h.t.Logf("on node %d:", i)
		h.stepOn(i, step)
	}
	for i := range h.nodes {
		h.compare(i)
	}
}

func (h *history) stepOn(i int, step string) {
	n, m := h.nodes[i], h.model
	switch step {
	case "checkpoint":
		h.expect(m.TakeCheckpoint(i), errorOf(n.Checkpoint(background)))
	case "pick up":
		h.expect(m.PickUp(i), errorOf(n.PickUp(background)))
	case "step up":
		h.expect(m.StepUp(i), n.StepUp(background))
	case "step down":
		h.expect(m.StepDown(i), n.StepDown(background))
	case "stop":
		h.expect(m.Stop(i), n.Close())
	case "crash":
		m.Crash(i)
		n.Crash()
	case "watch":
		require.NoError(h.t, n.Watch())
		require.True(h.t, m.Watch(i, uint64(n.Status().LastTimestamp)), "the node is at a timestamp that it cannot be at")
	case "sweep":
		n.Sweep()
	case "evict":
		n.Evict()
	case "read the past":
		h.readPast(i)
	case "pin":
		h.pin(i)
	case "restore":
		h.restore(i)
	case "recover":
		m.Crash(i)
		n.Crash()
		h.startNode(i, true, true)
	case "expire", "age":
		// An hour is enough for checkpoints to be thinned out.
		h.pass(map[string]time.Duration{"expire": h.options.Retain, "age": 61 * time.Minute}[step])
		h.expired = h.newestCheckpoint()
		fallthrough
	case "collect":
		before := n.Status().Checkpoint
		h.expect(m.Collect(i), errorOf(n.Collect(background)))
		if !n.Manual() && n.Status().Checkpoint > before {
			m.TakeCheckpoint(i) // a managed node may take one whenever it likes
		}
	case "read":
		if r := h.readers[i]; r != nil {
			r.txn.Rollback()
		}
		now := m.Nodes[i]
		h.readers[i] = &reader{txn: n.Begin(), want: h.contentsIn(now.State), checkpoint: n.Status().Checkpoint, term: now.Term, at: now.Last}
		h.readers[i].txn.Snapshot()
	default:
		changes := h.drawChanges(step, m.Nodes[i].State)
		// In manual mode, the others may replay it.
		for j, other := range m.Nodes {
			if j == i || other.Manual && other.Up && !other.Panicked && h.draw("replayed", 0, 2) > 0 {
				h.changeOn(j, changes...)
			}
		}
	}
}

func (h *history) newestCheckpoint() uint64 {
	n := h.nodes[slices.IndexFunc(h.model.Nodes[:], func(n model.Node) bool { return n.Up && !n.Panicked })]
	all, err := n.Checkpoints(background)
	require.NoError(h.t, err)
	return all[len(all)-1].Number
}

func (h *history) changeOn(i int, changes ...change) {
	for _, c := range changes {
		h.pass(time.Second)
		if err := c.engine(h.nodes[i]); !h.tooOld(h.nodes[i].Status().Checkpoint, err) {
			h.expect(h.model.Change(i, c.model), err)
		}
		h.noteMoment()
	}
}

// drawChanges leans towards what s would accept.
func (h *history) drawChanges(step string, s model.State) []change {
	var live, waiting []string
	for _, name := range tableNames {
		if _, found := s.Find(name); found {
			live = append(live, name)
		}
		if slices.ContainsFunc(s.Ops, func(o model.Op) bool { return o.Name == name && !o.Published }) {
			waiting = append(waiting, name)
		}
	}
	switch step {
	case "write", "prepare":
		return []change{h.writing(step == "prepare", s, live)}
	case "decide":
		var open []string
		for _, b := range s.Undecided() {
			open = append(open, b.XID)
		}
		xid, commit, at := h.pick(open, xids), rapid.Bool().Draw(h.t, "commit"), h.timestamp(s)
		return []change{{
			func(n *engine.Node) error { return decide(n, xid, commit, engine.Timestamp(at)) },
			func(s *model.State) model.Outcome { return s.Decide(xid, commit, at) },
		}}
	case "create":
		return []change{h.creating(h.pick(nil, tableNames), h.draw("definition", 0, 7)/7)}
	case "drop":
		return []change{dropping(h.pick(live, tableNames))}
	case "recreate":
		name := h.pick(live, tableNames)
		return []change{dropping(name), h.creating(name, 0)}
	case "publish":
		if s.Epoch == 0 && h.draw("without an epoch", 0, 5) < 5 {
			return []change{advancing(1)}
		}
		name, e := h.pick(waiting, tableNames), h.near(s.Epoch)
		return []change{{
			func(n *engine.Node) error { return errorOf(n.Publish(background, named(name), engine.Epoch(e))) },
			func(s *model.State) model.Outcome { return s.Publish(name, e) },
		}}
	case "advance":
		return []change{advancing(h.near(s.Epoch))}
	case "entry":
		name, value := h.pick(nil, xids), h.draw("value", 0, 3)
		return []change{ddl(setEntry(name, value), func(s *model.State) model.Outcome { return s.SetEntry(name, value) })}
	}
	if s.Manual != (step == "mode's own") {
		return []change{h.altering(h.pick(live, tableNames))}
	}
	ts := uint64(max(int(s.Last)+h.draw("from the last timestamp", -4, 1), 0))
	return []change{{
		func(n *engine.Node) error {
			if err := n.Writable(); err != nil {
				return err
			}
			return n.SetStableTimestamp(background, engine.Timestamp(ts))
		},
		func(s *model.State) model.Outcome { return s.SetStable(ts) },
	}}
}

func (h *history) pick(likely, all []string) string {
	return rapid.SampledFrom(slices.Concat(likely, likely, likely, likely, all)).Draw(h.t, "name")
}

// near returns a number that is mostly a little above n.
func (h *history) near(n uint64) uint64 {
	return uint64(max(int(n)+rapid.SampledFrom([]int{1, 2, 1, 3, 1, 0, -1, 2}).Draw(h.t, "offset"), 0))
}

// timestamp returns the caller's, or zero for the node's.
func (h *history) timestamp(s model.State) uint64 {
	if n := h.draw("the caller's timestamp", 0, 15); n == 7 || s.Manual && n%2 == 1 {
		return h.near(max(s.Last, s.Stable))
	}
	return 0
}

func ddl(s statement, step func(*model.State) model.Outcome) change {
	return change{func(n *engine.Node) error { return run(n, s) }, step}
}

func advancing(e uint64) change {
	return change{
		func(n *engine.Node) error { return n.AdvanceEpoch(background, engine.Epoch(e)) },
		func(s *model.State) model.Outcome { return s.Advance(e) },
	}
}

func dropping(name string) change {
	return ddl(drop(name), func(s *model.State) model.Outcome { return s.Drop(name) })
}

func (h *history) creating(name string, definition int) change {
	indexed := name == "a"
	return change{
		func(n *engine.Node) error {
			err := run(n, create(name, definition, indexed))
			if table, ok := n.Catalog().Table(named(name)); ok && err == nil {
				require.NotContains(h.t, h.ids, table.ID(), "an id is used again")
				h.ids = append(h.ids, table.ID())
			}
			return err
		},
		func(s *model.State) model.Outcome {
			return s.Create(model.TableID(len(h.ids)-1), model.Table{Name: name, Definition: definition, Indexed: indexed})
		},
	}
}

func (h *history) altering(name string) change {
	how := rebuilding(h.draw("rebuilding", 0, 3))
	if how > emptyTrees {
		to := h.pick(nil, tableNames)
		return ddl(rename(name, to), func(s *model.State) model.Outcome { return s.Rename(name, to) })
	}
	definition, indexed := h.draw("definition", 0, 2), rapid.Bool().Draw(h.t, "indexed")
	return ddl(alter(name, definition, indexed, how), func(s *model.State) model.Outcome {
		return s.Alter(name, func(t *model.Table) {
			if t.Definition, t.Indexed = definition, indexed; how == emptyTrees {
				t.Writes = nil
			}
		})
	})
}

func (h *history) writing(prepares bool, s model.State, live []string) change {
	var txn model.Transaction
	var statements []statement
	if h.draw("searches", 0, 1) == 1 {
		name, lo := h.pick(live, tableNames), h.draw("from", 0, modelKeys-1)
		txn.Search = model.Search{Table: name, Lo: lo, Hi: lo + h.draw("width", 1, 6)}
		statements = append(statements, search(name, lo, txn.Search.Hi, rapid.Bool().Draw(h.t, "reverse")))
	}
	for range h.draw("runs", 1, 2) {
		name, first, deletes := h.pick(live, tableNames), h.draw("key", 0, modelKeys-1), h.draw("deletes", 0, 3) == 3
		for key := range h.draw("keys", 1, 6) {
			c := model.Change{Table: name, Key: (first + key) % modelKeys}
			if h.values++; !deletes {
				c.Value = h.values
			}
			txn.Changes, statements = append(txn.Changes, c), append(statements, put(c.Table, c.Key, c.Value))
		}
	}
	at := h.timestamp(s)
	if !prepares {
		return change{
			func(n *engine.Node) error { return transact(n, statements, commitAt(engine.Timestamp(at))) },
			func(s *model.State) model.Outcome { return s.Commit(txn, at) },
		}
	}
	xid := h.pick(nil, xids)
	return change{
		func(n *engine.Node) error { return transact(n, statements, prepareAt(xid, engine.Timestamp(at))) },
		func(s *model.State) model.Outcome { return s.Prepare(xid, txn, at) },
	}
}
