package catalog

import (
	"github.com/dolthub/go-mysql-server/sql"
	"github.com/dolthub/go-mysql-server/sql/types"

	"github.com/layersql/layersql/sqlfront/internal/rowstore"
)

var _ sql.AutoIncrementTable = (*table)(nil)

func (t *table) PeekNextAutoIncrementValue(*sql.Context) (uint64, error) {
	if t.stored.AutoIncrement == nil {
		return 0, sql.ErrNoAutoIncrementCol
	}
	return t.stored.PeekAutoIncrement(), nil
}

// GetNextAutoIncrementValue generates a value if none is given. A given one moves
// the counter only when its row is written.
func (t *table) GetNextAutoIncrementValue(ctx *sql.Context, given any) (uint64, error) {
	if given != nil {
		return 0, nil
	}
	if t.use.sequence == (rowstore.Sequence{}) {
		var err error
		if t.use.sequence, err = sequenceOf(ctx); err != nil {
			return 0, err
		}
	}
	if err := useTables(ctx); err != nil {
		return 0, err
	}
	id, _, err := txnOf(ctx).ReserveAutoIncrement(ctx, t.stored, t.use.sequence, 1)
	t.use.ids.offered = id
	return id, err
}

func sequenceOf(ctx *sql.Context) (s rowstore.Sequence, err error) {
	if s.Increment, err = unsignedVariable(ctx, "auto_increment_increment"); err == nil {
		s.Offset, err = unsignedVariable(ctx, "auto_increment_offset")
	}
	return s, err
}

func unsignedVariable(ctx *sql.Context, name string) (uint64, error) {
	value, err := ctx.GetSessionVariable(ctx, name)
	if err == nil {
		value, _, err = types.Uint64.Convert(ctx, value)
	}
	number, _ := value.(uint64)
	return number, err
}

func (t *table) AutoIncrementSetter(*sql.Context) sql.AutoIncrementSetter { return counter{t.stored} }

type counter struct{ table rowstore.Table }

func (c counter) SetAutoIncrementValue(ctx *sql.Context, next uint64) error {
	return txnOf(ctx).SetAutoIncrement(ctx, c.table, next)
}

// AcquireAutoIncrementLock takes none: statements interleave their values, as
// under InnoDB's default lock mode.
func (counter) AcquireAutoIncrementLock(*sql.Context) (func(), error) { return func() {}, nil }
func (counter) Close(*sql.Context) error                              { return nil }
