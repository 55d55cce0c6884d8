package bind

import (
	"slices"

	"github.com/dolthub/go-mysql-server/sql"
	ast "github.com/dolthub/vitess/go/vt/sqlparser"

	"github.com/layersql/layersql/sqlfront/internal/expr"
	"github.com/layersql/layersql/sqlfront/internal/logical"
	"github.com/layersql/layersql/sqlfront/internal/rowstore"
	"github.com/layersql/layersql/sqlfront/internal/sqlerr"
	"github.com/layersql/layersql/sqlfront/internal/write"
)

// search is the clauses with which an UPDATE or a DELETE finds its rows.
type search struct {
	with  *ast.With
	from  ast.TableExprs
	where *ast.Where
	order ast.OrderBy
	limit *ast.Limit

	privilege sql.PrivilegeType
}

// searchedTables binds the FROM of a search, as that of a new block. Every table is opened
// for update, since it is not yet known which will change.
func (b *binder) searchedTables(s search) (err error) {
	if _, err := b.with(s.with); err != nil {
		return err
	}
	b.enterBlock()
	if only, ok := s.from[0].(*ast.AliasedTableExpr); ok && len(s.from) == 1 {
		if name, ok := only.Expr.(ast.TableName); ok && b.findCommonTable(name) == nil {
			_, err := b.writtenTable(only, s.privilege)
			return err
		}
	}
	b.scope.locks = &lockClause{rowLock: rowLock{lock: rowstore.ForUpdate, ifWritten: true}}
	b.scope.from, err = b.from(s.from, relation{})
	return err
}

// isJoined reports whether the current block may find one stored row more than once.
func (b *binder) isJoined() bool {
	sources := b.scope.from.sources
	return len(sources) > 1 || slices.ContainsFunc(sources, isJoin)
}

// finishSearch binds the other clauses, once the tables that change are known. Read are the statement's own expressions.
func (b *binder) finishSearch(clauses search, targets []*base, read []*expr.Expr) (err error) {
	s := b.scope
	b.unlockOthers(targets)
	if clauses.where != nil {
		if s.where, err = b.conditions(clauses.where.Expr, whereClause); err != nil {
			return err
		}
	}
	if s.order, err = b.orderBy(clauses.order); err != nil {
		return err
	}
	if err := b.refuseGroups(); err != nil {
		return err
	}
	for _, t := range targets {
		if t.scan.Lock == rowstore.NoLock { // Only a table AS OF a point was opened without one.
			return errPastIsReadOnly()
		}
		if err := b.requireSelect(t.named(), slices.Concat(read, s.where, logical.KeyValues(s.order))...); err != nil {
			return err
		}
		b.Change.Targets = append(b.Change.Targets, t.scan)
		b.Outputs = append(b.Outputs, b.x.Column(t.scan.Key(), rawType, true), b.x.Column(t.scan.Record(), rawType, true))
	}
	rows := projected(filtered(s.from.node, s.where), slices.Concat(s.beforeGroups, s.afterGroups, s.afterWindows))
	b.Root, err = b.limited(sorted(rows, s.order), clauses.limit)
	return err
}

// unlockOthers makes plain reads of the tables of the FROM that do not change.
func (b *binder) unlockOthers(targets []*base) {
	for _, s := range b.scope.from.sources {
		if s.scan == nil && s.view == nil {
			continue
		}
		for _, scan := range b.scansOf(s) {
			if !slices.ContainsFunc(targets, func(t *base) bool { return t.scan == scan }) {
				scan.Lock = rowstore.NoLock
			}
		}
	}
	for i := range b.Dependencies {
		d := &b.Dependencies[i]
		d.Written = d.Written && slices.ContainsFunc(targets, func(t *base) bool {
			return slices.ContainsFunc(t.path, func(s *source) bool { return s.alias == d.Alias && s.name.Folded() == d.Name.Folded() })
		})
	}
}

func (b *binder) scansOf(s *source) (scans []*logical.Scan) {
	if s.scan != nil {
		return []*logical.Scan{s.scan}
	}
	for id := range b.Summarize(s.query.Query).Defines.All() {
		if scan := b.Columns[id].Scan; scan != nil && scan.First == id {
			scans = append(scans, scan)
		}
	}
	return scans
}

func (b *binder) update(n *ast.Update) error {
	clauses := search{n.With, n.TableExprs, n.Where, n.OrderBy, n.Limit, sql.PrivilegeType_Update}
	if err := b.searchedTables(clauses); err != nil {
		return err
	}
	statement := &write.Update{Options: write.Options{Ignore: n.Ignore != ""}, Joined: b.isJoined()}
	b.Change.Statement = statement
	var targets []*base
	var read []*expr.Expr
	for _, each := range n.Exprs {
		t, position, err := b.assignedColumn(each.Name, targets)
		if err != nil {
			return err
		}
		i := slices.IndexFunc(targets, func(other *base) bool { return other.scan == t.scan })
		if i < 0 {
			change, err := b.change(t)
			if err != nil {
				return err
			}
			i, targets, statement.Changes = len(targets), append(targets, t), append(statement.Changes, change)
			t.scan.SemiConsistent = !statement.Joined
		}
		a, err := b.assign(t, position, each.Expr)
		if err != nil {
			return err
		}
		if a.Value != nil {
			read = append(read, a.Value)
		}
		statement.Changes[i].Assignments = append(statement.Changes[i].Assignments, a)
	}
	if err := refuseMovingTwice(targets, statement.Changes); err != nil {
		return err
	}
	return b.finishSearch(clauses, targets, read)
}

// refuseMovingTwice keeps a table's primary key from changing under one name while its rows change under another.
func refuseMovingTwice(targets []*base, changes []write.Change) error {
	const keyConflict sqlerr.Code = 1706
	for i, t := range targets {
		table := t.scan.Table
		twin := slices.IndexFunc(targets, func(other *base) bool { return other != t && other.scan.Table.Source() == table.Source() })
		moves := slices.ContainsFunc(changes[i].Assignments, func(a write.Assignment) bool {
			return slices.ContainsFunc(table.Indexes[0].Parts, func(p rowstore.Part) bool { return p.Position == a.Position })
		})
		if twin >= 0 && moves {
			return sqlerr.New(keyConflict, "Primary key/partition key update is not allowed since the table is updated both as '%s' and '%s'.",
				targets[min(i, twin)].named().alias, targets[max(i, twin)].named().alias)
		}
	}
	return nil
}

// assignedColumn finds the stored column that an UPDATE sets. Earlier are the tables that it has set so far.
func (b *binder) assignedColumn(name *ast.ColName, earlier []*base) (*base, int, error) {
	from := b.scope.from
	c, err := from.find(name, fieldList)
	if err != nil {
		return nil, 0, err
	}
	if c == nil {
		return nil, 0, errUnknownColumn(spell(name), fieldList)
	}
	s := from.sources[max(0, slices.IndexFunc(from.sources, func(s *source) bool {
		return slices.ContainsFunc(s.columns, func(own column) bool { return own.value.Column == c.value.Column })
	}))]
	bases := basesOf(s)
	if len(bases) == 0 {
		return nil, 0, errNotWritable(s, "UPDATE")
	}
	t, position, err := baseOf(bases, c)
	if err == nil && slices.ContainsFunc(earlier, func(other *base) bool { return other.named() == s && other.scan != t.scan }) {
		err = errSeveralBases(s)
	}
	return t, position, err
}

func errSeveralBases(view *source) error {
	return sqlerr.New(severalBases, "Can not modify more than one base table through a join view '%s.%s'", view.name.Database, view.name.Table)
}

func (b *binder) change(t *base) (change write.Change, err error) {
	if change.Target, err = b.target(t, sql.PrivilegeType_Update); err != nil {
		return change, err
	}
	change.CheckOption, err = b.checkOption(t, false)
	change.Registers = b.registers(t, change.CheckOption)
	return change, err
}
