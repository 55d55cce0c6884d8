package ddl

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/dolthub/go-mysql-server/sql"
	ast "github.com/dolthub/vitess/go/vt/sqlparser"

	"github.com/layersql/layersql/engine"
	"github.com/layersql/layersql/sqlfront/internal/bind"
	"github.com/layersql/layersql/sqlfront/internal/codec"
	"github.com/layersql/layersql/sqlfront/internal/objects"
	"github.com/layersql/layersql/sqlfront/internal/sqlerr"
	"github.com/layersql/layersql/sqlfront/internal/syntax"
)

// createView is CREATE VIEW, or ALTER VIEW.
func (r *run) createView(s *ast.DDL) error {
	spec := s.ViewSpec
	name, err := r.nameOf(spec.ViewName)
	if err == nil {
		err = r.require(name, sql.PrivilegeType_CreateView)
	}
	if err == nil && s.OrReplace {
		err = r.require(name, sql.PrivilegeType_Drop)
	}
	if err == nil && r.statement.AltersView {
		spec, err = r.withOldClauses(name, *spec)
	}
	if err != nil {
		return err
	}
	view, err := r.defineView(name, spec)
	if err != nil {
		return err
	}
	switch err := r.claim(name, false); {
	case err == nil && r.statement.AltersView:
		return sqlerr.New(sqlerr.NoSuchTable, "Table '%s' doesn't exist", name)
	case !sqlerr.Is(err, sqlerr.TableExists):
		if err != nil {
			return err
		}
	case s.IfNotExists:
		r.note(err)
		return nil
	case !s.OrReplace:
		return err
	case !r.isView(name):
		return errNotView(name)
	}
	return objects.Views.Put(r.Txn.Engine(), name.Database, name.Table, view)
}

// withOldClauses fills in the algorithm, the definer and the security that an ALTER VIEW leaves unsaid.
func (r *run) withOldClauses(name engine.Name, spec ast.ViewSpec) (*ast.ViewSpec, error) {
	if err := r.Txn.LockName(r.ctx, name); err != nil {
		return nil, err
	}
	view, found, err := objects.Views.Get(r.catalog(), name.Database, name.Table)
	if err != nil || !found {
		return &spec, err
	}
	parsed, err := objects.Parse(view.Definition.Statement, view.Definition.SQLMode)
	if err != nil {
		return nil, err
	}
	old := parsed.AST.(*ast.DDL).ViewSpec
	if spec.Algorithm == "" || strings.EqualFold(spec.Algorithm, "undefined") {
		spec.Algorithm = old.Algorithm
	}
	spec.Definer, spec.Security = cmp.Or(spec.Definer, old.Definer), cmp.Or(spec.Security, old.Security)
	return &spec, nil
}

func errNotView(name engine.Name) error { return sqlerr.New(notBaseTable, "'%s' is not VIEW", name) }

// defineView checks a view, and returns it in a form that means the same whatever happens to the tables under it.
func (r *run) defineView(name engine.Name, spec *ast.ViewSpec) (*codec.View, error) {
	definer, err := r.Accounts.DefinerFor(r.ctx, spec.Definer)
	if err != nil {
		return nil, err
	}
	if spec.ViewExpr.GetInto() != nil {
		return nil, sqlerr.New(viewHasClause, "View's SELECT contains a 'INTO' clause")
	}
	if r.statement.Params > 0 || mentionsVariable(spec.ViewExpr) {
		return nil, sqlerr.New(viewHasVariable, "View's SELECT contains a variable or parameter")
	}
	bound, err := r.Host.Bind(spec.ViewExpr)
	if err != nil {
		return nil, err
	}
	if err := checkDependencies(name, bound.Dependencies); err != nil {
		return nil, err
	}
	if spec.CheckOption != ast.ViewCheckOptionUnspecified && !syntax.IsUpdatable(spec) {
		return nil, sqlerr.New(checkOnReadOnlyView, "CHECK OPTION on non-updatable view '%s'", name)
	}
	columns, err := viewColumns(spec.Columns, bound.Results)
	if err != nil {
		return nil, err
	}
	// Names that are not qualified are looked up in the view's own database.
	database := r.ctx.GetCurrentDatabase()
	if objects.SameName(database, name.Database) {
		database = ""
	}
	mode := r.variable("sql_mode")
	query, err := syntax.FreezeView(r.statement.Text, syntax.ParseMode(mode), database, r.Host.Meaning)
	if err != nil {
		return nil, err
	}
	statement := syntax.SpellView(spec, definer.Quoted(), syntax.QuoteName(name.Table), columns, query)
	return &codec.View{Query: codec.Text(query), Statement: codec.Text(statement), SQLMode: mode}, nil
}

func mentionsVariable(tree ast.SQLNode) (found bool) {
	syntax.Visit(tree, func(node any) {
		switch n := node.(type) {
		case *ast.ColName:
			found = found || isVariable(n)
		case *ast.FuncExpr:
			found = found || n.Name.EqualString(syntax.AssignFunction)
		}
	})
	return found
}

func checkDependencies(view engine.Name, dependencies []bind.Dependency) error {
	for _, d := range dependencies {
		switch {
		case d.Table != nil && d.Table.Temporary():
			return sqlerr.New(viewOfTemporary, "View's SELECT refers to a temporary table '%s'", d.Name.Table)
		case d.View != nil && sameTable(d.Name, view):
			return sqlerr.New(recursiveView, "`%s`.`%s` contains view recursion", view.Database, view.Table)
		}
	}
	return nil
}

// viewColumns returns the list that a view needs, which is nil if its query's own names will do.
func viewColumns(given ast.Columns, results []bind.Result) ([]string, error) {
	if len(given) > 0 && len(given) != len(results) {
		return nil, sqlerr.New(wrongViewList, "In definition of view, derived table or common table expression, "+
			"SELECT list and column names list have different column counts")
	}
	names, listed := make([]string, len(results)), len(given) > 0
	generated := make([]bool, len(results)) // the name is an expression's text
	for i, result := range results {
		if len(given) > 0 {
			names[i] = given[i].String()
			continue
		}
		names[i], generated[i] = result.Name, result.Unnamed
		if checkName(result.Name, wrongColumnName, "column") != nil {
			names[i], listed = fmt.Sprintf("Name_exp_%d", i+1), true
		}
	}
	for i := range names {
		if err := checkName(names[i], wrongColumnName, "column"); err != nil {
			return nil, err
		}
		switch earlier := indexOfName(names[:i], names[i]); {
		case earlier < 0:
		case generated[i]:
			names[i], listed = unusedName(names[i], names[:i]), true
		case generated[earlier]:
			names[earlier], listed = unusedName(names[earlier], names[:i]), true
		default:
			return nil, errDuplicateColumn(names[i])
		}
	}
	if !listed {
		return nil, nil
	}
	return names, nil
}

func indexOfName(names []string, name string) int {
	return slices.IndexFunc(names, func(other string) bool { return strings.EqualFold(other, name) })
}

// unusedName returns MySQL's name for an expression whose text another column has as its name.
func unusedName(text string, taken []string) string {
	name := "Name_exp_" + text
	for n := 1; ; n++ {
		if name = fmt.Sprintf("%.*s", sql.MaxIdentifierLength, name); indexOfName(taken, name) < 0 {
			return name
		}
		name = fmt.Sprintf("Name_exp_%d_%s", n, text)
	}
}

func (r *run) dropViews(s *ast.DDL) error {
	var missing []string
	var notView error
	for _, given := range s.FromViews {
		name, err := r.nameOf(given)
		if err == nil {
			err = cmp.Or(r.require(name, sql.PrivilegeType_Drop), r.Txn.LockName(r.ctx, name))
		}
		switch _, isTable := r.catalog().Table(name); {
		case err != nil:
			return err
		case r.isView(name):
			if err := objects.Views.Delete(r.Txn.Engine(), name.Database, name.Table); err != nil {
				return err
			}
		case isTable && s.IfExists:
			r.note(errNotView(name))
		case isTable:
			notView = errNotView(name)
		case s.IfExists:
			r.note(errUnknownTables(name.String()))
		default:
			missing = append(missing, name.String())
		}
	}
	if notView == nil && len(missing) > 0 {
		return errUnknownTables(missing...)
	}
	return notView
}
