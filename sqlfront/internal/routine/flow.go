package routine

import (
	"errors"
	"strconv"
	"strings"

	ast "github.com/dolthub/vitess/go/vt/sqlparser"

	"github.com/layersql/layersql/sqlfront/internal/sqlerr"
	"github.com/layersql/layersql/sqlfront/internal/syntax"
)

// label is where LEAVE and ITERATE go. Each travels as an error, told by its identity.
type label struct {
	name    string
	leave   error
	iterate error // nil for a block
}

// errReturn travels likewise.
var errReturn = errors.New("return")

func (c *compiler) step(s syntax.Step) step {
	switch n := s.(type) {
	case syntax.Block:
		return c.block(n)
	case syntax.Choice:
		return c.choice(n)
	case syntax.Loop:
		return c.loop(n)
	case syntax.Jump:
		return c.jump(n)
	case syntax.Return:
		return c.returning(n)
	case syntax.OpenCursor:
		return c.raising(c.cursor(n.Name).open)
	case syntax.CloseCursor:
		return c.raising(c.cursor(n.Name).close)
	case syntax.Fetch:
		found, targets := c.cursor(n.Cursor), c.targets(n.Into)
		return c.raising(func(f *frame) error { return found.fetch(f, targets) })
	}
	return c.statement(s.(*syntax.Statement))
}

func (c *compiler) steps(list []syntax.Step) step {
	steps := make([]step, len(list))
	for i, s := range list {
		steps[i] = c.step(s)
	}
	return sequence(steps)
}

func sequence(steps []step) step {
	if len(steps) == 1 {
		return steps[0]
	}
	return func(f *frame) error {
		for _, each := range steps {
			if err := each(f); err != nil {
				return err
			}
		}
		return nil
	}
}

func (c *compiler) returning(n syntax.Return) step {
	if c.kind != syntax.Function {
		c.fail(misplacedReturn, "RETURN is only allowed in a FUNCTION")
		return nil
	}
	c.returns = true
	assign, guard := assignment(c.program.result.assign, c.expression(n.Value, true)), c.guard
	return func(f *frame) error {
		if err := assign(f); err != nil {
			return f.raise(guard, err)
		}
		return errReturn
	}
}

// test evaluates the condition of an IF, a WHEN or a loop.
type test func(*frame) (bool, error)

func (c *compiler) test(e ast.Expr) test {
	evaluate := c.expression(e, false)
	return func(f *frame) (bool, error) {
		v, err := evaluate(f)
		if err != nil || v.IsNull() {
			return false, err
		}
		if v.Type.IsInteger() {
			return v.IsTrue(), nil
		}
		ctx := f.conversions()
		ctx.Strict = false
		return ctx.ToBool(v.Value, *v.Type), nil
	}
}

func (c *compiler) choice(n syntax.Choice) step {
	otherwise := c.steps(n.Else)
	if n.IsCase && n.Else == nil {
		otherwise = c.raising(func(*frame) error { return sqlerr.New(caseNotFound, "Case not found for CASE statement") })
	}
	if n.Operand != nil {
		return c.caseOf(n, otherwise)
	}
	tests, bodies, guard := make([]test, len(n.Branches)), make([]step, len(n.Branches)), c.guard
	for i, b := range n.Branches {
		tests[i], bodies[i] = c.test(b.When), c.steps(b.Then)
	}
	return func(f *frame) error {
		for i, test := range tests {
			if holds, err := test(f); err != nil {
				return f.raise(guard, err)
			} else if holds {
				return bodies[i](f)
			}
		}
		return otherwise(f)
	}
}

// caseOf picks its branch with one CASE expression, so that the operand is computed once.
func (c *compiler) caseOf(n syntax.Choice, otherwise step) step {
	picker := &ast.CaseExpr{Expr: n.Operand, Else: ast.NewIntVal([]byte("0"))}
	bodies := []step{otherwise}
	for _, b := range n.Branches {
		picker.Whens = append(picker.Whens, &ast.When{Cond: b.When, Val: ast.NewIntVal([]byte(strconv.Itoa(len(bodies))))})
		bodies = append(bodies, c.steps(b.Then))
	}
	pick, guard := c.expression(picker, false), c.guard
	return func(f *frame) error {
		v, err := pick(f)
		if err != nil {
			return f.raise(guard, err)
		}
		return bodies[v.Int()](f)
	}
}

// label opens the namespace of a block or a loop. The caller pops it.
func (c *compiler) label(name string, loops bool) *label {
	l := &label{name: name, leave: errors.New("leave")}
	if loops {
		l.iterate = errors.New("iterate")
	}
	if name != "" && c.findLabel(name) != nil {
		c.fail(duplicateLabel, "Redefining label %s", name)
	}
	c.push()
	c.names.label = l
	return l
}

func (c *compiler) findLabel(name string) *label {
	for n := c.names; n != nil && !n.inHandler; n = n.outer {
		if n.label != nil && strings.EqualFold(n.label.name, name) {
			return n.label
		}
	}
	return nil
}

func (c *compiler) jump(n syntax.Jump) step {
	verb, way := "LEAVE", error(nil)
	if n.Iterates {
		verb = "ITERATE"
	}
	if l := c.findLabel(n.Label); l != nil && n.Iterates {
		way = l.iterate
	} else if l != nil {
		way = l.leave
	}
	if way == nil {
		c.fail(unknownLabel, "%s with no matching label: %s", verb, n.Label)
	}
	return func(*frame) error { return way }
}

func (c *compiler) loop(n syntax.Loop) step {
	l, guard := c.label(n.Label, true), c.guard
	defer c.pop()
	var while, until test
	if n.While != nil {
		while = c.test(n.While)
	} else if n.Until != nil {
		until = c.test(n.Until)
	}
	body := c.steps(n.Steps)
	return func(f *frame) error {
		for f.host.Context().Err() == nil {
			if while != nil {
				if holds, err := while(f); err != nil || !holds {
					return f.raise(guard, err)
				}
			}
			switch err := body(f); {
			case err == nil && until != nil:
				if holds, err := until(f); err != nil || holds {
					return f.raise(guard, err)
				}
			case err == nil, errors.Is(err, l.iterate):
			case errors.Is(err, l.leave):
				return nil
			default:
				return err
			}
		}
		return f.host.Context().Err()
	}
}
