package transaction

import (
	"github.com/layersql/layersql/engine"
	"github.com/layersql/layersql/sqlfront/internal/rowstore"
)

// Statement says what a statement is about to do. The rest of a
// rowstore.Statement comes from the transaction and the session.
type Statement struct {
	Kind rowstore.Kind
	Lock rowstore.Lock
	// Evaluates is as in a rowstore.Statement.
	Evaluates bool
	// Alone makes the statement a transaction of its own even without
	// autocommit. The caller commits what came before.
	Alone bool
}

// Scope is a statement that has been entered.
type Scope struct {
	entered    bool
	commits    bool // the statement is the whole transaction
	autocommit bool // @@autocommit when it began
}

// Entered reports whether Leave is still due.
func (c Scope) Entered() bool { return c.entered }

// Enter starts a statement. It takes no snapshot and no lock.
func (s *State) Enter(st Statement) Scope {
	scope := Scope{entered: true, autocommit: s.values.Autocommit}
	scope.commits = s.depth == 0 && !s.explicit && (scope.autocommit || st.Alone)
	s.setMode(s.currentMode())
	s.depth++
	if s.tables.holder != nil {
		s.txn.Engine().ShareLocks(s.tables.holder)
	}
	s.txn.BeginStatement(rowstore.Statement{
		Kind: st.Kind, Lock: st.Lock, Evaluates: st.Evaluates,
		Isolation: s.mode.isolation, ReadOnly: s.mode.readOnly || s.ReadsPast(), Autocommit: scope.commits,
		RowWait: s.values.RowLockWait, TableWait: s.values.TableLockWait,
	})
	return scope
}

// UseTables is called when the running statement turns out to need a table.
// As in MySQL, only that opens a transaction and spends SET TRANSACTION.
func (s *State) UseTables() error {
	if s.branch.state > activeBranch {
		return s.branch.wrongState()
	}
	s.open = true
	return nil
}

// Leave ends a statement whose execution gave err, and returns its final error.
func (s *State) Leave(scope Scope, err error) error {
	if err != nil {
		// The library wraps, flattens or replaces some errors of the tables.
		if failure := s.txn.Failure(); failure != nil {
			err = failure
		}
	}
	if unsettled := s.txn.Engine().Settled(); unsettled != nil {
		err = unsettled
	}
	if s.doomed != nil {
		err = s.doomed
	}
	s.depth--
	if err != nil {
		s.fail(scope, err)
		return err
	}
	s.txn.EndStatement()
	switchedOn := s.depth == 0 && s.values.Autocommit && !scope.autocommit
	if s.open && !s.explicit {
		s.next = Characteristics{}
	}
	if scope.commits || switchedOn {
		return s.commit()
	}
	if !s.open && s.depth == 0 {
		s.txn.Rollback() // Resolving names may have taken a snapshot.
	}
	return nil
}

// Retry undoes a statement that will be run again, and leaves no trace of it.
func (s *State) Retry(scope Scope) {
	s.depth--
	s.txn.RollbackStatement()
	if scope.commits {
		s.rollback()
	}
}

// Stale reports whether a statement failed only because its plan names a table
// that DDL has since replaced.
func (s *State) Stale(err error) bool {
	return err != nil && (engine.KindOf(err) == engine.Replan || engine.KindOf(s.txn.Failure()) == engine.Replan)
}

func (s *State) fail(scope Scope, err error) {
	s.txn.RollbackStatement()
	kind := engine.KindOf(err)
	fatal := kind == engine.Deadlock || kind == engine.Aborted
	if s.depth > 0 {
		if fatal {
			s.doomed = err
		}
		return
	}
	if s.open && !s.explicit {
		s.next = Characteristics{}
	}
	switch {
	case fatal && s.branch.state != noBranch:
		s.txn.Rollback()
		s.doomed, s.savepoints = nil, nil
		s.branch.rollBackFor(kind)
	case fatal || scope.commits || !s.open:
		s.rollback()
	}
}

// Doomed reports whether a nested statement has met an error that ends the transaction, which no handler may hide.
func (s *State) Doomed() bool { return s.doomed != nil }
