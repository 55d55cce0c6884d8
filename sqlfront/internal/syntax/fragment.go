package syntax

import ast "github.com/dolthub/vitess/go/vt/sqlparser"

// ParseExpression reads a text that is one expression.
func ParseExpression(text string, mode Mode) (ast.Expr, error) {
	s, rest, err := Parse("SELECT 1 FROM t WHERE "+text, mode)
	if err != nil {
		return nil, err
	}
	query, ok := s.AST.(*ast.Select)
	if !ok || rest != "" || query.GroupBy != nil || query.Having != nil || query.OrderBy != nil || query.Limit != nil || query.Into != nil {
		return nil, syntaxError(text, 0)
	}
	return query.Where.Expr, nil
}

// source returns the user's text of some tokens.
func (r *reading) source(s span) string {
	if s.first >= min(s.end, len(r.tokens)) {
		return ""
	}
	return r.Text[r.tokens[s.first].start:r.tokens[min(s.end, len(r.tokens))-1].end]
}

// expression parses some tokens on their own.
func (r *reading) expression(s span) ast.Expr {
	e, err := ParseExpression(r.source(s), r.mode)
	if err != nil {
		r.fail(err)
	}
	return e
}

// IsLiteral reports whether an expression is a literal, with any sign or character set before it.
func IsLiteral(e ast.Expr) bool {
	switch n := e.(type) {
	case *ast.SQLVal:
		return n.Type != ast.ValArg
	case *ast.NullVal, ast.BoolVal:
		return true
	case *ast.UnaryExpr:
		return IsLiteral(n.Expr)
	}
	return false
}

// ParsePlainQuery parses a query whose tree says just what its text does, with nothing respelled.
func ParsePlainQuery(text string, mode Mode) (ast.SelectStatement, bool) {
	r, rest, err := read(text, mode)
	if err != nil || rest != "" || len(r.marks) > 0 {
		return nil, false
	}
	r.parse()
	tree, ok := r.AST.(ast.SelectStatement)
	return tree, ok && r.err == nil && len(r.edits)+len(r.repairs) == 0
}
