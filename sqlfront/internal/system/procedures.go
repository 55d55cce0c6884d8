package system

import (
	"cmp"
	"strings"

	"github.com/dolthub/go-mysql-server/sql"

	"github.com/layersql/layersql/engine"
	"github.com/layersql/layersql/sqlfront/internal/result"
	"github.com/layersql/layersql/sqlfront/internal/rowstore"
	"github.com/layersql/layersql/sqlfront/internal/sqlerr"
	"github.com/layersql/layersql/sqlfront/internal/value"
)

const wrongArgumentCount sqlerr.Code = 1318

// Procedure is one of the layer_ procedures. None is part of the caller's transaction.
type Procedure struct {
	// Public is true if it needs no administrator.
	Public bool
	// Defines is true if it is DDL, which commits the caller's transaction and must be allowed to write.
	Defines bool

	name   string
	params int
	run    func(call) (result.Table, error)
}

var procedures = map[string]Procedure{
	"layer_advance_epoch":        {params: 1, run: advanceEpoch},
	"layer_publish":              {params: 2, run: publish},
	"layer_set_stable_timestamp": {params: 1, run: setStableTimestamp},
	"layer_wait":                 {params: 2, run: wait, Public: true},
	"layer_pin":                  {params: 1, run: pin},
	"layer_unpin":                {params: 1, run: unpin},
	"layer_restore_table":        {params: 3, run: restoreTable, Defines: true},
	"layer_checkpoint":           {run: checkpoint},
	"layer_pick_up":              {run: pickUp},
	"layer_step_up":              {run: stepUp},
	"layer_step_down":            {run: stepDown},
	"layer_sweep":                {run: sweep},
	"layer_evict":                {run: evict},
	"layer_gc":                   {run: collect},
	"layer_verify":               {run: verify},
}

// FindProcedure looks a name up, in any case.
func FindProcedure(name string) (Procedure, bool) {
	name = strings.ToLower(name)
	p, ok := procedures[name]
	p.name = name
	return p, ok
}

// Call runs the procedure and returns its one row.
func (p Procedure) Call(ctx *sql.Context, node *engine.Node, args []any) (result.Table, error) {
	if len(args) != p.params {
		return result.Table{}, sqlerr.New(wrongArgumentCount, "Incorrect number of arguments for PROCEDURE %s; expected %d, got %d", p.name, p.params, len(args))
	}
	return p.run(call{ctx: ctx, node: node, name: p.name, args: args})
}

// status reports the node's state after work that gave err.
func (c call) status(err error, fields ...field[engine.Status]) (result.Table, error) {
	return report(c.node.Status(), fields...), err
}

func count[N integer](name string, n N) result.Table {
	return report(n, number(name, func(n N) N { return n }))
}

func advanceEpoch(c call) (result.Table, error) {
	e, err := c.epoch(0)
	if err == nil {
		err = c.node.AdvanceEpoch(c.ctx, e)
	}
	return c.status(err, stableEpochField)
}

func publish(c call) (result.Table, error) {
	name, err := c.table(0, sqlerr.EpochRule)
	if err != nil {
		return result.Table{}, err
	}
	e, err := c.epoch(1)
	if err != nil {
		return result.Table{}, err
	}
	stamped, err := c.node.Publish(c.ctx, name, e)
	return report(name,
		text("table_schema", func(n engine.Name) string { return n.Database }),
		text("table_name", func(n engine.Name) string { return n.Table }),
		number("epoch", func(engine.Name) engine.Epoch { return e }),
		number("operations", func(engine.Name) int { return stamped }),
	), err
}

func setStableTimestamp(c call) (result.Table, error) {
	ts, err := c.timestamp(0)
	if err == nil {
		err = c.node.SetStableTimestamp(c.ctx, ts)
	}
	return c.status(err, stableTimestampField)
}

func wait(c call) (result.Table, error) {
	ts, err := c.timestamp(0)
	if err != nil {
		return result.Table{}, err
	}
	patience, err := c.duration(1)
	if err == nil {
		err = c.node.Wait(c.ctx, ts, patience)
	}
	return c.status(err, lastTimestampField)
}

func checkpoint(c call) (result.Table, error) {
	info, err := c.node.Checkpoint(c.ctx)
	return report(info, checkpointFields...), err
}

func pickUp(c call) (result.Table, error) {
	info, err := c.node.PickUp(c.ctx)
	return report(info, checkpointFields...), err
}

func stepUp(c call) (result.Table, error) {
	return c.status(c.node.StepUp(c.ctx), roleField, termField, lastTimestampField)
}

func stepDown(c call) (result.Table, error) {
	return c.status(c.node.StepDown(c.ctx), roleField, termField, lastTimestampField)
}

func sweep(c call) (result.Table, error) { return count("handles_closed", c.node.Sweep()), nil }
func evict(c call) (result.Table, error) { return count("bytes_evicted", c.node.Evict()), nil }

func collect(c call) (result.Table, error) {
	collected, err := c.node.Collect(c.ctx)
	return report(collected,
		number("objects_deleted", func(c engine.Collected) int { return c.Objects }),
		number("bytes_deleted", func(c engine.Collected) int64 { return c.Bytes }),
	), err
}

func verify(c call) (result.Table, error) {
	if err := c.node.Verify(c.ctx); err != nil {
		return result.Table{}, err
	}
	txn := rowstore.NewTxn(c.node)
	defer txn.Rollback()
	tables, err := txn.VerifyAll(c.ctx)
	if err != nil {
		return result.Table{}, err
	}
	dangling, err := Dangling(txn.Engine().Snapshot())
	finding := field[int]{column{"result", value.StringType(-1, value.DefaultCollation)}, func(int) value.Value {
		return value.String(cmp.Or(strings.Join(dangling, "; "), "ok"))
	}}
	return report(tables, finding, number("tables", func(n int) int { return n })), err
}
