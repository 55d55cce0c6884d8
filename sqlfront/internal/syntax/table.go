package syntax

// TableClauses is what CREATE TABLE or ALTER TABLE says that the library's tree drops.
type TableClauses struct {
	// Options are the table's, such as ENGINE, in order.
	Options []Option
	// Invisible names the columns that the statement defines as INVISIBLE.
	Invisible []string
	Switches  []Switch
	// OrderBy names the columns of that clause of ALTER TABLE.
	OrderBy []string
	// OnDuplicate is IGNORE or REPLACE if that word stands before the query of CREATE TABLE.
	OnDuplicate string
	// ConvertColumns marks CONVERT TO CHARACTER SET, whose set and collation are among the options.
	ConvertColumns bool
	// Rebuilds marks the clauses that ask for the table to be made anew: FORCE, ENGINE and CONVERT TO.
	Rebuilds bool

	Partitioning    *Partitioning
	PartitionChange *PartitionChange
}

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

// noChange stands in for a clause of ALTER TABLE that has been read here.
const noChange = " ALGORITHM = DEFAULT "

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
