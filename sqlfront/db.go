package sqlfront

import (
	"context"
	"errors"
	"net/http"
	"sync"

	"github.com/rs/zerolog"

	"github.com/layersql/layersql/engine"
	"github.com/layersql/layersql/sqlfront/internal/accounts"
	"github.com/layersql/layersql/sqlfront/internal/metrics"
	"github.com/layersql/layersql/sqlfront/internal/pipeline"
	"github.com/layersql/layersql/sqlfront/internal/system"
)

var errClosed = errors.New("the database is closed")

// DB is one node on a store, with SQL in front of it. It is safe for concurrent use.
type DB struct {
	options  Options
	node     *engine.Node
	pipeline *pipeline.DB

	stopBackground context.CancelFunc
	background     sync.WaitGroup

	ending sync.Once
	endErr error

	mu      sync.Mutex
	servers map[*Server]struct{} // nil once the DB has begun to end
}

// Open starts a node and returns once it has caught up with the store, which is
// a directory, s3://bucket/prefix or mem://name. A bare mem:// is a fresh store.
// Each call makes a node of its own; ctx bounds only the opening.
func Open(ctx context.Context, store string, o Options) (*DB, error) {
	if o.SlowStatement < 0 {
		return nil, errors.New("slow-statement must not be negative")
	}
	// Opening the node may depose a leader, so what can be refused is refused first.
	access := accounts.Options{RootPassword: o.RootPassword, FileDirectory: o.FileDirectory}
	if err := access.Check(); err != nil {
		return nil, err
	}
	memory, err := o.memory()
	if err != nil {
		return nil, err
	}
	if o.OwnProcess {
		ownProcess(o.Logger, o.heapLimit())
	}
	if !o.Manual && memory < defaultMemory { // A manual node cannot spill, so there the cap stays what it was given.
		o.MemoryCap = min(o.MemoryCap, memory)
	}
	node, err := engine.Open(ctx, store, o.Options)
	if err != nil {
		return nil, err
	}
	front, err := pipeline.Open(node, pipeline.Options{
		Accounts: access, Memory: memory, Logger: o.Logger, SlowAfter: o.SlowStatement, OnSlow: slowLog(o.Logger),
	})
	if err != nil {
		return nil, errors.Join(err, node.Close())
	}
	// A manual leader starts from its checkpoint every time.
	if o.RecoverToCheckpoint || node.Manual() && o.Role == engine.Leader {
		logDangling(node, o.Logger)
	}
	background, stop := context.WithCancel(context.Background())
	db := &DB{options: o, node: node, pipeline: front, stopBackground: stop, servers: map[*Server]struct{}{}}
	if o.OwnProcess {
		db.background.Go(func() { db.lendProcessor(background) })
	}
	if done, err := db.createDatabase(ctx, o.Database); err != nil {
		return nil, errors.Join(err, db.Close())
	} else if !done {
		db.background.Go(func() { db.awaitDatabase(background) })
	}
	return db, nil
}

func logDangling(node *engine.Node, logger zerolog.Logger) {
	if dangling, err := system.Dangling(node.Catalog()); err != nil || len(dangling) > 0 {
		logger.Warn().Err(err).Strs("dependents", dangling).Msg("the checkpoint holds objects without the tables that they name")
	}
}

// Close stops the DB's servers, rolls back open transactions and releases the
// store. A leader takes a last checkpoint, and an error says that this failed.
// Later calls return the same result.
func (db *DB) Close() error {
	db.ending.Do(func() { db.endErr = errors.Join(db.closeFront(), db.node.Close()) })
	return db.endErr
}

// Crash ends the DB as a power failure would: nothing more is written, and a
// mem:// store loses what was not synced. It is for tests of recovery.
func (db *DB) Crash() {
	db.ending.Do(func() {
		db.node.Crash()
		db.endErr = db.closeFront()
	})
}

func (db *DB) closeFront() (err error) {
	db.mu.Lock()
	servers := db.servers
	db.servers = nil
	db.mu.Unlock()
	for server := range servers {
		err = errors.Join(err, server.Close())
	}
	db.stopBackground()
	db.background.Wait()
	db.pipeline.Close()
	return err
}

// Handler serves /metrics for Prometheus, /healthz, and /leader, which answers
// 200 only on a leader that takes writes and is in touch with its store. It asks for no credentials.
func (db *DB) Handler() http.Handler { return metrics.Handler(db.node, db.pipeline) }
