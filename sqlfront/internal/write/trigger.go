package write

import "github.com/dolthub/go-mysql-server/sql"

// Event is a moment at which triggers fire.
type Event uint8

// The events.
const (
	BeforeInsert Event = iota
	AfterInsert
	BeforeUpdate
	AfterUpdate
	BeforeDelete
	AfterDelete
	eventCount
)

// Triggers are a table's, by event and in order of firing.
type Triggers [eventCount][]Trigger

// Trigger is a compiled one.
type Trigger interface {
	// Fire runs it for a row, of which an insert has no old version and a delete no new one.
	Fire(ctx *sql.Context, old, updated *Row) error
}

func (t *target) has(event Event) bool { return t.triggers != nil && len(t.triggers[event]) > 0 }

func (w *Writer) fire(t *target, event Event, old, updated *Row) error {
	if t.triggers == nil {
		return nil
	}
	for _, trigger := range t.triggers[event] {
		if err := trigger.Fire(w.env.Ctx, old, updated); err != nil {
			return err
		}
	}
	return nil
}
