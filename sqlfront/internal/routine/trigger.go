package routine

import (
	"slices"
	"strings"

	"github.com/dolthub/go-mysql-server/sql"
	ast "github.com/dolthub/vitess/go/vt/sqlparser"

	"github.com/layersql/layersql/sqlfront/internal/rowstore"
	"github.com/layersql/layersql/sqlfront/internal/sqlerr"
	"github.com/layersql/layersql/sqlfront/internal/syntax"
	"github.com/layersql/layersql/sqlfront/internal/write"
)

// triggerSite is where a trigger fires.
type triggerSite struct {
	table *rowstore.Layout
	event write.Event
}

// field is a column of NEW or OLD that a trigger names.
type field struct {
	*variable
	isNew    bool
	position int
	assigned bool
}

// CompileTrigger is [Compile] for a trigger.
func CompileTrigger(source *syntax.Program, table *rowstore.Layout, event write.Event, collation sql.CollationID) (*Program, error) {
	c := newCompiler(syntax.Trigger, collation)
	c.trigger = &triggerSite{table, event}
	c.program.body = c.step(source.Body)
	return c.program, c.err
}

// EventOf returns when a trigger fires.
func EventOf(spec *ast.TriggerSpec) write.Event {
	before, after := write.BeforeInsert, write.AfterInsert
	switch strings.ToLower(spec.Event) {
	case ast.UpdateStr:
		before, after = write.BeforeUpdate, write.AfterUpdate
	case ast.DeleteStr:
		before, after = write.BeforeDelete, write.AfterDelete
	}
	if strings.EqualFold(spec.Time, ast.BeforeStr) {
		return before
	}
	return after
}

// Fire runs a trigger for a row.
func (p *Program) Fire(host Host, old, updated *write.Row) (err error) {
	f := p.newFrame(host)
	defer p.release(f)
	f.updated = updated
	for _, field := range p.fields {
		row := old
		if field.isNew {
			row = updated
		}
		if f.values[field.slot], err = row.Value(field.position); err != nil {
			return err
		}
	}
	return p.body(f)
}

// UsesRow reports whether a trigger names a column of its row, and whether it assigns one.
func (p *Program) UsesRow() (reads, assigns bool) {
	return len(p.fields) > 0, slices.ContainsFunc(p.fields, func(f field) bool { return f.assigned })
}

func (p *Program) field(row, column string) *field {
	isNew := strings.EqualFold(row, "NEW")
	if !isNew && !strings.EqualFold(row, "OLD") {
		return nil
	}
	for i, f := range p.fields {
		if f.isNew == isNew && strings.EqualFold(f.Name, column) {
			return &p.fields[i]
		}
	}
	return nil
}

// field returns nil if name is no column of NEW or OLD.
func (c *compiler) field(name *ast.ColName) *field {
	row, column := strings.ToUpper(name.Qualifier.Name.String()), name.Name.String()
	if c.trigger == nil || !name.Qualifier.DbQualifier.IsEmpty() || row != "NEW" && row != "OLD" {
		return nil
	}
	if known := c.program.field(row, column); known != nil {
		return known
	}
	position := c.trigger.table.Definition.ColumnNamed(column)
	switch event := c.trigger.event; {
	case row == "OLD" && (event == write.BeforeInsert || event == write.AfterInsert):
		c.fail(noSuchRow, "There is no OLD row in on INSERT trigger")
	case row == "NEW" && (event == write.BeforeDelete || event == write.AfterDelete):
		c.fail(noSuchRow, "There is no NEW row in on DELETE trigger")
	case position < 0:
		c.fail(sqlerr.UnknownColumn, "Unknown column '%s' in '%s'", column, row)
	default:
		v := c.program.newVariable(column, c.trigger.table.Columns[position].Codec.ValueType())
		c.program.fields = append(c.program.fields, field{variable: v, isNew: row == "NEW", position: position})
	}
	return c.program.field(row, column)
}

// changesRow reports whether the trigger fires before a new row is stored.
func (t *triggerSite) changesRow() bool {
	return t.event == write.BeforeInsert || t.event == write.BeforeUpdate
}

// fieldTarget returns nil if name is no column of NEW or OLD.
func (c *compiler) fieldTarget(name *ast.ColName) target {
	if c.trigger != nil && strings.EqualFold(name.Qualifier.Name.String(), "OLD") {
		c.fail(rowNotChangeable, "Updating of OLD row is not allowed in trigger")
	}
	found := c.field(name)
	if found == nil {
		return nil
	}
	if !c.trigger.changesRow() {
		c.fail(rowNotChangeable, "Updating of NEW row is not allowed in after trigger")
	}
	found.assigned = true
	slot, position := found.slot, found.position
	return func(f *frame, v Value) (err error) {
		if err = f.updated.SetIn(f.conversions(), position, v.Value, v.Type); err == nil {
			f.values[slot], err = f.updated.Value(position)
		}
		return err
	}
}
