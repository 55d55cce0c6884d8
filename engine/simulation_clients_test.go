package engine_test

import (
	"errors"
	"fmt"
	"math"
	"strconv"

	"github.com/anishathalye/porcupine"
	"github.com/stretchr/testify/require"

	"github.com/layersql/layersql/engine"
	"github.com/layersql/layersql/engine/internal/faultstore"
)

const (
	accounts       = 8
	openingBalance = 1_000_000
)

// verdict is what a call's caller knows.
type verdict int

const (
	doubtful verdict = iota
	done
	refused
)

// A deed is one transaction. Each writes a receipt under its number, so the
// receipts say which took effect, and the rest must agree with them.
type deed struct {
	verdict verdict
	seen    bool // its receipt, by a reader on any node
	// absent means that its own node, asked after an unknown outcome, did not show it.
	absent bool
	serial int // from the receipts' counter

	from, to, amount int
	// A prepared one's outcome is chosen at the start, and anyone may deliver it.
	prepared, rollsBack bool
	creates, drops      string
	// value is in each row of the table that it creates.
	value int
	at    engine.Timestamp // if it was acknowledged as a commit
}

// ledger is what the simulation's clients have asked for and been told.
type ledger struct {
	deeds []*deed
	epoch engine.Epoch // the highest that was acknowledged
	swaps []porcupine.Operation
	clock int64

	checkpointed engine.Timestamp // the highest that was acknowledged
	stamped      map[engine.Timestamp]int
	// discarding is set once a recovery to the checkpoint may have finished. It may
	// have taken any of the deeds before firstSafe.
	discarding bool
	firstSafe  int
	// resurrects is set once a late write may bring back a manifest that was collected.
	resurrects bool
}

func (l *ledger) noteDiscard() { l.firstSafe, l.epoch = len(l.deeds), 0 }

func (l *ledger) count(v verdict) (n int) {
	for _, d := range l.deeds {
		if d.verdict == v {
			n++
		}
	}
	return n
}

func (s *simulation) openBooks() {
	n := s.found(nil, "accounts", "receipts", "register")
	s.commit(n, fill("accounts", accounts, openingBalance))
	require.NoError(s.t, n.AdvanceEpoch(background, 1))
	s.opening, s.stamped = n.Status().LastTimestamp, map[engine.Timestamp]int{}
	require.NoError(s.t, n.Close())
}

// outcome fails the run on an error that no fault can explain.
func (s *simulation) outcome(call string, err error) verdict {
	if err == nil {
		s.note(faultstore.Op{}, call)
		return done
	}
	s.note(faultstore.Op{}, call+": "+err.Error())
	switch engine.KindOf(err) {
	case engine.OutcomeUnknown:
		return doubtful
	case engine.Panicked:
		if errors.Is(err, faultstore.ErrInjected) {
			return doubtful
		}
	case engine.NotLeader, engine.Unavailable, engine.Closed, engine.InUse, engine.Aborted, engine.SnapshotTooOld,
		engine.WouldWait, engine.Replan, engine.EpochRule, engine.UnknownXID, engine.OutsideHistory:
		return refused
	}
	if !errors.Is(err, errNoTable) {
		s.fail("%s: %v", call, err)
	}
	return refused
}

// serve makes one client's call.
func (s *simulation) serve(a *actor) {
	n := s.machines[a.machine].node
	switch {
	case n == nil:
	case n.Role() == engine.Follower:
		if s.chance(8) {
			oneOf(s, s.read, s.readPast)(n)
		}
	default:
		oneOf(s, s.transfer, s.transfer, s.transfer, s.swap, s.swap, s.swap, s.finish, s.finish, s.stage, s.publish, s.rebuild,
			s.read, s.readPast, oneOf(s, s.pin, s.restore))(n)
	}
}

func (s *simulation) do(n *engine.Node, d *deed, statements ...statement) {
	number := len(s.deeds)
	s.deeds = append(s.deeds, d)
	statements = append(statements, on("receipts", engine.IntentExclusive, func(txn *engine.Txn, table *engine.Table) error {
		d.serial = int(table.AutoIncrement().Take(1))
		return put("receipts", number, d.serial)(txn)
	}))
	end := func(txn *engine.Txn) error {
		at, err := txn.Commit(background, 0)
		if other, used := s.stamped[at]; used {
			s.fail("deeds %d and %d were both acknowledged at timestamp %d", other, number, at)
		} else if err == nil {
			s.stamped[at], d.at = number, at
		}
		return err
	}
	if d.prepared {
		end = prepareAt(strconv.Itoa(number), 0)
	}
	d.verdict = s.outcome("deed "+strconv.Itoa(number), transact(n, statements, end))
	if d.verdict == doubtful && !d.prepared {
		c, err := contentsOf(n)
		d.absent = err == nil && c.Tables["receipts"].Rows[number] == 0
	}
}

func (s *simulation) transfer(n *engine.Node) {
	d := &deed{from: s.random.IntN(accounts), to: s.random.IntN(accounts), amount: 1 + s.random.IntN(100), prepared: s.chance(3)}
	d.rollsBack = d.prepared && s.chance(3)
	s.do(n, d,
		update("accounts", d.from, func(balance int) int { return balance - d.amount }),
		update("accounts", d.to, func(balance int) int { return balance + d.amount }))
}

func (s *simulation) finish(n *engine.Node) {
	if open := n.Prepared(); len(open) > 0 {
		s.outcome("finish", s.deliver(n, oneOf(s, open...)))
	}
}

func (s *simulation) deliver(n *engine.Node, p engine.Prepared) error {
	number, _ := strconv.Atoi(p.XID.Global)
	if s.deeds[number].verdict == refused {
		return fmt.Errorf("deed %d was refused, and is prepared", number)
	}
	return decide(n, p.XID.Global, !s.deeds[number].rollsBack, 0)
}

// stage creates a table that awaits publication, or drops one.
func (s *simulation) stage(n *engine.Node) {
	if s.mayDiscard {
		return // A recovery would take the table, and might leave its receipt.
	}
	if tables := n.Catalog().Tables(database); len(tables) > 3 && s.chance(2) {
		name := oneOf(s, tables[3:]...).Name().Table
		s.do(n, &deed{drops: name}, drop(name))
		return
	}
	name := "staged" + strconv.Itoa(len(s.deeds))
	s.do(n, &deed{creates: name, value: len(s.deeds) + 1}, create(name, 0, false), fill(name, 2, len(s.deeds)+1))
}

func (s *simulation) publish(n *engine.Node) {
	e := n.Status().StableEpoch + 1
	if ops := n.SchemaOps(); len(ops) > 0 && s.chance(2) {
		s.outcome("publish", errorOf(n.Publish(background, oneOf(s, ops...).Name, e)))
	} else if s.outcome("advance", n.AdvanceEpoch(background, e)) == done && !s.discarding {
		s.epoch = max(s.epoch, e)
	}
}

func (s *simulation) rebuild(n *engine.Node) {
	s.do(n, &deed{}, alter(oneOf(s, "accounts", "register"), len(s.deeds), s.chance(2), oneOf(s, keepTrees, copyTrees)))
}

// A swap reads the register and writes it, in one transaction. A plain read would
// not do, as a fenced leader's may be stale.
type swap struct {
	from, to int
	certain  bool
}

var register = porcupine.Model{
	Init: func() any { return 0 },
	Step: func(state, input, _ any) (bool, any) {
		if op := input.(swap); op.from == state {
			return true, op.to
		}
		return !input.(swap).certain, state
	},
}

func (s *simulation) swap(n *engine.Node) {
	s.clock++
	d, op, call := &deed{}, swap{to: len(s.deeds) + 1}, s.clock
	s.do(n, d, update("register", 0, func(old int) int {
		op.from = old
		return op.to
	}))
	s.clock++
	returned := int64(math.MaxInt64)
	if op.certain = d.verdict == done; op.certain {
		returned = s.clock
	}
	if d.verdict != refused {
		s.swaps = append(s.swaps, porcupine.Operation{Input: op, Call: call, Return: returned})
	}
}

func (s *simulation) read(n *engine.Node) {
	if c, err := contentsOf(n); s.outcome("read", err) == done {
		if err := s.reconcile(c); err != nil {
			s.fail("read: %v", err)
		}
	}
}

// reconcile checks that a snapshot holds the whole of each deed that it has a
// receipt for, and nothing of any other.
func (s *simulation) reconcile(c contents) error {
	var moved [accounts]int
	staged, serials := map[string]int{}, map[int]bool{}
	for number, d := range s.deeds {
		serial, found := c.Tables["receipts"].Rows[number]
		if !found {
			continue
		}
		if serial != d.serial || serials[serial] {
			return fmt.Errorf("deed %d has the serial number %d, which is wrong or was issued twice", number, serial)
		}
		d.seen, serials[serial] = true, true
		moved[d.from] -= d.amount
		moved[d.to] += d.amount
		if delete(staged, d.drops); d.creates != "" {
			staged[d.creates] = d.value
		}
	}
	for account, amount := range moved {
		if got := c.Tables["accounts"].Rows[account]; got != openingBalance+amount {
			return fmt.Errorf("account %d holds %d, but its receipts come to %d", account, got, openingBalance+amount)
		}
	}
	for name, value := range staged {
		if rows := c.Tables[name].Rows; len(rows) != 2 || rows[0] != value {
			return fmt.Errorf("table %s has the rows %v", name, rows)
		}
	}
	if len(c.Tables) != 3+len(staged) {
		return fmt.Errorf("there are %d tables, but receipts for %v", len(c.Tables), staged)
	}
	return nil
}

// audit ends a run. A new leader must have all that anyone was told or has seen,
// and the nodes that are left must come to agree with it.
func (s *simulation) audit() {
	require.NoError(s.t, s.verify())
	n := s.start(engine.Follower, nil)
	require.NoError(s.t, n.StepUp(background))
	s.disk.Deliver()
	for _, p := range n.Prepared() {
		require.NoError(s.t, s.deliver(n, p))
	}
	last, err := contentsOf(n)
	require.NoError(s.t, err)
	require.NoError(s.t, s.reconcile(last))
	for number, d := range s.deeds {
		_, found := last.Tables["receipts"].Rows[number]
		must := number >= s.firstSafe && (d.seen || d.verdict == done && !d.rollsBack)
		if mustNot := d.verdict == refused || d.rollsBack || d.absent; found && mustNot || !found && must {
			s.t.Fatalf("deed %d is %+v, but whether it took effect is %v", number, *d, found)
		}
	}
	require.GreaterOrEqual(s.t, n.Status().StableEpoch, s.epoch)
	final := porcupine.Operation{Input: swap{from: last.Tables["register"].Rows[0], to: -1, certain: true}, Call: s.clock + 1, Return: s.clock + 2}
	require.True(s.t, s.discarding || porcupine.CheckOperations(register, append(s.swaps, final)),
		"the register's history is not linearizable")

	s.pass(s.options.Retain)
	require.NoError(s.t, errorOf(n.Collect(background)))
	want := imageOf(s.t, n)
	for _, m := range s.machines {
		if m.node != nil && !m.dead && m.node.Err() == nil {
			require.NoError(s.t, errorOf(m.node.PickUp(background)))
			require.Equal(s.t, want, imageOf(s.t, m.node))
			require.Zero(s.t, m.node.Status().Locks+m.node.Status().Snapshots)
		}
	}
	require.Equal(s.t, want, s.durable())
	require.NoError(s.t, s.verify())
	s.terms = int(n.Status().Term)
	if s.disk.Form() == faultstore.Files {
		s.emptyAFullDisk(n)
	}
}

// emptyAFullDisk checks that whatever has happened, a full disk is not the end.
func (s *simulation) emptyAFullDisk(n *engine.Node) {
	s.disk.Limit(0)
	n.Crash()
	n = s.start(engine.Leader, nil)
	for _, table := range n.Catalog().Tables(database) {
		s.commit(n, drop(table.Name().Table))
	}
	require.NoError(s.t, errorOf(n.Collect(background)))
	require.NoError(s.t, s.verify())
}
