package bind

import (
	"slices"
	"strings"

	ast "github.com/dolthub/vitess/go/vt/sqlparser"

	"github.com/layersql/layersql/engine"
	"github.com/layersql/layersql/sqlfront/internal/codec"
	"github.com/layersql/layersql/sqlfront/internal/expr"
	"github.com/layersql/layersql/sqlfront/internal/logical"
	"github.com/layersql/layersql/sqlfront/internal/sqlerr"
	"github.com/layersql/layersql/sqlfront/internal/syntax"
)

// maxViewDepth bounds views of views.
const maxViewDepth = 61

// derivedTable binds a query in FROM. It sees the enclosing blocks, and its neighbours only if it is lateral.
func (b *binder) derivedTable(tree ast.SQLNode, alias string, names ast.Columns, lateral bool, before relation) (relation, error) {
	if !lateral {
		before = relation{}
	}
	first := expr.ColumnID(len(b.Columns))
	leave := b.seeing(before, fromClause)
	q, err := b.query(tree)
	leave()
	if err != nil {
		return relation{}, err
	}
	return b.asTable(q, first, alias, names)
}

// asTable gives a query's outputs names and columns. First is the lowest id of the query's own columns.
func (b *binder) asTable(q *query, first expr.ColumnID, alias string, names ast.Columns) (relation, error) {
	if err := q.rename(names); err != nil {
		return relation{}, err
	}
	s := &source{alias: alias, query: q}
	var definitions []logical.Definition
	for i, e := range q.Outputs {
		if e.Op != expr.OpColumn || !b.isWithin(e.Column, first) {
			computed := b.columnLike(q.names[i], e)
			b.Columns[computed.Column].Table = alias
			definitions, e = append(definitions, logical.Definition{Column: computed.Column, Value: e}), computed
		}
		origin := q.origins[i]
		origin.Table, origin.OriginalName = alias, q.names[i]
		s.columns = append(s.columns, column{name: q.names[i], value: e, origin: origin})
	}
	return relationOf(&logical.Derived{Input: projected(q.Root, definitions), Alias: alias, Block: q.number, Parent: b.scope.number}, s), nil
}

// isWithin reports whether a column belongs to a query whose own columns start at first.
func (b *binder) isWithin(id, first expr.ColumnID) bool {
	if owner := b.definedBy[id]; owner != nil {
		return owner.firstColumn >= first
	}
	return id >= first
}

// rename applies a list of column names, if there is one.
func (q *query) rename(names ast.Columns) error {
	if len(names) == 0 {
		return nil
	}
	if len(names) != len(q.Outputs) {
		return sqlerr.New(columnListDiffers, "In definition of view, derived table or common table expression, "+
			"SELECT list and column names list have different column counts")
	}
	for i, name := range names {
		if hasName(q.names[:i], name.String()) {
			return errDuplicateColumn(name.String())
		}
		q.names[i] = name.String()
	}
	return nil
}

// parseView parses a stored view under the sql_mode that it was made in.
func parseView(name engine.Name, view *codec.View) (*ast.ViewSpec, error) {
	s, _, err := syntax.Parse(string(view.Statement), syntax.ParseMode(view.SQLMode))
	if err != nil {
		return nil, err
	}
	if create, ok := s.AST.(*ast.DDL); ok && create.ViewSpec != nil {
		return create.ViewSpec, nil
	}
	return nil, sqlerr.New(sqlerr.Damaged, "The definition of view '%s' is damaged", name)
}

// viewTable binds a view's query in the view's own database, and with its definer's rights.
func (b *binder) viewTable(name engine.Name, view *codec.View, alias string, lock rowLock) (relation, error) {
	if len(b.view.open) >= maxViewDepth || slices.ContainsFunc(b.view.open, func(open engine.Name) bool { return open.Folded() == name.Folded() }) {
		return relation{}, sqlerr.New(recursiveView, "`%s`.`%s` contains view recursion", name.Database, name.Table)
	}
	spec, err := parseView(name, view)
	if err != nil {
		return relation{}, err
	}
	first := expr.ColumnID(len(b.Columns))
	q, err := b.viewQuery(name, spec, lock)
	if sqlerr.Is(err, sqlerr.NoSuchTable) || sqlerr.Is(err, sqlerr.UnknownColumn) || sqlerr.Is(err, sqlerr.UnknownDatabase) ||
		sqlerr.Is(err, sqlerr.NoSuchRoutine) || sqlerr.Is(err, invalidView) {
		err = sqlerr.New(invalidView, "View '%s.%s' references invalid table(s) or column(s) or function(s) "+
			"or definer/invoker of view lack rights to use them", name.Database, name.Table)
	}
	if err != nil {
		return relation{}, err
	}
	r, err := b.asTable(q, first, alias, spec.Columns)
	if err != nil {
		return relation{}, err
	}
	s := r.sources[0]
	s.database, s.name, s.view = name.Database, name, spec
	merged := isUpdatableView(s)
	for i := range s.columns {
		s.columns[i].origin.Database, s.columns[i].origin.OriginalTable = name.Database, name.Table
		s.columns[i].namesResult = merged
	}
	return r, nil
}

func (b *binder) viewQuery(name engine.Name, spec *ast.ViewSpec, lock rowLock) (*query, error) {
	defer b.insideView(name, spec)()
	defer b.within(nil)()
	b.view.lock = lock
	return b.query(spec.ViewExpr)
}

// inViewText reports whether the query is a view's, or is about to become one's.
func (b *binder) inViewText() bool { return len(b.view.open) > 0 || b.meaning != nil }

// insideView takes on a view's database and rights, and returns the function that undoes that.
func (b *binder) insideView(name engine.Name, spec *ast.ViewSpec) (leave func()) {
	view, database, tables, special := b.view, b.Database, b.tables, b.special
	b.view.open = append(slices.Clip(view.open), name)
	if !strings.EqualFold(spec.Security, "invoker") {
		b.view.asDefiner, b.view.definer = true, spec.Definer
	}
	b.Database, b.tables, b.special = name.Database, nil, nil
	return func() { b.view, b.Database, b.tables, b.special = view, database, tables, special }
}
