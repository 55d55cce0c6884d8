package syntax

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	ast "github.com/dolthub/vitess/go/vt/sqlparser"
)

// SpellView returns a CREATE VIEW in the form that MySQL shows. The definer and the name are quoted.
func SpellView(spec *ast.ViewSpec, definer, name string, columns []string, query string) string {
	if columns != nil {
		name += " (" + QuoteNames(columns, ",") + ")"
	}
	if spec.CheckOption != ast.ViewCheckOptionUnspecified {
		query += " WITH " + strings.ToUpper(string(spec.CheckOption)) + " CHECK OPTION"
	}
	return fmt.Sprintf("CREATE ALGORITHM=%s DEFINER=%s SQL SECURITY %s VIEW %s AS %s",
		strings.ToUpper(cmp.Or(spec.Algorithm, "undefined")), definer, strings.ToUpper(cmp.Or(spec.Security, "definer")), name, query)
}

// IsUpdatable reports whether each row of a view is a row of its tables, as far as its own text tells.
func IsUpdatable(spec *ast.ViewSpec) bool {
	query := spec.ViewExpr
	for inner, ok := query.(*ast.ParenSelect); ok; inner, ok = query.(*ast.ParenSelect) {
		query = inner.Select
	}
	block, ok := query.(*ast.Select)
	if !ok || strings.EqualFold(spec.Algorithm, "temptable") || block.QueryOpts.Distinct || len(block.GroupBy) > 0 ||
		block.Having != nil || block.Limit != nil {
		return false
	}
	folds := false
	_ = ast.Walk(func(node ast.SQLNode) (bool, error) { // The visitor never fails.
		switch n := node.(type) {
		case *ast.Subquery:
			return false, nil
		case *ast.GroupConcatExpr:
			folds = true
		case *ast.FuncExpr:
			folds = folds || n.Over != nil || n.IsAggregate()
		}
		return true, nil
	}, block.SelectExprs)
	return !folds && slices.ContainsFunc(AppendSources(nil, block.From...), func(source *ast.AliasedTableExpr) bool {
		table, named := source.Expr.(ast.TableName)
		return named && !strings.EqualFold(table.Name.String(), "dual")
	})
}

// viewQuery returns the tokens of the query of a CREATE VIEW.
func (r *reading) viewQuery() span {
	end := len(r.tokens)
	if r.is(end-2, "CHECK", "OPTION") {
		for end -= 2; end > 0 && !r.is(end, "WITH"); {
			end--
		}
	}
	return span{r.find(span{r.objectWord(0) + 2, end}, "AS") + 1, end}
}

// ViewQuery returns the query of a CREATE VIEW, spelled so that it means the same in the default mode.
// It has no comments, since a dump encloses it in one.
func ViewQuery(statement string, mode Mode) (string, error) {
	r, _, err := read(statement, mode)
	if err != nil {
		return "", err
	}
	query := r.viewQuery()
	for i := query.first; i < query.end; i++ {
		if start, end := int(r.tokens[i-1].end), int(r.tokens[i].start); strings.TrimSpace(r.Text[start:end]) != "" {
			r.edits = append(r.edits, edit{start: start, end: end, with: " "})
		}
		if r.kind(i) == QuotedName && mode.AnsiQuotes {
			r.replace(i, 1, QuoteName(r.value(i)))
		} else if r.kind(i) == String && mode.NoBackslashEscapes {
			r.replace(i, 1, QuoteString(r.value(i)))
		}
	}
	return r.edited(query), nil
}

// edited returns the text of some tokens, with the edits made. It may be called once.
func (r *reading) edited(s span) string {
	r.replace(0, s.first, "")
	r.replace(s.end, len(r.tokens)-s.end, "")
	r.Text = r.Text[:r.tokens[len(r.tokens)-1].end]
	r.edits = append(r.edits, edit{end: int(r.tokens[0].start)})
	return strings.TrimSpace(r.respelled())
}
