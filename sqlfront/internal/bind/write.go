package bind

import (
	"strings"

	"github.com/dolthub/go-mysql-server/sql"
	ast "github.com/dolthub/vitess/go/vt/sqlparser"

	"github.com/layersql/layersql/sqlfront/internal/codec"
	"github.com/layersql/layersql/sqlfront/internal/expr"
	"github.com/layersql/layersql/sqlfront/internal/load"
	"github.com/layersql/layersql/sqlfront/internal/logical"
	"github.com/layersql/layersql/sqlfront/internal/rowstore"
	"github.com/layersql/layersql/sqlfront/internal/sqlerr"
	"github.com/layersql/layersql/sqlfront/internal/syntax"
	"github.com/layersql/layersql/sqlfront/internal/write"
)

const (
	unknownTarget    sqlerr.Code = 1109
	columnTwice      sqlerr.Code = 1110
	notUpdatable     sqlerr.Code = 1288
	columnNotStored  sqlerr.Code = 1348
	severalBases     sqlerr.Code = 1393
	joinNeedsColumns sqlerr.Code = 1394
	deleteFromJoin   sqlerr.Code = 1395
	notInsertable    sqlerr.Code = 1471
	generatedGiven   sqlerr.Code = 3105
)

// Change is what a write does with the rows of its query. The query's outputs are all
// that it evaluates, and the statement's results are those of RETURNING.
type Change struct {
	write.Statement
	// Listed says that the statement holds its rows, and File that they are in a file. The query then has none of its own.
	Listed bool
	File   *load.File
	// Targets are the scans whose rows it updates or deletes.
	Targets []*logical.Scan
	// HidesInsertID says that it inserts through a view that lacks the AUTO_INCREMENT column.
	HidesInsertID bool
}

// Write binds an INSERT, a REPLACE, an UPDATE, a DELETE or a LOAD DATA.
func Write(c Context, s *syntax.Statement) (_ *Statement, err error) {
	b := newBinder(c, s.AST)
	b.Change, b.Root = &Change{}, logical.One{}
	switch n := s.AST.(type) {
	case *ast.Insert:
		err = b.insert(n)
	case *ast.Update:
		err = b.update(n)
	case *ast.Delete:
		err = b.delete(n, s.Ignore)
	case *ast.Load:
		err = b.load(n)
	}
	if err != nil {
		return nil, err
	}
	b.Change.Expressions(func(e *expr.Expr) { b.Outputs = append(b.Outputs, e) })
	return b.Statement, nil
}

// Table binds the defaults, generated columns and checks of a table, once for each handle.
// It reads no session's settings, so that every writer computes the same bytes.
func Table(layout *rowstore.Layout) (*write.Table, error) {
	if known, ok := layout.Writable.Load().(*write.Table); ok {
		return known, nil
	}
	table, err := write.NewTable(layout, newStoredRow(layout))
	if err == nil {
		layout.Writable.Store(table)
	}
	return table, err
}

// storedRow binds expressions over one row of a table, with each column at its position.
type storedRow struct {
	x       *expr.Builder
	columns []RowColumn
}

func newStoredRow(layout *rowstore.Layout) *storedRow {
	row := &storedRow{x: expr.NewBuilder(expr.DefaultSettings, nil)}
	for position, c := range layout.Columns {
		row.columns = append(row.columns, RowColumn{c.Name, row.x.Column(expr.ColumnID(position), c.Codec.ValueType(), true)})
	}
	return row
}

// Stored binds an expression over one row of a table, as [Table] does those of its definition.
func Stored(layout *rowstore.Layout, text codec.Text) (*expr.Expr, error) {
	return newStoredRow(layout).Bind(text)
}

func (r *storedRow) Builder() *expr.Builder { return r.x }

func (r *storedRow) Bind(text codec.Text) (*expr.Expr, error) {
	tree, err := ParseStored(text)
	if err != nil {
		return nil, err
	}
	return Row(r.x, "", r.columns, tree)
}

// writtenTable binds the one table or view that a statement names, as the FROM of the current block.
func (b *binder) writtenTable(n *ast.AliasedTableExpr, needed ...sql.PrivilegeType) (*source, error) {
	table := n.Expr.(ast.TableName)
	name, err := b.tableName(table)
	if err != nil {
		return nil, err
	}
	for _, privilege := range needed {
		if err := b.require(Privilege{Type: privilege, On: name}); err != nil {
			return nil, err
		}
	}
	alias := table.Name.String()
	if !n.As.IsEmpty() {
		alias = n.As.String()
	}
	if b.scope.from, err = b.namedTable(n, name, alias, rowLock{lock: rowstore.ForUpdate}); err != nil {
		return nil, err
	}
	return b.scope.from.sources[0], nil
}

// requireSelect asks for SELECT on a table that is written, if the statement also reads its columns.
func (b *binder) requireSelect(s *source, read ...*expr.Expr) error {
	reads := b.Reads(read...)
	for _, c := range s.columns {
		if reads.Has(c.value.Column) {
			return b.require(Privilege{Type: sql.PrivilegeType_Select, On: s.name})
		}
	}
	return nil
}

// errNotWritable refuses a source that has no stored table under it.
func errNotWritable(s *source, verb string) error {
	switch {
	case s.query == nil && strings.EqualFold(s.database, "mysql"):
		return sqlerr.Unsupported("changing the mysql database directly; use CREATE USER, GRANT and their like")
	case s.query == nil && s.database != "":
		return sqlerr.New(sqlerr.DatabaseDenied, "Access denied to database '%s', which is read-only", s.database)
	case verb == "INSERT":
		return sqlerr.New(notInsertable, "The target table %s of the INSERT is not insertable-into", s.alias)
	}
	return sqlerr.New(notUpdatable, "The target table %s of the %s is not updatable", s.alias, verb)
}

// assign binds the value for one column of a table.
func (b *binder) assign(t *base, position int, tree ast.Expr) (a write.Assignment, err error) {
	a = write.Assignment{Position: position, Register: t.scan.Column(position)}
	if isDefault(tree) {
		return a, nil
	}
	if err := t.checkSettable(position); err != nil {
		return a, err
	}
	if a.Value, err = b.rowExpression(tree); err == nil {
		a.Keeps = a.Value.Op == expr.OpColumn && a.Value.Column == a.Register
	}
	return a, err
}

// rowExpression binds an expression that is evaluated for each row, and so can hold no aggregate.
func (b *binder) rowExpression(tree ast.Expr) (*expr.Expr, error) {
	e, err := b.expression(tree)
	if err == nil {
		err = b.refuseGroups()
	}
	return e, err
}

func (b *binder) refuseGroups() error {
	switch s := b.scope; {
	case len(s.aggregates) > 0:
		return errGroupFunction()
	case len(s.windows) > 0:
		return sqlerr.New(misplacedWindow, "You cannot use the window function '%s' in this context.'", s.windows[0].Calls[0].Name)
	}
	return nil
}

func isDefault(tree ast.Expr) bool {
	word, ok := tree.(*ast.Default)
	return ok && word.ColName == ""
}
