package objects

import (
	"fmt"
	"slices"
	"strings"

	"github.com/dolthub/go-mysql-server/sql"
	ast "github.com/dolthub/vitess/go/vt/sqlparser"

	"github.com/layersql/layersql/engine"
	"github.com/layersql/layersql/sqlfront/internal/codec"
	"github.com/layersql/layersql/sqlfront/internal/sqlerr"
	"github.com/layersql/layersql/sqlfront/internal/syntax"
)

// Routines returns the namespace of procedures, or that of functions.
func Routines(kind syntax.ProgramKind) Kind[codec.Procedure] {
	if kind == syntax.Function {
		return Functions
	}
	return Procedures
}

// ProgramLock returns the name to lock for a stored program. Each kind has its own names, which no table can have.
func ProgramLock(kind syntax.ProgramKind, name engine.Name) engine.Name {
	name.Table = "\x00" + strings.ToLower(string(kind)) + " " + name.Table
	return name
}

// Parse reads the stored statement that defines a view or a program. Its AST is an *ast.DDL.
func Parse(statement codec.Text, sqlMode string) (*syntax.Statement, error) {
	s, _, err := syntax.Parse(string(statement), syntax.ParseMode(sqlMode))
	if err != nil {
		return nil, err
	}
	if definition, ok := s.AST.(*ast.DDL); !ok || definition.ViewSpec == nil && s.Program == nil {
		return nil, sqlerr.New(sqlerr.Damaged, "A stored definition is damaged: %.200s", statement)
	}
	return s, nil
}

// ParsedTrigger is a trigger with its statement read.
type ParsedTrigger struct {
	codec.Trigger
	Parsed *syntax.Statement
	Spec   *ast.TriggerSpec
}

// ParseTrigger reads a trigger's statement.
func ParseTrigger(trigger codec.Trigger) (ParsedTrigger, error) {
	parsed, err := Parse(trigger.Statement, trigger.SQLMode)
	if err != nil {
		return ParsedTrigger{}, fmt.Errorf("trigger %s: %w", trigger.Name, err)
	}
	return ParsedTrigger{trigger, parsed, parsed.AST.(*ast.DDL).TriggerSpec}, nil
}

// FiringOrder returns a table's triggers in order of creation, but for those that FOLLOWS or PRECEDES has placed.
func FiringOrder(table *engine.Table) (ordered []ParsedTrigger, _ error) {
	triggers, err := TriggersOf(table)
	if err != nil {
		return nil, err
	}
	for _, trigger := range triggers {
		parsed, err := ParseTrigger(trigger)
		if err != nil {
			return nil, err
		}
		spec, position := parsed.Spec, len(ordered)
		if spec.Order != nil {
			other := slices.IndexFunc(ordered, func(t ParsedTrigger) bool { return SameName(t.Name, spec.Order.OtherTriggerName) })
			if other >= 0 && strings.EqualFold(spec.Order.PrecedesOrFollows, ast.PrecedesStr) {
				position = other
			} else if other >= 0 {
				position = other + 1
			}
		}
		ordered = slices.Insert(ordered, position, parsed)
	}
	return ordered, nil
}

// Body returns the text of the trigger's body.
func (t ParsedTrigger) Body() string { return t.Parsed.Text[t.Parsed.Program.BodyStart:] }

// Spell returns the statement that would create the trigger last of its kind. The definer is quoted.
func (t ParsedTrigger) Spell(definer string) string {
	return fmt.Sprintf("CREATE DEFINER=%s TRIGGER %s %s %s ON %s FOR EACH ROW %s", definer, syntax.QuoteName(t.Name),
		strings.ToUpper(t.Spec.Time), strings.ToUpper(t.Spec.Event), syntax.QuoteName(t.Parsed.AST.(*ast.DDL).Table.Name.String()), t.Body())
}

// CollationOf returns a database's default for new tables.
func CollationOf(database engine.Database) (sql.CollationID, error) {
	definition, err := codec.Unmarshal[codec.Database](database.Definition)
	if err != nil {
		return 0, fmt.Errorf("database %s: %w", database.Name, err)
	}
	return sql.ParseCollation("", definition.Collation, false)
}
