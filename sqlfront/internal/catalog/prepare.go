package catalog

import (
	"cmp"
	"slices"
	"strings"

	"github.com/dolthub/go-mysql-server/sql"
	"github.com/dolthub/go-mysql-server/sql/plan"
	"github.com/dolthub/go-mysql-server/sql/transform"

	"github.com/layersql/layersql/engine"
	"github.com/layersql/layersql/sqlfront/internal/rowstore"
)

// Prepare makes an analysed plan ready to run in the open statement. No plan that
// changes or locks rows may run without it.
func Prepare(ctx *sql.Context, node sql.Node) (sql.Node, error) {
	statement, searches, upserts := txnOf(ctx).Statement(), false, false
	walk(ctx, node, place{}, func(n sql.Node, at place) {
		switch n := n.(type) {
		case *plan.InsertInto:
			upserts = markInsert(ctx, n) || upserts
			markGenerated(ctx, n)
		case *plan.Update:
			markTargets(ctx, n)
			markGenerated(ctx, n)
		case *plan.DeleteFrom:
			markTargets(ctx, n)
		case *plan.Filter:
			if statement.Isolation == rowstore.ReadCommitted && !at.trigger && !at.nested {
				markCondition(ctx, n)
			}
		}
		if t := tableAt(n); t != nil {
			markRead(t, statement, at)
			searches = searches || slices.ContainsFunc(t.indexes, sql.Index.IsFullText)
		}
	})
	var err error
	if searches {
		node, err = replaceSearches(ctx, node)
	}
	if upserts && err == nil {
		return correctAfterInsert(ctx, node)
	}
	return node, err
}

func markRead(t *table, s *rowstore.Statement, at place) {
	name := cmp.Or(at.alias, t.Name())
	switch {
	case at.trigger:
		t.use.view = rowstore.BeforeScan
	case s.LockOf == nil || slices.ContainsFunc(s.LockOf, func(of string) bool { return strings.EqualFold(of, name) }):
		if !t.use.changes {
			t.use.lock, t.use.wait = s.Lock, s.Wait
		}
	}
}

// markInsert reports whether an insert is an upsert into a table with triggers.
func markInsert(ctx *sql.Context, insert *plan.InsertInto) (triggered bool) {
	if !isUpsert(insert) {
		return false
	}
	for _, t := range editedBy(ctx, insert.Destination) {
		if t.use.onDuplicate = rowstore.ForUpdate; t.hasTriggers() {
			t.use.conflicts, triggered = &conflictTriggers{table: t, replaces: insert.IsReplace}, true
		}
	}
	return triggered
}

// editedBy returns the mentions of one table whose editors may take the changes
// that pass through a node. Foreign keys can bring in a second.
func editedBy(ctx *sql.Context, node sql.Node) (tables []*table) {
	walk(ctx, node, place{}, func(n sql.Node, at place) {
		t := tableAt(n)
		if handler, ok := n.(*plan.ForeignKeyHandler); ok {
			if e, ok := handler.Editor.Editor.(*editor); ok {
				t = e.table
			}
		}
		if t != nil && !at.trigger && !at.nested {
			tables = append(tables, t)
		}
	})
	return tables
}

// markTargets makes an UPDATE or DELETE lock the rows that it may change as it reads them.
func markTargets(ctx *sql.Context, change sql.Node) {
	_, updates := change.(*plan.Update)
	for _, target := range targetsOf(ctx, change) {
		target.use.lock, target.use.changes, target.use.semiConsistent = rowstore.ForUpdate, true, updates
	}
}

// targetsOf returns the mentions through which an UPDATE or DELETE reads the rows
// that it changes. Where it joins tables, they are found by name.
func targetsOf(ctx *sql.Context, change sql.Node) (targets []*table) {
	var names []string
	if remove, ok := change.(*plan.DeleteFrom); ok && remove.HasExplicitTargets() {
		for _, target := range remove.GetDeleteTargets() {
			walk(ctx, target, place{}, func(n sql.Node, at place) {
				if t := tableAt(n); t != nil {
					names = append(names, cmp.Or(at.alias, t.Name()))
				}
			})
		}
	}
	walk(ctx, change.Children()[0], place{}, func(n sql.Node, at place) {
		if at.trigger || at.nested {
			return
		}
		if join, ok := n.(*plan.UpdateJoin); ok {
			for name := range join.UpdateTargets {
				names = append(names, name)
			}
		}
		t := tableAt(n)
		if t != nil && (names == nil || slices.ContainsFunc(names, func(name string) bool {
			return strings.EqualFold(name, cmp.Or(at.alias, t.Name()))
		})) {
			targets = append(targets, t)
		}
	})
	return targets
}

// markCondition lets a locking read test the filter above it, if that can be done
// twice and needs nothing but the row.
func markCondition(ctx *sql.Context, filter *plan.Filter) {
	t := tableUnder(filter.Child)
	if t == nil || transform.InspectExpr(ctx, filter.Expression, func(_ *sql.Context, e sql.Expression) bool {
		return !dependsOnRowAlone(e, t.columns)
	}) {
		return
	}
	t.use.condition = filter.Expression
}

// Use is a stored table as a statement names it.
type Use struct {
	Name  engine.Name
	Alias string // the table's own name if it has no other
	Write bool
}

// Tables lists the stored tables that a prepared plan names, outside its triggers.
func Tables(ctx *sql.Context, node sql.Node) (uses []Use) {
	inserted := make(map[*use]bool)
	walk(ctx, node, place{}, func(n sql.Node, at place) {
		if insert, ok := n.(*plan.InsertInto); ok {
			for _, t := range editedBy(ctx, insert.Destination) {
				inserted[t.use] = true
			}
		}
		if t := tableAt(n); t != nil && !at.trigger {
			uses = append(uses, Use{t.name, cmp.Or(at.alias, t.Name()), t.use.lock == rowstore.ForUpdate || inserted[t.use]})
		}
	})
	return uses
}
