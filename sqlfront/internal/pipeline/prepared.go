package pipeline

import (
	"context"
	"slices"
	"strings"

	ast "github.com/dolthub/vitess/go/vt/sqlparser"

	"github.com/layersql/layersql/sqlfront/internal/plancache"
	"github.com/layersql/layersql/sqlfront/internal/sqlerr"
	"github.com/layersql/layersql/sqlfront/internal/syntax"
	"github.com/layersql/layersql/sqlfront/internal/value"
)

var errNotPreparable = sqlerr.New(sqlerr.NotPreparable, "This command is not supported in the prepared statement protocol yet")

// Stmt is a prepared statement. It belongs to its connection.
type Stmt struct {
	conn     *Conn
	parsed   *syntax.Statement
	verb     verb
	database string // the current one when it was prepared, which its names refer to
	columns  []Column
	plans    *plancache.Entry // of its last execution, or nil
	closed   bool
}

// Prepare parses one statement and checks its names and privileges.
func (c *Conn) Prepare(ctx context.Context, text string) (s *Stmt, err error) {
	if text, err = c.Settings().Client.DecodeSQL(text, c.mode()); err != nil {
		return nil, err
	}
	err = c.operate(ctx, text, func() (err error) {
		s, err = c.prepare(text)
		return err
	})
	return s, err
}

func (c *Conn) prepare(text string) (*Stmt, error) {
	c.Count(stmtPrepare)
	if err := c.checkSize(len(text)); err != nil {
		return nil, err
	}
	parsed, _, err := c.parse(text, false)
	if err != nil {
		return nil, err
	}
	if !preparable(parsed) {
		return nil, errNotPreparable
	}
	s := &Stmt{conn: c, parsed: parsed, verb: verbOf(parsed), database: c.Database()}
	if s.columns, err = c.describe(parsed); err != nil {
		return nil, err
	}
	if limit := c.db.globals.Limits().PreparedStatements; c.db.prepared.Add(1) > limit {
		c.db.prepared.Add(-1)
		return nil, sqlerr.New(tooManyPrepared, "Can't create more than max_prepared_stmt_count statements (current value: %d)", limit)
	}
	c.statements[s] = struct{}{}
	return s, nil
}

func preparable(s *syntax.Statement) bool {
	switch s.AST.(type) {
	case *ast.Prepare, *ast.Execute, *ast.Deallocate:
		return false
	}
	switch s.Command.(type) {
	case syntax.XA, syntax.Signal, syntax.GetDiagnostics:
		return false
	}
	return true
}

// describe binds a query or a change of rows without values, and returns the
// columns that it will have. Those of other statements are known only when they run.
func (c *Conn) describe(s *syntax.Statement) (columns []Column, err error) {
	v := verbOf(s)
	if _, loads := s.AST.(*ast.Load); loads || v < verbSelect || v > verbDelete {
		return nil, nil
	}
	err = c.inspect(func() error {
		args := slices.Repeat([]Argument{{Type: c.Argument(value.String("")).Type}}, s.Params)
		bound, err := c.bindStatement(&candidate{parsed: s, args: args})
		if err == nil && intoOf(&candidate{parsed: s}) == nil {
			columns = plancache.Describe(bound)
		}
		return err
	})
	if s.Params > 0 && err != nil && !isAboutNames(err) {
		return nil, nil // It may be about the types that the placeholders were given here. Execution will judge.
	}
	return columns, err
}

func isAboutNames(err error) bool {
	state := sqlerr.From(err).State
	return strings.HasPrefix(state, "42") || state == sqlerr.NoDatabase.State() || state == "23000" || state == "21S01"
}

// Params returns the number of placeholders.
func (s *Stmt) Params() int { return s.parsed.Params }

// Columns describes a query's rows as far as that is possible without its values.
func (s *Stmt) Columns() []Column { return s.columns }

// Close frees the statement.
func (s *Stmt) Close() {
	s.conn.process.inUse.Lock()
	defer s.conn.process.inUse.Unlock()
	s.conn.Count(stmtClose)
	s.free()
}

func (s *Stmt) free() {
	s.closed = true
	if _, open := s.conn.statements[s]; open {
		delete(s.conn.statements, s)
		s.conn.db.prepared.Add(-1)
	}
}

// Execute runs the statement. The arguments must not change until the result is closed.
func (s *Stmt) Execute(ctx context.Context, args []Argument) (*Result, error) {
	c := s.conn
	c.process.inUse.Lock()
	defer c.process.inUse.Unlock()
	r := &c.result
	r.discard()
	err := c.beginRequest(ctx, s.parsed.Text)
	r.request.mode = s.parsed.Mode
	if err == nil {
		err = s.run(&r.execution, args)
	}
	if err := r.started(err); err != nil {
		return nil, err
	}
	return r, nil
}

func (s *Stmt) run(e *execution, args []Argument) (err error) {
	c := s.conn
	defer c.survive(&err)
	c.Count(stmtExecute)
	if err := s.check(len(args)); err != nil {
		return err
	}
	if err := c.checkSize(sizeOf(args)); err != nil {
		return err
	}
	c.announce(s.verb, s.parsed.MaxExecutionTime)
	return s.execute(e, args)
}

func (s *Stmt) check(args int) error {
	switch {
	case s.closed:
		return sqlerr.New(unknownStatement, "Unknown prepared statement handler given to EXECUTE")
	case args != s.parsed.Params:
		return sqlerr.New(sqlerr.WrongArguments, "Incorrect arguments to EXECUTE: %d for %d placeholders", args, s.parsed.Params)
	}
	return nil
}

func (s *Stmt) execute(e *execution, args []Argument) error {
	c := s.conn
	_, changesDatabase := s.parsed.AST.(*ast.Use)
	if current := c.Database(); current != s.database && !changesDatabase {
		c.session.SetCurrentDatabase(s.database)
		defer c.session.SetCurrentDatabase(current)
	}
	q, _ := c.newCandidate(args)
	q.parsed, q.keyRest = s.parsed, s.parsed.Text
	if s.parsed.Mode != c.mode() { // The text would now parse otherwise.
		q.key = nil
	}
	if q.key != nil && hasPlan(s.parsed) {
		q.cached = s.findPlans(q.key)
	}
	return c.execute(e, q)
}

// findPlans returns the cached plans for the start of a key. It looks up the text, which may be long, only when it must.
func (s *Stmt) findPlans(start []byte) []*plancache.Statement {
	if plans := s.plans.Plans(); plans != nil {
		if key := s.plans.Key(); key[:len(key)-len(s.parsed.Text)] == string(start) {
			return plans
		}
	}
	s.plans = s.conn.db.plans.Find(append(start, s.parsed.Text...))
	return s.plans.Plans()
}
