package engine_test

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/layersql/layersql/engine"
	"github.com/layersql/layersql/engine/internal/faultstore"
	"github.com/layersql/layersql/layered"
)

var (
	firstSeed = flag.Uint64("seed", 1, "the simulation's first seed")
	seeds     = flag.Uint64("seeds", 300, "how many seeds the simulation runs")
	showTrace = flag.Bool("trace-simulation", false, "print each call and store operation of a simulation that fails")
)

// TestSimulation runs three nodes, in either mode, on a store that fails, under a scheduler
// that can switch between their calls at any store operation. A seed fixes all of it.
func TestSimulation(t *testing.T) {
	t.Parallel()
	count := *seeds
	if testing.Short() {
		count /= 10
	}
	var acknowledged, unknown, terms int
	for seed := *firstSeed; seed < *firstSeed+count; seed++ {
		s := simulate(t, seed)
		acknowledged, unknown, terms = acknowledged+s.count(done), unknown+s.count(doubtful), terms+s.terms
	}
	t.Logf("%d seeds: %d transactions acknowledged, %d in doubt, %d terms", count, acknowledged, unknown, terms)
	require.Positive(t, acknowledged)
}

func TestASeedReplays(t *testing.T) {
	for seed := range uint64(10) {
		require.Equal(t, simulate(t, seed).trace, simulate(t, seed).trace, "seed %d", seed)
	}
}

const (
	simulatedTicks = 1500
	simulatedLease = 2 * time.Second
)

// simulation runs one goroutine at a time, so its fields need no lock.
type simulation struct {
	*site
	ledger
	replication
	random   *rand.Rand
	machines [3]machine
	actors   []*actor
	running  *actor
	yielded  chan struct{}
	tick     int
	// One store operation in faultEvery fails, and none once it is zero.
	faultEvery int
	terms      int
	trace      []event
	failure    error
	// fullUntil is the tick at which a full disk has room again, or zero.
	fullUntil int
	// mayDiscard lets a recovery to the checkpoint finish. Otherwise each is cut short.
	mayDiscard bool
}

type event struct {
	tick, machine int
	op            faultstore.Op
	what          string
}

// machine is where a node runs.
type machine struct {
	node *engine.Node // nil while it is down
	// Until these ticks it is frozen, as by SIGSTOP, or cut off from the store.
	frozen, cutOff int
	// delay is how many ticks its requests take.
	delay int
	// recovering is set while it starts with RecoverToCheckpoint.
	recovering bool
	dead       bool // its connection has ended
	// blocker is an actor that waits for the store while it holds one of the node's mutexes.
	blocker         *actor
	keeper, watcher *actor
	clients         []*actor
}

// An actor makes one call after another on its machine's node.
type actor struct {
	machine int
	call    func(*actor)
	resume  chan struct{}
	busy    bool
	wakeAt  int
}

func simulate(t *testing.T, seed uint64) *simulation {
	run := &labelled{T: t, label: fmt.Sprintf("replay with -seed=%d -seeds=1 -trace-simulation", seed)}
	defer run.cleanUp()
	s := &simulation{site: newSite(run, faultstore.Forms[seed%2]), random: rand.New(rand.NewPCG(seed, 0)), yielded: make(chan struct{})}
	defer func() {
		if t.Failed() && *showTrace {
			for _, e := range s.trace {
				t.Logf("%d: node %d: %s %s", e.tick, e.machine, e.op, e.what)
			}
		}
	}()
	s.layout = layered.Layout{PageSize: oneOf(s, 64, 512), PackSize: oneOf(s, 1024, 8192)}
	s.options.CacheSize = oneOf[int64](s, 1, 4000, 1<<20, 1<<20)
	s.options.Retain, s.options.CheckpointInterval = oneOf(s, 0, time.Second, 8*time.Second, time.Hour), oneOf(s, 0, time.Second)
	s.options.AutoStepUp = oneOf(s, 0, simulatedLease)
	s.options.Manual, s.mayDiscard = seed%8 >= 6, s.chance(4)
	s.openBooks()
	serve, audit := s.serve, s.audit
	if s.options.Manual {
		serve, audit = s.replicate, s.auditReplicas
	}

	s.faultEvery = oneOf(s, 25, 100, 400)
	for i := range s.machines {
		m := &s.machines[i]
		m.keeper, m.watcher = s.hire(i, s.keep), s.hire(i, s.watch)
		m.clients = []*actor{s.hire(i, serve), s.hire(i, serve)}
		m.delay = oneOf(s, 0, 0, 0, 2, 8)
	}
	for s.tick < simulatedTicks && s.failure == nil {
		s.schedule(false)
		s.disturb()
	}
	for s.faultEvery = 0; slices.ContainsFunc(s.actors, func(a *actor) bool { return a.busy }); {
		s.schedule(true)
	}
	for _, a := range s.actors {
		close(a.resume)
	}
	s.running = nil
	require.NoError(run, s.failure)
	s.disk.Limit(-1)
	audit()
	return s
}

func oneOf[T any](s *simulation, choices ...T) T { return choices[s.random.IntN(len(choices))] }

func (s *simulation) chance(in int) bool { return s.random.IntN(in) == 0 }

func (s *simulation) fail(format string, args ...any) {
	if s.failure == nil {
		s.failure = fmt.Errorf("tick %d, node %d: %s", s.tick, s.running.machine, fmt.Sprintf(format, args...))
	}
}

func (s *simulation) note(op faultstore.Op, what string) {
	s.trace = append(s.trace, event{s.tick, s.running.machine, op, what})
}

func (s *simulation) hire(machine int, call func(*actor)) *actor {
	a := &actor{machine: machine, call: call, resume: make(chan struct{})}
	s.actors = append(s.actors, a)
	go func() {
		for range a.resume {
			a.busy = true
			a.call(a)
			a.busy = false
			s.yielded <- struct{}{}
		}
	}()
	return a
}

// schedule runs one actor until it ends its call or yields. It never runs one that
// could wait for a lock which another holds, as nothing would then run.
func (s *simulation) schedule(finishing bool) {
	s.tick++
	s.pass(10 * time.Millisecond)
	a := oneOf(s, s.actors...)
	if leader := s.leader(); leader != nil && s.chance(2) {
		a = oneOf(s, leader.clients...)
	}
	m := &s.machines[a.machine]
	if finishing && !a.busy || s.tick < max(m.frozen, a.wakeAt) || m.blocker != nil && m.blocker != a {
		return
	}
	if a == m.keeper && !a.busy && (m.watcher.busy || m.node != nil && m.node.InMaintenance()) {
		return
	}
	s.running, m.blocker = a, nil
	a.resume <- struct{}{}
	<-s.yielded
}

func (s *simulation) disturb() {
	m := &s.machines[s.random.IntN(len(s.machines))]
	switch s.random.IntN(600) {
	case 0, 1:
		m.frozen = s.tick + s.random.IntN(400)
	case 2:
		m.cutOff = s.tick + s.random.IntN(100)
	case 3, 4, 5:
		s.disk.Deliver()
	case 6:
		s.disk.Limit(oneOf[int64](s, 0, 2<<10, 40<<10))
		s.fullUntil = s.tick + s.random.IntN(400)
	}
	if s.fullUntil != 0 && s.tick >= s.fullUntil {
		s.disk.Limit(-1)
		s.fullUntil = 0
	}
}

// plan is where the running actor may yield, or meet a fault.
func (s *simulation) plan(op faultstore.Op) faultstore.Fault {
	a := s.running
	if a == nil {
		return faultstore.None
	}
	m := &s.machines[a.machine]
	reads := op.Call == faultstore.Read || op.Call == faultstore.List
	if m.delay > 0 && strings.HasPrefix(op.Name, "log/") || !reads && s.chance(2) || s.chance(8) {
		// A lease is written under a mutex, and the identity is read before any write.
		inLease := op.Call == faultstore.Put && strings.HasPrefix(op.Name, "lease/") || op.Name == "layersql"
		if inLease || m.node != nil && (m.node.InTurn() || m.node.InReplay()) {
			m.blocker = a
		}
		a.wakeAt = s.tick + m.delay
		if s.faultEvery > 0 && !reads && s.chance(100) {
			m.frozen = s.tick + s.random.IntN(400)
		}
		s.yielded <- struct{}{}
		<-a.resume
	}
	fault := faultstore.None
	if s.faultEvery > 0 && s.tick < m.cutOff {
		fault = faultstore.FailBefore
	} else if s.faultEvery > 0 && s.chance(s.faultEvery/3) {
		fault = oneOf(s, faultstore.Faults...)
	}
	// Reads are many, and would take all the faults.
	if !fault.Suits(op.Call) || op.Call == faultstore.Read && s.tick >= m.cutOff && !s.chance(8) {
		fault = faultstore.None
	}
	if fault == faultstore.Late && op.Call == faultstore.Create && strings.HasPrefix(op.Name, "checkpoint/") {
		s.resurrects = true
	}
	if m.recovering {
		fault = s.interruptRecovery(op, fault)
	}
	m.dead = m.dead || fault == faultstore.PowerOff || fault == faultstore.Kill
	s.note(op, string(fault))
	return fault
}

// interruptRecovery cuts the power at some write of a recovery to the checkpoint.
func (s *simulation) interruptRecovery(op faultstore.Op, fault faultstore.Fault) faultstore.Fault {
	commits := op.Call == faultstore.Create && strings.HasPrefix(op.Name, "checkpoint/")
	if commits && !s.mayDiscard || op.Call == faultstore.Create && s.chance(8) {
		return faultstore.PowerOff
	}
	s.discarding = s.discarding || commits
	return fault
}

func (s *simulation) startNode(m *machine) {
	options := s.options
	options.Role = oneOf(s, engine.Follower, engine.Follower, engine.Leader)
	options.RecoverToCheckpoint = options.Role == engine.Leader && !options.Manual && s.chance(4)
	m.dead, m.recovering = false, options.RecoverToCheckpoint
	checkpointed := s.checkpointed
	n, err := s.openWith(options, s.plan)
	if m.recovering && s.discarding {
		s.noteDiscard()
	}
	m.node, m.recovering = n, false
	if s.outcome("start", err) == done && n.Status().CheckpointTimestamp < checkpointed {
		s.fail("the checkpoint at %d was acknowledged, and a node has started at %d", checkpointed, n.Status().CheckpointTimestamp)
	}
}

func (s *simulation) takeCheckpoint(n *engine.Node) {
	if info, err := n.Checkpoint(background); s.outcome("checkpoint", err) == done {
		s.checkpointed = max(s.checkpointed, info.Timestamp)
	}
}

// keep starts, stops and maintains a node.
func (s *simulation) keep(a *actor) {
	m := &s.machines[a.machine]
	n := m.node
	switch {
	case n == nil:
		s.startNode(m)
	case m.dead || n.Err() != nil || s.chance(60):
		n.Crash()
		m.node = nil
		s.outcome("crash", nil)
	case s.chance(60):
		s.outcome("stop", n.Close())
		m.node = nil
	case s.chance(40) || s.options.AutoStepUp == 0 && s.leader() == nil && s.chance(2):
		s.outcome("step up", n.StepUp(background))
	case s.chance(60):
		s.outcome("step down", n.StepDown(background))
	case s.chance(8):
		s.takeCheckpoint(n)
	case s.chance(8):
		s.outcome("collect", errorOf(n.Collect(background)))
	case s.chance(20):
		s.outcome("pick up", errorOf(n.PickUp(background)))
	default:
		s.outcome("tend", n.Tend())
	}
}

func (s *simulation) watch(a *actor) {
	if n := s.machines[a.machine].node; n != nil && s.chance(2) {
		s.outcome("watch", n.Watch())
	}
}

// leader returns a running machine whose node believes it leads, or nil.
func (s *simulation) leader() *machine {
	for i, m := range s.machines {
		if m.node != nil && m.node.Role() == engine.Leader && m.node.Writable() == nil && s.tick >= m.frozen {
			return &s.machines[i]
		}
	}
	return nil
}
