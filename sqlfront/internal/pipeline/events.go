package pipeline

import (
	"context"
	"reflect"
	"sync"
	"time"

	"github.com/layersql/layersql/engine"
	"github.com/layersql/layersql/sqlfront/internal/accounts"
	"github.com/layersql/layersql/sqlfront/internal/codec"
	"github.com/layersql/layersql/sqlfront/internal/objects"
	"github.com/layersql/layersql/sqlfront/internal/rowstore"
	"github.com/layersql/layersql/sqlfront/internal/syntax"
	"github.com/layersql/layersql/sqlfront/internal/transaction"
)

const (
	eventTick  = 250 * time.Millisecond
	eventRetry = 5 * time.Second // after a failure to read or claim events
)

// scheduler runs events, on a leader only.
//
// It commits the record of a run before the run starts. That commit is fenced
// like any other, so an occurrence runs on at most one node, and one that a crash
// cuts short is not repeated. Occurrences that passed with no leader count as one.
type scheduler struct {
	db      *DB
	clerk   *Conn           // reads and updates the definitions; it is in no process list
	catalog *engine.Catalog // that the events were last read from
	wake    time.Time       // when the first of them is due; zero for never
	runs    sync.WaitGroup
}

// startEvents returns the function that stops the scheduler and waits for its runs.
func startEvents(db *DB) (stop func()) {
	s := &scheduler{db: db, clerk: newConn(db, Client{})}
	ctx, cancel := context.WithCancel(context.Background())
	s.runs.Go(func() {
		defer s.clerk.Close()
		ticker := time.NewTicker(eventTick)
		defer ticker.Stop()
		for {
			select {
			case <-ctx.Done():
				return
			case <-ticker.C:
				s.tick(ctx, time.Now())
			}
		}
	})
	return func() {
		cancel()
		s.runs.Wait()
	}
}

func (s *scheduler) tick(ctx context.Context, now time.Time) {
	node, limits := s.db.node, s.db.globals.Limits()
	if !limits.RunEvents || limits.SuperReadOnly || node.Role() != engine.Leader || node.Writable() != nil {
		return
	}
	if node.Catalog() == s.catalog && (s.wake.IsZero() || now.Before(s.wake)) {
		return
	}
	s.catalog, s.wake = node.Catalog(), time.Time{}
	for _, database := range s.catalog.Databases() {
		err := s.clerk.operate(ctx, "", func() error { return s.startDue(ctx, database.Name, now) })
		if err != nil && ctx.Err() == nil {
			s.db.options.Logger.Warn().Err(err).Str("database", database.Name).Msg("cannot schedule events")
			s.wakeBy(now.Add(eventRetry))
		}
	}
}

func (s *scheduler) wakeBy(t time.Time) {
	if s.wake.IsZero() || t.Before(s.wake) {
		s.wake = t
	}
}

func (s *scheduler) startDue(ctx context.Context, database string, now time.Time) error {
	all, err := objects.Events.All(s.catalog, database)
	if err != nil {
		return err
	}
	for _, named := range all {
		name, event := engine.Name{Database: database, Table: named.Name}, named.Definition
		if event.Status != codec.Enabled {
			continue
		}
		due, ok := objects.NextRun(event)
		if ok && due.After(now) {
			s.wakeBy(due)
			continue
		}
		claimed, err := s.claim(name, *event, now)
		if err != nil {
			return err
		}
		if claimed && ok {
			s.runs.Go(func() { s.run(ctx, name, event) })
		}
	}
	return nil
}

// claim records a run, and retires an event that has no later one. It reports
// false if the event has been altered since it was read.
func (s *scheduler) claim(name engine.Name, event codec.Event, now time.Time) (claimed bool, _ error) {
	c := s.clerk
	txn, scope := c.session.Txn(), c.state.Enter(transaction.Statement{Kind: rowstore.DDL, Alone: true})
	err := c.state.Leave(scope, c.guarded(func() error {
		if err := txn.LockName(c.ctx, objects.ProgramLock(syntax.Event, name)); err != nil {
			return err
		}
		current, found, err := objects.Events.Get(txn.Engine().Catalog(), name.Database, name.Table)
		if claimed = found && reflect.DeepEqual(*current.Definition, event); !claimed {
			return err
		}
		event.Executed = now
		if _, again := objects.NextRun(&event); !again && !event.Preserve {
			return objects.Events.Delete(txn.Engine(), name.Database, name.Table)
		} else if !again {
			event.Status = codec.Disabled
		}
		return objects.Events.Put(txn.Engine(), name.Database, name.Table, &event)
	}))
	return claimed && err == nil, err
}

// run executes an event's body as its definer, on a connection of its own.
func (s *scheduler) run(ctx context.Context, name engine.Name, event *codec.Event) {
	var c *Conn
	definer, err := s.db.accounts.Resolve(accounts.ParseDefiner(event.Definer))
	if err == nil {
		c, err = s.db.Connect(Client{User: definer.User, Host: definer.Address})
	}
	if err == nil {
		defer c.Close()
		err = c.operate(ctx, string(event.Body), func() error {
			return c.runEvent(name, string(event.Body), event.SQLMode)
		})
	}
	if err != nil && ctx.Err() == nil {
		s.db.options.Logger.Warn().Str("event", name.String()).Str("error", accounts.Redact(err.Error())).Msg("an event failed")
	}
}
