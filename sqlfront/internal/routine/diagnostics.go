package routine

import (
	"github.com/dolthub/go-mysql-server/sql"

	"github.com/layersql/layersql/sqlfront/internal/session"
	"github.com/layersql/layersql/sqlfront/internal/sqlerr"
	"github.com/layersql/layersql/sqlfront/internal/syntax"
	"github.com/layersql/layersql/sqlfront/internal/value"
)

var itemType = value.StringType(longestMessage, sql.Collation_utf8mb3_general_ci)

// getDiagnostics compiles GET DIAGNOSTICS. A fault in it is added to the conditions, and fails nothing.
func (c *compiler) getDiagnostics(n syntax.GetDiagnostics) step {
	var number evaluator
	if n.Condition != nil {
		number = c.operand(n.Condition, false)
	}
	targets := make([]target, len(n.Items))
	for i, item := range n.Items {
		targets[i] = c.targets([]string{item.Variable})[0]
	}
	return c.raising(func(f *frame) error {
		area := f.session.Diagnostics()
		if n.Stacked {
			if f.caught == nil {
				return sqlerr.New(stackedOutside, "GET STACKED DIAGNOSTICS when handler not active")
			}
			area = f.caught.stacked
		}
		conditions := area.Conditions()
		condition, err := f.pick(conditions, number)
		for i := 0; i < len(targets) && err == nil; i++ {
			err = targets[i](f, f.item(n.Items[i].Item, len(conditions), condition))
		}
		if err != nil {
			f.session.Raise(session.ErrorLevel, err)
		}
		return nil
	})
}

// pick returns the condition that has a number, or nil if no number is given.
func (f *frame) pick(conditions []session.Condition, number evaluator) (*session.Condition, error) {
	if number == nil {
		return nil, nil
	}
	v, err := number(f)
	if err != nil {
		return nil, err
	}
	if !v.IsNull() {
		if n := new(value.Context).ToInt(v.Value, *v.Type).Clamp(); n >= 1 && n <= int64(len(conditions)) {
			return &conditions[n-1], nil
		}
	}
	return nil, sqlerr.New(noSuchCondition, "Invalid condition number")
}

func (f *frame) item(item syntax.Item, count int, c *session.Condition) Value {
	switch item {
	case syntax.NumberItem:
		return Value{value.Uint(uint64(count)), &value.UnsignedType}
	case syntax.RowCountItem:
		return Value{value.Int(f.session.GetLastQueryInfo().RowCount.Load()), &value.BigIntType}
	case syntax.ErrnoItem:
		return Value{value.Uint(uint64(c.Number)), &value.UnsignedType}
	case syntax.StateItem:
		return Value{value.String(c.State), &itemType}
	case syntax.MessageItem:
		return Value{value.String(c.Message), &itemType}
	}
	text, given := c.Items[string(item)]
	if !given {
		text = originOf(item, c.State)
	}
	return Value{value.String(text), &itemType}
}

// originOf says who defined the class or the subclass of an SQLSTATE, and is empty for other items.
func originOf(item syntax.Item, state string) string {
	const standard = "ISO 9075"
	isStandard := func(b byte) bool { return '0' <= b && b <= '4' || 'A' <= b && b <= 'H' }
	switch {
	case item != syntax.ClassOriginItem && item != syntax.SubclassOriginItem:
		return ""
	case isStandard(state[0]), item == syntax.SubclassOriginItem && state[2:] == "000":
		return standard
	}
	return "MySQL"
}
