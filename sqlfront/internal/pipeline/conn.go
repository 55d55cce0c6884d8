package pipeline

import (
	"context"
	"io"

	"github.com/dolthub/go-mysql-server/sql"
	"github.com/dolthub/vitess/go/mysql"

	"github.com/layersql/layersql/engine"
	"github.com/layersql/layersql/sqlfront/internal/accounts"
	"github.com/layersql/layersql/sqlfront/internal/rowstore"
	"github.com/layersql/layersql/sqlfront/internal/session"
	"github.com/layersql/layersql/sqlfront/internal/sqlerr"
	"github.com/layersql/layersql/sqlfront/internal/transaction"
	"github.com/layersql/layersql/sqlfront/internal/variables"
)

// Client describes who is at the other end of a connection.
type Client struct {
	// User and Host name the account. If both are empty it is the local root.
	User, Host string
	// Peer is the address in the process list.
	Peer string
	// Cipher names the TLS cipher suite, if there is one.
	Cipher string
	// Compressed says that the protocol is.
	Compressed bool

	MultiStatements bool
	FoundRows       bool // UPDATE counts the rows that it matched, not those it changed

	// LocalFile serves LOAD DATA LOCAL, which is refused without it.
	LocalFile func(name string) (io.ReadCloser, error)
	// Hangup, if set, is called from any goroutine when the connection is killed.
	Hangup func()
}

// Conn is one session. It is for one goroutine at a time, except for ID, Err,
// Interrupt and Kill.
type Conn struct {
	db       *DB
	id       uint32
	client   Client
	process  process
	occurred occurrences

	session *session.Session
	state   *transaction.State
	ctx     *sql.Context
	unlist  func() // takes the session's transaction off the node's list

	result     Result
	statements map[*Stmt]struct{}
	named      map[string]*Stmt // by PREPARE, in lower case
	calls      calls
	writes     writes
	scratch    scratch

	frequentTotals frequentTotals
	dump           *systemDump // nil until one is read
}

func newConn(db *DB, client Client) *Conn {
	c := &Conn{db: db, client: client, unlist: func() {}}
	c.result.conn = c
	c.process.init()
	c.startSession()
	return c
}

func (c *Conn) startSession() {
	c.session = session.New(c.id, c.db.globals.NewValues(), rowstore.NewTxn(c.db.node), &c.db.transactions)
	c.session.SetLogger(c.db.log)
	c.session.Connection = services{c}
	c.state, c.dump = c.session.State, nil
	c.ctx = sql.NewContext(context.Background(), sql.WithSession(c.session))
	c.statements, c.named, c.calls = map[*Stmt]struct{}{}, map[string]*Stmt{}, calls{}
	c.writes = writes{}
	c.SetClient(c.client)
}

// list shows the session's transaction as the connection's, once that has its id.
func (c *Conn) list() {
	c.state.Client = engine.Client{ID: uint64(c.id), Statement: c.process.statement, Started: &c.result.request.started}
	c.unlist = c.session.Txn().Engine().Identify(c.state.Client)
}

// endSession gives up everything that the session holds.
func (c *Conn) endSession() {
	if err := c.state.Close(); err != nil {
		c.db.options.Logger.Warn().Err(err).Msg("cannot drop a connection's temporary tables")
	}
	c.unlist()
	c.db.namedLocks.ReleaseAll(c.id)
	for s := range c.statements {
		s.free()
	}
}

// ID returns what CONNECTION_ID() does.
func (c *Conn) ID() uint32 { return c.id }

// Settings returns the decoded session variables. The caller must not change them.
func (c *Conn) Settings() *variables.Settings { return &c.session.Values.Settings }

// Database returns the current database, or "".
func (c *Conn) Database() string { return c.session.GetCurrentDatabase() }

// InTransaction reports whether a transaction is open.
func (c *Conn) InTransaction() bool { return c.state.Open() }

// Warnings returns how many conditions the latest statement raised.
func (c *Conn) Warnings() uint16 { return c.session.WarningCount() }

// Status returns the server status flags of an OK packet.
func (c *Conn) Status() (flags uint16) {
	const noBackslashEscapes, inReadOnlyTransaction = 0x200, 0x2000
	if c.Settings().Autocommit {
		flags |= mysql.ServerStatusAutocommit
	}
	if c.Settings().Syntax.NoBackslashEscapes {
		flags |= noBackslashEscapes
	}
	if c.state.Open() {
		flags |= mysql.ServerInTransaction
		if c.state.ReadOnly() {
			flags |= inReadOnlyTransaction
		}
	}
	return flags
}

// SetClient changes the account or the options of the connection.
func (c *Conn) SetClient(client Client) {
	c.client = client
	identity := accounts.Root
	if client.User != "" || client.Host != "" {
		identity = sql.Client{User: client.User, Address: client.Host}
	}
	if client.FoundRows {
		identity.Capabilities = mysql.CapabilityClientFoundRows
	}
	c.session.SetClient(identity)
	c.process.identify(identity.User, client)
}

// Use selects a database, or none.
func (c *Conn) Use(database string) error {
	return c.operate(context.Background(), "", func() error { return c.use(database) })
}

func (c *Conn) use(name string) (err error) {
	if name != "" {
		if name, err = c.db.dictionary.Database(c.ctx, name); err != nil {
			return err
		}
	}
	c.session.SetCurrentDatabase(name)
	c.session.Values.LeaveDatabase()
	return nil
}

// Reset starts a new session with the same client and database.
func (c *Conn) Reset() error {
	return c.operate(context.Background(), "", func() error {
		database := c.Database()
		c.endSession()
		c.startSession()
		c.list()
		c.session.SetCurrentDatabase(database)
		return nil
	})
}

// Close rolls back what is open and frees the connection.
func (c *Conn) Close() {
	c.stop(errClosed)
	c.awaitRelease()
	c.db.forget(c)
}

func (c *Conn) openLocalFile(name string) (io.ReadCloser, error) {
	if c.client.LocalFile == nil || !c.db.globals.Limits().LocalFiles {
		return nil, sqlerr.New(localFilesOff, "Loading local data is disabled; this must be enabled on both the client and server sides")
	}
	return c.client.LocalFile(name)
}
