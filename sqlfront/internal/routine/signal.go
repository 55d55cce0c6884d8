package routine

import (
	"maps"
	"math"
	"strings"
	"unicode/utf8"

	"github.com/layersql/layersql/sqlfront/internal/session"
	"github.com/layersql/layersql/sqlfront/internal/sqlerr"
	"github.com/layersql/layersql/sqlfront/internal/syntax"
	"github.com/layersql/layersql/sqlfront/internal/value"
)

// The longest texts that SIGNAL may set, in characters.
const longestMessage, longestItem = 128, 64

func (c *compiler) signal(n syntax.Signal) step {
	given := c.resolve(n.Condition)
	if given.Number != 0 {
		c.fail(signalNeedsState, "SIGNAL/RESIGNAL can only use a CONDITION defined with SQLSTATE")
	}
	operands := make([]evaluator, len(n.Items))
	for i, item := range n.Items {
		operands[i] = c.operand(item.Value, false)
	}
	return func(f *frame) error {
		f.session.ClearWarnings()
		signalled := newCondition(given.State)
		if n.Again {
			if f.caught == nil {
				return sqlerr.New(resignalOutside, "RESIGNAL when handler not active")
			}
			signalled = f.resume(given.State)
		}
		for i, item := range n.Items {
			v, err := operands[i](f)
			if err == nil {
				err = f.describe(&signalled, item.Item, v)
			}
			if err != nil {
				return err
			}
		}
		if signalled.Level == session.ErrorLevel {
			return &signalled
		}
		f.session.Raise(signalled.Level, &signalled)
		return nil
	}
}

func newCondition(state string) session.Condition {
	code, kind, level := signalledException, "exception", session.ErrorLevel
	if strings.HasPrefix(state, syntax.WarningClass) {
		code, kind, level = signalledWarning, "warning", session.WarningLevel
	} else if strings.HasPrefix(state, syntax.NotFoundClass) {
		code, kind = signalledNotFound, "not found"
	}
	items := map[string]string{string(syntax.ClassOriginItem): "", string(syntax.SubclassOriginItem): ""}
	return session.Condition{Level: level, Number: int(code), State: state, Message: "Unhandled user-defined " + kind + " condition", Items: items}
}

// resume returns the condition that RESIGNAL starts from, and brings back the others that the handler was called with.
func (f *frame) resume(state string) session.Condition {
	original := f.caught.condition
	for _, earlier := range f.caught.stacked.Conditions() {
		if state != "" || earlier.Number != original.Number || earlier.Message != original.Message {
			f.session.Raise(earlier.Level, &earlier)
		}
	}
	if state == "" {
		original.Items = maps.Clone(original.Items)
		return original
	}
	fresh := newCondition(state)
	fresh.Message = original.Message
	return fresh
}

// describe applies one item of SIGNAL's SET.
func (f *frame) describe(c *session.Condition, item syntax.Item, v Value) error {
	if v.IsNull() {
		return errItemValue(item, "NULL")
	}
	ctx := f.conversions()
	text, longest := ctx.ToText(v.Value, *v.Type), longestItem
	switch item {
	case syntax.ErrnoItem:
		number := new(value.Context).ToInt(v.Value, *v.Type).Clamp()
		if c.Number = int(number); number < 1 || number > math.MaxUint16 {
			return errItemValue(item, text)
		}
		return nil
	case syntax.MessageItem:
		longest = longestMessage
	}
	if utf8.RuneCountInString(text) > longest {
		if ctx.Strict {
			return sqlerr.New(conditionItemTooLong, "Data too long for condition item '%s'", item)
		}
		ctx.Warn(conditionItemCut, "Data truncated for condition item '%s'", item)
		text = text[:value.CharacterOffset(text, int64(longest))]
	}
	if item == syntax.MessageItem {
		c.Message = text
		return nil
	}
	if c.Items == nil {
		c.Items = map[string]string{}
	}
	c.Items[string(item)] = text
	return nil
}

func errItemValue(item syntax.Item, text string) error {
	return sqlerr.New(sqlerr.WrongVariableValue, "Variable '%s' can't be set to the value of '%s'", item, text)
}
