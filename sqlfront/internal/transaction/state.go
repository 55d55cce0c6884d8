package transaction

import (
	"context"

	"github.com/layersql/layersql/engine"
	"github.com/layersql/layersql/sqlfront/internal/rowstore"
	"github.com/layersql/layersql/sqlfront/internal/sqlerr"
	"github.com/layersql/layersql/sqlfront/internal/variables"
)

const (
	insideTrigger   sqlerr.Code = 1422
	alreadyUnderway sqlerr.Code = 1568
)

// Shared is what the connections of one node must agree on.
type Shared struct {
	branches    branchSet
	writeLocked writeLocks
}

// Characteristics are what SET TRANSACTION and START TRANSACTION may choose.
// A nil field is left as it is.
type Characteristics struct {
	Isolation *rowstore.Isolation
	ReadOnly  *bool
}

// mode is a transaction's characteristics, all decided.
type mode struct {
	isolation rowstore.Isolation
	readOnly  bool
}

func (m mode) with(c Characteristics) mode {
	if c.Isolation != nil {
		m.isolation = *c.Isolation
	}
	if c.ReadOnly != nil {
		m.readOnly = *c.ReadOnly
	}
	return m
}

// State is one connection's transaction. It is for one goroutine.
type State struct {
	// Client is the connection, as the engine knows it.
	Client engine.Client

	shared *Shared
	txn    *rowstore.Txn
	values *variables.Values

	explicit bool // begun by BEGIN or XA START; implies open
	open     bool // explicit, or a statement has used a table
	mode     mode // fixed while open
	shown    shownMode
	next     Characteristics
	asOf     engine.Point

	depth  int   // statements entered and not left; above 1 only inside a trigger
	doomed error // a nested statement met an error that ends the transaction

	savepoints []savepoint
	branch     branch
	tables     tableLocks
}

// New returns the state of a connection with no transaction.
func New(shared *Shared, txn *rowstore.Txn, values *variables.Values) *State {
	return &State{shared: shared, txn: txn, values: values}
}

// Open reports whether a transaction is in progress.
func (s *State) Open() bool { return s.open }

// ReadOnly reports whether the current or next transaction is read-only.
func (s *State) ReadOnly() bool { return s.currentMode().readOnly || s.ReadsPast() }

// Nested reports whether a statement is running, as it is around a trigger's CALL.
func (s *State) Nested() bool { return s.depth > 0 }

func (s *State) currentMode() mode {
	if s.open {
		return s.mode
	}
	return mode{isolation: Level(s.values.Isolation), readOnly: s.values.ReadOnly}.with(s.next)
}

// Level returns the isolation that serves a value of @@transaction_isolation.
// READ UNCOMMITTED gets the stronger READ COMMITTED, as the standard allows.
func Level(name string) rowstore.Isolation {
	switch name {
	case "SERIALIZABLE":
		return rowstore.Serializable
	case "READ-COMMITTED", "READ-UNCOMMITTED":
		return rowstore.ReadCommitted
	}
	return rowstore.RepeatableRead
}

// SetNext is SET TRANSACTION without a scope.
func (s *State) SetNext(c Characteristics) error {
	if s.open {
		return sqlerr.New(alreadyUnderway, "Transaction characteristics can't be changed while a transaction is in progress")
	}
	if c.Isolation != nil {
		s.next.Isolation = c.Isolation
	}
	if c.ReadOnly != nil {
		s.next.ReadOnly = c.ReadOnly
	}
	return nil
}

// Begin is START TRANSACTION. It commits what is open and releases table locks.
func (s *State) Begin(c Characteristics, snapshot bool) error {
	if err := s.CommitImplicitly(); err != nil {
		return err
	}
	s.releaseTables()
	s.begin(s.currentMode().with(c))
	if snapshot && s.mode.isolation != rowstore.ReadCommitted {
		s.txn.Snapshot()
	}
	return nil
}

func (s *State) begin(m mode) {
	s.setMode(m)
	s.open, s.explicit, s.next = true, true, Characteristics{}
}

// End is COMMIT or ROLLBACK. With chain, a transaction like the old one follows.
func (s *State) End(commit, chain bool) (err error) {
	if err := s.mayEnd(); err != nil {
		return err
	}
	previous := s.currentMode()
	s.next = Characteristics{}
	if commit {
		err = s.commit()
	} else {
		s.rollback()
	}
	if chain && err == nil {
		s.releaseTables()
		s.begin(previous)
	}
	return err
}

// CommitImplicitly is the commit that comes before DDL and its like.
func (s *State) CommitImplicitly() error {
	if err := s.mayEnd(); err != nil || !s.open {
		return err
	}
	return s.commit()
}

func (s *State) mayEnd() error {
	if s.depth > 0 {
		return sqlerr.New(insideTrigger, "Explicit or implicit commit is not allowed in stored function or trigger.")
	}
	if s.branch.state != noBranch {
		return s.branch.wrongState()
	}
	return nil
}

// commit is not subject to KILL: once a record may be in the log, only the
// engine can say what became of it.
func (s *State) commit() error {
	taken, err := s.txn.Commit(context.Background(), s.timestamp())
	s.spendTimestamp(taken, err)
	s.ended()
	return err
}

func (s *State) rollback() {
	s.txn.Rollback()
	s.ended()
}

func (s *State) ended() {
	s.open, s.explicit, s.doomed, s.savepoints = false, false, nil, nil
}

func (s *State) timestamp() engine.Timestamp { return engine.Timestamp(s.values.Timestamp) }

// spendTimestamp clears @@layer_timestamp once it has been used or found too low.
func (s *State) spendTimestamp(taken engine.Timestamp, err error) {
	if s.values.Timestamp != 0 && (taken != 0 || engine.KindOf(err) == engine.TimestampRule) {
		s.values.Store(variables.Assignment{Name: variables.Timestamp, Value: int64(0)})
	}
}

// Allow refuses the assignments that the transaction or the node's mode rules out.
func (s *State) Allow(a variables.Assignment) error {
	switch {
	case a.Name == variables.Timestamp && a.Value != int64(0) && !s.txn.Node().Manual():
		return sqlerr.New(sqlerr.WrongMode, "layer_timestamp needs manual mode; a managed node chooses its own timestamps")
	case a.Name == variables.AsOf:
		return s.allowAsOf(a.Value)
	case a.Name == "autocommit" && a.Value != int8(0) && !s.values.Autocommit && s.branch.state != noBranch:
		return s.branch.wrongState()
	}
	return nil
}

// Close rolls back whatever is open and gives up every lock. A prepared branch
// is no longer the connection's, and stays.
func (s *State) Close() error {
	s.leaveBranch()
	s.releaseTables()
	s.ended()
	s.depth, s.asOf = 0, engine.Point{}
	return s.txn.Close()
}
