package bind

import (
	"slices"
	"strings"

	ast "github.com/dolthub/vitess/go/vt/sqlparser"

	"github.com/layersql/layersql/engine"
	"github.com/layersql/layersql/sqlfront/internal/codec"
	"github.com/layersql/layersql/sqlfront/internal/expr"
	"github.com/layersql/layersql/sqlfront/internal/logical"
)

// clause is a part of a query block, as error messages name it.
type clause string

const (
	fieldList       clause = "field list"
	fromClause      clause = "from clause"
	onClause        clause = "on clause"
	whereClause     clause = "where clause"
	groupClause     clause = "group statement"
	havingClause    clause = "having clause"
	orderClause     clause = "order clause"
	partitionClause clause = "window partition by"
	windowOrder     clause = "window order by"
	tableFunction   clause = "a table function argument"
)

// afterGrouping reports whether the clause is evaluated on groups, and so may hold aggregates.
func (c clause) afterGrouping() bool {
	return c == fieldList || c == havingClause || c == orderClause || c == partitionClause || c == windowOrder
}

// scope is a query block while it is bound.
type scope struct {
	*block
	outer *scope
	// from has the tables that names can reach now, which in an ON clause are not yet all.
	from   relation
	clause clause
	// inAggregate and inWindow say that the arguments of such a function are being bound.
	inAggregate, inWindow bool
}

// relation is the part of a FROM clause that has been bound.
type relation struct {
	node    logical.Node
	sources []*source
	// columns are those that need no qualifier, in the order of *. USING makes one of two.
	columns []column
}

// source is one table of a FROM clause.
type source struct {
	database, alias string      // a derived table has no database
	name            engine.Name // of a table or a view
	columns         []column
	scan            *logical.Scan // of a stored table
	query           *query        // of a view, a derived table or a common table expression
	view            *ast.ViewSpec // of a view
	// partitions is the condition on the rows of those that a PARTITION clause chooses, or empty.
	partitions codec.Text
}

// column is a name for a column id.
type column struct {
	name  string
	value *expr.Expr
	// invisible leaves it out of *.
	invisible bool
	// namesResult says that a result has its name as it is spelled here, and not as the query spells it.
	// A view's own query keeps its spelling.
	namesResult bool
	origin      Origin
}

// enterBlock opens a query block inside the current scope, and returns the function that closes it.
func (b *binder) enterBlock() (leave func()) {
	b.blocks++
	outer := b.scope
	b.scope = &scope{block: &block{number: b.blocks, firstColumn: expr.ColumnID(len(b.Columns))}, outer: outer, clause: fieldList}
	return func() { b.scope = outer }
}

// within makes another scope the current one, and returns the function that undoes that.
func (b *binder) within(s *scope) (leave func()) {
	before := b.scope
	b.scope = s
	return func() { b.scope = before }
}

// ownerOf returns the scope whose rows have a column.
func (b *binder) ownerOf(id expr.ColumnID) *scope {
	if owner := b.definedBy[id]; owner != nil {
		for s := b.scope; s != nil; s = s.outer {
			if s.block == owner {
				return s
			}
		}
	}
	// A block that has ended, such as a derived table's, leaves its columns to the one around it.
	for s := b.scope; s != nil; s = s.outer {
		if id >= s.firstColumn {
			return s
		}
	}
	return nil
}

func relationOf(node logical.Node, s *source) relation {
	return relation{node: node, sources: []*source{s}, columns: s.columns}
}

// withNulls returns the relation as it is on the side of an outer join that may be missing.
func (r relation) withNulls() relation {
	weaken := func(columns []column) []column {
		columns = slices.Clone(columns)
		for i := range columns {
			columns[i].value = nullable(columns[i].value)
		}
		return columns
	}
	weak := relation{node: r.node, columns: weaken(r.columns)}
	for _, s := range r.sources {
		copied := *s
		copied.columns = weaken(s.columns)
		weak.sources = append(weak.sources, &copied)
	}
	return weak
}

// is reports whether a qualifier names the source.
func (s *source) is(table ast.TableName) bool {
	database := table.DbQualifier.String()
	return strings.EqualFold(s.alias, table.Name.String()) && (database == "" || s.database == "" || strings.EqualFold(s.database, database))
}

// find returns the column that a name stands for, or nil.
func (r relation) find(name *ast.ColName, in clause) (found *column, _ error) {
	lists := [][]column{r.columns}
	if !name.Qualifier.IsEmpty() {
		lists = nil
		for _, s := range r.sources {
			if s.is(name.Qualifier) {
				lists = append(lists, s.columns)
			}
		}
	}
	wanted := name.Name.String()
	for _, columns := range lists {
		for i := range columns {
			if !strings.EqualFold(columns[i].name, wanted) {
				continue
			}
			if found != nil {
				return nil, errAmbiguous(spell(name), in)
			}
			found = &columns[i]
		}
	}
	if found == nil && strings.EqualFold(wanted, "_rowid") && (len(r.sources) == 1 || !name.Qualifier.IsEmpty()) {
		return rowID(slices.Concat(lists...)), nil
	}
	return found, nil
}

// rowID returns the column that is alone its table's primary key, if that is an integer, or nil.
func rowID(columns []column) *column {
	for i, c := range columns {
		if c.origin.Layout == nil || !c.value.Type.IsInteger() {
			continue
		}
		if key := c.origin.Layout.Indexes[0].Parts; len(key) == 1 && key[0].Position == c.origin.Position {
			return &columns[i]
		}
	}
	return nil
}

// spell returns a name as messages show it.
func spell(name *ast.ColName) string {
	parts := []string{name.Qualifier.DbQualifier.String(), name.Qualifier.Name.String(), name.Name.String()}
	return strings.Join(slices.DeleteFunc(parts, func(part string) bool { return part == "" }), ".")
}
