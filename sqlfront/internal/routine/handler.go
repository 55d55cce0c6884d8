package routine

import (
	"slices"
	"strings"

	"github.com/layersql/layersql/sqlfront/internal/session"
	"github.com/layersql/layersql/sqlfront/internal/syntax"
)

type handler struct {
	conditions []syntax.Condition
	exits      bool
	body       step
}

// caught is the condition that a handler was called for, and the diagnostics as they were then.
type caught struct {
	condition session.Condition
	stacked   session.Diagnostics
}

// How closely a handler's condition describes one that was raised.
const (
	noMatch = iota
	byClass
	byState
	byNumber
)

func fit(c syntax.Condition, raised *session.Condition) int {
	notFound, isError := strings.HasPrefix(raised.State, syntax.NotFoundClass), raised.Level == session.ErrorLevel
	switch {
	case c.Number == raised.Number:
		return byNumber
	case c.State == raised.State:
		return byState
	case c.State == syntax.NotFoundClass && notFound,
		c.State == syntax.WarningClass && (raised.Level == session.WarningLevel || strings.HasPrefix(raised.State, syntax.WarningClass)),
		c == syntax.Condition{} && isError && !notFound && !strings.HasPrefix(raised.State, syntax.WarningClass):
		return byClass
	}
	return noMatch
}

// handlerFor returns the closest handler of the innermost block that has one.
func (b *block) handlerFor(raised *session.Condition) (*block, *handler) {
	for ; b != nil; b = b.outer {
		var best *handler
		closest := noMatch
		for i, h := range b.handlers {
			for _, c := range h.conditions {
				if fit := fit(c, raised); fit > closest {
					best, closest = &b.handlers[i], fit
				}
			}
		}
		if best != nil {
			return b, best
		}
	}
	return nil, nil
}

// raising offers the error of a step, or else its warnings, to the handlers.
func (c *compiler) raising(s step) step {
	guard := c.guard
	if guard == nil {
		return s
	}
	return func(f *frame) error {
		before := f.session.Raised()
		if err := s(f); err != nil {
			return f.raise(guard, err)
		}
		if f.session.Raised() == before {
			return nil
		}
		for _, warning := range slices.Backward(f.session.Diagnostics().Conditions()) {
			if b, h := guard.handlerFor(&warning); h != nil && warning.Level != session.ErrorLevel {
				return f.handle(b, h, warning)
			}
		}
		return nil
	}
}

// raise returns nil if the program is to go on after the statement that gave err.
func (f *frame) raise(guard *block, err error) error {
	if err == nil || f.host.Context().Err() != nil || f.session.State.Doomed() {
		return err
	}
	raised := session.ConditionOf(session.ErrorLevel, err)
	b, h := guard.handlerFor(&raised)
	if h == nil {
		return err
	}
	f.session.Raise(session.ErrorLevel, err)
	return f.handle(b, h, raised)
}

func (f *frame) handle(b *block, h *handler, raised session.Condition) error {
	outer, before := f.caught, f.session.Raised()
	f.caught = &caught{raised, f.session.Diagnostics()}
	err := h.body(f)
	f.caught = outer
	if f.session.Raised() == before {
		f.session.ForgetWarnings()
	}
	if err == nil && h.exits {
		return b.leave
	}
	return err
}
