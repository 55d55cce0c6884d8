package syntax

import (
	ast "github.com/dolthub/vitess/go/vt/sqlparser"
)

// descent reads, by recursive descent, the statements of stored programs that the
// library's grammar lacks. Expressions, types and ordinary statements within them go
// to [Parse] as texts of their own. After an error it accepts nothing more.
type descent struct {
	*reading
	at int
}

// accept passes over some words if they come next.
func (p *descent) accept(words ...string) bool {
	if p.err != nil || !p.is(p.at, words...) {
		return false
	}
	p.at += len(words)
	return true
}

func (p *descent) expect(words ...string) {
	for _, word := range words {
		if !p.accept(word) {
			p.unexpected(p.at)
		}
	}
}

func (p *descent) expectEnd() {
	if p.at < len(p.tokens) {
		p.unexpected(p.at)
	}
}

// take returns the value of the next token, which must be as expected.
func (p *descent) take(expected bool) string {
	if !expected {
		p.unexpected(p.at)
		return ""
	}
	p.at++
	return p.value(p.at - 1)
}

func (p *descent) name() string   { return p.take(p.isName(p.at) && !p.isReserved(p.at)) }
func (p *descent) quoted() string { return p.take(p.kind(p.at) == String) }

func (p *descent) names() (names []string) {
	for more := true; more; more = p.accept(",") {
		names = append(names, p.take(p.isName(p.at))) // Stored programs may have declared reserved words.
	}
	return names
}

func (p *descent) qualifiedName() TableName {
	first := p.take(p.isName(p.at))
	if p.accept(".") {
		return TableName{first, p.take(p.isName(p.at))}
	}
	return TableName{Name: first}
}

// variable reads the name of a declared variable, or a user variable's with its @.
func (p *descent) variable() string {
	text := p.text(p.at)
	if p.kind(p.at) != Variable || len(text) < 2 || text[1] == '@' {
		return p.name()
	}
	p.at++
	if isQuote(text[1]) {
		return "@" + Unquote(text[1:], p.mode)
	}
	return text
}

// statementEnd returns where the simple statement that is being read ends.
func (p *descent) statementEnd() int { return p.find(span{p.at, len(p.tokens)}, ";") }

// parseUpTo parses the tokens before end, between two texts. It returns nil after an error.
func (p *descent) parseUpTo(end int, before, after string) *Statement {
	if p.err != nil || end <= p.at {
		p.unexpected(p.at)
		return nil
	}
	s, _, err := Parse(before+p.Text[p.tokens[p.at].start:p.tokens[end-1].end]+after, p.mode)
	if err != nil {
		p.fail(err)
	}
	p.at = end
	return s
}

// expression reads one, which ends with its statement or before one of some words.
func (p *descent) expression(ends ...string) ast.Expr {
	return p.expressionUpTo(p.endOfExpression(span{p.at, len(p.tokens)}, ends...))
}

func (p *descent) expressionUpTo(end int) ast.Expr {
	s := p.parseUpTo(end, "SELECT (", ")")
	if s == nil {
		return nil
	}
	if query, ok := s.AST.(*ast.Select); ok && len(query.SelectExprs) == 1 {
		if item, ok := query.SelectExprs[0].(*ast.AliasedExpr); ok {
			return item.Expr
		}
	}
	p.unexpected(end)
	return nil
}

func (p *descent) dataType() *ast.ColumnType {
	s := p.parseUpTo(min(p.typeEnd(p.at), len(p.tokens)), "CREATE TABLE t (c ", ")")
	if s == nil {
		return nil
	}
	if create, ok := s.AST.(*ast.DDL); ok && create.TableSpec != nil && len(create.TableSpec.Columns) == 1 {
		return &create.TableSpec.Columns[0].Type
	}
	p.unexpected(p.at - 1)
	return nil
}
