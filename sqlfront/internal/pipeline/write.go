package pipeline

import (
	"cmp"
	"io"
	"os"
	"slices"

	ast "github.com/dolthub/vitess/go/vt/sqlparser"

	"github.com/layersql/layersql/sqlfront/internal/bind"
	"github.com/layersql/layersql/sqlfront/internal/exec"
	"github.com/layersql/layersql/sqlfront/internal/expr"
	"github.com/layersql/layersql/sqlfront/internal/logical"
	"github.com/layersql/layersql/sqlfront/internal/objects"
	"github.com/layersql/layersql/sqlfront/internal/plan"
	"github.com/layersql/layersql/sqlfront/internal/plancache"
	"github.com/layersql/layersql/sqlfront/internal/result"
	"github.com/layersql/layersql/sqlfront/internal/rowstore"
	"github.com/layersql/layersql/sqlfront/internal/sqlerr"
	"github.com/layersql/layersql/sqlfront/internal/syntax"
	"github.com/layersql/layersql/sqlfront/internal/value"
	"github.com/layersql/layersql/sqlfront/internal/variables"
	"github.com/layersql/layersql/sqlfront/internal/write"
)

const (
	unsafeUpdate  sqlerr.Code = 1175
	usedByInvoker sqlerr.Code = 1442
)

// writes is the state of a connection's writes, which nest through triggers and stored functions.
type writes struct {
	running []*plancache.Statement // outermost first
	writers []*write.Writer        // by depth
}

func isWrite(s *syntax.Statement) bool {
	switch s.AST.(type) {
	case *ast.Insert, *ast.Update, *ast.Delete, *ast.Load:
		return true
	}
	return false
}

// alwaysLocks reports whether a write locks the rows that it only reads at READ COMMITTED too.
// In InnoDB all do but INSERT ... SELECT and an UPDATE of one table.
func alwaysLocks(q *candidate, change *bind.Change) bool {
	switch statement := change.Statement.(type) {
	case *write.Insert:
		return q.rows != nil || change.Listed || change.File != nil
	case *write.Update:
		return statement.Joined
	}
	return true
}

// write runs a statement that changes rows to its end.
func (c *Conn) write(e *execution, q *candidate, s *plancache.Statement, run *exec.Run) error {
	if err := cmp.Or(c.checkUnused(s), c.checkSafe(s)); err != nil {
		return err
	}
	if alwaysLocks(q, s.Change) {
		c.session.Txn().LockAllReads()
	}
	w := &c.writes
	depth := len(w.running)
	if depth == len(w.writers) {
		w.writers = append(w.writers, write.NewWriter(host{c}, c.session.Txn(), &c.session.Budget))
	}
	w.running = append(w.running, s)
	defer func() { w.running[depth], w.running = nil, w.running[:depth] }()

	done, err := c.feed(w.writers[depth], q, s.Change, run)
	if err != nil {
		return err
	}
	if done.Generated != 0 && depth == 0 && c.Settings().InsertID != 0 {
		c.session.Assign(variables.Assignment{Name: "insert_id", Value: int64(0)})
	}
	e.Set = result.Set{Affected: done.Affected, InsertID: c.insertID(s.Change, &run.Env, done), Info: done.Info}
	if done.UUID != "" {
		c.session.GetLastQueryInfo().LastInsertUUID.Store(done.UUID)
	}
	if s.Header != nil {
		e.Set = result.Table{Columns: s.Header, Rows: done.Returned}.Set()
	}
	if _, updates := s.Change.Statement.(*write.Update); updates {
		c.session.GetLastQueryInfo().FoundRows.Store(int64(done.Matched))
	}
	return nil
}

// feed gives a writer its rows: those of the text, of a file or of the plan.
func (c *Conn) feed(w *write.Writer, q *candidate, change *bind.Change, run *exec.Run) (write.Result, error) {
	s := c.Settings()
	settings := write.Settings{
		ForeignKeyChecks: s.ForeignKeyChecks, KeepsZero: s.KeepsZero, FoundRows: c.client.FoundRows,
		Sequence: rowstore.Sequence{Increment: s.AutoIncrement, Offset: s.AutoOffset},
	}
	if len(c.writes.running) == 1 { // not a trigger's
		settings.InsertID = s.InsertID
	}
	run.Env.Strict = run.Env.Mode.Has(value.StrictMode) && !change.Ignores()
	if err := run.Start(c.execSession()); err != nil {
		return write.Result{}, err
	}
	switch {
	case q.rows != nil:
		q.rows.rewind()
		return w.Run(change.Statement, &run.Env, q.rows, settings)
	case change.Listed:
		return w.Run(change.Statement, &run.Env, nil, settings)
	case change.File == nil:
		return w.Run(change.Statement, &run.Env, run, settings)
	}
	rows := change.File.Read(host{c}, &run.Env, s.MaxPacket)
	done, err := w.Run(change.Statement, &run.Env, rows, settings)
	q.spent = change.File.Local && rows.Opened()
	return done, cmp.Or(err, rows.Close())
}

// insertID returns the id for a write's OK packet, and sets LAST_INSERT_ID().
func (c *Conn) insertID(change *bind.Change, env *expr.Env, done write.Result) uint64 {
	_, deletes := change.Statement.(*write.Delete)
	last := &c.session.GetLastQueryInfo().LastInsertId
	switch {
	case done.Generated != 0:
		if !change.HidesInsertID {
			last.Store(int64(done.Generated))
		}
		return done.Generated
	case env.SetsInsertID && !deletes:
		return uint64(last.Load())
	}
	return done.LastGiven
}

// checkUnused keeps a trigger or a function from changing a table that a write around it is using.
func (c *Conn) checkUnused(s *plancache.Statement) error {
	for _, outer := range c.writes.running {
		for _, d := range s.Dependencies {
			same := func(used bind.Dependency) bool { return used.Table != nil && used.Table.Source() == d.Table.Source() }
			if d.Written && d.Table != nil && slices.ContainsFunc(outer.Dependencies, same) {
				return sqlerr.New(usedByInvoker, "Can't update table '%s' in stored function/trigger because it is already used by "+
					"statement which invoked this stored function/trigger.", d.Name.Table)
			}
		}
	}
	return nil
}

// checkSafe applies sql_safe_updates: without a LIMIT, each table that changes must be searched by a key.
func (c *Conn) checkSafe(s *plancache.Statement) error {
	if _, limited := s.Root.(*logical.Limit); !c.Settings().SafeUpdates || limited || !readsWhole(s.Plan.Root, s.Change.Targets) {
		return nil
	}
	return sqlerr.New(unsafeUpdate, "You are using safe update mode and you tried to update a table without a WHERE that uses a KEY column. ")
}

func readsWhole(node plan.Node, tables []*logical.Scan) bool {
	if scan, ok := node.(*plan.Scan); ok {
		return len(scan.Searches) == 0 && slices.Contains(tables, scan.Source)
	}
	return slices.ContainsFunc(plan.Inputs(node), func(input plan.Node) bool { return readsWhole(input, tables) })
}

// Links implements write.Host.
func (h host) Links() (*objects.Links, error) {
	return h.conn.db.links.Of(h.conn.session.Txn().Engine().Catalog())
}

// Table implements write.Host.
func (h host) Table(stored rowstore.Table) (*write.Table, error) { return bind.Table(stored.Layout) }

// Warnings implements write.Host.
func (h host) Warnings() int64 {
	all, _ := h.conn.session.Conditions()
	return all
}

// Open implements load.Host.
func (h host) Open(name string, local bool) (io.ReadCloser, error) {
	if local {
		return h.conn.openLocalFile(name)
	}
	path, err := h.conn.db.accounts.PermitFile(h.conn.ctx, name)
	if err != nil {
		return nil, err
	}
	return os.Open(path)
}

// SetVariable implements load.Host.
func (h host) SetVariable(name string, v value.Value, t value.Type) {
	h.conn.session.AssignUserVariable(name, v, t)
}
