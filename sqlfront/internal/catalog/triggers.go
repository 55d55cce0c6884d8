package catalog

import (
	"slices"

	"github.com/dolthub/go-mysql-server/sql"
	ast "github.com/dolthub/vitess/go/vt/sqlparser"

	"github.com/layersql/layersql/sqlfront/internal/codec"
	"github.com/layersql/layersql/sqlfront/internal/objects"
	"github.com/layersql/layersql/sqlfront/internal/rowstore"
	"github.com/layersql/layersql/sqlfront/internal/sqlerr"
	"github.com/layersql/layersql/sqlfront/internal/syntax"
)

const triggerLock = "\x00trigger "

const (
	triggerExists      sqlerr.Code = 1359
	triggerOnTemporary sqlerr.Code = 1361
	triggerElsewhere   sqlerr.Code = 1435
)

func (d *database) GetTriggers(ctx *sql.Context) ([]sql.TriggerDefinition, error) {
	links, err := d.provider.links.Of(newest(ctx))
	if err != nil {
		return nil, err
	}
	var triggers []sql.TriggerDefinition
	for _, t := range links.Triggers(d.Name()) {
		// The library matches triggers to tables by name alone.
		if !txnOf(ctx).HasTemporary(t.Table) {
			triggers = append(triggers, sql.TriggerDefinition{Name: t.Name, CreateStatement: string(t.Statement), CreatedAt: t.Created, SqlMode: t.SQLMode})
		}
	}
	return triggers, nil
}

// lockTrigger returns the trigger that has a name, or nil.
func (d *database) lockTrigger(ctx *sql.Context, name string) (*objects.Trigger, error) {
	if err := d.lockObject(ctx, triggerLock, name); err != nil {
		return nil, err
	}
	links, err := d.provider.links.Of(newest(ctx))
	if err != nil {
		return nil, err
	}
	for _, trigger := range links.Triggers(d.Name()) {
		if objects.SameName(trigger.Name, name) {
			return &trigger, nil
		}
	}
	return nil, nil
}

func (d *database) CreateTrigger(ctx *sql.Context, definition sql.TriggerDefinition) error {
	existing, err := d.lockTrigger(ctx, definition.Name)
	if err != nil {
		return err
	}
	if existing != nil {
		return sqlerr.New(triggerExists, "Trigger already exists")
	}
	table, err := d.tableOfTrigger(ctx, definition.CreateStatement)
	if err != nil {
		return err
	}
	return objects.EditTriggers(ctx, txnOf(ctx), table, func(triggers []codec.Trigger) []codec.Trigger {
		created := definition.CreatedAt.UTC()
		// Triggers fire in order of creation, whatever the clock has done since.
		if last := len(triggers) - 1; last >= 0 && created.Before(triggers[last].Created) {
			created = triggers[last].Created
		}
		return append(triggers, codec.Trigger{
			Name: definition.Name, Statement: codec.Text(definition.CreateStatement), SQLMode: sqlMode(ctx), Created: created,
		})
	})
}

func (d *database) tableOfTrigger(ctx *sql.Context, statement string) (table rowstore.Table, err error) {
	parsed, _, err := syntax.Parse(statement, syntax.ModeOf(ctx))
	if err != nil {
		return table, err
	}
	create, ok := parsed.AST.(*ast.DDL)
	if !ok {
		return table, sql.ErrTriggerCreateStatementInvalid.New(statement)
	}
	if database := create.Table.DbQualifier.String(); database != "" && !objects.SameName(database, d.Name()) {
		return table, sqlerr.New(triggerElsewhere, "Trigger in wrong schema")
	}
	name := create.Table.Name.String()
	table, found, err := txnOf(ctx).Open(d.nameOf(name), rowstore.ForUpdate)
	switch {
	case err != nil:
	case !found:
		err = sql.ErrTableNotFound.New(name)
	case table.Temporary():
		err = sqlerr.New(triggerOnTemporary, "Trigger's '%s' is view or temporary table", name)
	}
	return table, err
}

func (d *database) DropTrigger(ctx *sql.Context, name string) error {
	trigger, err := d.lockTrigger(ctx, name)
	if err != nil {
		return err
	}
	if trigger == nil {
		return sql.ErrTriggerDoesNotExist.New(name)
	}
	table, found, err := txnOf(ctx).OpenPermanent(trigger.Table)
	if err != nil {
		return err
	}
	if !found {
		return sql.ErrTriggerDoesNotExist.New(name)
	}
	return objects.EditTriggers(ctx, txnOf(ctx), table, func(triggers []codec.Trigger) []codec.Trigger {
		return slices.DeleteFunc(triggers, func(t codec.Trigger) bool { return t.Name == trigger.Name })
	})
}
