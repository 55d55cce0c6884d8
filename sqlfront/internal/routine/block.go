package routine

import (
	"errors"
	"slices"

	"github.com/layersql/layersql/sqlfront/internal/syntax"
)

// block is a BEGIN ... END.
type block struct {
	*label
	outer     *block // the next one whose handlers apply
	variables []step // give each its first value
	cursors   []*cursor
	handlers  []handler
}

func (c *compiler) block(n syntax.Block) step {
	b := &block{label: c.label(n.Label, false), outer: c.guard}
	defer c.pop()
	rest := n.Steps
	for len(rest) > 0 && c.declaration(b, rest[0]) {
		rest = rest[1:]
	}
	if len(b.handlers) > 0 {
		c.guard = b
	}
	body := sequence(append(b.variables, c.steps(rest)))
	c.guard = b.outer
	return func(f *frame) error {
		err := body(f)
		for _, open := range b.cursors {
			f.cursors[open.slot] = nil
		}
		if errors.Is(err, b.leave) {
			return nil
		}
		return err
	}
}

// declaration reports false if the step is none.
func (c *compiler) declaration(b *block, s syntax.Step) bool {
	switch n := s.(type) {
	case syntax.DeclareHandler:
		b.handlers = append(b.handlers, c.handler(b, n))
		return true
	case syntax.DeclareCursor:
		if len(b.handlers) > 0 {
			c.fail(lateCursor, "Cursor declaration after handler declaration")
		}
		b.cursors = append(b.cursors, c.declareCursor(n))
		return true
	case syntax.DeclareCondition:
		if !declare(&c.names.conditions, n.Name, &n.Condition) {
			c.fail(duplicateCondition, "Duplicate condition: %s", n.Name)
		}
	case syntax.DeclareVariables:
		b.variables = append(b.variables, c.variables(n)...)
	default:
		return false
	}
	if len(b.handlers)+len(b.cursors) > 0 {
		c.fail(lateVariable, "Variable or condition declaration after cursor or handler declaration")
	}
	return true
}

func (c *compiler) variables(n syntax.DeclareVariables) (steps []step) {
	initial := func(f *frame) (Value, error) {
		f.session.ClearWarnings()
		return null, nil
	}
	if n.Default != nil {
		initial = c.expression(n.Default, true)
	}
	for _, name := range n.Names {
		v := c.declareVariable(name, n.Type, duplicateVariable)
		steps = append(steps, c.raising(assignment(v.assign, initial)))
	}
	return steps
}

func (c *compiler) handler(b *block, n syntax.DeclareHandler) handler {
	h := handler{exits: n.Exits}
	for _, given := range n.Conditions {
		condition := c.resolve(given)
		handles := func(other handler) bool { return slices.Contains(other.conditions, condition) }
		if handles(h) || slices.ContainsFunc(b.handlers, handles) {
			c.fail(duplicateHandler, "Duplicate handler declared in the same block")
		}
		h.conditions = append(h.conditions, condition)
	}
	c.push()
	defer c.pop()
	c.names.inHandler = true
	h.body = c.step(n.Body)
	return h
}

// resolve replaces a condition's name by what it stands for.
func (c *compiler) resolve(given syntax.Condition) syntax.Condition {
	if given.Name == "" {
		return given
	}
	found := find(c, given.Name, func(n *namespace) map[string]*syntax.Condition { return n.conditions })
	if found == nil {
		c.fail(unknownCondition, "Undefined CONDITION: %s", given.Name)
		return given
	}
	return *found
}
