package session

import (
	"github.com/dolthub/go-mysql-server/sql"

	"github.com/layersql/layersql/sqlfront/internal/budget"
	"github.com/layersql/layersql/sqlfront/internal/expr/builtin"
	"github.com/layersql/layersql/sqlfront/internal/rowstore"
	"github.com/layersql/layersql/sqlfront/internal/transaction"
	"github.com/layersql/layersql/sqlfront/internal/variables"
)

// Session is one connection's state. It is for one goroutine.
type Session struct {
	// The zero BaseSession keeps the id, client, database, logger and privileges.
	// Its constructor would copy every system and status variable.
	sql.BaseSession

	// Values are the system variables; the common ones are decoded in Values.Settings.
	Values *variables.Values
	// Budget is the running statement's.
	Budget budget.Budget
	// State is the connection's transaction.
	State *transaction.State
	// Connection is what SQL's functions ask of the connection.
	builtin.Connection

	txn         *rowstore.Txn
	user        map[string]UserVariable
	last        sql.LastQueryInfo
	diagnostics diagnostics
	raised      uint64
}

var _ sql.Session = (*Session)(nil)

// New returns a session whose statements run in txn.
func New(id uint32, values *variables.Values, txn *rowstore.Txn, shared *transaction.Shared) *Session {
	s := &Session{Values: values, State: transaction.New(shared, txn, values), txn: txn}
	s.SetConnectionId(id)
	s.last.FoundRows.Store(1)
	s.last.LastInsertUUID.Store("")
	return s
}

// Of returns the session that a statement of the pipeline runs in.
func Of(ctx *sql.Context) *Session { return ctx.Session.(*Session) }

// Txn is how tables find the connection's transaction.
func (s *Session) Txn() *rowstore.Txn { return s.txn }

// GetLastQueryInfo backs ROW_COUNT, FOUND_ROWS and LAST_INSERT_ID.
func (s *Session) GetLastQueryInfo() *sql.LastQueryInfo { return &s.last }
