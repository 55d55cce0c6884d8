package record

import (
	"bytes"
	"errors"

	"github.com/layersql/layersql/engine/internal/coding"
	"github.com/layersql/layersql/epoch"
	"github.com/layersql/layersql/layered"
)

// ChangeKind says what a change does to the catalog. The numbers are stored.
type ChangeKind uint8

// The kinds of change. The first five use Entry, where a database's definition
// is the entry with no kind and no name. The rest use Table.
const (
	CreateDatabase ChangeKind = iota + 1
	PutDatabase
	DropDatabase
	PutEntry
	DeleteEntry
	CreateTable
	AlterTable
	DropTable
)

// Change is one step of a DDL statement.
type Change struct {
	Kind  ChangeKind
	Entry Entry
	Table Table
	// ResetsCounter makes an AlterTable's AUTO_INCREMENT mark hold even if it is lower.
	ResetsCounter bool
}

// grows is false for an AlterTable, whose new pages are written before its record.
func (c Change) grows() bool { return c.Kind == CreateDatabase || c.Kind == CreateTable }

// Entry is a piece of the catalog that is not a table.
type Entry struct {
	Database, Kind, Name string
	Value                []byte
}

// Table is the whole description of an incarnation.
type Table struct {
	ID          epoch.TableID
	Name        epoch.Name
	Definition  []byte
	Attachments []byte
	Marks       Marks
	Trees       []Tree
}

// Tree is one tree of a table.
type Tree struct {
	ID TreeID
	// HasRoot is false in a change that leaves the tree's contents as they are.
	HasRoot bool
	Root    layered.Root
}

func writeChange(w *coding.Writer, c Change) {
	w.Uint(uint64(c.Kind))
	switch c.Kind {
	case CreateTable, AlterTable:
		WriteTable(w, c.Table)
		w.Bool(c.ResetsCounter)
	case DropTable:
		w.Uint(uint64(c.Table.ID))
	default:
		WriteEntry(w, c.Entry)
	}
}

func readChange(r *coding.Reader) Change {
	c := Change{Kind: ChangeKind(r.UintUpTo(uint64(DropTable)))}
	switch c.Kind {
	case 0:
		r.Fail(errors.New("a catalog change has no kind"))
	case CreateTable, AlterTable:
		c.Table, c.ResetsCounter = ReadTable(r), r.Bool()
	case DropTable:
		c.Table.ID = epoch.TableID(r.Uint())
	default:
		c.Entry = ReadEntry(r)
	}
	return c
}

// WriteEntry encodes an entry.
func WriteEntry(w *coding.Writer, e Entry) {
	w.Text(e.Database)
	w.Text(e.Kind)
	w.Text(e.Name)
	w.Bytes(e.Value)
}

// ReadEntry decodes an entry.
func ReadEntry(r *coding.Reader) Entry {
	return Entry{Database: r.Text(), Kind: r.Text(), Name: r.Text(), Value: bytes.Clone(r.Bytes())}
}

// WriteTable encodes a table.
func WriteTable(w *coding.Writer, t Table) {
	w.Uint(uint64(t.ID))
	WriteName(w, t.Name)
	w.Bytes(t.Definition)
	w.Bytes(t.Attachments)
	writeMarks(w, t.Marks)
	coding.WriteList(w, t.Trees, func(w *coding.Writer, tree Tree) {
		w.Uint(uint64(tree.ID))
		if w.Bool(tree.HasRoot); tree.HasRoot {
			w.Bytes(tree.Root.Append(nil))
		}
	})
}

// ReadTable decodes a table.
func ReadTable(r *coding.Reader) Table {
	t := Table{
		ID:          epoch.TableID(r.Uint()),
		Name:        ReadName(r),
		Definition:  bytes.Clone(r.Bytes()),
		Attachments: bytes.Clone(r.Bytes()),
		Marks:       readMarks(r),
		Trees:       coding.ReadList(r, readTree),
	}
	if len(t.Trees) == 0 {
		r.Fail(errors.New("a table has no tree"))
	}
	return t
}

func readTree(r *coding.Reader) Tree {
	tree := Tree{ID: readTreeID(r), HasRoot: r.Bool()}
	if tree.HasRoot {
		tree.Root = readRoot(r)
	}
	return tree
}
