package rowstore

import (
	"time"

	"github.com/layersql/layersql/engine"
)

// Isolation is a transaction's isolation level.
type Isolation uint8

// The isolation levels.
const (
	RepeatableRead Isolation = iota
	ReadCommitted
	Serializable
)

// Kind says what a statement may change.
type Kind uint8

// The kinds of statement.
const (
	Query Kind = iota // nothing that is stored in a table
	Write             // rows
	DDL               // definitions
)

// Lock is the lock that a read takes on each row.
type Lock uint8

// The row locks, weakest first.
const (
	NoLock Lock = iota
	ForShare
	ForUpdate
)

// Wait is what a locking read does about a row that another has locked.
type Wait uint8

// The ways to meet a locked row.
const (
	Block Wait = iota
	NoWait
	SkipLocked
)

// Statement is what the tables need to know about the statement that uses them.
type Statement struct {
	Kind      Kind
	Isolation Isolation

	// Lock is the strongest of its locking clauses.
	Lock Lock
	// Evaluates marks a Query that computes an expression, for SET or for a stored program.
	// Its subqueries lock as the outermost statement's do, or as a write's if it is that itself.
	Evaluates bool

	Autocommit bool // the statement is the whole transaction
	ReadOnly   bool

	RowWait, TableWait time.Duration
}

// frame is an open statement.
type frame struct {
	Statement
	start    Savepoint
	failure  error
	locked   bool                     // it has begun a locking read
	locksAll bool                     // see LockAllReads
	staged   map[tableIdentity]*Table // what DDL has locked, as it now is
}

// BeginStatement opens a statement, inside the open one if there is one. It takes
// no snapshot and no lock.
func (t *Txn) BeginStatement(s Statement) {
	t.frames = append(t.frames, frame{Statement: s, start: t.Savepoint()})
}

// EndStatement ends the innermost statement and keeps its work.
func (t *Txn) EndStatement() {
	if t.frame().Kind == DDL {
		t.temporary.commitDefinitions()
	}
	t.popFrame()
}

// RollbackStatement ends the innermost statement and undoes its work. Its locks stay.
func (t *Txn) RollbackStatement() {
	if len(t.frames) == 1 {
		return
	}
	t.temporary.rollbackDefinitions()
	t.RollbackTo(t.frame().start)
	t.popFrame()
}

func (t *Txn) popFrame() {
	last := len(t.frames) - 1
	if last == 0 {
		return
	}
	if last == 1 && t.frames[last].Isolation == ReadCommitted {
		t.main.ReleaseSnapshot()
	}
	if last == 1 {
		t.releasePasts()
	}
	t.frames[last] = frame{}
	t.frames = t.frames[:last]
}

func (t *Txn) frame() *frame { return &t.frames[len(t.frames)-1] }

// Statement returns the innermost open statement. It must not be changed or kept.
func (t *Txn) Statement() *Statement { return &t.frame().Statement }

// Failure returns the first engine error that the open statement met. The SQL
// library rewords some errors and swallows others, so this one is to be preferred.
func (t *Txn) Failure() error { return t.frame().failure }

// note returns err, after keeping it for Failure if it is the engine's.
func (t *Txn) note(err error) error {
	if err != nil && len(t.frames) > 1 && t.frame().failure == nil && engine.KindOf(err) != 0 {
		t.frame().failure = err
	}
	return err
}

// LocksAsItReads reports whether reading on in the open statement may take locks that outlast it.
func (t *Txn) LocksAsItReads() bool {
	s := t.frame()
	return !s.Autocommit && (s.locked || s.Lock != NoLock)
}

// LockAllReads makes the open statement lock the rows that it only reads, at READ COMMITTED too.
func (t *Txn) LockAllReads() { t.frame().locksAll = true }

// ImplicitLock returns the lock for a read that has no locking clause and is not
// of a table that the statement changes.
func (t *Txn) ImplicitLock() Lock {
	s := t.frame()
	deciding := s
	if s.Evaluates {
		deciding = &t.frames[1]
	}
	locks := deciding.Evaluates || deciding.locksAll || deciding.Kind != Query && s.Isolation != ReadCommitted ||
		s.Isolation == Serializable && !s.Autocommit
	// Replay takes no locks, so on a follower only a snapshot is consistent. It is
	// also serializable, since it holds a prefix of the leader's commits.
	if locks && !t.main.ReadsPast() && t.node.Writable() == nil {
		return ForShare
	}
	return NoLock
}
