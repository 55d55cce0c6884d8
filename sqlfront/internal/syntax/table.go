package syntax

import "strings"

// TableClauses is what CREATE TABLE or ALTER TABLE says that the library's tree drops.
type TableClauses struct {
	// Options are the table's, such as ENGINE, in order. Names are in upper case.
	Options []Option
	// Invisible names the columns that the statement defines as INVISIBLE.
	Invisible []string
	Switches  []Switch
	// ConvertColumns marks CONVERT TO CHARACTER SET, which the tree shows as a change of the default alone.
	ConvertColumns bool
	// Rebuilds marks the clauses that ask for the table to be made anew: FORCE, ENGINE and CONVERT TO.
	Rebuilds bool

	Partitioning    *Partitioning
	PartitionChange *PartitionChange
}

// Option is a table option.
type Option struct{ Name, Value string }

// Switch is a clause of ALTER TABLE that turns a property of a named element on or off.
type Switch struct {
	Property Property
	Name     string
	On       bool
}

// Property is what a Switch turns.
type Property uint8

// The properties.
const (
	ColumnVisible Property = iota
	IndexVisible
	CheckEnforced
	ConstraintEnforced
)

// KeptOptions are those that a table remembers, in the order in which it reports them.
var KeptOptions = []string{
	"ENGINE", "MIN_ROWS", "MAX_ROWS", "AVG_ROW_LENGTH", "PACK_KEYS", "STATS_PERSISTENT", "STATS_AUTO_RECALC", "STATS_SAMPLE_PAGES",
	"CHECKSUM", "DELAY_KEY_WRITE", "ROW_FORMAT", "KEY_BLOCK_SIZE",
}

// noChange stands in for a clause of ALTER TABLE that has been read here.
const noChange = " ALGORITHM = DEFAULT "

// readOptions notes the options in s that a table keeps.
func (r *reading) readOptions(s span) {
	for i := s.first; i < s.end; i = r.next(i) {
		if r.isAny(i, KeptOptions...) && r.text(i-1) != "=" {
			value := r.skip(i+1, "=")
			r.Table.Options = append(r.Table.Options, Option{strings.ToUpper(r.text(i)), r.value(value)})
			if r.is(i, "ENGINE") || r.is(value, "DEFAULT") {
				r.replace(i, value+1-i, " ENGINE = InnoDB ") // The parser takes neither a string nor every DEFAULT.
			}
		}
	}
}

// readSwitch reports whether an item of ALTER TABLE is a Switch, and notes it if so.
func (r *reading) readSwitch(s span) bool {
	last := s.end - 1
	change := Switch{Name: r.value(s.first + 2), On: !r.is(last, "INVISIBLE") && !r.is(last-1, "NOT")}
	switch column := r.skip(s.first+1, "COLUMN"); {
	case !r.is(s.first, "ALTER") || !r.isAny(last, "VISIBLE", "INVISIBLE", "ENFORCED"):
		return false
	case r.is(last, "ENFORCED") && r.skip(s.first+3, "NOT") == last && r.is(s.first+1, "CHECK"):
		change.Property = CheckEnforced
	case r.is(last, "ENFORCED") && r.skip(s.first+3, "NOT") == last && r.is(s.first+1, "CONSTRAINT"):
		change.Property = ConstraintEnforced
	case r.is(last, "ENFORCED"):
		return false
	case r.is(s.first+1, "INDEX") && s.first+3 == last:
		change.Property = IndexVisible
	case r.is(column+1, "SET") && column+2 == last:
		change.Property, change.Name = ColumnVisible, r.value(column)
	default:
		return false
	}
	r.Table.Switches = append(r.Table.Switches, change)
	r.replace(s.first, s.end-s.first, noChange)
	return true
}
