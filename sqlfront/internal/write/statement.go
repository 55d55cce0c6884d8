package write

import (
	"github.com/layersql/layersql/sqlfront/internal/expr"
	"github.com/layersql/layersql/sqlfront/internal/rowstore"
	"github.com/layersql/layersql/sqlfront/internal/value"
)

// Statement is an [*Insert], an [*Update] or a [*Delete]. Its expressions are evaluated
// in the Env of the query that finds its rows.
type Statement interface {
	// Expressions visits each of them, so that the query can supply the columns that they read.
	Expressions(visit func(*expr.Expr))
	// Ignores reports whether it has IGNORE.
	Ignores() bool
	options() *Options
	run(w *Writer, rows Source) error
}

// Source is the rows that drive a statement. Next leaves each in the Env's registers.
type Source interface {
	Next() (bool, error)
}

// List is a Source of literals. Each of its rows takes the place of the one row of an INSERT ... VALUES.
type List interface {
	Source
	// Len counts all the rows.
	Len() int
	// Cells returns the present row.
	Cells() []Cell
}

// Options are what any kind of statement may have.
type Options struct {
	Ignore bool
	// Returning is evaluated for each row that an INSERT writes.
	Returning []*expr.Expr
}

// Target is a table that a statement writes.
type Target struct {
	*Table
	Stored rowstore.Table
	// Registers are where the statement's expressions read the row that is being written.
	Registers []Register
	// View is the view that the statement names in the table's place, as database.name.
	View string
	// CheckOption is what that view demands of new rows, or nil.
	CheckOption *expr.Expr
	// InPartitions is what a PARTITION clause demands of them, or nil. Its columns are the table's positions.
	InPartitions *expr.Expr

	// Key and Record are the registers in which the query leaves a row to update or delete.
	// Key is NULL where an outer join found none.
	Key, Record expr.ColumnID
}

// Register pairs a column of a table with its place in Env.Columns.
type Register struct {
	Position int
	Column   expr.ColumnID
}

// Assignment gives a column a value, or its default if Value is nil.
type Assignment struct {
	Position int
	Value    *expr.Expr
	// Register is where later assignments read the column.
	Register expr.ColumnID
	// Keeps says that Value is the column itself.
	Keeps bool
}

// Cell is one value of a row to insert: an expression, a literal, or with neither, DEFAULT.
// A long list of values would be many times its size as expressions.
type Cell struct {
	Expr    *expr.Expr
	Literal value.Value
	Type    *value.Type // of the literal
}

// Insert is INSERT, REPLACE or LOAD DATA.
type Insert struct {
	Options
	Target
	// Positions are the columns that each row has a cell for, in its order. A column may repeat.
	Positions []int
	// Cells are the rows of VALUES, one after another. If there is a Source instead, they
	// are the one row that is evaluated for each of its rows.
	Cells []Cell
	// Rows is the number of rows in Cells.
	Rows int
	// Replaceable is what the view demands of a row that REPLACE deletes, or nil.
	Replaceable *expr.Expr
	// ReadsRow says that a cell reads the columns of its own row.
	ReadsRow bool
	// FromFile marks LOAD DATA.
	FromFile bool
	// CallsFunctions says that a stored function may run between its rows.
	CallsFunctions bool

	Replace     bool
	OnDuplicate []Assignment
	// Offered are the registers in which OnDuplicate reads the row that could not be inserted.
	Offered []Register
}

// Update is UPDATE.
type Update struct {
	Options
	Changes []Change
	// Joined says that the query has several tables, and may find a row more than once.
	Joined bool
}

// Change is the part of an UPDATE that concerns one table.
type Change struct {
	Target
	Assignments []Assignment
}

// Delete is DELETE.
type Delete struct {
	Options
	Targets []Target
	// Joined is as for [Update].
	Joined bool
}

// Expressions implements Statement.
func (s *Insert) Expressions(visit func(*expr.Expr)) {
	for i := range s.Cells {
		visitAll(visit, s.Cells[i].Expr)
	}
	for _, a := range s.OnDuplicate {
		visitAll(visit, a.Value)
	}
	visitAll(visit, s.CheckOption, s.Replaceable)
	visitAll(visit, s.Returning...)
}

// Expressions implements Statement.
func (s *Update) Expressions(visit func(*expr.Expr)) {
	for _, change := range s.Changes {
		for _, a := range change.Assignments {
			visitAll(visit, a.Value)
		}
		visitAll(visit, change.CheckOption)
	}
}

// Expressions implements Statement.
func (*Delete) Expressions(func(*expr.Expr)) {}

func visitAll(visit func(*expr.Expr), list ...*expr.Expr) {
	for _, e := range list {
		if e != nil {
			visit(e)
		}
	}
}
