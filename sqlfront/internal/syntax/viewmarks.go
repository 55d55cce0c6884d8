package syntax

import (
	"slices"
	"strconv"
	"strings"

	ast "github.com/dolthub/vitess/go/vt/sqlparser"
)

// markPrefix starts a name that stands for the token whose index follows. The parser's tree has no
// positions, so the tokens that may be columns, stars or tables are marked, and then looked for in the tree.
const markPrefix = "\x00"

func mark(token int) string { return QuoteName(markPrefix + strconv.Itoa(token)) }

func markedToken(name string) (int, bool) {
	digits, marked := strings.CutPrefix(name, markPrefix)
	token, err := strconv.Atoi(digits)
	return token, marked && err == nil
}

func (r *reading) tokensThat(matches func(int) bool) (tokens []int) {
	for i := range r.tokens {
		if matches(i) {
			tokens = append(tokens, i)
		}
	}
	return tokens
}

// parseEdited parses a copy of a query, to which change has made edits.
func (r *reading) parseEdited(change func(*reading)) (ast.SelectStatement, error) {
	edited := *r
	edited.edits = nil
	change(&edited)
	s, _, err := Parse(edited.respelled(), r.mode)
	if err != nil {
		return nil, err
	}
	tree, ok := s.AST.(ast.SelectStatement)
	if !ok {
		return nil, syntaxError(r.Text, 0)
	}
	return tree, nil
}

// parseMarked parses a query in which some tokens have been replaced by their marks.
func (r *reading) parseMarked(tokens []int) (ast.SelectStatement, error) {
	return r.parseEdited(func(marked *reading) {
		for _, i := range tokens {
			marked.replace(i, 1, " "+mark(i)+" ")
		}
	})
}

// nodesOf lists a tree's nodes of one type, in an order that depends on its shape alone.
func nodesOf[T any](tree ast.SelectStatement) (nodes []T) {
	Visit(tree, func(node any) {
		if n, ok := node.(T); ok {
			nodes = append(nodes, n)
		}
	})
	return nodes
}

// namesAndStars lists the nodes of a tree that a marked token turns into a column's name.
func namesAndStars(tree ast.SelectStatement) (nodes []any) {
	Visit(tree, func(node any) {
		switch node.(type) {
		case *ast.ColName, *ast.StarExpr:
			nodes = append(nodes, node)
		}
	})
	return nodes
}

// locate finds the nodes, among the namesAndStars of a query, that some tokens gave. A token
// that is a keyword where it stands, as DAY may be, spoils the parse and is left out by halving.
func (r *reading) locate(nodes []any, tokens []int, found map[int]any) {
	tree, err := r.parseMarked(tokens)
	marked := namesAndStars(tree)
	if err != nil || len(marked) != len(nodes) {
		if half := len(tokens) / 2; half > 0 {
			r.locate(nodes, tokens[:half], found)
			r.locate(nodes, tokens[half:], found)
		}
		return
	}
	for i, node := range marked {
		if name, ok := node.(*ast.ColName); ok {
			if token, ok := markedToken(name.Name.String()); ok {
				found[token] = nodes[i]
			}
		}
	}
}

// unqualifiedTables returns the tokens that name a stored table without its database, unless database is empty.
func (r *reading) unqualifiedTables(plain ast.SelectStatement, database string) (tokens []int, _ error) {
	if database == "" {
		return nil, nil
	}
	names := map[string]bool{}
	eachUnqualified(plain, func(name string) { names[name] = !strings.EqualFold(name, "dual") })
	Visit(plain, func(node any) {
		if common, ok := node.(*ast.CommonTableExpr); ok {
			delete(names, common.As.String())
		}
	})
	marked, err := r.parseMarked(r.tokensThat(func(i int) bool {
		return r.isName(i) && names[r.value(i)] && r.isAny(i-1, "FROM", "JOIN", "STRAIGHT_JOIN", "TABLE", ",", "(") && !r.isAny(i+1, ".", "(")
	}))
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
