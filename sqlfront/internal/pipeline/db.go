package pipeline

import (
	"cmp"
	"maps"
	"math"
	"path/filepath"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/rs/zerolog"
	"github.com/sirupsen/logrus"

	"github.com/layersql/layersql/engine"
	"github.com/layersql/layersql/sqlfront/internal/accounts"
	"github.com/layersql/layersql/sqlfront/internal/budget"
	"github.com/layersql/layersql/sqlfront/internal/dictionary"
	"github.com/layersql/layersql/sqlfront/internal/logs"
	"github.com/layersql/layersql/sqlfront/internal/namedlock"
	"github.com/layersql/layersql/sqlfront/internal/objects"
	"github.com/layersql/layersql/sqlfront/internal/plancache"
	"github.com/layersql/layersql/sqlfront/internal/sqlerr"
	"github.com/layersql/layersql/sqlfront/internal/summary"
	"github.com/layersql/layersql/sqlfront/internal/transaction"
	"github.com/layersql/layersql/sqlfront/internal/variables"
)

// Options configure a DB.
type Options struct {
	Accounts accounts.Options
	Logger   zerolog.Logger
	// Memory is the node's budget, or 0 for none. Running queries may hold half of it, and plans a sixteenth.
	Memory int64
	// OnSlow, if set, is told of each statement that takes longer than a SlowAfter above zero.
	OnSlow    func(Slow)
	SlowAfter time.Duration
}

// DB is the SQL side of one node. It is safe for concurrent use.
type DB struct {
	node       *engine.Node
	options    Options
	log        *logrus.Entry // for the SQL library
	dictionary *dictionary.Dictionary
	accounts   *accounts.Accounts
	globals    *variables.Globals
	memory     *budget.Pool
	plans      *plancache.Cache
	statements summary.Table
	routines   routines
	links      objects.Cache
	started    time.Time

	transactions transaction.Shared
	namedLocks   *namedlock.Table
	prepared     atomic.Int64 // open prepared statements
	stopEvents   func()

	mu       sync.Mutex
	conns    map[uint32]*Conn
	closed   bool
	lastID   uint32
	opened   int64
	retired  counters    // of the connections that have closed
	occurred occurrences // likewise
	// contended is when a statement that asked for spare cores last found another at work.
	contended time.Time
}

// Open starts the SQL side of a node, which stays the caller's to close.
func Open(node *engine.Node, o Options) (*DB, error) {
	o.Memory = cmp.Or(o.Memory, math.MaxInt64/2)
	db := &DB{
		node: node, options: o, globals: variables.NewGlobals(), started: time.Now(),
		log: logs.Session(o.Logger), namedLocks: namedlock.NewTable(), conns: map[uint32]*Conn{},
		plans: plancache.New(min(planCacheSize, o.Memory/16)), memory: budget.NewPool(o.Memory / 2),
	}
	db.globals.Follows = func() bool { return node.Role() == engine.Follower }
	var err error
	if db.accounts, err = accounts.Open(node, o.Accounts); err != nil {
		return nil, err
	}
	if db.dictionary, err = newDictionary(node, db.accounts); err != nil {
		return nil, err
	}
	if directory := db.accounts.FileDirectory(); directory != "" {
		db.globals.Store(variables.Assignment{Name: "secure_file_priv", Value: directory + string(filepath.Separator)})
	}
	db.stopEvents = startEvents(db)
	return db, nil
}

// Accounts returns the node's accounts.
func (db *DB) Accounts() *accounts.Accounts { return db.accounts }

// Globals returns the global system variables.
func (db *DB) Globals() *variables.Globals { return db.globals }

// Close kills every connection, and returns once none runs a statement or holds
// a transaction.
func (db *DB) Close() {
	db.mu.Lock()
	db.closed = true
	db.mu.Unlock()
	conns := db.connections()
	for _, c := range conns {
		c.Kill()
	}
	db.stopEvents()
	for _, c := range conns {
		c.awaitRelease()
	}
}

// Connect opens a connection.
func (db *DB) Connect(client Client) (*Conn, error) {
	c := newConn(db, client)
	db.mu.Lock()
	defer db.mu.Unlock()
	if db.closed {
		return nil, sqlerr.New(shuttingDown, "Server shutdown in progress")
	}
	if limit := db.globals.Limits().Connections; int64(len(db.conns)) >= limit {
		return nil, sqlerr.New(sqlerr.TooManyConnections, "Too many connections: max_connections is %d", limit)
	}
	for db.lastID++; db.lastID == 0 || db.conns[db.lastID] != nil; {
		db.lastID++
	}
	db.opened++
	c.id = db.lastID
	c.session.SetConnectionId(c.id)
	db.conns[c.id] = c
	c.list()
	return c, nil
}

func (db *DB) forget(c *Conn) {
	db.mu.Lock()
	defer db.mu.Unlock()
	if db.conns[c.id] == c {
		delete(db.conns, c.id)
		db.occurred.add(&c.occurred)
		db.retired.add(c.process.snapshot().counters)
	}
}

func (db *DB) connection(id uint32) *Conn {
	db.mu.Lock()
	defer db.mu.Unlock()
	return db.conns[id]
}

func (db *DB) connections() []*Conn {
	db.mu.Lock()
	defer db.mu.Unlock()
	return slices.Collect(maps.Values(db.conns))
}
