package pipeline

import (
	"cmp"
	"context"
	"errors"
	"sync"
	"time"

	"github.com/dolthub/go-mysql-server/sql"

	"github.com/layersql/layersql/engine"
	"github.com/layersql/layersql/sqlfront/internal/accounts"
	"github.com/layersql/layersql/sqlfront/internal/rowstore"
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

func (s *scheduler) startDue(ctx context.Context, name string, now time.Time) error {
	database, _ := s.db.provider.Database(s.clerk.ctx, name) // It may just have been dropped.
	events, ok := database.(sql.EventDatabase)
	if !ok {
		return nil
	}
	all, _, err := events.GetEvents(s.clerk.ctx)
	if err != nil {
		return err
	}
	for _, event := range all {
		if event.Status != sql.EventStatus_Enable.String() {
			continue
		}
		due, ok := nextRun(event)
		if ok && due.After(now) {
			s.wakeBy(due)
			continue
		}
		claimed, err := s.claim(events, event, now)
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
func (s *scheduler) claim(events sql.EventDatabase, event sql.EventDefinition, now time.Time) (bool, error) {
	c := s.clerk
	scope := c.state.Enter(transaction.Statement{Kind: rowstore.DDL, Alone: true})
	err := c.guarded(func() error {
		// This also takes the event's lock.
		if err := events.UpdateLastExecuted(c.ctx, event.Name, now); err != nil {
			return err
		}
		current, _, err := events.GetEvent(c.ctx, event.Name)
		if event.LastExecuted = current.LastExecuted; err != nil || current.CreateEventStatement() != event.CreateEventStatement() {
			return cmp.Or(err, errEventAltered)
		}
		if _, again := nextRun(event); again {
			return nil
		}
		if !event.OnCompletionPreserve {
			return events.DropEvent(c.ctx, event.Name)
		}
		event.Status = sql.EventStatus_Disable.String()
		_, err = events.UpdateEvent(c.ctx, event.Name, event)
		return err
	})
	if err = c.state.Leave(scope, err); errors.Is(err, errEventAltered) || sql.ErrEventDoesNotExist.Is(err) {
		return false, nil
	}
	return err == nil, err
}

var errEventAltered = errors.New("the event has been altered")

// run executes an event's body as its definer, on a connection of its own.
func (s *scheduler) run(ctx context.Context, database string, event sql.EventDefinition) {
	var c *Conn
	definer, err := s.db.accounts.Resolve(accounts.ParseDefiner(event.Definer))
	if err == nil {
		c, err = s.db.Connect(Client{User: definer.User, Host: definer.Address})
	}
	if err == nil {
		defer c.Close()
		err = c.operate(ctx, event.EventBody, func() error {
			return c.runEvent(engine.Name{Database: database, Table: event.Name}, event.EventBody, event.SqlMode)
		})
	}
	if err != nil && ctx.Err() == nil {
		s.db.options.Logger.Warn().Str("event", database+"."+event.Name).Str("error", accounts.Redact(err.Error())).Msg("an event failed")
	}
}
