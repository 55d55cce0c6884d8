package engine

import (
	"bytes"
	"slices"

	"github.com/layersql/layersql/engine/internal/manifest"
	"github.com/layersql/layersql/engine/internal/record"
)

// noteChange adds a change that is about to be made to history's list of them.
// The server's own entries, such as accounts, are not part of the schema.
func (d *draft) noteChange(c record.Change, at Timestamp) {
	note := manifest.SchemaChange{Timestamp: at, Time: d.time, Kind: "database", Database: c.Entry.Database}
	table := func(operation string, name Name) {
		note.Operation, note.Kind, note.Database, note.Name = operation, "table", name.Database, name.Table
	}
	old := d.live(c.Table.ID)
	switch c.Kind {
	case record.CreateDatabase:
		note.Operation = "create"
	case record.PutDatabase:
		note.Operation = "alter"
	case record.DropDatabase:
		note.Operation = "drop"
	case record.PutEntry, record.DeleteEntry:
		note.Kind, note.Name = c.Entry.Kind, c.Entry.Name
		switch _, exists := d.catalog.Entry(keyOf(c.Entry)); {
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
			table("drop", old.table.name)
		}
	case record.AlterTable:
		if old != nil {
			table(alterationOf(old.table, c.Table), old.table.name)
		}
	}
	if repeated := len(d.changes) > 0 && d.changes[len(d.changes)-1] == note; note.Operation != "" && !repeated {
		d.changes = append(d.changes, note)
	}
}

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
