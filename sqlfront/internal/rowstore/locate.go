package rowstore

import (
	"context"
	"hash/maphash"
	"slices"

	"github.com/layersql/layersql/sqlfront/internal/codec"
)

// rowContent stands for the rows of a keyless table that have the same fields.
type rowContent struct {
	table tableIdentity
	hash  uint64
}

var contentSeed = maphash.MakeSeed()

// Virtual columns are left out of a row's content, since readers compute them anew.
func contentOf(table Table, row *codec.Row) rowContent {
	var h maphash.Hash
	h.SetSeed(contentSeed)
	for _, column := range table.Columns {
		if !column.Virtual {
			maphash.WriteComparable(&h, string(row.Field(column.Slot)))
		}
	}
	return rowContent{table.identity(), h.Sum64()}
}

func sameContent(table Table, a, b *codec.Row) bool {
	return !slices.ContainsFunc(table.Columns, func(c Column) bool {
		return !c.Virtual && !codec.SameField(a.Field(c.Slot), b.Field(c.Slot))
	})
}

// Remember lets [Txn.Locate] find the cursor's row during this statement. The SQL
// library names a row to change by its values, and without a primary key only the
// scan knows which of several equal rows is meant.
func (c *Cursor) Remember() {
	if !c.table.Definition.Keyless() {
		return
	}
	s := c.txn.frame()
	if s.located == nil {
		s.located = make(map[rowContent][]string)
	}
	content := contentOf(c.table, &c.row)
	s.located[content] = append(s.located[content], string(c.key))
}

// Locate locks a row that is known by its values, and moves c to its newest
// version. It reports false if the statement has removed the row since it read it.
func (t *Txn) Locate(ctx context.Context, c *Cursor, table Table, row *codec.Row) (bool, error) {
	if !table.Definition.Keyless() {
		key, _, err := table.Indexes[0].AppendKey(nil, row)
		if err != nil {
			return false, err
		}
		return t.seek(ctx, c, table, key)
	}
	content, located := contentOf(table, row), t.frame().located
	for len(located[content]) > 0 {
		key := located[content][0]
		located[content] = located[content][1:]
		found, err := t.seek(ctx, c, table, []byte(key))
		if err != nil || found && sameContent(table, row, c.Row()) {
			return found, err
		}
	}
	return false, nil
}

func (t *Txn) seek(ctx context.Context, c *Cursor, table Table, key []byte) (bool, error) {
	read := Read{Ranges: []Range{{Lo: key, Point: true}}, Lock: ForUpdate, View: Constraint}
	if err := t.Scan(ctx, c, table, read); err != nil {
		return false, err
	}
	return c.Next(), c.Err()
}

// Finds looks for the other end of a foreign key, and locks the first row that it
// finds: one whose leading parts of an index equal some fields of another row.
func (t *Txn) Finds(ctx context.Context, c *Cursor, table Table, x *Index, row *codec.Row, slots []codec.Slot, lock Lock) (bool, error) {
	r := Range{Point: x.IsUnique() && len(slots) == len(x.Parts)}
	for i, slot := range slots {
		var err error
		if r.Lo, err = x.Parts[i].Codec.AppendKey(r.Lo, row.Field(slot), 0); err != nil {
			return false, t.explain(table, err)
		}
	}
	r.Hi = append(slices.Clip(r.Lo), codec.Past)
	if err := t.Scan(ctx, c, table, Read{Index: x, Ranges: []Range{r}, Lock: lock, View: Constraint}); err != nil {
		return false, err
	}
	return c.Next(), c.Err()
}
