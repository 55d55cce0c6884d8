package pipeline

import (
	"github.com/dolthub/go-mysql-server/sql"

	"github.com/layersql/layersql/engine"
	"github.com/layersql/layersql/sqlfront/internal/accounts"
	"github.com/layersql/layersql/sqlfront/internal/objects"
	"github.com/layersql/layersql/sqlfront/internal/routine"
	"github.com/layersql/layersql/sqlfront/internal/rowstore"
	"github.com/layersql/layersql/sqlfront/internal/write"
)

// trigger is a compiled one. It is kept with its table's handle.
type trigger struct {
	*program
	table  accounts.Object
	needed []sql.PrivilegeType // by its definer, on the table
	// fault is why it cannot run, such as a column that has since been dropped.
	fault error
}

// Triggers implements write.Host.
func (h host) Triggers(table rowstore.Table) (*write.Triggers, error) {
	if known, ok := table.Triggers.Load().(*write.Triggers); ok {
		return known, nil
	}
	ordered, err := objects.FiringOrder(table.Source())
	if err != nil {
		return nil, err
	}
	database, collation, err := homeOf(h.conn.db.node.Catalog(), table.Name())
	if err != nil {
		return nil, err
	}
	triggers := new(write.Triggers)
	for _, stored := range ordered {
		event := routine.EventOf(stored.Spec)
		compiled, fault := routine.CompileTrigger(stored.Parsed.Program, table.Layout, event, collation)
		triggers[event] = append(triggers[event], &trigger{
			program: newProgram(compiled, stored.Parsed, engine.Name{Database: database, Table: stored.Name}, stored.SQLMode),
			table:   accounts.Object{Database: database, Table: table.Name().Table}, needed: privilegesOf(compiled), fault: fault,
		})
	}
	table.Triggers.Store(triggers)
	return triggers, nil
}

func privilegesOf(trigger *routine.Program) []sql.PrivilegeType {
	needed := []sql.PrivilegeType{sql.PrivilegeType_Trigger}
	reads, assigns := trigger.UsesRow()
	if reads {
		needed = append(needed, sql.PrivilegeType_Select)
	}
	if assigns {
		needed = append(needed, sql.PrivilegeType_Update)
	}
	return needed
}

// Fire implements write.Trigger.
func (t *trigger) Fire(ctx *sql.Context, old, updated *write.Row) error {
	if t.fault != nil {
		return t.fault
	}
	c := connOf(ctx)
	if err := c.enter(t.program); err != nil {
		return err
	}
	defer c.leave()
	if err := c.db.accounts.RequireOn(ctx, t.table, t.needed...); err != nil {
		return err
	}
	return t.Program.Fire(host{c}, old, updated)
}
