package state

import (
	"bytes"
	"slices"

	"github.com/layersql/layersql/engine/internal/manifest"
	"github.com/layersql/layersql/engine/internal/record"
)

// noteChange adds a change that is about to be made to history's list of them.
// The server's own entries, such as accounts, are not part of the schema.
func (d *Draft) noteChange(c record.Change, at Timestamp) {
	note := manifest.SchemaChange{Timestamp: at, Time: d.Time, Kind: "database", Database: c.Entry.Database}
	table := func(operation string, name Name) {
		note.Operation, note.Kind, note.Database, note.Name = operation, "table", name.Database, name.Table
	}
	old := d.Live(c.Table.ID)
	switch c.Kind {
	case record.CreateDatabase:
		note.Operation = "create"
	case record.PutDatabase:
		note.Operation = "alter"
	case record.DropDatabase:
		note.Operation = "drop"
	case record.PutEntry, record.DeleteEntry:
		note.Kind, note.Name = c.Entry.Kind, c.Entry.Name
		switch _, exists := d.Catalog.Entry(keyOf(c.Entry)); {
		case c.Entry.Database == "":
		case c.Kind == record.DeleteEntry && exists:
			note.Operation = "drop"
		case exists:
			note.Operation = "alter"
		case c.Kind == record.PutEntry:
			note.Operation = "create"
		}
	case record.CreateTable:
		table("create", c.Table.Name)
	case record.DropTable:
		if old != nil {
			table("drop", old.Table.name)
		}
	case record.AlterTable:
		if old != nil {
			table(alterationOf(old.Table, c.Table), old.Table.name)
		}
	}
	if repeated := len(d.changes) > 0 && d.changes[len(d.changes)-1] == note; note.Operation == "" || repeated {
		return
	}
	if c.Kind == record.PutEntry {
		d.dropRepeats(note)
	}
	d.changes = append(d.changes, note)
}

// dropRepeats leaves only the first of the changes like note since the checkpoint.
// An entry may change every second, as one that says when an event last ran.
func (d *Draft) dropRepeats(note manifest.SchemaChange) {
	alike := func(c manifest.SchemaChange) bool {
		c.Timestamp, c.Time = note.Timestamp, note.Time
		return c == note
	}
	if first := slices.IndexFunc(d.changes, alike); first >= 0 && note.Operation == "alter" {
		d.changes = slices.Concat(d.changes[:first+1], slices.DeleteFunc(slices.Clone(d.changes[first+1:]), alike))
	}
}

// Changes returns the schema changes above the checkpoint.
func (s *State) Changes() []manifest.SchemaChange { return s.changes }

func alterationOf(old *Table, next record.Table) string {
	keepsRows := func(t record.Tree) bool { return !t.HasRoot || t.Root.Bytes() > 0 }
	switch {
	case old.name != next.Name:
		return "rename"
	case bytes.Equal(old.definition, next.Definition) && !slices.ContainsFunc(next.Trees, keepsRows):
		return "truncate"
	}
	return "alter"
}
