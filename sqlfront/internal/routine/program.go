package routine

import (
	"errors"
	"sync"

	"github.com/dolthub/go-mysql-server/sql"
	ast "github.com/dolthub/vitess/go/vt/sqlparser"

	"github.com/layersql/layersql/sqlfront/internal/result"
	"github.com/layersql/layersql/sqlfront/internal/session"
	"github.com/layersql/layersql/sqlfront/internal/sqlerr"
	"github.com/layersql/layersql/sqlfront/internal/syntax"
	"github.com/layersql/layersql/sqlfront/internal/value"
	"github.com/layersql/layersql/sqlfront/internal/write"
)

// Host is the connection that a program runs on.
type Host interface {
	Context() *sql.Context
	Session() *session.Session
	// Execute runs a statement. The table has no columns if it is no query. Of a query it
	// has all the rows, or if limit is above 0, at most that many.
	Execute(q *Query, frame []value.Value, limit int) (result.Table, error)
	// Evaluate computes an expression. If that is strict, a value that is misread is an error.
	Evaluate(q *Query, frame []value.Value, strict bool) (Value, error)
	// Call runs another procedure.
	Call(name syntax.TableName, args []Argument) error
	// Send adds a result to those for the client.
	Send(result.Table) error
}

// Value is a value with its type.
type Value struct {
	value.Value
	Type *value.Type
}

// null is the literal NULL.
var null = Value{Type: new(value.Type)}

// Argument is what a CALL passes for one parameter.
type Argument struct {
	Value Value
	// Assign is nil unless the argument is a variable.
	Assign func(Value) error
}

// Program is a compiled one. Any number of connections may run it at once.
type Program struct {
	params  []parameter
	result  *variable // of a function
	fields  []field   // of a trigger
	body    step
	types   []value.Type // by variable.slot
	cursors int
	frames  sync.Pool
}

type parameter struct {
	*variable
	in, out bool
}

// Compile compiles a procedure, a function or an event. Its variables' strings have the given collation, unless they name one.
func Compile(source *syntax.Program, name string, collation sql.CollationID) (*Program, error) {
	c := newCompiler(source.Kind, collation)
	for _, p := range source.Params {
		c.program.params = append(c.program.params, parameter{c.declareVariable(p.Name, p.Type, duplicateParameter), p.In, p.Out})
	}
	if source.Returns != nil {
		c.program.result = c.newVariable(name+"()", source.Returns)
	}
	c.program.body = c.step(source.Body)
	if source.Returns != nil && !c.returns {
		c.fail(noReturn, "No RETURN found in FUNCTION %s", name)
	}
	return c.program, c.err
}

// RunAlone runs, outside any program, a SIGNAL, a RESIGNAL or a GET DIAGNOSTICS.
func RunAlone(host Host, s *syntax.Statement) error {
	c := newCompiler(syntax.Procedure, value.DefaultCollation)
	c.alone = true
	body := c.step(s)
	if c.err != nil {
		return c.err
	}
	return body(c.program.newFrame(host))
}

// Into assigns, outside any program, the first rows of a SELECT ... INTO to its variables.
func Into(host Host, into *ast.Into, table result.Table) error {
	c := newCompiler(syntax.Procedure, value.DefaultCollation)
	targets := c.intoTargets(into)
	if c.err != nil {
		return c.err
	}
	return c.program.newFrame(host).assignInto(targets, table)
}

// Parameter describes one of a routine's.
type Parameter struct {
	value.Target
	Out bool
}

// Signature returns a routine's parameters, and the type of a function's value.
func (p *Program) Signature() (params []Parameter, returns value.Type) {
	for _, param := range p.params {
		params = append(params, Parameter{param.Target, param.out})
	}
	if p.result != nil {
		returns = p.result.Type
	}
	return params, returns
}

// Run executes a procedure, an event or a function, and returns the last one's value.
func (p *Program) Run(host Host, name string, args []Argument) (value.Value, error) {
	if len(args) != len(p.params) { // The binder counts those of a function.
		return value.Value{}, sqlerr.New(wrongArgumentCount,
			"Incorrect number of arguments for PROCEDURE %s; expected %d, got %d", name, len(p.params), len(args))
	}
	f := p.newFrame(host)
	defer p.release(f)
	if err := p.passIn(f, name, args); err != nil {
		return value.Value{}, err
	}
	switch err := p.body(f); {
	case errors.Is(err, errReturn):
		return f.values[p.result.slot], nil
	case err != nil:
		return value.Value{}, err
	case p.result != nil:
		return value.Value{}, sqlerr.New(endedWithoutReturn, "FUNCTION %s ended without RETURN", name)
	}
	return value.Value{}, p.passOut(f, args)
}

func (p *Program) passIn(f *frame, name string, args []Argument) error {
	for i, param := range p.params {
		if param.out && args[i].Assign == nil {
			return sqlerr.New(notAVariable,
				"OUT or INOUT argument %d for routine %s is not a variable or NEW pseudo-variable in BEFORE trigger", i+1, name)
		}
		if param.in {
			if err := param.assign(f, args[i].Value); err != nil {
				return err
			}
		}
	}
	return nil
}

func (p *Program) passOut(f *frame, args []Argument) error {
	for i, param := range p.params {
		if param.out {
			if err := args[i].Assign(param.read(f)); err != nil {
				return err
			}
		}
	}
	return nil
}

// frame is one run of a program.
type frame struct {
	host    Host
	session *session.Session
	context value.Context
	values  []value.Value   // by variable.slot
	cursors []*result.Table // by cursor.slot: the rows not yet fetched, or nil if it is closed
	caught  *caught         // what the running handler was called for
	updated *write.Row      // a trigger's NEW
}

func (p *Program) newFrame(host Host) *frame {
	f, idle := p.frames.Get().(*frame)
	if !idle {
		f = &frame{values: make([]value.Value, len(p.types)), cursors: make([]*result.Table, p.cursors)}
	}
	f.host, f.session = host, host.Session()
	return f
}

func (p *Program) release(f *frame) {
	clear(f.values)
	clear(f.cursors)
	*f = frame{values: f.values, cursors: f.cursors}
	p.frames.Put(f)
}

// conversions returns the context in which a variable is assigned.
func (f *frame) conversions() *value.Context {
	settings, ctx := &f.session.Values.Settings, f.host.Context()
	f.context = value.Context{
		Zone: settings.TimeZone, Mode: settings.ValueMode, Now: ctx.QueryTime(), Warnings: ctx,
		Strict: settings.ValueMode.Has(value.StrictMode),
	}
	return &f.context
}

// step is a compiled statement. Its error is a jump, or a condition that found no handler.
type step func(*frame) error
