package bind

import (
	"cmp"
	"slices"
	"strings"

	"github.com/dolthub/go-mysql-server/sql"
	ast "github.com/dolthub/vitess/go/vt/sqlparser"

	"github.com/layersql/layersql/engine"
	"github.com/layersql/layersql/sqlfront/internal/logical"
	"github.com/layersql/layersql/sqlfront/internal/rowstore"
	"github.com/layersql/layersql/sqlfront/internal/sqlerr"
	"github.com/layersql/layersql/sqlfront/internal/syntax"
	"github.com/layersql/layersql/sqlfront/internal/value"
)

// table binds one table of a FROM clause.
func (b *binder) table(n *ast.AliasedTableExpr, before relation) (relation, error) {
	alias := n.As.String()
	switch t := n.Expr.(type) {
	case *ast.Subquery:
		return b.derivedTable(t.Select, alias, t.Columns, n.Lateral, before)
	case *ast.ValuesStatement:
		return b.derivedTable(t, alias, t.Columns, n.Lateral, before)
	case ast.TableName:
		alias = cmp.Or(alias, t.Name.String())
		if common := b.findCommonTable(t); common != nil {
			return b.readCommonTable(common, alias)
		}
		name, err := b.tableName(t)
		if err == nil {
			err = b.require(Privilege{Type: sql.PrivilegeType_Select, On: name})
		}
		if err != nil {
			return relation{}, err
		}
		return b.namedTable(n, name, alias, b.scope.locks.of(alias))
	}
	return relation{}, sqlerr.Unsupported("this form of table")
}

// tableName adds the current database to a name that has none.
func (b *binder) tableName(t ast.TableName) (engine.Name, error) {
	name := engine.Name{Database: cmp.Or(t.DbQualifier.String(), b.Database), Table: t.Name.String()}
	if name.Database == "" {
		return name, sqlerr.New(sqlerr.NoDatabase, "No database selected")
	}
	return name, nil
}

// namedTable binds a table, a view or a virtual table. The caller has checked the privilege.
func (b *binder) namedTable(n *ast.AliasedTableExpr, name engine.Name, alias string, lock rowLock) (relation, error) {
	whole, err := b.wholeTable(n, name, alias, lock)
	if err != nil || len(n.Partitions) == 0 {
		return whole, err
	}
	return b.choosePartitions(whole, n.Partitions)
}

func (b *binder) wholeTable(n *ast.AliasedTableExpr, name engine.Name, alias string, lock rowLock) (relation, error) {
	if n.AsOf != nil {
		return b.pastTable(n, name, alias, lock)
	}
	found, err := b.Catalog.Source(name, lock.lock)
	if err != nil {
		return relation{}, err
	}
	if found.Table != nil && found.Table.Temporary() && len(b.view.open) > 0 && b.Permanent != nil {
		if hidden, ok, err := b.Permanent(name); err != nil {
			return relation{}, err
		} else if ok {
			found.Table = &hidden
		}
	}
	b.Dependencies = append(b.Dependencies, Dependency{
		Name: name, Source: found, Lock: lock.lock, Alias: alias, Direct: len(b.view.open) == 0, Written: lock.lock == rowstore.ForUpdate,
	})
	switch {
	case found.View != nil:
		return b.viewTable(name, found.View, alias, lock)
	case found.Virtual != nil:
		return b.virtualTable(found.Virtual, alias), nil
	}
	return b.storedTable(*found.Table, alias, lock, n.Hints), nil
}

// pastTable binds a table AS OF a point.
func (b *binder) pastTable(n *ast.AliasedTableExpr, name engine.Name, alias string, lock rowLock) (relation, error) {
	if n.AsOf.Time == nil {
		return relation{}, sqlerr.Unsupported("reading a range of history")
	}
	if lock.lock != rowstore.NoLock && !lock.ifWritten {
		return relation{}, errPastIsReadOnly()
	}
	defer b.within(&scope{block: &block{}, clause: fromClause})()
	e, err := b.expression(n.AsOf.Time)
	if err != nil {
		return relation{}, err
	}
	if syntax.HasSubquery(n.AsOf.Time) {
		return relation{}, sqlerr.Unsupported("a subquery in AS OF")
	}
	b.Transient = true
	table, err := b.Catalog.Past(name, e, b.x)
	if err != nil {
		return relation{}, err
	}
	return b.storedTable(table, alias, rowLock{}, n.Hints), nil
}

func errPastIsReadOnly() error {
	return sqlerr.New(wrongUsage, "Incorrect usage of AS OF and a locking read or a write")
}

func (b *binder) storedTable(table rowstore.Table, alias string, lock rowLock, hints *ast.IndexHints) relation {
	scan := &logical.Scan{Table: table, Alias: alias, Block: b.scope.number, Lock: lock.lock, Wait: lock.wait}
	scan.Allowed, scan.Forced = allowedIndexes(table, syntax.IndexHintsOf(hints))
	name := table.Name()
	s := &source{database: name.Database, alias: alias, name: name, scan: scan, columns: make([]column, 0, len(table.Columns))}
	for position, stored := range table.Columns {
		t := stored.Codec.ValueType()
		id := b.NewColumn(logical.Column{Table: alias, Name: stored.Name, Type: t, Scan: scan})
		if position == 0 {
			scan.First = id
		}
		if stored.Functional {
			continue
		}
		s.columns = append(s.columns, column{name: stored.Name, value: b.x.Column(id, t, stored.Nullable), invisible: stored.Invisible, origin: Origin{
			Database: name.Database, Table: alias, OriginalTable: name.Table, OriginalName: stored.Name, Layout: table.Layout, Position: position,
		}})
	}
	for _, hidden := range []string{"<key>", "<record>"} {
		b.NewColumn(logical.Column{Table: alias, Name: hidden, Type: rawType, Scan: scan})
	}
	b.indexExpressions(s)
	return relationOf(scan, s)
}

// rawType is that of a row's key and of its record.
var rawType = value.Type{Base: value.Text, Collation: sql.Collation_binary}

// indexExpressions tells a scan what the hidden columns of its functional indexes hold.
func (b *binder) indexExpressions(s *source) {
	for position, stored := range s.scan.Table.Columns {
		if !stored.Functional {
			continue
		}
		// An expression that does not bind only leaves its index unused.
		if tree, err := ParseStored(stored.Generated); err == nil {
			if e, err := Row(b.x, s.alias, s.rowColumns(), tree); err == nil {
				s.scan.Computed = append(s.scan.Computed, logical.Definition{Column: s.scan.Column(position), Value: e})
			}
		}
	}
}

// allowedIndexes applies index hints. A name that no index has is passed over.
func allowedIndexes(table rowstore.Table, hints []syntax.IndexHint) (allowed []*rowstore.Index, forced bool) {
	var used, ignored []string
	restricted := false
	for _, hint := range hints {
		switch {
		case hint.Kind == syntax.IgnoreIndex && hint.Finds:
			ignored = append(ignored, hint.Indexes...)
		case hint.Kind == syntax.IgnoreIndex:
		case len(hint.Indexes) == 0 || slices.ContainsFunc(table.Indexes, func(x *rowstore.Index) bool { return hasName(hint.Indexes, x.Name) }):
			used, restricted = append(used, hint.Indexes...), restricted || hint.Finds
			forced = forced || hint.Kind == syntax.ForceIndex && hint.Finds
		}
	}
	for _, index := range table.Indexes {
		if !index.Definition.Invisible && !hasName(ignored, index.Name) && (!restricted || hasName(used, index.Name)) {
			allowed = append(allowed, index)
		}
	}
	return allowed, forced
}

func (b *binder) virtualTable(table *Virtual, alias string) relation {
	node := &logical.Generator{Alias: alias, Block: b.scope.number, Rows: table.Rows.each}
	s := &source{database: table.Name.Database, alias: alias}
	for _, c := range table.Columns {
		id := b.NewColumn(logical.Column{Table: alias, Name: c.Name, Type: c.Type})
		node.Columns = append(node.Columns, id)
		s.columns = append(s.columns, column{name: c.Name, value: b.x.Column(id, c.Type, c.Nullable), namesResult: table.IsView, origin: Origin{
			Database: table.Name.Database, Table: alias, OriginalTable: table.Name.Table, OriginalName: c.Name,
		}})
	}
	return relationOf(node, s)
}

// rowLock is how the rows of one table are locked.
type rowLock struct {
	lock rowstore.Lock
	wait rowstore.Wait
	// ifWritten means that the lock is dropped unless the table turns out to be a target of the write.
	ifWritten bool
}

// lockClause is a block's FOR UPDATE or FOR SHARE. A nil one locks nothing.
type lockClause struct {
	rowLock
	tables []string // those after OF; nil is all
}

// lockClause reads the clause of the current block. A view's block has that of the block that names the view.
func (b *binder) lockClause(tree *ast.Lock) *lockClause {
	inherited := b.view.lock
	b.view.lock = rowLock{}
	if tree == nil || tree.Type == "" {
		return &lockClause{rowLock: inherited}
	}
	exclusive, wait := syntax.LockOf(tree)
	c := &lockClause{rowLock: rowLock{lock: rowstore.ForShare, wait: lockWaits[wait]}}
	if exclusive {
		c.lock = rowstore.ForUpdate
	}
	for _, table := range tree.Tables {
		c.tables = append(c.tables, table.Name.String())
	}
	return c
}

var lockWaits = [...]rowstore.Wait{syntax.Wait: rowstore.Block, syntax.NoWait: rowstore.NoWait, syntax.SkipLocked: rowstore.SkipLocked}

func (c *lockClause) of(alias string) rowLock {
	if c == nil || c.tables != nil && !hasName(c.tables, alias) {
		return rowLock{}
	}
	return c.rowLock
}

// check refuses an OF that names a table twice, or one that the block does not have.
func (c *lockClause) check(from relation) error {
	for i, table := range c.tables {
		if !slices.ContainsFunc(from.sources, func(s *source) bool { return strings.EqualFold(s.alias, table) }) {
			return sqlerr.New(unresolvedLock, "Unresolved table name `%s` in locking clause.", table)
		}
		if hasName(c.tables[:i], table) {
			return sqlerr.New(duplicateLock, "Table `%s` appears in multiple locking clauses.", table)
		}
	}
	return nil
}
