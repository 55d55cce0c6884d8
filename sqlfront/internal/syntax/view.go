package syntax

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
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
func ViewQuery(statement string, mode Mode) (string, error) {
	r, _, err := read(statement, mode)
	if err != nil {
		return "", err
	}
	query := r.viewQuery()
	for i := query.first; i < query.end; i++ {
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

// markPrefix starts a name that stands for the token whose index follows. The parser's tree has no
// positions, so the tokens that may be stars or tables are marked, and then looked for in the tree.
const markPrefix = "\x00"

func mark(token int) string { return QuoteName(markPrefix + strconv.Itoa(token)) }

func markedToken(name string) (int, bool) {
	digits, marked := strings.CutPrefix(name, markPrefix)
	token, err := strconv.Atoi(digits)
	return token, marked && err == nil
}

// FreezeView returns the query of a CREATE VIEW in a form that keeps its meaning. Each star among its
// results becomes what expand returns for a query that has that star alone. If a database
// is given, tables that name none get that one.
func FreezeView(statement string, mode Mode, database string, expand func(ast.SelectStatement) (string, error)) (string, error) {
	r, _, err := read(statement, mode)
	if err != nil {
		return "", err
	}
	query := r.viewQuery()
	tree, err := r.parseMarked(query, r.mayBeStar)
	if err != nil {
		return "", err
	}
	stars, err := r.expandStars(tree, nil, expand)
	if err != nil {
		return "", err
	}
	tables, err := r.unqualifiedTables(query, database)
	if err != nil {
		return "", err
	}
	r.edits = stars
	for _, token := range tables {
		r.insertBefore(token, QuoteName(database)+".")
	}
	return r.edited(query), nil
}

func (r *reading) mayBeStar(i int) bool {
	return r.text(i) == "*" && r.isAny(i+1, ",", "FROM") && r.text(i-1) != "("
}

// parseMarked parses a query in which some tokens have been replaced by their marks.
func (r *reading) parseMarked(query span, isMarked func(int) bool) (ast.SelectStatement, error) {
	marked := *r
	marked.edits = nil
	for i := query.first; i < query.end; i++ {
		if isMarked(i) {
			marked.replace(i, 1, mark(i))
		}
	}
	s, _, err := Parse(marked.edited(query), r.mode)
	if err != nil {
		return nil, err
	}
	tree, ok := s.AST.(ast.SelectStatement)
	if !ok {
		return nil, syntaxError(r.Text, int(r.tokens[query.first].start))
	}
	return tree, nil
}

// restoreStars turns the marks within a node back into stars.
func restoreStars(node any) {
	Visit(node, func(node any) {
		if block, ok := node.(*ast.Select); ok {
			for i, item := range block.SelectExprs {
				if star, _ := markedStar(item); star != nil {
					block.SelectExprs[i] = star
				}
			}
		}
	})
}

func markedStar(item ast.SelectExpr) (star *ast.StarExpr, token int) {
	if aliased, ok := item.(*ast.AliasedExpr); ok {
		if name, ok := aliased.Expr.(*ast.ColName); ok {
			if token, marked := markedToken(name.Name.String()); marked {
				return &ast.StarExpr{TableName: name.Qualifier}, token
			}
		}
	}
	return nil, 0
}

// expandStars returns the edits for the blocks that give a query its rows. Each of outer is a WITH that they see.
func (r *reading) expandStars(tree ast.SelectStatement, outer []*ast.With, expand func(ast.SelectStatement) (string, error)) (edits []edit, _ error) {
	switch n := tree.(type) {
	case *ast.ParenSelect:
		return r.expandStars(n.Select, outer, expand)
	case *ast.SetOp:
		outer = append(slices.Clip(outer), n.With)
		left, err := r.expandStars(n.Left, outer, expand)
		if err != nil {
			return nil, err
		}
		right, err := r.expandStars(n.Right, outer, expand)
		return append(left, right...), err
	case *ast.Select:
		with := mergeWith(append(slices.Clip(outer), n.With))
		restoreStars([]any{with, n.From})
		for _, item := range n.SelectExprs {
			star, last := markedStar(item)
			if star == nil || last >= len(r.tokens) {
				continue
			}
			list, err := expand(&ast.Select{With: with, SelectExprs: ast.SelectExprs{star}, From: n.From})
			if err != nil {
				return nil, err
			}
			first := last
			for r.text(first-1) == "." {
				first -= 2
			}
			edits = append(edits, edit{start: int(r.tokens[first].start), end: int(r.tokens[last].end), with: " " + list + " "})
		}
	}
	return edits, nil
}

func mergeWith(clauses []*ast.With) (merged *ast.With) {
	for _, with := range clauses {
		if with != nil {
			merged = cmp.Or(merged, &ast.With{})
			merged.Ctes, merged.Recursive = append(merged.Ctes, with.Ctes...), merged.Recursive || with.Recursive
		}
	}
	return merged
}

// unqualifiedTables returns the tokens that name a stored table without its database, unless database is empty.
func (r *reading) unqualifiedTables(query span, database string) (tokens []int, _ error) {
	if database == "" {
		return nil, nil
	}
	plain, err := r.parseMarked(query, func(int) bool { return false })
	if err != nil {
		return nil, err
	}
	names := map[string]bool{}
	eachUnqualified(plain, func(name string) { names[name] = !strings.EqualFold(name, "dual") })
	Visit(plain, func(node any) {
		if common, ok := node.(*ast.CommonTableExpr); ok {
			delete(names, common.As.String())
		}
	})
	marked, err := r.parseMarked(query, func(i int) bool {
		return r.isName(i) && names[r.value(i)] && r.isAny(i-1, "FROM", "JOIN", "STRAIGHT_JOIN", "TABLE", ",", "(") && !r.isAny(i+1, ".", "(")
	})
	if err != nil {
		return nil, err
	}
	eachUnqualified(marked, func(name string) {
		if token, ok := markedToken(name); ok && !slices.Contains(tokens, token) {
			tokens = append(tokens, token)
		}
	})
	return tokens, nil
}

func eachUnqualified(tree ast.SelectStatement, visit func(table string)) {
	Visit(tree, func(node any) {
		if source, ok := node.(*ast.AliasedTableExpr); ok {
			if table, ok := source.Expr.(ast.TableName); ok && table.DbQualifier.IsEmpty() {
				visit(table.Name.String())
			}
		}
	})
}
