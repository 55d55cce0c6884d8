package engine_test

import (
	"fmt"
	"sync"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/layersql/layersql/engine"
	"github.com/layersql/layersql/engine/internal/faultstore"
)

// trap is a plan that strikes at one operation, once it is set.
type trap struct {
	mu    sync.Mutex
	set   bool
	at    int
	fault faultstore.Fault
	// lasting makes every operation after that one fail too, until the trap is lifted.
	lasting bool

	ops        []faultstore.Op // while it was set
	syncFailed bool
	afterSync  []faultstore.Op // writes and syncs after a failed sync
}

func (p *trap) plan(op faultstore.Op) faultstore.Fault {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.syncFailed && op.Call != faultstore.Read && op.Call != faultstore.List {
		p.afterSync = append(p.afterSync, op)
	}
	if !p.set {
		return faultstore.None
	}
	fault := faultstore.None
	if n := len(p.ops); n == p.at {
		fault = p.fault
	} else if n > p.at && p.lasting {
		fault = faultstore.FailBefore
	}
	p.ops = append(p.ops, op)
	p.syncFailed = p.syncFailed || op.Call == faultstore.Sync && fault != faultstore.None
	return fault
}

func (p *trap) around(work func() error) error {
	p.set = true
	defer func() { p.set = false }()
	return work()
}

// image is all of a node's state that a fault could lose.
type image struct {
	contents
	Prepared []string
	Staged   []string
	Epoch    engine.Epoch
	Pins     map[string]contents
}

func imageOf(t tester, n *engine.Node) string {
	t.Helper()
	c, err := contentsOf(n)
	require.NoError(t, err)
	pins := map[string]contents{}
	for _, pin := range n.Pins() {
		pins[pin.Name], err = contentsAt(n, engine.AtPin(pin.Name))
		require.NoError(t, err)
	}
	return describe(n, c, pins)
}

func describe(n *engine.Node, c contents, pins map[string]contents) string {
	i := image{contents: c, Epoch: n.Status().StableEpoch, Pins: pins}
	for _, p := range n.Prepared() {
		i.Prepared = append(i.Prepared, p.XID.Global)
	}
	for _, info := range n.Tables() {
		if info.AwaitsPublish {
			i.Staged = append(i.Staged, fmt.Sprint(info.Name, " at ", info.CreateEpoch))
		}
	}
	return fmt.Sprintf("%+v", i)
}

// A scene is a store with some of everything, and a node on it that the trap is laid for.
type scene struct {
	*site
	trap *trap
	node *engine.Node
	// rival is another node that may believe it leads, or nil.
	rival *engine.Node
	// recheck, unless nil, has the scenario's own checks of its outcome.
	recheck func(outcome error)
}

// furnish fills a store with checkpoints, garbage, a staged table, a prepared
// transaction and, after the last checkpoint, more changes.
func (s *site) furnish(plan faultstore.Plan) *engine.Node {
	n := s.found(plan, "t", "u")
	s.commit(n, fill("t", 12, 1), fill("u", 3, 2), setEntry("e", 1))
	s.checkpoint(n)
	require.NoError(s.t, n.AdvanceEpoch(background, 1))
	s.commit(n, create("staged", 0, false), put("staged", 1, 3), fill("t", 8, 4))
	if s.options.Manual { // With no log, only a table that is published can last.
		require.NoError(s.t, errorOf(n.Publish(background, named("staged"), 2)))
		require.NoError(s.t, n.AdvanceEpoch(background, 2))
	}
	require.NoError(s.t, prepare(n, "x", put("t", 20, 7)))
	s.checkpoint(n)
	s.commit(n, put("t", 1, 0))
	s.commit(n, put("t", 2, 11))
	return n
}

// durable returns what a node that starts now finds.
func (s *site) durable() string {
	n := s.start(engine.Follower, nil)
	defer n.Crash()
	return imageOf(s.t, n)
}

// An aftermath is what happens once the fault has struck.
type aftermath string

const (
	carryOn       aftermath = "the node carries on"
	replacedEarly aftermath = "late writes arrive after a successor has started"
	replacedLate  aftermath = "late writes arrive before a successor starts"
)

const (
	noFault        = -1
	keyAfterwards  = 99
	valueAfterward = 5
)

// TestFaultAtEachOperation runs each scenario once for every store operation that it
// makes, every fault that can strike there, and every aftermath.
func TestFaultAtEachOperation(t *testing.T) {
	t.Parallel()
	for _, scenario := range scenarios {
		for _, form := range faultstore.Forms {
			t.Run(scenario.name+"/"+string(form), func(t *testing.T) {
				rehearsal := scenario.stage(t, form, &trap{at: noFault})
				before := rehearsal.durable()
				require.NoError(t, rehearsal.trap.around(func() error { return scenario.act(rehearsal) }))
				after, runs := rehearsal.durable(), 0
				require.Equal(t, scenario.changes, before != after)
				for at, op := range rehearsal.trap.ops {
					for _, fault := range faultstore.Faults {
						for _, then := range aftermathsOf(fault, op) {
							for _, lasting := range []bool{false, true} {
								if runs++; testing.Short() && runs%7 != 0 {
									continue
								}
								run := &labelled{T: t, label: fmt.Sprintf("operation %d (%s), %s, lasting %v, %s", at, op, fault, lasting, then)}
								scenario.stage(run, form, &trap{at: at, fault: fault, lasting: lasting}).play(scenario, then, before, after)
								run.cleanUp()
							}
						}
					}
				}
				t.Logf("%d operations, %d runs", len(rehearsal.trap.ops), runs)
			})
		}
	}
}

func aftermathsOf(fault faultstore.Fault, op faultstore.Op) []aftermath {
	switch {
	case !fault.Suits(op.Call):
		return nil
	case fault == faultstore.PowerOff || fault == faultstore.Kill:
		return []aftermath{replacedEarly}
	case fault == faultstore.Late:
		return []aftermath{carryOn, replacedEarly, replacedLate}
	}
	return []aftermath{carryOn, replacedEarly}
}

func (s *scene) play(scenario scenario, then aftermath, before, after string) {
	outcome := s.trap.around(func() error { return scenario.act(s) })
	possible := []string{before}
	switch kind := engine.KindOf(outcome); {
	case outcome == nil:
		possible = []string{after}
	case kind == engine.OutcomeUnknown || kind == engine.Panicked:
		possible = append(possible, after)
	default:
		requireKind(s.t, engine.Unavailable, outcome)
	}
	if s.recheck != nil {
		s.recheck(outcome)
	}
	if s.trap.syncFailed && s.node != nil {
		requireKind(s.t, engine.Panicked, s.node.Err())
	}

	leader := s.node
	if then == carryOn && leader != nil && leader.Err() == nil {
		require.NoError(s.t, leader.Watch())
		require.NoError(s.t, leader.StepUp(background))
		if s.options.Manual {
			s.checkpoint(leader)
			possible = []string{imageOf(s.t, leader)}
		}
	} else {
		leader = s.replace(then)
	}
	found := imageOf(s.t, leader)
	require.Contains(s.t, possible, found, "after %v", outcome)

	// What has been seen stays so, and the store goes on working.
	s.disk.Deliver()
	require.Equal(s.t, found, s.durable())
	if s.rival != nil && !s.options.Manual {
		requireKind(s.t, engine.NotLeader, run(s.rival, put("t", keyAfterwards+1, valueAfterward)))
	}
	s.commit(leader, put("t", keyAfterwards, valueAfterward))
	s.checkpoint(leader)
	s.pass(s.options.Retain)
	require.NoError(s.t, errorOf(leader.Collect(background)))
	require.Equal(s.t, imageOf(s.t, leader), s.durable())
	require.NoError(s.t, s.verify())
	require.Empty(s.t, s.trap.afterSync, "the node wrote after a failed sync")
}

// replace crashes the node and returns a new leader.
func (s *scene) replace(then aftermath) *engine.Node {
	if s.node != nil {
		s.node.Crash()
	}
	if then == replacedLate {
		s.disk.Deliver()
	}
	require.NoError(s.t, s.verify())
	n := s.start(engine.Follower, nil)
	require.NoError(s.t, n.StepUp(background))
	return n
}

// labelled says which of a test's many runs has failed, and frees each run's nodes.
type labelled struct {
	*testing.T
	label    string
	cleanups []func()
}

func (l *labelled) Errorf(format string, args ...any) {
	l.Helper()
	l.T.Errorf("%s: %s", l.label, fmt.Sprintf(format, args...))
}

func (l *labelled) Fatalf(format string, args ...any) {
	l.Helper()
	l.Errorf(format, args...)
	l.FailNow()
}

func (l *labelled) Cleanup(f func()) { l.cleanups = append(l.cleanups, f) }

func (l *labelled) cleanUp() {
	for _, f := range l.cleanups {
		f()
	}
}
