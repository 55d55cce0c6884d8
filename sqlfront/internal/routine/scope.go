package routine

import (
	"cmp"
	"strings"

	"github.com/dolthub/go-mysql-server/sql"
	ast "github.com/dolthub/vitess/go/vt/sqlparser"

	"github.com/layersql/layersql/sqlfront/internal/bind/scalar"
	"github.com/layersql/layersql/sqlfront/internal/sqlerr"
	"github.com/layersql/layersql/sqlfront/internal/syntax"
	"github.com/layersql/layersql/sqlfront/internal/value"
)

// compiler keeps its first error and goes on, so that its methods can return just a step.
type compiler struct {
	kind      syntax.ProgramKind
	collation sql.CollationID
	trigger   *triggerSite // nil in other programs
	program   *Program
	alone     bool // it is one statement outside any program

	names   *namespace
	scope   *Scope
	guard   *block // the innermost one whose handlers apply
	returns bool
	err     error
}

func newCompiler(kind syntax.ProgramKind, collation sql.CollationID) *compiler {
	c := &compiler{kind: kind, collation: collation, program: &Program{}, names: &namespace{}}
	c.scope = &Scope{program: c.program}
	return c
}

func (c *compiler) fail(code sqlerr.Code, format string, args ...any) {
	c.err = cmp.Or[error](c.err, sqlerr.New(code, format, args...))
}

// Scope is the variables that are visible at one place in a program, the last declared first.
type Scope struct {
	program  *Program
	variable *variable // nil at the end of the list
	outer    *Scope
}

// Resolve returns the place in the frame of a variable, or with the qualifier NEW or OLD, of a column of a trigger's row.
func (s *Scope) Resolve(qualifier, name string) (slot int, found bool) {
	if qualifier != "" {
		if f := s.program.field(qualifier, name); f != nil {
			return f.slot, true
		}
	} else if v := s.find(name); v != nil {
		return v.slot, true
	}
	return 0, false
}

// Types returns those of the whole frame.
func (s *Scope) Types() []value.Type { return s.program.types }

func (s *Scope) find(name string) *variable {
	for ; s.variable != nil; s = s.outer {
		if strings.EqualFold(s.variable.Name, name) {
			return s.variable
		}
	}
	return nil
}

// namespace holds what one block, loop or parameter list declares, by name in lower case.
type namespace struct {
	outer *namespace
	scope *Scope // as it was outside
	// inHandler hides the labels further out.
	inHandler bool

	variables  map[string]*variable
	conditions map[string]*syntax.Condition
	cursors    map[string]*cursor
	label      *label
}

func (c *compiler) push() { c.names = &namespace{outer: c.names, scope: c.scope} }
func (c *compiler) pop()  { c.names, c.scope = c.names.outer, c.names.scope }

// declare adds a name to one of the innermost namespace's maps, and reports whether it was free.
func declare[T any](names *map[string]*T, name string, thing *T) bool {
	if *names == nil {
		*names = map[string]*T{}
	}
	key := strings.ToLower(name)
	_, taken := (*names)[key]
	(*names)[key] = thing
	return !taken
}

// find returns the innermost declaration of a name, or nil.
func find[T any](c *compiler, name string, among func(*namespace) map[string]*T) *T {
	for n := c.names; n != nil; n = n.outer {
		if thing, ok := among(n)[strings.ToLower(name)]; ok {
			return thing
		}
	}
	return nil
}

// variable is a parameter or a local variable.
type variable struct {
	value.Target
	slot int
}

func (c *compiler) newVariable(name string, declared *ast.ColumnType) *variable {
	t, err := scalar.ColumnType(declared, c.collation)
	c.err = cmp.Or(c.err, err)
	return c.program.newVariable(name, t)
}

func (p *Program) newVariable(name string, t value.Type) *variable {
	p.types = append(p.types, t)
	return &variable{value.Target{Name: name, Type: t, Row: 1}, len(p.types) - 1}
}

func (c *compiler) declareVariable(name string, declared *ast.ColumnType, duplicate sqlerr.Code) *variable {
	v := c.newVariable(name, declared)
	if !declare(&c.names.variables, name, v) {
		c.fail(duplicate, "Duplicate %s: %s", map[sqlerr.Code]string{duplicateParameter: "parameter", duplicateVariable: "variable"}[duplicate], name)
	}
	c.scope = &Scope{program: c.program, variable: v, outer: c.scope}
	return v
}

func (v *variable) read(f *frame) Value { return Value{f.values[v.slot], &v.Type} }

func (v *variable) assign(f *frame, given Value) error {
	ctx := f.conversions()
	stored, err := ctx.Assign(given.Value, *given.Type, v.Target)
	f.values[v.slot] = stored
	return v.clearedBy(f, cmp.Or(err, ctx.Failure()))
}

// clearedBy leaves NULL in a variable whose assignment has failed, for a handler that goes on.
func (v *variable) clearedBy(f *frame, err error) error {
	if err != nil {
		f.values[v.slot] = value.Value{}
	}
	return err
}

// target is somewhere that a value can be put.
type target func(*frame, Value) error

// target returns nil if name is neither a user variable's nor a declared one's.
func (c *compiler) target(name string) target {
	if user, ok := strings.CutPrefix(name, "@"); ok && !strings.HasPrefix(user, "@") {
		return userVariable(user)
	}
	if v := c.scope.find(name); v != nil {
		return v.assign
	}
	return nil
}

func userVariable(name string) target {
	return func(f *frame, v Value) error {
		f.session.AssignUserVariable(name, v.Value, *v.Type)
		return nil
	}
}

func (c *compiler) targets(names []string) []target {
	targets := make([]target, len(names))
	for i, name := range names {
		if targets[i] = c.target(name); targets[i] == nil {
			c.fail(unknownVariable, "Undeclared variable: %s", name)
		}
	}
	return targets
}
