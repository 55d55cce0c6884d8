package engine_test

import (
	"maps"
	"slices"
	"time"

	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/layersql/layersql/engine"
	"github.com/layersql/layersql/engine/internal/model"
)

// moment is a timestamp, and a time at which it was the last.
type moment struct {
	timestamp uint64
	time      time.Time
}

func (s *site) now() time.Time { return time.Unix(1e9, s.elapsed.Load()) }

func contentsAt(n *engine.Node, p engine.Point) (contents, error) {
	txn := n.Begin()
	defer txn.Rollback()
	txn.ReadAt(p)
	return readContents(txn)
}

// noteMoment follows each step that may have taken a timestamp.
func (h *history) noteMoment() {
	h.pass(time.Millisecond)
	for i, n := range h.model.Nodes {
		if h.model.Leads(i) && (len(h.moments) == 0 || n.Last > h.moments[len(h.moments)-1].timestamp) {
			h.moments = append(h.moments, moment{n.Last, h.now()})
		}
	}
}

// drawPoint returns a point, and the state that the model has there, if any. The
// point is promised if a pin or the retention keeps it.
func (h *history) drawPoint(now model.State) (p engine.Point, want model.State, exists, promised bool) {
	i := len(h.moments) - 1 - h.draw("moments ago", 0, len(h.moments)-1)
	m, how := h.moments[i], h.draw("kind of point", 0, 9)
	promised = i == len(h.moments)-1 || h.now().Sub(h.moments[i+1].time) < h.options.Retain-time.Second
	switch {
	case how < 4:
		p = engine.AtTimestamp(engine.Timestamp(m.timestamp))
		promised = promised || slices.Contains(slices.Collect(maps.Values(now.Pins)), m.timestamp)
	case how < 7:
		p = engine.AtTime(m.time)
	case how < 9:
		name := h.pick(nil, xids)
		if p, promised = engine.AtPin(name), true; now.Pins[name] == 0 {
			return p, want, false, false
		}
		m.timestamp = now.Pins[name]
	default:
		return rapid.SampledFrom([]engine.Point{
			engine.AtTimestamp(engine.Timestamp(now.Last + 1)), engine.AtTime(h.now().Add(time.Hour)), engine.AtTime(time.Unix(1, 0)),
		}).Draw(h.t, "bad point"), want, false, false
	}
	want, exists = h.model.At(m.timestamp)
	h.t.Logf("at %s, which is %d", p, m.timestamp)
	return p, want, exists, promised
}

func (h *history) pickUp(i int) { h.expect(h.model.PickUp(i), errorOf(h.nodes[i].PickUp(background))) }

func (h *history) readPast(i int) {
	n, own := h.nodes[i], h.model.Nodes[i]
	if own.Manual {
		requireKind(h.t, engine.WrongMode, errorOf(n.Locate(background, engine.AtTimestamp(1))))
		return
	}
	// A node may be behind, but not so that it holds other pins or another lineage.
	newest, _ := h.model.At(h.moments[len(h.moments)-1].timestamp)
	if own.Last < h.discarded || !maps.Equal(own.Pins, newest.Pins) || own.Term != 0 {
		h.pickUp(i)
	}
	p, want, exists, promised := h.drawPoint(newest)
	got, err := contentsAt(n, p)
	if !exists || !promised && err != nil {
		requireKind(h.t, engine.OutsideHistory, err)
		require.ErrorContains(h.t, err, "history has timestamps")
	} else {
		h.same(i, "the past", h.contentsIn(want), got, err)
	}
	h.pickUp(i) // The read may have done so.
}

// mayChangeHistory is false, after checking the refusal, unless the node is a managed leader.
func (h *history) mayChangeHistory(i int) bool {
	switch n := h.nodes[i]; {
	case n.Manual():
		requireKind(h.t, engine.WrongMode, errorOf(n.Pin(background, "x")))
	case h.model.Leads(i):
		return true
	default:
		h.pickUp(i)
		requireKind(h.t, engine.NotLeader, errorOf(n.Pin(background, "x")))
	}
	return false
}

func (h *history) pin(i int) {
	switch name := h.pick(nil, xids); {
	case !h.mayChangeHistory(i):
	case h.draw("unpins", 0, 2) == 2:
		h.changeOn(i, change{
			func(n *engine.Node) error { return n.Unpin(background, name) },
			func(s *model.State) model.Outcome { return s.Unpin(name) },
		})
	default:
		h.changeOn(i, change{
			func(n *engine.Node) error { return errorOf(n.Pin(background, name)) },
			func(s *model.State) model.Outcome { return s.Pin(name) },
		})
	}
}

func restore(from string, at engine.Point, to string) statement {
	return func(txn *engine.Txn) error {
		return errorOf(txn.RestoreTable(background, named(from), at, named(to), func(old []byte) ([]byte, error) { return old, nil }))
	}
}

func (h *history) restore(i int) {
	if !h.mayChangeHistory(i) {
		return
	}
	p, past, exists, promised := h.drawPoint(h.model.Nodes[i].State)
	from, to := h.pick(nil, tableNames), h.pick(nil, tableNames)
	if _, taken := h.model.Nodes[i].Find(to); taken && h.draw("drops first", 0, 3) > 0 && exists {
		h.changeOn(i, dropping(to))
	}
	var err error
	h.changeOn(i, change{
		func(n *engine.Node) error {
			if err = run(n, restore(from, p, to)); err == nil {
				table, _ := n.Catalog().Table(named(to))
				require.NotContains(h.t, h.ids, table.ID(), "an id is used again")
				h.ids = append(h.ids, table.ID())
			}
			return err
		},
		func(s *model.State) model.Outcome {
			if !exists || !promised && engine.KindOf(err) == engine.OutsideHistory {
				return model.OutsideHistory
			}
			return s.Restore(model.TableID(len(h.ids)-1), past, from, to)
		},
	})
}
