package logical

import (
	"slices"

	"github.com/layersql/layersql/sqlfront/internal/expr"
	"github.com/layersql/layersql/sqlfront/internal/rowstore"
	"github.com/layersql/layersql/sqlfront/internal/value"
)

// Node is one operation on rows.
type Node interface{ Parts() Parts }

// Parts is what any node is made of.
type Parts struct {
	Inputs  []Node
	Uses    []*expr.Expr
	Defines []expr.ColumnID
	// DependsOn are further columns, a change of which changes its rows.
	DependsOn ColumnSet
}

// Scan reads a stored table. Its columns have consecutive ids, followed by those of Key and Record.
type Scan struct {
	Table rowstore.Table
	Alias string
	Block int // the number of its query block
	First expr.ColumnID

	Lock rowstore.Lock
	Wait rowstore.Wait
	// SemiConsistent is that of [rowstore.Read].
	SemiConsistent bool

	// Allowed are the indexes that hints leave. With Forced, any use of one beats reading the whole table.
	Allowed []*rowstore.Index
	Forced  bool
	// Computed says what the hidden columns of functional indexes hold.
	Computed []Definition
	// Matches are the statement's full-text searches of the table.
	Matches []*Match
}

// Column returns the id of the column at a position of the table.
func (s *Scan) Column(position int) expr.ColumnID { return s.First + expr.ColumnID(position) }

// Position is the reverse of Column.
func (s *Scan) Position(id expr.ColumnID) int { return int(id - s.First) }

// Key returns the id of a binary column that has the row's key in its table.
func (s *Scan) Key() expr.ColumnID { return s.Column(len(s.Table.Columns)) }

// Record returns the id of a binary column that has the row as it is stored.
func (s *Scan) Record() expr.ColumnID { return s.Key() + 1 }

// Parts implements Node.
func (s *Scan) Parts() (parts Parts) {
	parts.Defines = make([]expr.ColumnID, 0, s.Record()-s.First+1)
	for id := s.First; id <= s.Record(); id++ {
		parts.Defines = append(parts.Defines, id)
	}
	return parts
}

// One is a single row without columns.
type One struct{}

// Parts implements Node.
func (One) Parts() Parts { return Parts{} }

// Values is a list of rows.
type Values struct {
	Columns []expr.ColumnID
	Rows    [][]*expr.Expr
}

// Parts implements Node.
func (v *Values) Parts() Parts { return Parts{Uses: slices.Concat(v.Rows...), Defines: v.Columns} }

// Generator is a table whose rows are computed, such as JSON_TABLE or one of information_schema.
type Generator struct {
	Alias    string
	Block    int
	Function string // its name, if it is a table function
	Columns  []expr.ColumnID
	Args     []*expr.Expr // what Rows evaluates
	Rows     RowsFunc
}

// RowsFunc hands a generator's rows to emit, which keeps no slice. It may leave out those that fail one of the equalities.
type RowsFunc func(env *expr.Env, wanted []Equality, emit func(row []value.Value) error) error

// Equality says that the query wants only rows in which a text column equals a string, by the column's collation.
type Equality struct {
	Position int
	Text     string
}

// Parts implements Node.
func (g *Generator) Parts() Parts { return Parts{Uses: g.Args, Defines: g.Columns} }

// Common is a common table expression that is computed once for all who read it.
type Common struct {
	Query
	Name string
	// Outer are the columns of enclosing queries that it reads.
	Outer ColumnSet
	// Columns hold its outputs while they are computed.
	Columns []expr.ColumnID
}

// Shared reads a Common into columns of its own.
type Shared struct {
	Common  *Common
	Columns []expr.ColumnID
}

// Parts implements Node.
func (s *Shared) Parts() Parts { return Parts{Defines: s.Columns, DependsOn: s.Common.Outer} }

// Previous reads the rows that the last round of a Recursive added.
type Previous struct {
	Alias   string
	Round   expr.ColumnID // that of the Recursive
	Columns []expr.ColumnID
}

// Parts implements Node.
func (p *Previous) Parts() Parts { return Parts{Defines: p.Columns, DependsOn: SetOf(p.Round)} }
