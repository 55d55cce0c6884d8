package system

import (
	"cmp"
	"encoding/hex"
	"slices"
	"time"

	"github.com/dolthub/go-mysql-server/sql"

	"github.com/layersql/layersql/engine"
	"github.com/layersql/layersql/sqlfront/internal/codec"
	"github.com/layersql/layersql/sqlfront/internal/dictionary"
)

// party is one that holds or wants locks, with what the viewer may know of its connection.
type party struct {
	engine.Holder
	process dictionary.Process // zero unless the viewer's process list has it
	// showsXID is set for a prepared transaction if the viewer may see everyone's, since its owner is not known.
	showsXID bool
}

func (p party) isConnection() bool { return p.Client != 0 }
func (p party) isPrepared() bool   { return p.Prepared != nil }
func (p party) isVisible() bool    { return p.process.ID != 0 }

// partiesFor returns how to describe a holder to the viewer.
func partiesFor(ctx *sql.Context) func(engine.Holder) party {
	visible := map[uint64]dictionary.Process{}
	for _, p := range connectionOf(ctx).Processes() {
		visible[uint64(p.ID)] = p
	}
	seesAll := connectionOf(ctx).SeesAllProcesses()
	return func(h engine.Holder) party { return party{h, visible[h.Client], seesAll && h.Prepared != nil} }
}

func connectionField[T any](name string, of func(T) party) field[T] {
	return number(name, func(t T) uint64 { return of(t).Client }).when(func(t T) bool { return of(t).isConnection() })
}

func xidField[T any](name string, of func(T) party) field[T] {
	data := func(t T) string { return of(t).Prepared.XID.Global + of(t).Prepared.XID.Branch }
	return text(name, data).when(func(t T) bool { return of(t).showsXID })
}

func statementField[T any](name string, of func(T) party) field[T] {
	return longText(name, func(t T) string { return of(t).process.Statement }).when(func(t T) bool { return of(t).process.Statement != "" })
}

type transaction struct {
	party
	open         engine.OpenTransaction
	waitingSince time.Time // or zero
}

func (t transaction) waits() bool { return !t.waitingSince.IsZero() }

func (t transaction) who() party { return t.party }

// state is empty where only the process list, which hides the connection from the viewer, could tell.
func (t transaction) state() string {
	switch {
	case t.isPrepared():
		return "prepared"
	case t.waits():
		return "waiting"
	case !t.isVisible():
		return ""
	case t.process.Statement == "":
		return "idle"
	}
	return "running"
}

func listTransactions(ctx *sql.Context, node *engine.Node) (all []transaction, _ error) {
	describe, waiting := partiesFor(ctx), map[uint64]time.Time{}
	for _, w := range node.LockWaits() {
		if w.Waiter.Client != 0 {
			waiting[w.Waiter.Client] = w.Since
		}
	}
	for _, open := range node.Transactions() {
		all = append(all, transaction{describe(open.Holder), open, waiting[open.Client]})
	}
	return all, nil
}

func locksField(name string) field[transaction] {
	return number(name, func(t transaction) int64 { return t.open.Locks }).when(transaction.isConnection)
}

func writesField(name string) field[transaction] {
	return number(name, func(t transaction) int64 { return t.open.Writes }).when(transaction.isConnection)
}

var transactionsView = newView(listTransactions,
	connectionField("connection_id", transaction.who),
	text("user", func(t transaction) string { return t.process.User }).when(transaction.isVisible),
	xidField("xid", transaction.who),
	text("state", transaction.state).when(func(t transaction) bool { return t.state() != "" }),
	instant("started_at", func(t transaction) time.Time { return t.open.Began }),
	seconds("seconds", func(t transaction) time.Duration { return time.Since(t.open.Began) }).when(transaction.isConnection),
	locksField("locks"),
	writesField("writes"),
	statementField("statement", transaction.who),
)

type lockWait struct {
	engine.LockWait
	waiter, blocker party
	index           string
}

func (w lockWait) waiting() party  { return w.waiter }
func (w lockWait) blocking() party { return w.blocker }

var modeNames = map[engine.LockMode]string{
	engine.IntentShared: "intent shared", engine.IntentExclusive: "intent exclusive", engine.Shared: "shared", engine.Exclusive: "exclusive",
}

func listLockWaits(ctx *sql.Context, node *engine.Node) (all []lockWait, _ error) {
	describe := partiesFor(ctx)
	for _, w := range node.LockWaits() {
		index, err := indexOf(node.Catalog(), w)
		if err != nil {
			return nil, err
		}
		all = append(all, lockWait{w, describe(w.Waiter), describe(w.Blocker), index})
	}
	return all, nil
}

// indexOf returns the name of the index in which a request waits, or "".
func indexOf(catalog *engine.Catalog, w engine.LockWait) (string, error) {
	table, found := catalog.Table(w.Name)
	if !found || w.Kind == "name" || w.Kind == "table" {
		return "", nil
	}
	definition, err := codec.Unmarshal[codec.Table](table.Definition())
	if err != nil {
		return "", err
	}
	if i := slices.IndexFunc(definition.Indexes, func(x codec.Index) bool { return engine.TreeID(x.Tree) == w.Tree }); i >= 0 {
		return definition.Indexes[i].Name, nil
	}
	return "", nil
}

var lockWaitsView = newView(listLockWaits,
	connectionField("waiting_connection_id", lockWait.waiting),
	connectionField("blocking_connection_id", lockWait.blocking),
	xidField("blocking_xid", lockWait.blocking),
	seconds("seconds", func(w lockWait) time.Duration { return time.Since(w.Since) }),
	text("lock_type", func(w lockWait) string { return w.Kind }),
	text("lock_mode", func(w lockWait) string { return modeNames[w.Mode] }),
	text("table_schema", func(w lockWait) string { return w.Name.Database }),
	text("table_name", func(w lockWait) string { return w.Name.Table }).when(func(w lockWait) bool { return w.Name.Table != "" }),
	text("index_name", func(w lockWait) string { return w.index }).when(func(w lockWait) bool { return w.index != "" }),
	longText("lock_key", func(w lockWait) string { return hex.EncodeToString(w.Key) }).
		when(func(w lockWait) bool { return len(w.Key) > 0 && w.waiter.isVisible() }),
	statementField("waiting_statement", lockWait.waiting),
	statementField("blocking_statement", lockWait.blocking),
)

// RunningStates returns how the process list describes a connection that runs a statement.
func RunningStates(node *engine.Node) func(connection uint32) string {
	states := map[uint64]string{}
	for _, w := range node.LockWaits() {
		states[w.Waiter.Client] = either(w.Kind == "name" || w.Kind == "table", "Waiting for table metadata lock", "Waiting for row lock")
	}
	return func(connection uint32) string { return cmp.Or(states[uint64(connection)], "executing") }
}
