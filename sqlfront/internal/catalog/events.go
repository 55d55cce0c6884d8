package catalog

import (
	"time"

	"github.com/dolthub/go-mysql-server/sql"

	"github.com/layersql/layersql/sqlfront/internal/codec"
	"github.com/layersql/layersql/sqlfront/internal/objects"
)

const eventLock = "\x00event "

func (d *database) SaveEvent(ctx *sql.Context, e sql.EventDefinition) (enabled bool, err error) {
	if err := d.lockObject(ctx, eventLock, e.Name); err != nil {
		return false, err
	}
	if objects.Events.Has(newest(ctx), d.Name(), e.Name) {
		return false, sql.ErrEventAlreadyExists.New(e.Name)
	}
	stored := &codec.Event{
		Body: codec.Text(e.EventBody), Definer: e.Definer, Status: e.Status, SQLMode: sqlMode(ctx), TimeZone: e.TimezoneOffset,
		Comment: codec.Text(e.Comment), Preserve: e.OnCompletionPreserve, Every: e.ExecuteEvery, Starts: e.Starts,
		Created: e.CreatedAt, Altered: e.LastAltered, Executed: e.LastExecuted,
	}
	if e.HasExecuteAt {
		stored.At = e.ExecuteAt
	}
	if e.HasEnds {
		stored.Ends = e.Ends
	}
	return e.Status == sql.EventStatus_Enable.String(), objects.Events.Put(txnOf(ctx).Engine(), d.Name(), e.Name, stored)
}

func (d *database) DropEvent(ctx *sql.Context, name string) error {
	if _, err := d.lockEvent(ctx, name); err != nil {
		return err
	}
	return objects.Events.Delete(txnOf(ctx).Engine(), d.Name(), name)
}

func (d *database) UpdateEvent(ctx *sql.Context, oldName string, e sql.EventDefinition) (enabled bool, err error) {
	if err := d.DropEvent(ctx, oldName); err != nil {
		return false, err
	}
	return d.SaveEvent(ctx, e)
}

func (d *database) UpdateLastExecuted(ctx *sql.Context, name string, at time.Time) error {
	event, err := d.lockEvent(ctx, name)
	if err != nil {
		return err
	}
	event.Definition.Executed = at
	return objects.Events.Put(txnOf(ctx).Engine(), d.Name(), event.Name, event.Definition)
}

func (d *database) lockEvent(ctx *sql.Context, name string) (event objects.Named[codec.Event], err error) {
	if err := d.lockObject(ctx, eventLock, name); err != nil {
		return event, err
	}
	event, found, err := objects.Events.Get(newest(ctx), d.Name(), name)
	if !found && err == nil {
		err = sql.ErrEventDoesNotExist.New(name)
	}
	return event, err
}

func (d *database) GetEvent(ctx *sql.Context, name string) (sql.EventDefinition, bool, error) {
	event, found, err := objects.Events.Get(newest(ctx), d.Name(), name)
	if !found {
		return sql.EventDefinition{}, false, err
	}
	return eventDefinition(event), true, nil
}

func (d *database) GetEvents(ctx *sql.Context) (_ []sql.EventDefinition, token any, err error) {
	catalog := newest(ctx)
	stored, err := objects.Events.All(catalog, d.Name())
	events, err := convertAll(stored, err, eventDefinition)
	return events, catalog.Stamp(), err
}

func (d *database) NeedsToReloadEvents(ctx *sql.Context, token any) (bool, error) {
	return token != any(newest(ctx).Stamp()), nil
}

func eventDefinition(event objects.Named[codec.Event]) sql.EventDefinition {
	e := event.Definition
	return sql.EventDefinition{
		Name: event.Name, EventBody: string(e.Body), Definer: e.Definer, Status: e.Status, SqlMode: e.SQLMode,
		TimezoneOffset: e.TimeZone, Comment: string(e.Comment), OnCompletionPreserve: e.Preserve,
		ExecuteAt: e.At, HasExecuteAt: !e.At.IsZero(), ExecuteEvery: e.Every, Starts: e.Starts, Ends: e.Ends, HasEnds: !e.Ends.IsZero(),
		CreatedAt: e.Created, LastAltered: e.Altered, LastExecuted: e.Executed,
	}
}
