package write

import (
	"math"

	"github.com/layersql/layersql/sqlfront/internal/codec"
	"github.com/layersql/layersql/sqlfront/internal/rowstore"
	"github.com/layersql/layersql/sqlfront/internal/sqlerr"
	"github.com/layersql/layersql/sqlfront/internal/value"
)

// maxDoublings bounds the reservations of a statement that does not know how many rows it has.
const maxDoublings = 16

// numbering hands out one statement's AUTO_INCREMENT values, and reserves them as InnoDB
// does. A list of rows reserves one for each, so that its values are consecutive: drivers
// count on from the first. Any other statement reserves one value, then two, four and so on.
type numbering struct {
	next, last   uint64 // what is left of the reservation; next is 0 before the first
	reservations int
	expected     uint64 // rows that the statement lists, or 0
	owed         uint64 // rows that the first reservation was for, and that are yet to come

	current   uint64 // generated for the row in hand, or 0
	first     uint64 // generated for a row that was then inserted, or 0
	lastGiven uint64 // of the last row that was inserted or updated
}

// number gives a row its AUTO_INCREMENT value, unless it has one.
func (w *Writer) number(t *target, row *Row) error {
	n, position := &w.numbers, t.automatic
	if position < 0 {
		return nil
	}
	n.current = 0
	defer func() { n.owed = max(n.owed, 1) - 1 }()
	if !row.needsNumber(w.settings.KeepsZero) {
		if given, ok := row.ownNumber(); ok && n.next > 0 && given >= n.next {
			n.next = w.settings.Sequence.After(given)
		}
		return nil
	}
	if n.next == 0 || n.next > n.last {
		if err := w.reserve(t); err != nil {
			return err
		}
	}
	n.current, n.next = n.next, w.settings.Sequence.After(n.next)
	return row.store(position, value.Uint(n.current), &value.UnsignedType)
}

func (w *Writer) reserve(t *target) (err error) {
	n := &w.numbers
	switch {
	case w.settings.InsertID != 0: // The counter follows these values as it does those that are given.
		n.next, n.last = w.settings.InsertID, math.MaxUint64
		return nil
	case n.owed > 0:
	case n.reservations == 0 && n.expected > 0:
		n.owed = n.expected
	default:
		n.owed = min(uint64(1)<<min(n.reservations, maxDoublings), 1<<maxDoublings-1)
	}
	n.reservations++
	n.next, n.last, err = w.txn.ReserveAutoIncrement(w.ctx, t.stored, w.settings.Sequence, n.owed)
	if err == nil && n.next == rowstore.ExhaustedCounter {
		err = sqlerr.New(counterExhausted, "Failed to read auto-increment value from storage engine")
	}
	return err
}

// raiseCounter moves the table's counter past m.row, which is stored and has passed its foreign keys.
func (m *member) raiseCounter() {
	if used, ok := m.row.ownNumber(); ok {
		m.stored.Source().AutoIncrement().Observe(used)
	}
}

// inserted notes that the row in hand is in the table.
func (n *numbering) inserted(row *Row) {
	if n.first == 0 {
		n.first = n.current
	}
	n.lastGiven, _ = row.ownNumber()
}

// passedOver keeps the value of a row that was not inserted for the next.
func (n *numbering) passedOver() {
	if n.current > 0 {
		n.next = n.current
	}
}

// needsNumber reports whether the AUTO_INCREMENT column asks for a value.
func (r *Row) needsNumber(keepsZero bool) bool {
	if r.field(r.table.automatic) == nil || r.state[r.table.automatic]&unnumbered != 0 {
		return true
	}
	given, ok := r.ownNumber()
	return ok && given == 0 && !keepsZero
}

// ownNumber returns the value of the AUTO_INCREMENT column, and false if it is negative or missing.
func (r *Row) ownNumber() (uint64, bool) {
	if r.table.automatic < 0 {
		return 0, false
	}
	field := r.field(r.table.automatic)
	if field == nil {
		return 0, false
	}
	n, err := codec.Int(field)
	return uint64(n), err == nil && !codec.Negative(field)
}
