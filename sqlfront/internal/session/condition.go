package session

import (
	"errors"
	"slices"

	"github.com/dolthub/go-mysql-server/sql"

	"github.com/layersql/layersql/sqlfront/internal/sqlerr"
)

// WarningLevel is the level of a condition that lets its statement go on.
const WarningLevel = "Warning"

// Condition is an error, a warning or a note, with all that GET DIAGNOSTICS tells of it.
// It is also the error that SIGNAL raises.
type Condition struct {
	Level   string
	Number  int
	State   string
	Message string
	// Items are the other texts that a SIGNAL gave, by name.
	Items map[string]string
}

func (c *Condition) Error() string { return c.Message }

// Unwrap returns what a client receives.
func (c *Condition) Unwrap() error {
	return &sqlerr.Error{Num: c.Number, State: c.State, Message: c.Message}
}

// ConditionOf describes any error.
func ConditionOf(level string, err error) Condition {
	refusal := sqlerr.From(err)
	c := Condition{Level: level, Number: refusal.Num, State: refusal.State, Message: refusal.Message}
	if signalled, ok := errors.AsType[*Condition](err); ok {
		c.Items = signalled.Items
	}
	return c
}

// Raise adds any error to the conditions.
func (s *Session) Raise(level string, err error) {
	c, d := ConditionOf(level, err), &s.diagnostics
	w := &sql.Warning{Level: level, Code: c.Number, Message: c.Message}
	s.Warn(w)
	if slices.Contains(d.kept, w) {
		d.described = append(d.described, description{w, c})
	}
}

// description is what a kept warning cannot say of itself.
type description struct {
	of        *sql.Warning
	condition Condition
}

// Raised counts all the conditions that the session has ever had.
func (s *Session) Raised() uint64 { return s.raised }

// Diagnostics is a copy of the conditions that a session had at some moment.
type Diagnostics struct{ diagnostics }

// Diagnostics returns the present ones.
func (s *Session) Diagnostics() Diagnostics { return Diagnostics{s.diagnostics} }

// Conditions returns those that were kept, oldest first.
func (d Diagnostics) Conditions() []Condition {
	conditions := make([]Condition, len(d.kept))
	for i, w := range d.kept {
		conditions[i] = Condition{Level: w.Level, Number: w.Code, State: sqlerr.Code(w.Code).State(), Message: w.Message}
		if at := slices.IndexFunc(d.described, func(each description) bool { return each.of == w }); at >= 0 {
			conditions[i] = d.described[at].condition
		}
	}
	return conditions
}

// Suspend sets the running statement's conditions aside, for a trigger or a stored function to have its own.
func (s *Session) Suspend() Diagnostics {
	suspended := s.Diagnostics()
	s.diagnostics = diagnostics{}
	return suspended
}

// Resume brings them back. If merge is set, those that the program has left are added to them.
func (s *Session) Resume(suspended Diagnostics, merge bool) {
	left := s.Diagnostics()
	s.diagnostics = suspended.diagnostics
	if merge && len(left.kept) > 0 {
		for _, c := range left.Conditions() {
			s.Raise(c.Level, &c)
		}
	}
}
