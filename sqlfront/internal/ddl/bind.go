package ddl

import (
	"cmp"
	"errors"
	"slices"
	"strings"

	"github.com/dolthub/go-mysql-server/sql"
	ast "github.com/dolthub/vitess/go/vt/sqlparser"

	"github.com/layersql/layersql/sqlfront/internal/bind"
	"github.com/layersql/layersql/sqlfront/internal/bind/scalar"
	"github.com/layersql/layersql/sqlfront/internal/codec"
	"github.com/layersql/layersql/sqlfront/internal/expr"
	"github.com/layersql/layersql/sqlfront/internal/sqlerr"
	"github.com/layersql/layersql/sqlfront/internal/syntax"
	"github.com/layersql/layersql/sqlfront/internal/value"
)

// formula is an expression of a definition. The zero formula is none.
type formula struct {
	tree ast.Expr
	// text is the stored form: the old one, or once the draft is bound, the new. An old formula is
	// never judged or spelled again, so that the rules of its own day go on holding for it.
	text codec.Text
}

func storedFormula(text codec.Text) (f formula, err error) {
	if text != "" {
		f.tree, err = bind.ParseStored(text)
	}
	f.text = text
	return f, err
}

func (f formula) exists() bool { return f.tree != nil }
func (f formula) isNew() bool  { return f.tree != nil && f.text == "" }

// use is what an expression is for, with the refusals that go with that. Each wording takes the user's name.
type use struct {
	context                      string // in which an unknown column is reported
	subquery, variable, function sqlerr.Code
	wording                      string
	mayVary                      bool
}

var (
	defaultUse    = use{"default value expression", defaultCallsFunction, defaultReadsVariable, defaultCallsNamed, "Default value expression of column '%s'", true}
	generatedUse  = use{"generated column function", generatedCallsFunction, defaultReadsVariable, generatedCallsNamed, "Expression of generated column '%s'", false}
	checkUse      = use{"check constraint expression", checkCallsFunction, checkReadsVariable, checkCallsNamed, "An expression of a check constraint '%s'", false}
	functionalUse = use{"functional index", functionalCallsFunction, defaultReadsVariable, functionalCallsFunction, "Expression of functional index '%s'", false}
	partitionUse  = use{"partition function", partitionCallsFunction, partitionCallsFunction, partitionCallsFunction, "The partition function of '%s'", false}
)

// varying are the functions that are steady within a statement, and differ between statements.
var varying = []string{
	"now", "current_timestamp", "localtime", "localtimestamp", "curdate", "current_date", "curtime", "current_time", "sysdate",
	"utc_date", "utc_time", "utc_timestamp", "connection_id", "user", "current_user", "session_user", "system_user", "current_role",
	"database", "schema", "version", "found_rows", "row_count", "last_insert_id",
}

// bindTypes gives each column that the statement defines its type.
func (d *draft) bindTypes() error {
	collation, err := sql.ParseCollation("", d.table.Collation, false)
	if err != nil {
		return err
	}
	for _, c := range d.columns {
		if c.declared != nil {
			if c.Type, err = scalar.NamedType(c.declared, collation, c.name); err != nil {
				return err
			}
			if err := d.checkType(c); err != nil {
				return err
			}
		}
		d.convertText(c, collation)
		// A column keeps the rules of its collation, which its keys follow, until its table is rebuilt.
		c.Type.SingleWeights = c.old != nil && !d.statement.Table.Rebuilds &&
			c.old.Codec.ValueType().SingleWeights && c.old.Codec.ValueType().Collation == c.Type.Collation
	}
	return nil
}

// bindFormulas checks the new expressions and gives them their stored form. Each part of an
// index that is an expression then gets a hidden column.
func (d *draft) bindFormulas() error {
	for _, c := range d.columns {
		if err := d.bindColumn(c); err != nil {
			return err
		}
	}
	for _, c := range d.checks {
		if err := d.bindCheck(c); err != nil {
			return err
		}
	}
	var hidden []*column
	for _, x := range d.indexes {
		for i, p := range x.parts {
			if !p.expression.exists() {
				continue
			}
			if err := d.bindPart(x, p); err != nil {
				return err
			}
			p.column.name = sql.HiddenSystemColumnName(x.Name, i)
			hidden = append(hidden, p.column)
		}
	}
	d.columns = append(d.columns, hidden...)
	return nil
}

func (d *draft) bindColumn(c *column) error {
	if !c.generated.exists() {
		return cmp.Or(d.bindDefault(c), bindOnUpdate(c))
	}
	if c.defaultValue.exists() || c.onUpdate.exists() {
		return sqlerr.New(wrongUsage, "Incorrect usage of DEFAULT and generated column")
	}
	if !c.generated.isNew() {
		return nil
	}
	e, err := d.bindExpression(c.generated.tree, generatedUse, c.name)
	if err == nil {
		c.generated.text = "(" + d.spell(e) + ")"
	}
	return err
}

func (d *draft) bindCheck(c *check) error {
	if !c.condition.isNew() {
		return nil
	}
	for _, name := range references(c.condition.tree) {
		switch used := d.columnNamed(name.Name.String()); {
		case used == nil:
			return sqlerr.New(checkOfNoColumn, "Check constraint '%s' refers to non-existing column '%s'.", c.Name, name.Name.String())
		case used.automatic:
			return sqlerr.New(checkOnAutoKey, "Check constraint '%s' cannot refer to an auto-increment column.", c.Name)
		}
	}
	e, err := d.bindExpression(c.condition.tree, checkUse, c.Name)
	if err == nil {
		c.condition.text = d.spellAsWritten(e, c.condition.tree)
	}
	return err
}

func (d *draft) bindPart(x *index, p *part) error {
	retyped := func(name *ast.ColName) bool {
		c := d.columnNamed(name.Name.String())
		return c == nil || c.old == nil || !codec.TypeFor(c.Type).Equal(c.old.Type)
	}
	if !p.expression.isNew() && !d.statement.Table.Rebuilds && !slices.ContainsFunc(references(p.expression.tree), retyped) {
		return nil
	}
	e, err := d.bindExpression(p.expression.tree, functionalUse, x.Name)
	switch {
	case err != nil:
		return err
	case e.Op == expr.OpColumn:
		return sqlerr.New(functionalOnColumn, "Functional index on a column is not allowed. Consider using a regular index instead.")
	case e.Type.Base == value.JSON || e.Type.Base == value.Geometry:
		return sqlerr.New(functionalOnJSON, "Cannot create a functional index on a function that returns a JSON or GEOMETRY value.")
	case slices.ContainsFunc(references(p.expression.tree), func(n *ast.ColName) bool { return d.columnNamed(n.Name.String()).automatic }):
		return sqlerr.New(functionalOnAutoKey, "Functional index '%s' cannot refer to an auto-increment column.", x.Name)
	case p.column == nil:
		p.column = d.newColumn()
	}
	c := p.column
	c.Type, c.functional, c.virtual = codec.Storable(e.Type), true, true
	c.generated = formula{p.expression.tree, cmp.Or(p.expression.text, "("+d.spell(e)+")")}
	return nil
}

// bindExpression binds over the draft's columns, with ColumnIDs that are their positions.
func (d *draft) bindExpression(tree ast.Expr, u use, user string) (*expr.Expr, error) {
	if u != functionalUse && bind.IsArrayCast(tree) {
		return nil, bind.ErrMisplacedArrayCast()
	}
	b := expr.NewBuilder(expr.DefaultSettings, nil) // as when it is read back
	columns := make([]bind.RowColumn, len(d.columns))
	for i, c := range d.columns {
		columns[i] = bind.RowColumn{Name: c.name, Value: b.Column(expr.ColumnID(i), c.Type, !c.notNull)}
	}
	for _, name := range references(tree) {
		if d.columnNamed(name.Name.String()) == nil {
			return nil, sqlerr.New(sqlerr.UnknownColumn, "Unknown column '%s' in '%s'", name.Name.String(), u.context)
		}
	}
	e, err := bind.Row(b, d.name.Table, columns, tree)
	if errors.Is(err, bind.ErrNotOfRow) {
		return nil, u.errNotOfRow(tree, user)
	}
	if err != nil || u.mayVary {
		return e, err
	}
	e.Walk(func(part *expr.Expr) bool {
		if f := part.Function; f != nil && (f.Volatility == expr.Volatile || slices.Contains(varying, f.Name) ||
			f.Name == "unix_timestamp" && len(part.Args) == 0) {
			err = sqlerr.New(u.function, u.wording+" contains a disallowed function: %s.", user, f.Name)
		}
		return err == nil
	})
	return e, err
}

func (u use) errNotOfRow(tree ast.Expr, user string) error {
	err := sqlerr.New(u.subquery, u.wording+" contains a disallowed function.", user)
	if syntax.HasSubquery(tree) {
		return err
	}
	syntax.Visit(tree, func(node any) {
		switch n := node.(type) {
		case *ast.ColName:
			if isVariable(n) {
				err = sqlerr.New(u.variable, u.wording+" cannot refer to a user or system variable.", user)
			}
		case *ast.FuncExpr:
			if expr.IsAggregate(n.Name.Lowered()) {
				err = sqlerr.New(groupFunction, "Invalid use of group function")
			}
		}
	})
	return err
}

func isVariable(name *ast.ColName) bool {
	return strings.HasPrefix(cmp.Or(name.Qualifier.Name.String(), name.Name.String()), "@")
}

func (d *draft) spell(e *expr.Expr) codec.Text {
	return codec.Text(expr.Format(e, func(leaf *expr.Expr) string { return syntax.QuoteName(d.columns[leaf.Column].name) }))
}

// spellAsWritten is spell, but keeps the case in which each name is written.
func (d *draft) spellAsWritten(e *expr.Expr, tree ast.Expr) codec.Text {
	written := references(tree)
	return codec.Text(expr.Format(e, func(leaf *expr.Expr) string {
		name := d.columns[leaf.Column].name
		if i := slices.IndexFunc(written, func(n *ast.ColName) bool { return n.Name.EqualString(name) }); i >= 0 {
			name = written[i].Name.String()
			written = slices.Delete(written, i, i+1)
		}
		return syntax.QuoteName(name)
	}))
}
