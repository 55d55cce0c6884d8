package fastpath

import (
	"fmt"
	"slices"

	"github.com/dolthub/vitess/go/mysql"
	ast "github.com/dolthub/vitess/go/vt/sqlparser"

	"github.com/layersql/layersql/sqlfront/internal/codec"
	"github.com/layersql/layersql/sqlfront/internal/result"
	"github.com/layersql/layersql/sqlfront/internal/rowstore"
)

// deletion is DELETE.
type deletion struct {
	route
	ties
}

// update is UPDATE.
type update struct {
	route
	ties
	assignments []assignment
	// stamps are the ON UPDATE clauses, for a row that the assignments change.
	stamps []assignment
}

type assignment struct {
	column *column
	value  operand
}

// targets compiles the rows that a statement changes, which it never sorts.
func (c *compiler) targets(where *ast.Where, order ast.OrderBy, limit *ast.Limit) route {
	s := c.route(where, c.order(order), limit, true)
	c.require(s.sorted && (limit == nil || limit.Offset == nil))
	return s
}

func (c *compiler) delete(n *ast.Delete) *deletion {
	if !c.require(n.With == nil && len(n.Targets)+len(n.Partitions)+len(n.Returning) == 0) || !c.from(n.TableExprs...) || !c.writable() {
		return nil
	}
	return &deletion{c.targets(n.Where, n.OrderBy, n.Limit), c.ties()}
}

func (d *deletion) run(r *run) (set result.Set, err error) {
	err = r.scan.start(r, &d.route, rowstore.Read{Lock: rowstore.ForUpdate})
	for ; err == nil; set.Affected++ {
		var found bool
		if found, err = r.scan.nextWithin(); !found {
			break
		}
		if err = d.allowDelete(r, r.scan.rows[0]); err == nil {
			err = r.txn.Delete(r.ctx, r.tables[0], r.scan.key(), r.scan.rows[0])
		}
	}
	return set, err
}

func (c *compiler) update(n *ast.Update) *update {
	if !c.require(n.With == nil && n.Ignore == "" && len(n.Returning) == 0) || !c.from(n.TableExprs...) || !c.writable() {
		return nil
	}
	u := &update{route: c.targets(n.Where, n.OrderBy, n.Limit), ties: c.ties()}
	for _, e := range n.Exprs {
		a := assignment{c.column(e.Name), c.operand(e.Expr, true)}
		c.require(a.column != nil)
		u.assignments = append(u.assignments, a)
	}
	for _, col := range c.sources[0].columns {
		if col.OnUpdate != "" && !slices.ContainsFunc(u.assignments, func(a assignment) bool { return a.column == col }) {
			u.stamps = append(u.stamps, assignment{col, c.storedOperand(col.OnUpdate)})
		}
	}
	return u
}

func (u *update) run(r *run) (result.Set, error) {
	var matched, changed uint64
	err := r.scan.start(r, &u.route, rowstore.Read{Lock: rowstore.ForUpdate, SemiConsistent: true})
	for ; err == nil; matched++ {
		var found bool
		if found, err = r.scan.nextWithin(); !found {
			break
		}
		old := r.scan.rows[0]
		r.row.CopyFrom(old)
		if err = assign(r, u.assignments); err != nil || !u.alters(old, &r.row) {
			continue
		}
		if changed++; len(u.stamps) > 0 {
			err = assign(r, u.stamps)
		}
		if err == nil {
			err = u.allowWrite(r, old, &r.row)
		}
		if err == nil {
			err = r.txn.Update(r.ctx, r.tables[0], r.scan.key(), old, &r.row)
		}
	}
	if err != nil {
		return result.Set{}, err
	}
	r.ctx.GetLastQueryInfo().FoundRows.Store(int64(matched))
	set := result.Set{Affected: changed, Info: updateInfo(matched, changed)}
	if r.ctx.Client().Capabilities&mysql.CapabilityClientFoundRows != 0 {
		set.Affected = matched
	}
	return set, nil
}

// assign changes r.row from left to right, so that each value sees those before it.
func assign(r *run, assignments []assignment) error {
	for i := range assignments {
		v, err := assignments[i].value.evaluate(r.ctx, r.args, &r.row)
		if err == nil {
			err = assignments[i].column.store(r.ctx, &r.row, &v)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (u *update) alters(old, updated *codec.Row) bool {
	for i := range u.assignments {
		if slot := u.assignments[i].column.Slot; !codec.SameField(old.Field(slot), updated.Field(slot)) {
			return true
		}
	}
	return false
}

var oneRowChanged = describeUpdate(1, 1)

func updateInfo(matched, changed uint64) string {
	if matched == 1 && changed == 1 {
		return oneRowChanged
	}
	return describeUpdate(matched, changed)
}

func describeUpdate(matched, changed uint64) string {
	return fmt.Sprintf("Rows matched: %d  Changed: %d  Warnings: 0", matched, changed)
}
