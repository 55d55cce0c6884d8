package syntax

import (
	"strings"

	ast "github.com/dolthub/vitess/go/vt/sqlparser"

	"github.com/layersql/layersql/sqlfront/internal/sqlerr"
)

const labelMismatch sqlerr.Code = 1310

// Step is a statement of a stored program: a [*Statement], or one of the types below.
type Step interface{ step() }

// Block is BEGIN ... END. Its steps start with its declarations.
type Block struct {
	Label string
	Steps []Step
}

// DeclareVariables declares variables of one type. Default may be nil.
type DeclareVariables struct {
	Names   []string
	Type    *ast.ColumnType
	Default ast.Expr
}

// DeclareCondition names an error number or an SQLSTATE.
type DeclareCondition struct {
	Name      string
	Condition Condition
}

// DeclareCursor names a query.
type DeclareCursor struct {
	Name  string
	Query *Statement
}

// DeclareHandler says what to do about some conditions.
type DeclareHandler struct {
	Exits      bool
	Conditions []Condition
	Body       Step
}

// Choice is IF or CASE. Only a CASE can have an Operand.
type Choice struct {
	IsCase   bool
	Operand  ast.Expr
	Branches []Branch
	Else     []Step
}

// Branch is one arm of a Choice.
type Branch struct {
	When ast.Expr
	Then []Step
}

// Loop is LOOP, WHILE or REPEAT. It has at most one of the two conditions.
type Loop struct {
	Label        string
	While, Until ast.Expr
	Steps        []Step
}

// Jump is LEAVE or ITERATE.
type Jump struct {
	Iterates bool
	Label    string
}

// Return ends a function.
type Return struct{ Value ast.Expr }

// OpenCursor is OPEN.
type OpenCursor struct{ Name string }

// CloseCursor is CLOSE.
type CloseCursor struct{ Name string }

// Fetch reads a cursor's next row.
type Fetch struct {
	Cursor string
	Into   []string
}

func (*Statement) step()       {}
func (Block) step()            {}
func (DeclareVariables) step() {}
func (DeclareCondition) step() {}
func (DeclareCursor) step()    {}
func (DeclareHandler) step()   {}
func (Choice) step()           {}
func (Loop) step()             {}
func (Jump) step()             {}
func (Return) step()           {}
func (OpenCursor) step()       {}
func (CloseCursor) step()      {}
func (Fetch) step()            {}

// step reads any statement but a declaration. [reading.enterBlocks] has bounded their depth.
func (p *descent) step() Step {
	label := ""
	if p.text(p.at+1) == ":" {
		label = p.name()
		p.expect(":")
	}
	switch {
	case p.accept("BEGIN"):
		return p.block(label)
	case p.isAny(p.at, "LOOP", "WHILE", "REPEAT"):
		return p.loop(label)
	case label != "":
		p.unexpected(p.at)
		return nil
	case p.accept("IF"):
		return p.choice(Choice{}, "IF", "ELSEIF")
	case p.accept("CASE"):
		c := Choice{IsCase: true}
		if !p.is(p.at, "WHEN") {
			c.Operand = p.expression("WHEN")
		}
		p.expect("WHEN")
		return p.choice(c, "CASE", "WHEN")
	case p.accept("LEAVE"):
		return Jump{Label: p.name()}
	case p.accept("ITERATE"):
		return Jump{Iterates: true, Label: p.name()}
	case p.accept("RETURN"):
		return Return{p.expression()}
	case p.accept("OPEN"):
		return OpenCursor{p.name()}
	case p.accept("CLOSE"):
		return CloseCursor{p.name()}
	case p.accept("FETCH", "NEXT", "FROM"), p.accept("FETCH", "FROM"), p.accept("FETCH"):
		cursor := p.name()
		p.expect("INTO")
		return Fetch{cursor, p.names()}
	}
	return p.parseUpTo(p.statementEnd(), "", "")
}

// steps reads one statement or more, up to a word that ends a list of them.
func (p *descent) steps() (steps []Step) {
	for more := true; more && p.err == nil; more = !p.isAny(p.at, "END", "ELSE", "ELSEIF", "WHEN", "UNTIL") {
		steps = append(steps, p.step())
		p.expect(";")
	}
	return steps
}

func (p *descent) block(label string) Block {
	b := Block{Label: label}
	for p.accept("DECLARE") {
		b.Steps = append(b.Steps, p.declaration())
		p.expect(";")
	}
	if !p.is(p.at, "END") {
		b.Steps = append(b.Steps, p.steps()...)
	}
	p.expect("END")
	p.endLabel(label)
	return b
}

func (p *descent) endLabel(label string) {
	if label == "" || !p.isName(p.at) {
		return
	}
	if name := p.name(); !strings.EqualFold(name, label) {
		p.fail(sqlerr.New(labelMismatch, "End-label %s without match", name))
	}
}

func (p *descent) loop(label string) Loop {
	l, word := Loop{Label: label}, strings.ToUpper(p.take(true))
	if word == "WHILE" {
		l.While = p.expression("DO")
		p.expect("DO")
	}
	l.Steps = p.steps()
	if word == "REPEAT" {
		p.expect("UNTIL")
		l.Until = p.expression("END")
	}
	p.expect("END", word)
	p.endLabel(label)
	return l
}

// choice reads from the first condition on. Each later one follows the word next.
func (p *descent) choice(c Choice, word, next string) Choice {
	for more := true; more; more = p.accept(next) {
		when := p.expression("THEN")
		p.expect("THEN")
		c.Branches = append(c.Branches, Branch{when, p.steps()})
	}
	if p.accept("ELSE") {
		c.Else = p.steps()
	}
	p.expect("END", word)
	return c
}

func (p *descent) declaration() Step {
	if p.isAny(p.at, "CONTINUE", "EXIT") {
		h := DeclareHandler{Exits: p.is(p.at, "EXIT")}
		p.at++
		p.expect("HANDLER", "FOR")
		for more := true; more; more = p.accept(",") {
			h.Conditions = append(h.Conditions, p.condition())
		}
		h.Body = p.step()
		return h
	}
	switch names := p.names(); {
	case len(names) == 1 && p.accept("CONDITION", "FOR"):
		if !p.is(p.at, "SQLSTATE") && p.kind(p.at) != Integer {
			p.unexpected(p.at)
		}
		return DeclareCondition{names[0], p.condition()}
	case len(names) == 1 && p.accept("CURSOR", "FOR"):
		return DeclareCursor{names[0], p.parseUpTo(p.statementEnd(), "", "")}
	default:
		v := DeclareVariables{Names: names, Type: p.dataType()}
		if p.accept("DEFAULT") {
			v.Default = p.expression()
		}
		return v
	}
}
