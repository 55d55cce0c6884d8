package engine_test

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/layersql/layersql/engine"
	"github.com/layersql/layersql/engine/internal/faultstore"
	"github.com/layersql/layersql/engine/internal/model"
	"github.com/layersql/layersql/layered"
)

// TestModel runs random histories on three nodes and on the model, and compares
// the two after each step. The model knows nothing of the form of the store, the
// size of pages and caches, sweeps or evictions, so none of them may show.
func TestModel(t *testing.T) {
	t.Parallel()
	for mode, manual := range map[string]bool{"managed": false, "manual": true} {
		t.Run(mode, rapid.MakeCheck(func(t *rapid.T) {
			h := newHistory(t, manual)
			for range 2 {
				t.Repeat(map[string]func(*rapid.T){"step": h.step})
			}
			require.NoError(t, h.verify())
		}))
	}
}

// history is the engine and the model, side by side.
type history struct {
	*site
	t       *rapid.T
	model   *model.Cluster
	nodes   [3]*engine.Node
	readers [3]*reader
	ids     []engine.TableID // by the model's id
	values  int              // each write has a value of its own
	// expired is the number of a checkpoint whose predecessors need no longer be readable.
	expired uint64
	// discarded is the first timestamp after the latest recovery to a checkpoint.
	discarded uint64
	// moments are the timestamps that a managed store has had, with their times.
	moments []moment
}

// reader is a transaction that stays open while the history goes on.
type reader struct {
	txn        *engine.Txn
	want       contents
	checkpoint uint64
	term       int // that its node led when it began
	at         uint64
}

func newHistory(t *rapid.T, manual bool) *history {
	form := rapid.SampledFrom(faultstore.Forms).Draw(t, "form")
	h := &history{site: newSite(t, form), t: t, model: model.NewCluster(manual, form == faultstore.Files)}
	h.options.Manual = manual

	// The database is in the first checkpoint, so that no history is without it.
	require.NoError(t, h.found(nil).Close())
	h.model.Start(0, true)
	h.model.Change(0, func(*model.State) model.Outcome { return model.OK })
	h.model.Stop(0)

	for i := range h.nodes {
		h.startNode(i, i == 0, false)
	}
	if rapid.Bool().Draw(t, "with an epoch") {
		h.changeOn(0, advancing(1))
	}
	for _, name := range tableNames[:h.draw("tables", 0, 2)] {
		h.changeOn(0, h.creating(name, 0))
	}
	return h
}

func (h *history) draw(label string, low, high int) int {
	return rapid.IntRange(low, high).Draw(h.t, label)
}

func (h *history) startNode(i int, leader, discard bool) {
	h.layout = layered.Layout{
		PageSize: rapid.SampledFrom([]int{32, 100, 4096}).Draw(h.t, "page size"),
		PackSize: rapid.SampledFrom([]int{4096, 200}).Draw(h.t, "pack size"),
	}
	h.options.CacheSize = rapid.SampledFrom([]int64{1 << 20, 2000, 1}).Draw(h.t, "cache size")
	h.large = rapid.SampledFrom([]int64{0, 0, 200, 800}).Draw(h.t, "large")
	h.options.RecoverToCheckpoint = discard
	h.pass(time.Second)
	defer h.noteMoment()
	role := engine.Follower
	if leader {
		role = engine.Leader
	}
	n, err := h.open(role, nil)
	h.expect(h.model.Start(i, leader), err)
	h.nodes[i], h.readers[i] = n, nil
	if err == nil && discard && !h.options.Manual {
		require.True(h.t, h.model.Discard(i, uint64(n.Status().LastTimestamp)), "a timestamp is used again")
		h.discarded, h.expired = h.model.Nodes[i].Last, n.Status().Checkpoint
	}
}

var outcomes = map[engine.Kind]model.Outcome{
	engine.NotLeader: model.NotLeader, engine.EpochRule: model.EpochRule, engine.TimestampRule: model.TimestampRule,
	engine.CheckpointRefused: model.CheckpointRefused, engine.Panicked: model.Panicked, engine.WrongMode: model.WrongMode,
	engine.WouldWait: model.Locked, engine.Exists: model.Exists, engine.UnknownXID: model.UnknownXID,
	engine.DuplicateXID: model.DuplicateXID, engine.InUse: model.InUse, engine.NotFound: model.NotFound,
	engine.OutsideHistory: model.OutsideHistory,
}

func (h *history) expect(want model.Outcome, err error) {
	got := outcomes[engine.KindOf(err)]
	if err == nil {
		got = model.OK
	} else if errors.Is(err, errNoTable) {
		got = model.NotFound
	}
	if h.t.Logf("=> %s", want); got != want {
		h.t.Fatalf("the model says %q, and the engine: %v", want, err)
	}
}

// tooOld reports whether err is the one that a reader of an expired checkpoint may get.
func (h *history) tooOld(checkpoint uint64, err error) bool {
	return engine.KindOf(err) == engine.SnapshotTooOld && checkpoint < h.expired
}

func (h *history) contentsIn(s model.State) contents {
	c := contents{map[string]tableContents{}, s.Entries}
	for id, t := range s.Live() {
		c.Tables[t.Name] = tableContents{h.ids[id], t.Definition, t.Indexed, t.Rows()}
	}
	return c
}

func (h *history) compare(i int) {
	n, want := h.nodes[i], h.model.Nodes[i]
	if !want.Up {
		return
	}
	got, err := contentsOf(n)
	if want.Panicked {
		requireKind(h.t, engine.Panicked, err)
		return
	}
	status := n.Status()
	if !h.tooOld(status.Checkpoint, err) {
		h.same(i, "contents", h.contentsIn(want.State), got, err)
	}
	if r := h.readers[i]; r != nil {
		got, err := readContents(r.txn)
		// A leader spares what its own readers reach.
		spared := r.term == h.model.Term
		if ended := r.at < h.discarded && engine.KindOf(err) == engine.Aborted; !ended && (spared || !h.tooOld(r.checkpoint, err)) {
			h.same(i, "open snapshot", r.want, got, err)
		}
	}

	type position struct {
		Leads       bool
		Epoch, Next uint64
	}
	agree(h, i, "position", []position{{want.Term != 0, want.Epoch, max(want.Last, want.Stable)}}, []position{{
		status.Role == engine.Leader, uint64(status.StableEpoch),
		uint64(max(status.LastTimestamp, status.StableTimestamp, status.CheckpointTimestamp)),
	}})
	agree(h, i, "prepared transactions", preparedIn(want.Undecided()), n.Prepared())
	pins := map[string]uint64{}
	for _, pin := range n.Pins() {
		pins[pin.Name] = uint64(pin.Timestamp)
	}
	if !maps.Equal(want.Pins, pins) {
		h.differ(i, "pins", want.Pins, pins)
	}
	for _, info := range n.Tables() {
		id, _ := want.Find(info.Name.Table)
		if info.AwaitsPublish != want.AwaitsPublish(id) || uint64(info.CreateEpoch) != want.Tables[id].CreateEpoch {
			h.t.Fatalf("node %d has %+v; the model has %+v, with the operations %+v", i, info, want.Tables[id], want.Ops)
		}
	}
	if want.Manual || h.model.Leads(i) {
		h.compareOps(i)
	}
	if h.model.Leads(i) {
		h.compareCheckpoint(i)
	}
}

func (h *history) compareOps(i int) {
	var got []model.Op
	for _, op := range h.nodes[i].SchemaOps() {
		got = append(got, model.Op{
			Table: model.TableID(slices.Index(h.ids, op.Table)), Name: op.Name.Table,
			Drop: op.Drop, Published: op.Published, Epoch: uint64(op.Epoch),
		})
	}
	agree(h, i, "schema operations", h.model.Nodes[i].Ops, got)
}

func (h *history) compareCheckpoint(i int) {
	var want, got []engine.TableID
	for id := range h.model.Checkpoint.Tables {
		want = append(want, h.ids[id])
	}
	for _, info := range h.nodes[i].CheckpointTables() {
		got = append(got, info.ID)
	}
	slices.Sort(want)
	slices.Sort(got)
	agree(h, i, "checkpoint's tables", want, got)
	agree(h, i, "checkpoint's prepared transactions", preparedIn(h.model.Checkpoint.Branches), h.nodes[i].CheckpointPrepared())
}

func preparedIn(branches []model.Branch) (prepared []engine.Prepared) {
	for _, b := range branches {
		prepared = append(prepared, engine.Prepared{XID: engine.XID{Global: b.XID}, PreparedAt: engine.Timestamp(b.PreparedAt)})
	}
	return prepared
}

func (h *history) same(i int, what string, want, got contents, err error) {
	if err != nil || !want.equal(got) {
		h.differ(i, what, want, fmt.Sprintf("%+v (error: %v)", got, err))
	}
}

func agree[T comparable](h *history, i int, what string, want, got []T) {
	if !slices.Equal(want, got) {
		h.differ(i, what, want, got)
	}
}

func (h *history) differ(i int, what string, want, got any) {
	h.t.Fatalf("node %d, %s:\nmodel:  %+v\nengine: %+v", i, what, want, got)
}
