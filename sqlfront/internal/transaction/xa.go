package transaction

import (
	"context"
	"slices"
	"sync"

	"github.com/layersql/layersql/engine"
	"github.com/layersql/layersql/sqlfront/internal/sqlerr"
)

const (
	branchRolledBack sqlerr.Code = 1402
	branchDeadlocked sqlerr.Code = 1614
)

// branchState is where a connection's XA branch stands. There is no prepared
// state, because a prepared branch belongs to the engine and to no connection.
type branchState uint8

const (
	noBranch branchState = iota
	activeBranch
	idleBranch
	rolledBackBranch
)

var stateNames = [...]string{"NON-EXISTING", "ACTIVE", "IDLE", "ROLLBACK ONLY"}

type branch struct {
	state branchState
	xid   engine.XID
	cause error // why it was rolled back
}

func (b *branch) wrongState() error {
	return sqlerr.New(sqlerr.WrongXAState,
		"XAER_RMFAIL: The command cannot be executed when global transaction is in the  %s state", stateNames[b.state])
}

func (b *branch) rollBackFor(kind engine.Kind) {
	b.state = rolledBackBranch
	b.cause = sqlerr.New(branchRolledBack, "XA_RBROLLBACK: Transaction branch was rolled back")
	if kind == engine.Deadlock {
		b.cause = sqlerr.New(branchDeadlocked, "XA_RBDEADLOCK: Transaction branch was rolled back: deadlock was detected")
	}
}

// expect checks that the connection's branch is xid, and in the given state.
func (b *branch) expect(state branchState, xid engine.XID) error {
	switch {
	case b.state != state && b.state != rolledBackBranch:
		return b.wrongState()
	case b.xid != xid:
		return sqlerr.New(sqlerr.UnknownXID, "XAER_NOTA: Unknown XID")
	}
	return b.cause
}

// branchSet holds the xids that connections have started and not yet prepared.
type branchSet struct {
	mu    sync.Mutex
	inUse map[engine.XID]struct{} // without the format, which duplicates ignore
}

func (s *branchSet) claim(xid engine.XID) bool {
	xid.Format = 0
	s.mu.Lock()
	defer s.mu.Unlock()
	if _, taken := s.inUse[xid]; taken {
		return false
	}
	if s.inUse == nil {
		s.inUse = map[engine.XID]struct{}{}
	}
	s.inUse[xid] = struct{}{}
	return true
}

func (s *branchSet) release(xid engine.XID) {
	xid.Format = 0
	s.mu.Lock()
	defer s.mu.Unlock()
	delete(s.inUse, xid)
}

// StartXA is XA START.
func (s *State) StartXA(xid engine.XID) error {
	if err := s.mayEnd(); err != nil {
		return err
	}
	if s.open || s.tables.holder != nil {
		return sqlerr.New(sqlerr.OutsideXA, "XAER_OUTSIDE: Some work is done outside global transaction")
	}
	// Claim, then look: a branch is prepared before its claim is released.
	if s.shared.branches.claim(xid) {
		if !slices.ContainsFunc(s.txn.Node().Prepared(), func(p engine.Prepared) bool { return p.XID.Collides(xid) }) {
			s.branch = branch{state: activeBranch, xid: xid}
			s.begin(s.currentMode())
			return nil
		}
		s.shared.branches.release(xid)
	}
	return sqlerr.New(sqlerr.DuplicateXID, "XAER_DUPID: The XID already exists")
}

// ResumeXA is XA START ... RESUME, which takes back the connection's own XA END.
func (s *State) ResumeXA(xid engine.XID) error {
	if s.branch.state != idleBranch {
		return sqlerr.New(sqlerr.InvalidXA, "XAER_INVAL: Invalid arguments (or unsupported command)")
	}
	err := s.branch.expect(idleBranch, xid)
	if err == nil {
		s.branch.state = activeBranch
	}
	return err
}

// EndXA is XA END.
func (s *State) EndXA(xid engine.XID) error {
	err := s.branch.expect(activeBranch, xid)
	if err == nil {
		s.branch.state = idleBranch
	}
	return err
}

// PrepareXA is XA PREPARE, after which the connection is free for other work.
func (s *State) PrepareXA(xid engine.XID) error {
	if err := s.branch.expect(idleBranch, xid); err != nil {
		return err
	}
	taken, err := s.txn.Prepare(context.Background(), xid, s.timestamp())
	s.spendTimestamp(taken, err)
	if kind := engine.KindOf(err); kind != engine.TimestampRule && kind != engine.DuplicateXID {
		s.rollback() // Nothing is left after a success.
		s.leaveBranch()
	}
	return err
}

// CommitXA is XA COMMIT.
func (s *State) CommitXA(xid engine.XID, onePhase bool) error {
	if s.branch.state == noBranch {
		if onePhase && slices.ContainsFunc(s.txn.Node().Prepared(), func(p engine.Prepared) bool { return p.XID == xid }) {
			return sqlerr.New(sqlerr.InvalidXA, "XAER_INVAL: Invalid arguments (or unsupported command): the branch is prepared, so leave out ONE PHASE")
		}
		return s.decide(xid, s.txn.Node().CommitPrepared)
	}
	if cause := s.branch.cause; cause != nil && s.branch.xid == xid {
		s.rollback()
		s.leaveBranch()
		return cause
	}
	if s.branch.xid != xid || s.branch.state != idleBranch || !onePhase {
		return s.branch.wrongState()
	}
	if at := s.timestamp(); at != 0 && s.txn.Engine().Wrote() {
		if err := s.txn.Engine().CheckTimestamp(at); err != nil {
			s.spendTimestamp(0, err)
			return err
		}
	}
	defer s.leaveBranch()
	return s.commit()
}

// RollbackXA is XA ROLLBACK.
func (s *State) RollbackXA(xid engine.XID) error {
	if s.branch.state == noBranch {
		return s.decide(xid, s.txn.Node().RollbackPrepared)
	}
	if s.branch.xid != xid || s.branch.state == activeBranch {
		return s.branch.wrongState()
	}
	s.rollback()
	s.leaveBranch()
	return nil
}

// decide gives a prepared branch its outcome.
func (s *State) decide(xid engine.XID, outcome func(context.Context, engine.XID, engine.Timestamp) (engine.Timestamp, error)) error {
	if s.open {
		return s.branch.wrongState()
	}
	taken, err := outcome(context.Background(), xid, s.timestamp())
	s.spendTimestamp(taken, err)
	return err
}

func (s *State) leaveBranch() {
	if s.branch.state != noBranch {
		s.shared.branches.release(s.branch.xid)
		s.branch = branch{}
	}
}
