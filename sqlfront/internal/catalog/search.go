package catalog

import (
	"strings"

	"github.com/dolthub/go-mysql-server/sql"
	"github.com/dolthub/go-mysql-server/sql/expression"
	"github.com/dolthub/go-mysql-server/sql/plan"
	"github.com/dolthub/go-mysql-server/sql/transform"
	"github.com/dolthub/go-mysql-server/sql/types"

	"github.com/layersql/layersql/sqlfront/internal/fulltext"
	"github.com/layersql/layersql/sqlfront/internal/rowstore"
	"github.com/layersql/layersql/sqlfront/internal/sqlerr"
)

// search is one MATCH ... AGAINST of a statement. It runs once, when first needed.
type search struct {
	table   *table
	index   *rowstore.Index
	against sql.Expression
	result  *rowstore.TextSearch
}

func (s *search) run(ctx *sql.Context) (*rowstore.TextSearch, error) {
	if s.result != nil {
		return s.result, nil
	}
	text, err := textOf(ctx, nil, s.against)
	if err != nil {
		return nil, err
	}
	txn, read := txnOf(ctx), rowstore.Read{Index: s.index}
	s.table.use.apply(txn, &read)
	s.result, err = txn.SearchText(ctx, s.table.stored, read, fulltext.Natural(text, s.index.Fold))
	return s.result, err
}

// textOf joins the values of expressions with spaces. NULL has no words.
func textOf(ctx *sql.Context, row sql.Row, expressions ...sql.Expression) (string, error) {
	var text strings.Builder
	for _, e := range expressions {
		value, err := e.Eval(ctx, row)
		if err == nil {
			value, _, err = types.LongText.Convert(ctx, value)
		}
		if err != nil {
			return "", err
		}
		words, _ := value.(string)
		text.WriteString(words + " ")
	}
	return text.String(), nil
}

// match is the library's expression with our own index behind it.
type match struct {
	*expression.MatchAgainst
	search *search
}

func (m match) Eval(ctx *sql.Context, row sql.Row) (any, error) {
	result, err := m.search.run(ctx)
	if err != nil {
		return nil, err
	}
	text, err := textOf(ctx, row, m.Columns...)
	if err != nil {
		return nil, err
	}
	return result.Relevance([]string{text}), nil
}

func (m match) WithChildren(ctx *sql.Context, children ...sql.Expression) (sql.Expression, error) {
	changed, err := m.MatchAgainst.WithChildren(ctx, children...)
	if err != nil {
		return nil, err
	}
	return match{changed.(*expression.MatchAgainst), m.search}, nil
}

// replaceSearches makes every MATCH of a plan ours, and lets one that filters a
// table choose the rows to read.
func replaceSearches(ctx *sql.Context, node sql.Node) (sql.Node, error) {
	node, _, err := transform.NodeWithOpaque(ctx, node, func(ctx *sql.Context, n sql.Node) (_ sql.Node, _ transform.TreeIdentity, err error) {
		if insert, ok := n.(*plan.InsertInto); ok {
			source, err := replaceSearches(ctx, insert.Source)
			if err != nil {
				return nil, transform.SameTree, err
			}
			n = insert.WithSource(source)
		}
		if n, _, err = transform.OneNodeExprsWithNode(ctx, n, replaceSearch); err != nil {
			return nil, transform.SameTree, err
		}
		if filter, ok := n.(*plan.Filter); ok {
			narrowBySearch(ctx, filter)
		}
		return n, transform.NewTree, nil
	})
	return node, err
}

func replaceSearch(ctx *sql.Context, _ sql.Node, e sql.Expression) (sql.Expression, transform.TreeIdentity, error) {
	switch e := e.(type) {
	case *plan.Subquery:
		query, err := replaceSearches(ctx, e.Query)
		return e.WithQuery(query), transform.NewTree, err
	case *expression.MatchAgainst:
		if transform.InspectExpr(ctx, e.Expr, func(_ *sql.Context, e sql.Expression) bool {
			_, column := e.(*expression.GetField)
			return column
		}) {
			return nil, transform.SameTree, sqlerr.New(sqlerr.WrongArguments, "Incorrect arguments to AGAINST")
		}
		t := e.ParentTable.(*table)
		x := t.stored.Indexes[t.stored.Definition.IndexNamed(e.GetIndex().ID())]
		return match{e, &search{table: t, index: x, against: e.Expr}}, transform.NewTree, nil
	}
	return e, transform.SameTree, nil
}

func narrowBySearch(ctx *sql.Context, filter *plan.Filter) {
	t := tableUnder(filter.Child)
	if t == nil {
		return
	}
	for _, condition := range expression.SplitConjunction(ctx, filter.Expression) {
		if m, ok := condition.(match); ok && m.search.table.use == t.use {
			t.use.search = m.search
		}
	}
}
