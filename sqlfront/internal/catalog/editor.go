package catalog

import (
	"cmp"
	"errors"
	"slices"

	"github.com/dolthub/go-mysql-server/sql"

	"github.com/layersql/layersql/sqlfront/internal/codec"
	"github.com/layersql/layersql/sqlfront/internal/rowstore"
	"github.com/layersql/layersql/sqlfront/internal/value"
)

var (
	_ sql.InsertableTable  = (*table)(nil)
	_ sql.UpdatableTable   = (*table)(nil)
	_ sql.DeletableTable   = (*table)(nil)
	_ sql.ReplaceableTable = (*table)(nil)
)

func (t *table) Inserter(*sql.Context) sql.RowInserter { return &editor{table: t} }
func (t *table) Updater(*sql.Context) sql.RowUpdater   { return &editor{table: t} }
func (t *table) Deleter(*sql.Context) sql.RowDeleter   { return &editor{table: t} }
func (t *table) Replacer(*sql.Context) sql.RowReplacer { return &editor{table: t} }

// editor writes straight into the transaction, so all of a statement's editors
// see each other's work.
type editor struct {
	table *table
	start *rowstore.Savepoint // under IGNORE, of one row's change

	old, row codec.Row
	current  rowstore.Cursor
	repeats  [][2]sql.Row // old and new; see use.twins
}

func (e *editor) StatementBegin(ctx *sql.Context) {
	if e.start == nil {
		e.start = new(rowstore.Savepoint)
	}
	*e.start = txnOf(ctx).Savepoint()
}

func (e *editor) DiscardChanges(ctx *sql.Context, _ error) error {
	if e.start != nil {
		txnOf(ctx).RollbackTo(*e.start)
	}
	return nil
}

func (*editor) StatementComplete(*sql.Context) error { return nil }

// Close repeats updates on the twins of their rows, which the statement has all read by now.
func (e *editor) Close(ctx *sql.Context) error {
	for len(e.repeats) > 0 {
		found, err := e.locate(ctx, e.repeats[0][0])
		if found {
			err = e.updateCurrent(ctx, e.repeats[0][1])
		} else {
			e.repeats = e.repeats[1:]
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (e *editor) Insert(ctx *sql.Context, values sql.Row) error {
	if err := useTables(ctx); err != nil {
		return err
	}
	if err := e.encode(ctx, values); err != nil {
		return err
	}
	err := txnOf(ctx).Insert(ctx, e.table.stored, &e.row, e.table.use.onDuplicate)
	if err == nil {
		e.table.use.ids.Changes++
		e.table.noteID(ctx, values)
	}
	return e.forLibrary(ctx, err)
}

// forLibrary turns a duplicate into the library's error, which holds the row that is in the way.
func (e *editor) forLibrary(ctx *sql.Context, err error) error {
	duplicate, ok := errors.AsType[*rowstore.Duplicate](err)
	if !ok {
		return err
	}
	var existing sql.Row
	if duplicate.Key != nil {
		read := rowstore.Read{Ranges: []rowstore.Range{{Lo: duplicate.Key, Point: true}}, Lock: rowstore.ForUpdate, View: rowstore.Constraint}
		if err := txnOf(ctx).Scan(ctx, &e.current, e.table.stored, read); err != nil || !e.current.Next() {
			return cmp.Or(err, e.current.Err())
		}
		e.current.Remember()
		if existing, err = e.table.stored.Decode(nil, e.current.Row(), nil); err != nil {
			return err
		}
	}
	return sql.NewUniqueKeyErr(duplicate.In(value.Zone{}).Message, duplicate.Index.Kind == codec.Primary, existing)
}

func (e *editor) encode(ctx *sql.Context, values sql.Row) error {
	if err := e.table.regenerate(ctx, values); err != nil {
		return err
	}
	return e.table.stored.Encode(ctx, &e.row, values)
}

// locate reports false for a row that the statement has already removed.
func (e *editor) locate(ctx *sql.Context, values sql.Row) (bool, error) {
	if err := e.table.stored.Encode(ctx, &e.old, values); err != nil {
		return false, err
	}
	return txnOf(ctx).Locate(ctx, &e.current, e.table.stored, &e.old)
}

func (e *editor) Update(ctx *sql.Context, old, updated sql.Row) error {
	conflicts := e.table.use.conflicts
	if conflicts == nil || conflicts.replaces {
		return e.update(ctx, old, updated)
	}
	return conflicts.around(ctx, slices.Concat(old, updated), func(row sql.Row) error {
		defer copy(updated, row[len(old):]) // for the count of affected rows
		return e.update(ctx, old, row[len(old):])
	})
}

func (e *editor) update(ctx *sql.Context, old, updated sql.Row) error {
	if found, err := e.locate(ctx, old); !found {
		return err
	}
	if e.table.use.twins {
		e.repeats = append(e.repeats, [2]sql.Row{old.Copy(), updated.Copy()})
	}
	return e.updateCurrent(ctx, updated)
}

func (e *editor) updateCurrent(ctx *sql.Context, updated sql.Row) error {
	stored := e.table.stored
	if err := e.encode(ctx, updated); err != nil {
		return err
	}
	// A cascade, or another alias of the table, may have changed the row since the
	// statement read it. The columns that this update leaves alone keep that change.
	for _, column := range stored.Columns {
		if codec.SameField(e.old.Field(column.Slot), e.row.Field(column.Slot)) {
			e.row.SetField(column.Slot, e.current.Row().Field(column.Slot))
		}
	}
	e.table.noteID(ctx, updated)
	return e.forLibrary(ctx, txnOf(ctx).Update(ctx, stored, e.current.Key(), e.current.Row(), &e.row))
}

func (e *editor) Delete(ctx *sql.Context, values sql.Row) error {
	if conflicts := e.table.use.conflicts; conflicts != nil {
		return conflicts.around(ctx, values, func(sql.Row) error { return e.delete(ctx, values) })
	}
	return e.delete(ctx, values)
}

func (e *editor) delete(ctx *sql.Context, values sql.Row) error {
	if found, err := e.locate(ctx, values); !found {
		return err
	}
	e.table.use.ids.Changes++
	return txnOf(ctx).Delete(ctx, e.table.stored, e.current.Key(), e.current.Row())
}
