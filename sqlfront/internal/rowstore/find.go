package rowstore

import (
	"context"
	"slices"

	"github.com/layersql/layersql/sqlfront/internal/codec"
)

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
	if err := t.Scan(ctx, c, table, Read{Index: x, Ranges: []Range{r}, Lock: lock, View: Constraint, Lazy: true}); err != nil {
		return false, err
	}
	return c.Next(), c.Err()
}
