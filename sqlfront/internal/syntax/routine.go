package syntax

import (
	"strings"

	ast "github.com/dolthub/vitess/go/vt/sqlparser"
)

// ProgramKind says what a stored program is. It is the keyword.
type ProgramKind string

// The kinds of stored program.
const (
	Procedure ProgramKind = "PROCEDURE"
	Function  ProgramKind = "FUNCTION"
	Trigger   ProgramKind = "TRIGGER"
	Event     ProgramKind = "EVENT"
)

// Program is what a statement that defines a stored program carries beside its tree.
// The tree has the header and an empty body, and shows a function as a procedure.
type Program struct {
	Kind   ProgramKind
	Params []Parameter
	// Returns is the type of a function's value.
	Returns *ast.ColumnType
	Traits  Traits
	Body    Step
	// Offsets in the statement's text: the characteristics stand between the last two.
	SignatureStart, SignatureEnd, BodyStart int
}

// Parameter is one of a routine's.
type Parameter struct {
	Name    string
	In, Out bool
	Type    *ast.ColumnType
}

// Traits are the characteristics of a routine. Those that were not given are empty.
type Traits struct {
	Deterministic bool
	DataAccess    string // CONTAINS SQL, NO SQL, READS SQL DATA or MODIFIES SQL DATA
	Security      string // DEFINER or INVOKER
	Comment       *string
}

// String spells the traits as SHOW CREATE does, each on a line, without those that are the default.
func (t Traits) String() string {
	var lines strings.Builder
	add := func(applies bool, trait string) {
		if applies {
			lines.WriteString("    " + trait + "\n")
		}
	}
	add(t.DataAccess != "" && t.DataAccess != "CONTAINS SQL", t.DataAccess)
	add(t.Deterministic, "DETERMINISTIC")
	add(t.Security == "INVOKER", "SQL SECURITY INVOKER")
	if t.Comment != nil {
		add(*t.Comment != "", "COMMENT "+QuoteString(*t.Comment))
	}
	return lines.String()
}

// AlterRoutine is ALTER PROCEDURE or ALTER FUNCTION.
type AlterRoutine struct {
	Kind   ProgramKind
	Name   TableName
	Traits Traits
}

// DropRoutine is DROP PROCEDURE or DROP FUNCTION.
type DropRoutine struct {
	Kind     ProgramKind
	Name     TableName
	IfExists bool
}

func (AlterRoutine) command() {}
func (DropRoutine) command()  {}

func (r *reading) programKind(i int) ProgramKind { return ProgramKind(strings.ToUpper(r.text(i))) }

// routineCommand returns the statement as a command about a routine, if it is one.
func (r *reading) routineCommand() Command {
	const object = 1
	if !r.isAny(0, "ALTER", "DROP") || !r.isAny(object, "PROCEDURE", "FUNCTION") {
		return nil
	}
	p := &descent{reading: r, at: object + 1}
	defer p.expectEnd()
	switch kind := r.programKind(object); {
	case r.is(0, "DROP"):
		ifExists := p.accept("IF", "EXISTS")
		return DropRoutine{kind, p.qualifiedName(), ifExists}
	default:
		return AlterRoutine{kind, p.qualifiedName(), p.traits(false)}
	}
}

// parseProgram reads a statement that defines a stored program. The library's parser
// gets the header alone, since its grammar lacks much of what a body may hold.
func (r *reading) parseProgram() {
	object := r.objectWord(0)
	program := &Program{Kind: r.programKind(object), BodyStart: int(r.tokens[r.body].start)}
	p, headerEnd := &descent{reading: r, at: r.body}, r.body
	isRoutine := program.Kind == Procedure || program.Kind == Function
	if isRoutine {
		headerEnd = r.find(span{object, r.body}, "(")
		p.at = headerEnd
		p.signature(program)
		r.replace(object, 1, string(Procedure))
	}
	program.Body = p.step()
	p.expectEnd()
	if r.err != nil {
		return
	}

	text, bodyEnd := r.Text, int(r.tokens[len(r.tokens)-1].end)
	r.Text, r.tokens = text[:r.tokens[headerEnd].start], r.tokens[:headerEnd]
	if isRoutine {
		r.insertBefore(headerEnd, " ()")
	}
	r.insertBefore(headerEnd, " BEGIN END")
	r.parse()
	r.Text, r.Program = text, program
	if definition, ok := r.AST.(*ast.DDL); ok {
		definition.SubStatementPositionStart, definition.SubStatementPositionEnd = program.BodyStart, bodyEnd
		if isRoutine {
			definition.ProcedureSpec.Characteristics = program.Traits.library()
		}
	}
}

// library returns the traits as the library's tree has them.
func (t Traits) library() (list []ast.Characteristic) {
	add := func(applies bool, trait ast.CharacteristicValue) {
		if applies {
			list = append(list, ast.Characteristic{Type: trait})
		}
	}
	add(t.Deterministic, ast.CharacteristicValue_Deterministic)
	add(t.DataAccess == "NO SQL", ast.CharacteristicValue_NoSql)
	add(t.DataAccess == "READS SQL DATA", ast.CharacteristicValue_ReadsSqlData)
	add(t.DataAccess == "MODIFIES SQL DATA", ast.CharacteristicValue_ModifiesSqlData)
	add(t.Security == "INVOKER", ast.CharacteristicValue_SqlSecurityInvoker)
	if t.Comment != nil {
		list = append(list, ast.Characteristic{Type: ast.CharacteristicValue_Comment, Comment: *t.Comment})
	}
	return list
}

// signature reads all that stands between a routine's name and its body.
func (p *descent) signature(program *Program) {
	start := p.at
	p.expect("(")
	for more := p.text(p.at) != ")"; more; more = p.accept(",") {
		param := Parameter{In: true}
		if program.Kind == Procedure && p.isAny(p.at, "IN", "OUT", "INOUT") {
			param.In, param.Out = !p.is(p.at, "OUT"), !p.is(p.at, "IN")
			p.at++
		}
		param.Name, param.Type = p.name(), p.dataType()
		program.Params = append(program.Params, param)
	}
	p.expect(")")
	if program.Kind == Function {
		p.expect("RETURNS")
		program.Returns = p.dataType()
	}
	if p.err == nil {
		program.SignatureStart, program.SignatureEnd = int(p.tokens[start].start), int(p.tokens[p.at-1].end)
	}
	program.Traits = p.traits(true)
}

func (p *descent) traits(defining bool) (t Traits) {
	for p.text(p.at+1) != ":" {
		start := p.at
		switch {
		case p.accept("LANGUAGE", "SQL"):
		case defining && p.accept("DETERMINISTIC"):
			t.Deterministic = true
		case defining && p.accept("NOT", "DETERMINISTIC"):
			t.Deterministic = false
		case p.accept("SQL", "SECURITY", "DEFINER"), p.accept("SQL", "SECURITY", "INVOKER"):
			t.Security = strings.ToUpper(p.text(p.at - 1))
		case p.accept("CONTAINS", "SQL"), p.accept("NO", "SQL"):
			t.DataAccess = strings.ToUpper(p.text(start)) + " SQL"
		case p.accept("READS", "SQL", "DATA"), p.accept("MODIFIES", "SQL", "DATA"):
			t.DataAccess = strings.ToUpper(p.text(start)) + " SQL DATA"
		case p.accept("COMMENT"):
			t.Comment = new(p.quoted())
		default:
			return t
		}
	}
	return t
}
