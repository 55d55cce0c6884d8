package rowstore

import (
	"context"
	"slices"

	"github.com/layersql/layersql/sqlfront/internal/codec"
)

// Finds looks for the other end of a foreign key, and locks the first row that it
// finds: one whose leading parts of an index equal some fields of another row.
// The cursor can go on to the other such rows until the next call.
func (t *Txn) Finds(ctx context.Context, c *Cursor, table Table, x *Index, row *codec.Row, slots []codec.Slot, lock Lock) (bool, error) {
	r := &t.probe[0]
	*r = Range{Lo: r.Lo[:0], Hi: r.Hi[:0], Point: x.IsUnique() && len(slots) == len(x.Parts)}
	parts := x.Parts
	if len(slots) > len(parts) {
		parts, slots = intoRowKey(x, table.Indexes[0], slots)
	}
	for i, slot := range slots {
		var err error
		if r.Lo, err = parts[i].Codec.AppendKey(r.Lo, row.Field(slot), 0); err != nil {
			return false, t.explain(table, err)
		}
	}
	r.Hi = append(append(r.Hi, r.Lo...), codec.Past)
	if err := t.Scan(ctx, c, table, Read{Index: x, Ranges: t.probe[:], Lock: lock, View: Constraint, Lazy: true}); err != nil {
		return false, err
	}
	return c.Next(), c.Err()
}

// intoRowKey carries a search of a plain index on into the primary key that ends each entry. That
// repeats any column that the index has, so the slot that is sought in it is repeated too.
func intoRowKey(x, primary *Index, slots []codec.Slot) ([]Part, []codec.Slot) {
	sought, rest := slices.Clone(slots[:len(x.Parts)]), slots[len(x.Parts):]
	for _, key := range primary.Parts {
		if len(rest) == 0 {
			break
		}
		if i := slices.IndexFunc(x.Parts, func(p Part) bool { return p.Slot == key.Slot }); i >= 0 {
			sought = append(sought, slots[i])
		} else {
			sought, rest = append(sought, rest[0]), rest[1:]
		}
	}
	return slices.Concat(x.Parts, primary.Parts), sought
}
