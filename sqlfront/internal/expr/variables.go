package expr

import (
	"strings"

	"github.com/dolthub/go-mysql-server/sql"

	"github.com/layersql/layersql/sqlfront/internal/sqlerr"
	"github.com/layersql/layersql/sqlfront/internal/value"
)

// UserVariables is the session as @variables need it.
type UserVariables interface {
	UserVariable(name string) (value.Value, value.Type)
	AssignUserVariable(name string, v value.Value, t value.Type)
}

func (env *Env) userVariables() (UserVariables, error) {
	if session, ok := env.Ctx.Session.(UserVariables); ok {
		return session, nil
	}
	return nil, sqlerr.Unsupported("user variables outside a session")
}

// nullary builds a call without arguments, which is spelled as its name.
func (b *Builder) nullary(name string, volatility Volatility, e *Expr) *Expr {
	return b.must(&Function{
		Name: name, Volatility: volatility, Spell: func([]string) string { return name },
		Bind: func(*Builder, []*Expr) (*Expr, error) { return e, nil },
	})
}

func quoteVariable(name string) string {
	return "@`" + strings.ReplaceAll(strings.ToLower(name), "`", "``") + "`"
}

// UserVariable reads @name, which has type t now. The statement may give it a value of another type. As in MySQL,
// that is converted to t, unless what reads the variable asks for another type: then it goes straight to that.
func (b *Builder) UserVariable(name string, t value.Type) *Expr {
	strength := Implicit
	if t.Base == value.Null {
		t, strength = value.BytesType(-1), Ignorable
		if b.assigned[quoteVariable(name)] {
			t = value.StringType(-1, b.Collation)
		}
	}
	readAs := func(t value.Type) Eval {
		return func(env *Env) (value.Value, error) {
			session, err := env.userVariables()
			if err != nil {
				return value.Value{}, err
			}
			v, from := session.UserVariable(name)
			if !t.Keeps(from) {
				v = env.Convert(v, from, t)
			}
			return v, nil
		}
	}
	e := b.nullary(quoteVariable(name), PerRow, &Expr{Type: t, Nullable: true, Strength: strength, Eval: readAs(t)})
	e.Function.readAs = readAs
	return e
}

// mayChangeType reports whether e is a user variable that its statement may assign.
func (e *Expr) mayChangeType() bool {
	return e.Function != nil && e.Function.readAs != nil && e.Volatility == Volatile
}

// AssignUserVariable is @name := e.
func (b *Builder) AssignUserVariable(name string, e *Expr) *Expr {
	switch t := e.Type; {
	case t.Base == value.Single:
		e = b.Convert(e, value.DoubleType)
	case t.Base == value.Bit || t.Zerofill:
		t = t.AsNumber()
		t.Zerofill = false
		e = b.Convert(e, t)
	case !t.IsNumber() && t.Base != value.Null:
		e = b.Convert(e, value.StringType(t.Width(), t.TextCollation(b.Collation)))
	}
	if b.assigned == nil {
		b.assigned = make(map[string]bool)
	}
	b.assigned[quoteVariable(name)] = true
	bind := func(_ *Builder, args []*Expr) (*Expr, error) {
		t := args[0].Type
		eval := LenientN(args, func(env *Env, values []value.Value) (value.Value, error) {
			session, err := env.userVariables()
			if err == nil {
				session.AssignUserVariable(name, values[0], t)
			}
			return values[0], err
		})
		return &Expr{Type: t, Nullable: args[0].Nullable, Strength: Implicit, Eval: eval}, nil
	}
	spell := func(args []string) string { return "(" + quoteVariable(name) + " := " + args[0] + ")" }
	return b.must(&Function{Name: quoteVariable(name) + " :=", Volatility: Volatile, Bind: bind, Spell: spell, assigns: true}, e)
}

// WithoutAssignment returns the value of @name := value, if computing it has no effect, and otherwise e.
func WithoutAssignment(e *Expr) *Expr {
	if e.Function != nil && e.Function.assigns && e.Args[0].Volatility < Volatile {
		return e.Args[0]
	}
	return e
}

// SystemVariable reads @@name. The scope is "global", "session", or "" for whichever it has.
func (b *Builder) SystemVariable(name, scope string, t value.Type) *Expr {
	eval := func(env *Env) (value.Value, error) {
		setting, err := env.systemVariable(name, scope)
		if err != nil {
			return value.Value{}, err
		}
		return value.FromLibrary(setting, t)
	}
	spelled := "@@" + strings.TrimPrefix(scope+"."+name, ".")
	return b.nullary(spelled, PerExecution, &Expr{Type: t, Nullable: true, Strength: System, Eval: eval})
}

// GlobalVariables is the session as @@global.name needs it.
type GlobalVariables interface {
	GetGlobalVariable(name string) (any, error)
}

func (env *Env) systemVariable(name, scope string) (any, error) {
	if scope != "global" {
		return env.Ctx.GetSessionVariable(env.Ctx, name)
	}
	if session, ok := env.Ctx.Session.(GlobalVariables); ok {
		return session.GetGlobalVariable(name)
	}
	if _, setting, ok := sql.SystemVariables.GetGlobal(name); ok {
		return setting, nil
	}
	return nil, sql.ErrUnknownSystemVariable.New(name)
}

// limit returns a system variable that holds a size, or its default where there is no session to ask.
func (env *Env) limit(name string, byDefault int64) int64 {
	if env.Ctx == nil {
		return byDefault
	}
	setting, err := env.systemVariable(name, "")
	if err != nil {
		return byDefault
	}
	v, t, _ := value.Natural(setting) // It is a number.
	return env.ToInt(v, t).Clamp()
}

// FitsPacket reports whether a function may return a string of this size, and otherwise warns.
func (env *Env) FitsPacket(function string, size int64) bool {
	const smallest, byDefault = 1 << 10, 64 << 20
	if size <= smallest {
		return true
	}
	limit := env.limit("max_allowed_packet", byDefault)
	if size > limit {
		env.Warn(value.PacketOverflow, "Result of %s() was larger than max_allowed_packet (%d) - truncated", function, limit)
	}
	return size <= limit
}
