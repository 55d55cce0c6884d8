package bind

import (
	"slices"

	"github.com/dolthub/go-mysql-server/sql"
	ast "github.com/dolthub/vitess/go/vt/sqlparser"

	"github.com/layersql/layersql/sqlfront/internal/bind/scalar"
	"github.com/layersql/layersql/sqlfront/internal/expr"
	"github.com/layersql/layersql/sqlfront/internal/sqlerr"
	"github.com/layersql/layersql/sqlfront/internal/value"
	"github.com/layersql/layersql/sqlfront/internal/write"
)

// insertion is an INSERT, a REPLACE or a LOAD DATA while it is bound.
type insertion struct {
	*binder
	*write.Insert
	named *source
	base  *base
	// given are the columns of Positions, as the statement names them.
	given []*column
	// types are those of the literals, each kept once.
	types map[value.Type]*value.Type
}

// beginInsert opens a block whose FROM is the table or view that is written.
func (b *binder) beginInsert(n *ast.AliasedTableExpr, statement *write.Insert, needed []sql.PrivilegeType) (*insertion, error) {
	b.enterBlock()
	b.Change.Statement = statement
	s, err := b.writtenTable(n, needed...)
	if err != nil {
		return nil, err
	}
	bases, seen := basesOf(s), map[expr.ColumnID]bool{}
	for i := range s.columns {
		c := &s.columns[i]
		if _, _, err := baseOf(bases, c); err != nil || seen[c.value.Column] {
			return nil, errNotWritable(s, "INSERT")
		}
		seen[c.value.Column] = true
	}
	if statement.Replace && isJoin(s) {
		return nil, errDeleteFromJoin(s)
	}
	return &insertion{binder: b, Insert: statement, named: s, base: bases[0], types: map[value.Type]*value.Type{}}, nil
}

func insertPrivileges(replaces, updates bool) []sql.PrivilegeType {
	needed := []sql.PrivilegeType{sql.PrivilegeType_Insert}
	if replaces {
		needed = append(needed, sql.PrivilegeType_Delete)
	}
	if updates {
		needed = append(needed, sql.PrivilegeType_Update)
	}
	return needed
}

func (b *binder) insert(n *ast.Insert) error {
	if _, err := b.with(n.With); err != nil {
		return err
	}
	statement := &write.Insert{Options: write.Options{Ignore: n.Ignore != ""}, Replace: n.Action == ast.ReplaceStr}
	if statement.Replace && (statement.Ignore || len(n.OnDup) > 0) {
		return sqlerr.New(sqlerr.Syntax, "You have an error in your SQL syntax: REPLACE takes neither IGNORE nor ON DUPLICATE KEY UPDATE")
	}
	needed := insertPrivileges(statement.Replace, len(n.OnDup) > 0)
	ins, err := b.beginInsert(&ast.AliasedTableExpr{Expr: n.Table, Partitions: n.Partitions}, statement, needed)
	if err != nil {
		return err
	}
	if err := ins.columnList(n); err != nil {
		return err
	}
	var others relation // what ON DUPLICATE KEY UPDATE may read beside the table
	if list, ok := n.Rows.(*ast.AliasedValues); ok {
		if err = ins.listedRows(list.Values); err == nil {
			others, err = ins.rowAlias(list)
		}
	} else {
		others, err = ins.selectedRows(n.Rows)
	}
	if err != nil {
		return err
	}
	if err := ins.onDuplicate(n.OnDup, others); err != nil {
		return err
	}
	if err := ins.returning(n.Returning); err != nil {
		return err
	}
	return ins.finishInsert(needed)
}

// find returns a column of the table or view, and its position in the stored table, which the first one chooses.
func (ins *insertion) find(name *ast.ColName) (*column, int, error) {
	c, err := relationOf(nil, ins.named).find(name, fieldList)
	if err != nil {
		return nil, 0, err
	}
	if c == nil {
		return nil, 0, errUnknownColumn(spell(name), fieldList)
	}
	t, position, err := baseOf(basesOf(ins.named), c)
	if err == nil && len(ins.Positions) > 0 && t.scan != ins.base.scan {
		err = errSeveralBases(ins.named)
	}
	ins.base = t
	return c, position, err
}

// allColumns returns the names that a statement without a list of columns stands for.
func (ins *insertion) allColumns() (names ast.Columns, _ error) {
	if view := ins.named; isJoin(view) {
		return nil, sqlerr.New(joinNeedsColumns, "Can not insert into join view '%s.%s' without fields list", view.name.Database, view.name.Table)
	}
	for _, c := range ins.named.columns {
		if !c.invisible {
			names = append(names, ast.NewColIdent(c.name))
		}
	}
	return names, nil
}

func (ins *insertion) columnList(n *ast.Insert) (err error) {
	names := n.Columns
	if list, ok := n.Rows.(*ast.AliasedValues); len(names) == 0 && (!ok || len(list.Values[0]) > 0 || isJoin(ins.named)) {
		if names, err = ins.allColumns(); err != nil {
			return err
		}
	}
	for _, name := range names {
		c, position, err := ins.find(&ast.ColName{Name: name})
		if err != nil {
			return err
		}
		if slices.Contains(ins.Positions, position) {
			return sqlerr.New(columnTwice, "Column '%s' specified twice", c.name)
		}
		ins.Positions, ins.given = append(ins.Positions, position), append(ins.given, c)
	}
	return nil
}

func errRowLength(row int) error {
	return sqlerr.New(rowLengthDiffers, "Column count doesn't match value count at row %d", row)
}

func (ins *insertion) listedRows(rows ast.Values) error {
	ins.Change.Listed, ins.Rows = true, len(rows)
	for i, row := range rows {
		if len(row) != len(ins.Positions) {
			return errRowLength(i + 1)
		}
	}
	ins.Cells = make([]write.Cell, 0, len(rows)*len(ins.Positions))
	for _, row := range rows {
		for i, tree := range row {
			if err := ins.addCell(ins.Positions[i], tree); err != nil {
				return err
			}
		}
	}
	return nil
}

func (ins *insertion) addCell(position int, tree ast.Expr) error {
	if isDefault(tree) {
		ins.Cells = append(ins.Cells, write.Cell{})
		return nil
	}
	if err := ins.base.checkSettable(position); err != nil {
		return err
	}
	cell, err := ins.cell(tree)
	ins.Cells = append(ins.Cells, cell)
	return err
}

func (ins *insertion) cell(tree ast.Expr) (write.Cell, error) {
	switch n := tree.(type) {
	case *ast.NullVal:
		return ins.literal(value.Value{}, value.Type{}), nil
	case *ast.SQLVal:
		if n.Type == ast.StrVal {
			return ins.literal(value.Bytes(n.Val), value.StringType(-1, ins.x.Collation)), nil
		}
		if n.Type != ast.ValArg {
			v, t, err := scalar.Literal(n, ins.x.Collation)
			return ins.literal(v, t), err
		}
	}
	e, err := ins.rowExpression(tree)
	if err != nil {
		return write.Cell{}, err
	}
	if e.Op == expr.OpConstant {
		return ins.literal(e.Value, e.Type), nil
	}
	ins.ReadsRow = ins.ReadsRow || !ins.Reads(e).Empty()
	return write.Cell{Expr: e}, nil
}

func (ins *insertion) literal(v value.Value, t value.Type) write.Cell {
	kept, ok := ins.types[t]
	if !ok {
		kept = new(t)
		ins.types[t] = kept
	}
	return write.Cell{Literal: v, Type: kept}
}

// selectedRows binds the query of INSERT ... SELECT, and returns its tables if its rows are theirs.
func (ins *insertion) selectedRows(tree ast.InsertRows) (relation, error) {
	leave := ins.within(nil)
	q, err := ins.query(tree)
	leave()
	if err != nil {
		return relation{}, err
	}
	if len(q.Outputs) != len(ins.Positions) {
		return relation{}, errRowLength(1)
	}
	ins.Root = q.Root
	for i, output := range q.Outputs {
		if err := ins.base.checkSettable(ins.Positions[i]); err != nil {
			return relation{}, err
		}
		ins.Cells = append(ins.Cells, write.Cell{Expr: output})
	}
	if q.scope == nil || q.scope.combines || q.scope.grouped() {
		return relation{}, nil
	}
	return q.scope.from, nil
}

// finishInsert asks for the privileges, and says which columns of its row the statement reads.
func (ins *insertion) finishInsert(needed []sql.PrivilegeType) (err error) {
	ins.Change.HidesInsertID = ins.named.view != nil && !slices.ContainsFunc(ins.named.columns, func(c column) bool {
		position, stored := ins.base.position(&c)
		return stored && ins.base.scan.Table.Columns[position].AutoIncrement
	})
	ins.CallsFunctions = len(ins.Functions) > 0
	var read []*expr.Expr
	ins.Expressions(func(e *expr.Expr) { read = append(read, e) })
	if err := ins.requireSelect(ins.named, read...); err != nil {
		return err
	}
	if ins.Target, err = ins.target(ins.base, needed...); err != nil {
		return err
	}
	ins.CheckOption, err = ins.checkOption(ins.base, true)
	if err == nil && ins.Replace {
		ins.Replaceable, err = ins.pathConditions(ins.base, true, true)
	}
	ins.Registers = ins.registers(ins.base, append(read, ins.CheckOption, ins.Replaceable)...)
	return err
}

func (ins *insertion) returning(list ast.SelectExprs) error {
	if len(list) == 0 {
		return nil
	}
	tree := &ast.Select{SelectExprs: list}
	if err := ins.listItems(tree); err != nil {
		return err
	}
	if err := ins.bindItems(tree); err != nil {
		return err
	}
	for _, i := range ins.scope.items {
		result := Result{Name: i.name, Type: i.value.Type, Nullable: i.value.Nullable}
		if i.column != nil {
			result.Origin = i.column.origin
		}
		ins.Returning, ins.Results = append(ins.Returning, i.value), append(ins.Results, result)
	}
	return ins.refuseGroups()
}
