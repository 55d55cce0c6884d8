package bind

import (
	"slices"
	"strings"

	ast "github.com/dolthub/vitess/go/vt/sqlparser"

	"github.com/layersql/layersql/sqlfront/internal/codec"
	"github.com/layersql/layersql/sqlfront/internal/expr"
	"github.com/layersql/layersql/sqlfront/internal/logical"
	"github.com/layersql/layersql/sqlfront/internal/rowstore"
	"github.com/layersql/layersql/sqlfront/internal/sqlerr"
)

const noFullTextIndex sqlerr.Code = 1191

var searchModes = map[string]logical.SearchMode{
	ast.BooleanModeStr:                           logical.BooleanSearch,
	ast.QueryExpansionStr:                        logical.ExpandedSearch,
	ast.NaturalLanguageModeWithQueryExpansionStr: logical.ExpandedSearch,
}

// match binds MATCH ... AGAINST, and tells the table's scan that it may search by it.
func (b *binder) match(n *ast.MatchExpr) (*expr.Expr, error) {
	columns, scan, err := b.matchedColumns(n.Columns)
	if err != nil {
		return nil, err
	}
	at := slices.IndexFunc(scan.Table.Indexes, func(x *rowstore.Index) bool {
		return x.Kind == codec.FullText && len(x.Parts) == len(columns) && !slices.ContainsFunc(x.Parts, func(p rowstore.Part) bool {
			return !slices.ContainsFunc(columns, func(e *expr.Expr) bool { return e.Column == scan.Column(p.Position) })
		})
	})
	if at < 0 {
		return nil, errNoFullTextIndex()
	}
	against, err := b.expression(n.Expr)
	if err != nil {
		return nil, err
	}
	if readsRows(against) {
		return nil, sqlerr.New(sqlerr.WrongArguments, "Incorrect arguments to AGAINST")
	}
	m := logical.NewMatch(b.x, scan, scan.Table.Indexes[at], searchModes[strings.ToLower(n.Option)])
	scan.Matches = append(scan.Matches, m)
	return b.x.Apply(m.Function, append(columns, against)...)
}

func errNoFullTextIndex() error {
	return sqlerr.New(noFullTextIndex, "Can't find FULLTEXT index matching the column list")
}

// matchedColumns binds the list of MATCH, which must be columns of one stored table.
func (b *binder) matchedColumns(list ast.SelectExprs) (columns []*expr.Expr, scan *logical.Scan, _ error) {
	errArguments := sqlerr.New(sqlerr.WrongArguments, "Incorrect arguments to MATCH")
	trees, ok := expressionsOf(list)
	if !ok {
		return nil, nil, errArguments
	}
	for _, tree := range trees {
		e, err := b.node(tree)
		if err != nil {
			return nil, nil, err
		}
		if e.Op != expr.OpColumn {
			return nil, nil, errArguments
		}
		own := b.Columns[e.Column].Scan
		if own == nil {
			return nil, nil, errNoFullTextIndex()
		}
		if scan != nil && own != scan {
			return nil, nil, errArguments
		}
		columns, scan = append(columns, e), own
	}
	return columns, scan, nil
}

func readsRows(e *expr.Expr) (reads bool) {
	e.Walk(func(part *expr.Expr) bool {
		reads = reads || part.Op == expr.OpColumn
		return !reads
	})
	return reads
}
