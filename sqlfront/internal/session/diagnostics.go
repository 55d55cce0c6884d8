package session

import (
	"math"
	"slices"

	"github.com/dolthub/go-mysql-server/sql"
)

// ErrorLevel is the level of the condition that ended a statement.
const ErrorLevel = "Error"

// diagnostics are the conditions that the latest statement raised.
type diagnostics struct {
	kept      []*sql.Warning // the first max_error_count of them
	described []description
	newest    *sql.Warning
	current   counts
	previous  counts // of the statement before, which @@warning_count reports
	held      bool   // @@lock_warnings: conditions pile up
}

type counts struct{ all, errors int64 }

// Warn adds a condition.
func (s *Session) Warn(w *sql.Warning) {
	if w.Level == "Note" && !s.Values.Notes {
		return
	}
	d := &s.diagnostics
	s.raised++
	d.newest = w
	d.current.all++
	if w.Level == ErrorLevel {
		d.current.errors++
	}
	if len(d.kept) < s.Values.KeptWarnings {
		d.kept = append(d.kept, w)
	}
}

// Kept returns what SHOW WARNINGS lists, oldest first.
func (s *Session) Kept() []*sql.Warning { return s.diagnostics.kept }

// Warnings returns the kept conditions and the newest, newest first.
func (s *Session) Warnings() []*sql.Warning {
	d := &s.diagnostics
	all := slices.Clone(d.kept)
	if d.current.all > int64(len(all)) {
		all = append(all, d.newest)
	}
	slices.Reverse(all)
	return all
}

// WarningCount returns the number for an OK packet.
func (s *Session) WarningCount() uint16 {
	return uint16(min(s.diagnostics.current.all, math.MaxUint16))
}

// Conditions returns how many conditions were raised, and how many of them were errors.
func (s *Session) Conditions() (all, errors int64) {
	return s.diagnostics.current.all, s.diagnostics.current.errors
}

// ClearWarnings starts a new statement's diagnostics.
func (s *Session) ClearWarnings() {
	if d := &s.diagnostics; !d.held {
		*d = diagnostics{previous: d.current}
	}
}

// ForgetWarnings drops the conditions of an attempt that will be repeated, or
// that a handler has dealt with.
func (s *Session) ForgetWarnings() {
	if d := &s.diagnostics; !d.held {
		*d = diagnostics{previous: d.previous}
	}
}

// LockWarnings makes conditions outlive their statement.
func (s *Session) LockWarnings() { s.diagnostics.held = true }

// UnlockWarnings undoes LockWarnings.
func (s *Session) UnlockWarnings() { s.diagnostics.held = false }
