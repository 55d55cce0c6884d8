package objects

import (
	"context"

	"github.com/layersql/layersql/engine"
	"github.com/layersql/layersql/sqlfront/internal/codec"
	"github.com/layersql/layersql/sqlfront/internal/rowstore"
)

// TriggersOf returns a table's triggers in a slice that the caller may change.
func TriggersOf(table *engine.Table) ([]codec.Trigger, error) {
	if len(table.Attachments()) == 0 {
		return nil, nil
	}
	attachments, err := codec.Unmarshal[codec.Attachments](table.Attachments())
	if err != nil {
		return nil, err
	}
	return attachments.Triggers, nil
}

// EditTriggers locks a table and stages a change of its triggers.
func EditTriggers(ctx context.Context, txn *rowstore.Txn, table rowstore.Table, edit func([]codec.Trigger) []codec.Trigger) error {
	table, err := txn.LockDefinition(ctx, table)
	if err != nil {
		return err
	}
	triggers, err := TriggersOf(table.Source())
	if err != nil {
		return err
	}
	stored, err := codec.Marshal(&codec.Attachments{Triggers: edit(triggers)})
	if err != nil {
		return err
	}
	return txn.Attach(ctx, table, stored)
}
