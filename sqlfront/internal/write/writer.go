package write

import (
	"cmp"
	"context"
	"errors"

	"github.com/layersql/layersql/sqlfront/internal/budget"
	"github.com/layersql/layersql/sqlfront/internal/expr"
	"github.com/layersql/layersql/sqlfront/internal/objects"
	"github.com/layersql/layersql/sqlfront/internal/rowstore"
	"github.com/layersql/layersql/sqlfront/internal/sqlerr"
	"github.com/layersql/layersql/sqlfront/internal/value"
)

// Host is the connection that a statement runs on.
type Host interface {
	// Links are those of the newest catalog.
	Links() (*objects.Links, error)
	// Table binds a table that a cascade has reached.
	Table(stored rowstore.Table) (*Table, error)
	// Triggers readies a table's triggers.
	Triggers(stored rowstore.Table) (*Triggers, error)
	// Warnings counts the conditions that the statement has raised.
	Warnings() int64
}

// Settings are the session's, as far as they bear on writes and are not in the Env.
type Settings struct {
	ForeignKeyChecks bool
	KeepsZero        bool // NO_AUTO_VALUE_ON_ZERO
	Sequence         rowstore.Sequence
	// InsertID, unless it is 0, is the first AUTO_INCREMENT value to generate.
	InsertID uint64
	// FoundRows makes a row count as affected even if an update leaves it as it was.
	FoundRows bool
}

// Result is what a statement did.
type Result struct {
	Affected, Matched uint64
	// Generated is the first AUTO_INCREMENT value that was generated for a row that was inserted, or 0.
	Generated uint64
	// LastGiven is that column's value in the last row written, or 0.
	LastGiven uint64
	// UUID is the first that was generated for a primary key, or "".
	UUID string
	Info string
	// Returned are the rows of RETURNING.
	Returned [][]value.Value
}

// tally counts rows.
type tally struct {
	inserted, deleted uint64
	// Of the rows that an update matched, some changed, and some it had to leave under IGNORE.
	matched, changed, refused uint64
	// undone counts those whose change a trigger took back. An upsert counts each as written.
	undone uint64
}

// Writer runs statements, one at a time, and keeps its scratch space from one to the next.
type Writer struct {
	host   Host
	txn    *rowstore.Txn
	budget *budget.Budget

	execution
	targets []*target
	levels  []*member // by depth of a cascade
	cursor  rowstore.Cursor
}

// execution is the state of the running statement.
type execution struct {
	ctx      context.Context
	env      *expr.Env
	options  *Options
	settings Settings
	rules    rules
	numbers  numbering
	own      ownRows
	tally    tally
	result   Result
}

// NewWriter returns a writer for a connection.
func NewWriter(host Host, txn *rowstore.Txn, budget *budget.Budget) *Writer {
	return &Writer{host: host, txn: txn, budget: budget}
}

// Run executes a statement inside the transaction's open one, which the caller must roll back
// on an error. Rows is nil for an INSERT that lists its rows. Env says whether it is strict.
func (w *Writer) Run(s Statement, env *expr.Env, rows Source, settings Settings) (Result, error) {
	w.execution = execution{ctx: env.Ctx, env: env, options: s.options(), settings: settings, rules: rules{env: env}}
	w.rules.ignores = w.options.Ignore
	defer w.release()
	if err := s.run(w, rows); err != nil {
		return Result{}, w.explain(err)
	}
	return w.result, nil
}

// Ignores implements Statement.
func (o *Options) Ignores() bool { return o.Ignore }

func (o *Options) options() *Options { return o }

func (w *Writer) release() {
	for _, t := range w.targets {
		t.Target = nil
		t.release()
	}
	for _, level := range w.levels {
		level.release()
	}
	w.execution = execution{}
}

func (m *member) release() {
	m.stored, m.parents, m.children = rowstore.Table{}, nil, nil
	m.old.release()
	m.row.release()
}

func (w *Writer) warnings() int64 { return w.host.Warnings() }

// next moves the query on. In a strict write, it fails if the query has misread a value.
func (w *Writer) next(rows Source) (bool, error) {
	found, err := rows.Next()
	if err == nil {
		err = w.env.Failure()
	}
	return found && err == nil, err
}

func (w *Writer) evaluate(e *expr.Expr) (value.Value, error) {
	v, err := e.Eval(w.env)
	if failure := w.env.Failure(); err == nil {
		err = failure
	}
	return v, err
}

// explain words a duplicate for the client.
func (w *Writer) explain(err error) error {
	if duplicate, ok := errors.AsType[*rowstore.Duplicate](err); ok {
		return duplicate.In(w.env.Zone)
	}
	return err
}

// excuse turns a row's fault into a warning, if the statement has IGNORE and that covers it.
func (w *Writer) excuse(err error) error {
	if !w.options.Ignore {
		return err
	}
	fault, ok := errors.AsType[*sqlerr.Error](w.explain(err))
	if !ok || !Skippable(fault) {
		return err
	}
	w.env.Warn(sqlerr.Code(fault.Num), "%s", fault.Message)
	return nil
}

// giveBack evaluates RETURNING for a row.
func (w *Writer) giveBack(t *target, row *Row) error {
	if w.options.Returning == nil {
		return nil
	}
	if err := w.load(t.Registers, row); err != nil {
		return err
	}
	returned := make([]value.Value, len(w.options.Returning))
	for i, e := range w.options.Returning {
		v, err := w.evaluate(e)
		if err = cmp.Or(err, w.budget.Charge(v.Size())); err != nil {
			return err
		}
		returned[i] = v.Clone()
	}
	w.result.Returned = append(w.result.Returned, returned)
	return nil
}
