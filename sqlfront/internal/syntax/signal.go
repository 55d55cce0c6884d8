package syntax

import (
	"slices"
	"strconv"
	"strings"

	ast "github.com/dolthub/vitess/go/vt/sqlparser"

	"github.com/layersql/layersql/sqlfront/internal/sqlerr"
)

const (
	badState            sqlerr.Code = 1407
	wrongConditionValue sqlerr.Code = 1525
	repeatedItem        sqlerr.Code = 1641
)

// Condition picks errors and warnings. One field is set, or none for SQLEXCEPTION.
type Condition struct {
	Name   string
	Number int
	// State is an SQLSTATE, or one of the two classes.
	State string
}

// The classes of SQLSTATE that are no exception.
const (
	WarningClass  = "01"
	NotFoundClass = "02"
)

// Item names a piece of a diagnostics area.
type Item string

// The items that are more than a text which SIGNAL may set.
const (
	NumberItem   Item = "NUMBER"
	RowCountItem Item = "ROW_COUNT"
	StateItem    Item = "RETURNED_SQLSTATE"
	MessageItem  Item = "MESSAGE_TEXT"
	ErrnoItem    Item = "MYSQL_ERRNO"

	ClassOriginItem    Item = "CLASS_ORIGIN"
	SubclassOriginItem Item = "SUBCLASS_ORIGIN"
)

var (
	statementItems = []Item{NumberItem, RowCountItem}
	signalItems    = []Item{
		ClassOriginItem, SubclassOriginItem, "CONSTRAINT_CATALOG", "CONSTRAINT_SCHEMA", "CONSTRAINT_NAME", "CATALOG_NAME",
		"SCHEMA_NAME", "TABLE_NAME", "COLUMN_NAME", "CURSOR_NAME", MessageItem, ErrnoItem,
	}
	conditionItems = append([]Item{StateItem}, signalItems...)
)

// Signal is SIGNAL, or with Again, RESIGNAL, whose Condition may be empty.
type Signal struct {
	Again     bool
	Condition Condition
	Items     []SignalItem
}

// SignalItem is one assignment of a Signal.
type SignalItem struct {
	Item  Item
	Value ast.Expr
}

// GetDiagnostics is GET DIAGNOSTICS.
type GetDiagnostics struct {
	Stacked bool
	// Condition is the number of the condition that is asked about, or nil for the statement.
	Condition ast.Expr
	Items     []DiagnosticsItem
}

// DiagnosticsItem is one assignment of GetDiagnostics. A user variable's name starts with @.
type DiagnosticsItem struct {
	Variable string
	Item     Item
}

func (Signal) command()         {}
func (GetDiagnostics) command() {}

func (p *descent) condition() Condition {
	switch {
	case p.accept("SQLEXCEPTION"):
		return Condition{}
	case p.accept("SQLWARNING"):
		return Condition{State: WarningClass}
	case p.accept("NOT", "FOUND"):
		return Condition{State: NotFoundClass}
	case p.accept("SQLSTATE", "VALUE"), p.accept("SQLSTATE"):
		state := p.quoted()
		if len(state) != 5 || state[:2] == "00" || strings.Trim(state, "0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZ") != "" {
			p.fail(sqlerr.New(badState, "Bad SQLSTATE: '%s'", state))
		}
		return Condition{State: state}
	case p.kind(p.at) == Integer:
		text := p.take(true)
		number, err := strconv.ParseUint(text, 10, 31)
		if err != nil || number == 0 {
			p.fail(sqlerr.New(wrongConditionValue, "Incorrect CONDITION value: '%s'", text))
		}
		return Condition{Number: int(number)}
	}
	return Condition{Name: p.name()}
}

func (p *descent) item(allowed []Item) Item {
	item := Item(strings.ToUpper(p.text(p.at)))
	p.take(slices.Contains(allowed, item))
	return item
}

// simpleValue reads a literal or a variable.
func (p *descent) simpleValue() ast.Expr {
	end := p.at + 1
	if p.kind(p.at) == Symbol {
		p.unexpected(p.at)
	}
	for p.kind(end) == String {
		end++
	}
	return p.expressionUpTo(min(end, len(p.tokens)))
}

func (r *reading) signal() Signal {
	p := &descent{reading: r, at: 1}
	s := Signal{Again: r.is(0, "RESIGNAL")}
	switch {
	case p.is(1, "SQLSTATE"):
		s.Condition = p.condition()
	case !s.Again || len(r.tokens) > 1 && !p.is(1, "SET"):
		s.Condition.Name = p.name()
	}
	for more := p.accept("SET"); more; more = p.accept(",") {
		item := p.item(signalItems)
		if slices.ContainsFunc(s.Items, func(earlier SignalItem) bool { return earlier.Item == item }) {
			p.fail(sqlerr.New(repeatedItem, "Duplicate condition information item '%s'", item))
		}
		p.expect("=")
		s.Items = append(s.Items, SignalItem{item, p.simpleValue()})
	}
	p.expectEnd()
	return s
}

func (r *reading) getDiagnostics() GetDiagnostics {
	p := &descent{reading: r, at: 1}
	g, allowed := GetDiagnostics{Stacked: !p.accept("CURRENT") && p.accept("STACKED")}, statementItems
	p.expect("DIAGNOSTICS")
	if p.accept("CONDITION") {
		g.Condition, allowed = p.simpleValue(), conditionItems
	}
	for more := true; more; more = p.accept(",") {
		variable := p.variable()
		p.expect("=")
		g.Items = append(g.Items, DiagnosticsItem{variable, p.item(allowed)})
	}
	p.expectEnd()
	return g
}
