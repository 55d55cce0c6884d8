package rowstore

import (
	"context"
	"strings"

	"github.com/dolthub/go-mysql-server/sql"

	"github.com/layersql/layersql/engine"
	"github.com/layersql/layersql/sqlfront/internal/codec"
	"github.com/layersql/layersql/sqlfront/internal/sqlerr"
)

// claim locks a unique key for a new entry, or fails if a row has it. It looks
// before it locks so that a mere duplicate shares the key, as in InnoDB.
func (c change) claim(e entry, existing Lock) error {
	var lockedAsNew, lockedAsPresent bool
	for {
		tree, err := c.on.ReadLatest(c.table.source, e.index.tree, engine.Now)
		if err != nil {
			return err
		}
		value, found, err := tree.Get(e.key)
		if err != nil {
			return err
		}
		settled := lockedAsNew || found && lockedAsPresent
		switch {
		case settled:
		case found:
			mode := max(existing, ForShare).mode()
			_, err = c.on.LockKey(c.ctx, c.table.source, e.index.tree, e.key, mode, c.txn.frame().RowWait)
			lockedAsPresent = true
		default:
			err = c.lockNew(e)
			lockedAsNew = true
		}
		switch {
		case err != nil:
			return err
		case !settled && tree.Stale():
			continue
		case !found:
			return nil
		case existing == ForUpdate:
			return c.duplicateOf(e, value)
		}
		return duplicate(c.ctx, c.table.Name(), e.index, c.row, nil)
	}
}

// duplicateOf locks the row that has an entry's key, and returns an error that holds it.
func (c change) duplicateOf(e entry, value []byte) error {
	key, err := e.index.rowKey(e.key, value)
	if err != nil {
		return err
	}
	var other Cursor
	read := Read{Ranges: []Range{{Lo: key, Point: true}}, Lock: ForUpdate, View: Constraint}
	if err := c.txn.Scan(c.ctx, &other, c.table, read); err != nil {
		return err
	}
	if !other.Next() {
		if other.Err() != nil {
			return other.Err()
		}
		return damaged(c.table, "index '%s' has an entry without a row", e.index.Name)
	}
	other.Remember()
	values, err := c.table.Decode(nil, other.Row(), nil)
	if err != nil {
		return err
	}
	return duplicate(c.ctx, c.table.Name(), e.index, c.row, values)
}

// duplicate returns the error for a row whose key in an index is taken.
func duplicate(ctx context.Context, table engine.Name, x *Index, row *codec.Row, existing sql.Row) error {
	session, ok := ctx.(*sql.Context)
	if !ok {
		session = sql.NewEmptyContext()
	}
	texts := make([]string, len(x.Parts))
	for i, part := range x.Parts {
		value, err := part.Codec.Value(row.Field(part.Slot))
		if err != nil {
			return err
		}
		text, err := part.Codec.Type().SQL(session, nil, value)
		if err != nil {
			return err
		}
		if texts[i] = text.ToString(); part.Prefix > 0 {
			characters := []rune(texts[i])
			texts[i] = string(characters[:min(part.Prefix, len(characters))])
		}
	}
	message := sqlerr.DuplicateEntry(strings.Join(texts, "-"), table.Table+"."+x.Name)
	return sql.NewUniqueKeyErr(message, x.Kind == codec.Primary, existing)
}
