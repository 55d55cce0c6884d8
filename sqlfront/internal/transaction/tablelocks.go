package transaction

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/layersql/layersql/engine"
	"github.com/layersql/layersql/sqlfront/internal/sqlerr"
)

const (
	duplicateAlias sqlerr.Code = 1066
	lockedForRead  sqlerr.Code = 1099
	notLocked      sqlerr.Code = 1100
)

// TableUse is a table as a statement names it.
type TableUse struct {
	Name  engine.Name
	Alias string // the table's own name if it has no other; empty for a table under a view
	Write bool
}

// tableLocks are what LOCK TABLES took. They must outlive commits, so they
// belong to an engine transaction of their own, which never writes.
type tableLocks struct {
	holder *engine.Txn // nil if there are none
	uses   []TableUse
	locked map[engine.TableID]engine.Name // the folded names of those that are locked for writing
	whole  bool                           // FLUSH TABLES WITH READ LOCK: every table may be read
}

// writeLocks lists the tables under LOCK TABLES ... WRITE. Plain reads take no
// lock in the engine, so they learn here that they have to wait.
type writeLocks struct {
	count atomic.Int32 // len(holders), read without the mutex

	mu      sync.Mutex
	holders map[engine.Name]*State // by folded name
}

func (w *writeLocks) update(change func(map[engine.Name]*State)) {
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.holders == nil {
		w.holders = map[engine.Name]*State{}
	}
	change(w.holders)
	w.count.Store(int32(len(w.holders)))
}

func (w *writeLocks) holder(name engine.Name) *State {
	w.mu.Lock()
	defer w.mu.Unlock()
	return w.holders[name.Folded()]
}

// LockTables is LOCK TABLES. It takes all the locks or none.
func (s *State) LockTables(ctx context.Context, uses []TableUse) error {
	for i, use := range uses {
		if slices.ContainsFunc(uses[:i], use.sameAlias) {
			return sqlerr.New(duplicateAlias, "Not unique table/alias: '%s'", use.Alias)
		}
	}
	return s.takeTables(ctx, tableLocks{uses: uses})
}

// LockAllTables is FLUSH TABLES WITH READ LOCK, for the tables that exist now.
func (s *State) LockAllTables(ctx context.Context) error {
	locks := tableLocks{whole: true}
	catalog := s.txn.Node().Catalog()
	for _, database := range catalog.Databases() {
		for _, table := range catalog.Tables(database.Name) {
			locks.uses = append(locks.uses, TableUse{Name: table.Name()})
		}
	}
	return s.takeTables(ctx, locks)
}

func (s *State) takeTables(ctx context.Context, locks tableLocks) error {
	if err := s.CommitImplicitly(); err != nil {
		return err
	}
	s.releaseTables()
	// One order for everyone, so that two LOCK TABLES cannot deadlock.
	slices.SortStableFunc(locks.uses, func(a, b TableUse) int {
		return cmp.Or(strings.Compare(a.Name.Folded().String(), b.Name.Folded().String()), cmp.Compare(b.mode(), a.mode()))
	})
	if s.ReadsPast() && slices.ContainsFunc(locks.uses, func(use TableUse) bool { return use.Write }) {
		return sqlerr.New(sqlerr.ReadOnlyTxn, "Cannot execute statement in a READ ONLY transaction.")
	}
	locks.holder = s.beginBeside()
	locks.holder.ReadAt(s.asOf) // The past does not change, and its readers hold up nobody.
	for _, use := range locks.uses {
		if s.txn.HasTemporary(use.Name) && !locks.whole {
			continue
		}
		if err := s.lockByName(ctx, locks.holder, use.Name, use.mode()); err != nil {
			locks.holder.Rollback()
			return err
		}
	}
	locks.locked = map[engine.TableID]engine.Name{}
	for _, use := range locks.uses {
		if table, ok := s.txn.Node().Catalog().Table(use.Name); ok && use.Write && !s.txn.HasTemporary(use.Name) {
			locks.locked[table.ID()] = use.Name.Folded()
		}
	}
	s.tables = locks
	s.shared.writeLocked.update(s.listWriteLocks)
	return nil
}

func (s *State) listWriteLocks(holders map[engine.Name]*State) {
	for _, use := range s.tables.uses {
		if use.Write && !s.txn.HasTemporary(use.Name) {
			holders[use.Name.Folded()] = s
		}
	}
}

func (s *State) unlistWriteLocks(holders map[engine.Name]*State) {
	maps.DeleteFunc(holders, func(_ engine.Name, holder *State) bool { return holder == s })
}

// FollowRenames moves the write locks of LOCK TABLES to the names that their tables have now.
func (s *State) FollowRenames() {
	if len(s.tables.locked) == 0 {
		return
	}
	renamed := map[engine.Name]engine.Name{}
	catalog := s.txn.Node().Catalog()
	for id, old := range s.tables.locked {
		if table, ok := catalog.Table(old); ok && table.ID() == id {
			continue
		}
		if name, ok := nameOf(catalog, id); ok {
			renamed[old], s.tables.locked[id] = name, name.Folded()
		} else {
			delete(s.tables.locked, id)
		}
	}
	for i := range s.tables.uses {
		use := &s.tables.uses[i]
		if name, ok := renamed[use.Name.Folded()]; ok {
			if strings.EqualFold(use.Alias, use.Name.Table) {
				use.Alias = name.Table
			}
			use.Name = name
		}
	}
	s.shared.writeLocked.update(func(holders map[engine.Name]*State) {
		s.unlistWriteLocks(holders)
		s.listWriteLocks(holders)
	})
}

func nameOf(catalog *engine.Catalog, id engine.TableID) (engine.Name, bool) {
	for _, database := range catalog.Databases() {
		for _, table := range catalog.Tables(database.Name) {
			if table.ID() == id {
				return table.Name(), true
			}
		}
	}
	return engine.Name{}, false
}

// beginBeside returns a second transaction, whose locks and waits are shown as this connection's.
func (s *State) beginBeside() *engine.Txn {
	txn := s.txn.Node().Begin()
	unlist := txn.Identify(s.Client)
	unlist()
	return txn
}

// lockByName locks the table that has the name once the wait is over. A view
// has no lock of its own.
func (s *State) lockByName(ctx context.Context, txn *engine.Txn, name engine.Name, mode engine.LockMode) error {
	for {
		table, ok := txn.Catalog().Table(name)
		if !ok {
			return nil
		}
		if err := txn.LockTable(ctx, table, mode, s.values.TableLockWait); engine.KindOf(err) != engine.Replan {
			return err
		}
	}
}

func (u TableUse) mode() engine.LockMode {
	if u.Write {
		return engine.Exclusive
	}
	return engine.Shared
}

func (u TableUse) sameAlias(other TableUse) bool {
	return u.Alias != "" && strings.EqualFold(u.Alias, other.Alias) && strings.EqualFold(u.Name.Database, other.Name.Database)
}

// UnlockTables is UNLOCK TABLES, which commits only if tables were locked.
func (s *State) UnlockTables() (err error) {
	if s.tables.holder != nil && !s.tables.whole {
		err = s.CommitImplicitly()
	}
	s.releaseTables()
	return err
}

func (s *State) releaseTables() {
	if s.tables.holder == nil {
		return
	}
	s.shared.writeLocked.update(s.unlistWriteLocks)
	s.txn.Engine().ShareLocks(nil)
	s.tables.holder.Rollback()
	s.tables = tableLocks{}
}

// TablesLocked reports whether LOCK TABLES, by any connection, bears on this
// one's statements. They must then pass CheckLocked and AwaitReadable.
func (s *State) TablesLocked() bool {
	return s.tables.holder != nil || s.shared.writeLocked.count.Load() > 0
}

// CheckLocked refuses a table that this connection's LOCK TABLES does not cover.
func (s *State) CheckLocked(use TableUse) error {
	if s.tables.holder == nil || s.txn.HasTemporary(use.Name) {
		return nil
	}
	i := slices.IndexFunc(s.tables.uses, use.sameAlias)
	switch {
	case i < 0 && !s.tables.whole:
		return sqlerr.New(notLocked, "Table '%s' was not locked with LOCK TABLES", use.Alias)
	case use.Write && (i < 0 || !s.tables.uses[i].Write):
		return sqlerr.New(lockedForRead, "Table '%s' was locked with a READ lock and can't be updated", use.Alias)
	}
	return nil
}

// AwaitReadable waits while another connection has the table locked for writing.
func (s *State) AwaitReadable(ctx context.Context, name engine.Name) error {
	if holder := s.shared.writeLocked.holder(name); holder == nil || holder == s || s.txn.HasTemporary(name) || s.ReadsPast() {
		return nil
	}
	probe := s.beginBeside()
	defer probe.Rollback()
	return s.lockByName(ctx, probe, name, engine.IntentShared)
}
