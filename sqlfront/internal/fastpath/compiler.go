package fastpath

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/dolthub/go-mysql-server/sql"
	ast "github.com/dolthub/vitess/go/vt/sqlparser"

	"github.com/layersql/layersql/engine"
	"github.com/layersql/layersql/sqlfront/internal/objects"
	"github.com/layersql/layersql/sqlfront/internal/rowstore"
	"github.com/layersql/layersql/sqlfront/internal/session"
)

// compiler reads one statement. Whatever it does not know sets refused, after
// which its results mean nothing.
type compiler struct {
	ctx     *sql.Context
	session *session.Session
	catalog *objects.Links
	params  int
	refused bool

	sources []*source
	on      []ast.Expr // the conditions of inner joins
	links   []link
	tied    []*engine.Table // see ties
}

// source is one table of the FROM clause.
type source struct {
	table      rowstore.Table
	alias      string
	columns    []*column
	used       []int      // the positions of the columns that the statement reads
	conditions []ast.Expr // on this table alone
	leftJoin   ast.Expr   // the condition by which a LEFT JOIN adds it; nil if none does
}

// require refuses the statement unless ok, and reports whether it still stands.
func (c *compiler) require(ok bool) bool {
	c.refused = c.refused || !ok
	return !c.refused
}

// from opens the plain tables of a FROM clause, which inner and left joins may join.
func (c *compiler) from(tables ...ast.TableExpr) bool {
	for _, each := range tables {
		switch t := each.(type) {
		case *ast.JoinTableExpr:
			_, plain := t.RightExpr.(*ast.AliasedTableExpr)
			left := t.Join == ast.LeftJoinStr && plain && t.Condition.On != nil
			switch {
			case !c.require((left || t.Join == ast.JoinStr) && len(t.Condition.Using) == 0) || !c.from(t.LeftExpr, t.RightExpr):
			case left:
				c.sources[len(c.sources)-1].leftJoin = t.Condition.On
			default:
				c.on = append(c.on, t.Condition.On)
			}
		case *ast.AliasedTableExpr:
			if name, ok := t.Expr.(ast.TableName); c.require(ok && t.Hints == nil && t.AsOf == nil && len(t.Partitions) == 0 && !t.Lateral) {
				c.open(name, t.As.String())
			}
		default:
			c.require(false)
		}
	}
	return c.require(len(c.sources) > 0)
}

func (c *compiler) open(name ast.TableName, alias string) bool {
	txn := c.session.Txn()
	full := engine.Name{Database: cmp.Or(name.DbQualifier.String(), c.session.GetCurrentDatabase()), Table: name.Name.String()}
	stored, found := txn.Node().Catalog().Table(full)
	s := &source{alias: cmp.Or(alias, full.Table), used: []int{}}
	if !c.require(found && name.SchemaQualifier.IsEmpty() && !txn.HasTemporary(full) && len(c.sources) < maxJoined &&
		!slices.ContainsFunc(c.sources, func(other *source) bool { return strings.EqualFold(other.alias, s.alias) })) {
		return false
	}
	var err error
	if s.table, err = txn.OpenSource(stored); !c.require(err == nil) {
		return false
	}
	unicode := c.session.Values.Collation.CharacterSet() == sql.CharacterSet_utf8mb4
	for position, stored := range s.table.Columns {
		s.columns = append(s.columns, newColumn(stored, len(c.sources), position, unicode))
	}
	for _, part := range s.table.Indexes[0].Parts {
		s.columns[part.Position].described.PrimaryKey = true
	}
	c.sources = append(c.sources, s)
	return true
}

// writable refuses a join, and a table whose writes have expressions to evaluate.
func (c *compiler) writable() bool {
	s := c.sources[0]
	return c.require(len(c.sources) == 1 && len(s.table.Definition.Checks) == 0 &&
		!slices.ContainsFunc(s.columns, func(col *column) bool { return col.Generated != "" }))
}

func (s *source) answersTo(name ast.TableName) bool {
	return name.IsEmpty() || name.DbQualifier.IsEmpty() && name.SchemaQualifier.IsEmpty() && strings.EqualFold(name.Name.String(), s.alias)
}

// column returns the one stored column that an expression names, or nil.
func (c *compiler) column(e ast.Expr) (found *column) {
	name, ok := e.(*ast.ColName)
	if !ok || name.StoredProcVal != nil || strings.HasPrefix(name.Name.String(), "@") {
		return nil
	}
	for _, s := range c.sources {
		if position := s.table.Definition.ColumnNamed(name.Name.String()); position >= 0 && s.answersTo(name.Qualifier) {
			c.require(found == nil)
			found = c.use(s.columns[position])
		}
	}
	return found
}

func (c *compiler) use(col *column) *column {
	c.require(!col.Virtual && !col.Functional)
	if s := c.sources[col.source]; !slices.Contains(s.used, col.position) {
		s.used = append(s.used, col.position)
	}
	return col
}

// constant is a literal of the shape, or one of its placeholders.
type constant struct {
	param   int // from 1; 0 for a literal
	literal value
}

func (k *constant) of(args []value) *value {
	if k.param > 0 {
		return &args[k.param-1]
	}
	return &k.literal
}

func (c *compiler) constant(e ast.Expr) (k constant, ok bool) {
	switch e := e.(type) {
	case *ast.NullVal:
		return k, true
	case ast.BoolVal:
		if k.literal = integerValue(0); e {
			k.literal = integerValue(1)
		}
		return k, true
	case *ast.UnaryExpr:
		if number, isLiteral := e.Expr.(*ast.SQLVal); isLiteral && e.Operator == ast.UMinusStr && number.Type == ast.FloatVal {
			k.literal, ok = numberValue("-" + string(number.Val))
		}
	case *ast.SQLVal:
		switch e.Type {
		case ast.StrVal:
			k.literal, ok = value{kind: textKind, text: string(e.Val)}, true
		case ast.IntVal, ast.FloatVal:
			k.literal, ok = numberValue(string(e.Val))
		case ast.ValArg:
			k.param, _ = strconv.Atoi(strings.TrimPrefix(string(e.Val), ":v")) // Any other name gives 0.
			ok = k.param > 0 && k.param <= c.params
		}
	}
	return k, ok
}

// isDefault reports whether a session variable has this value.
func (c *compiler) isDefault(name string, standard int64) bool {
	v, err := c.session.Values.Get(name)
	return err == nil && (v == any(standard) || v == any(uint64(standard)) || v == any(int8(1)) && standard == 1)
}
