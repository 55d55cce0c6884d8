package dictionary

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"
	"time"

	"github.com/dolthub/go-mysql-server/sql"
	ast "github.com/dolthub/vitess/go/vt/sqlparser"

	"github.com/layersql/layersql/engine"
	"github.com/layersql/layersql/sqlfront/internal/accounts"
	"github.com/layersql/layersql/sqlfront/internal/bind/scalar"
	"github.com/layersql/layersql/sqlfront/internal/codec"
	"github.com/layersql/layersql/sqlfront/internal/objects"
	"github.com/layersql/layersql/sqlfront/internal/result"
	"github.com/layersql/layersql/sqlfront/internal/syntax"
	"github.com/layersql/layersql/sqlfront/internal/value"
)

// inContext are the columns that end the tables of stored programs. Their text is kept in UTF-8, whatever the client sent.
var inContext = columns{identifier("CHARACTER_SET_CLIENT"), identifier("COLLATION_CONNECTION"), identifier("DATABASE_COLLATION")}

// context returns the values of inContext. A program's literals take the collation of the connection that runs it.
func (s *Source) context(database string) (row, error) {
	literals := value.DefaultCollation
	if s.Collation.CharacterSet() == literals.CharacterSet() {
		literals = s.Collation
	}
	id, err := s.databaseCollation(database)
	return row{text(literals.CharacterSet().Name()), text(literals.Name()), text(id.Name())}, err
}

func definerText(d accounts.Definer) value.Value { return text(d.User + "@" + d.Host) }

func instant(t time.Time, scale int) value.Value {
	return value.InstantOf(t.Truncate(time.Second / time.Duration(math.Pow10(scale)))).Value()
}

// routine is a procedure or a function.
type routine struct {
	*codec.Procedure
	*syntax.Program
	name    engine.Name
	text    string
	definer accounts.Definer
}

// routine returns nil unless the account sees a routine of this name.
func (s *Source) routine(kind syntax.ProgramKind, name engine.Name) (*routine, error) {
	stored, found, err := objects.Routines(kind).Get(s.Catalog, name.Database, name.Table)
	if !found {
		return nil, err
	}
	parsed, err := objects.Parse(stored.Definition.Statement, stored.Definition.SQLMode)
	if err != nil {
		return nil, fmt.Errorf("%s %s: %w", kind, name, err)
	}
	name.Table = parsed.AST.(*ast.DDL).ProcedureSpec.ProcName.Name.String()
	r := &routine{Procedure: stored.Definition, Program: parsed.Program, name: name, text: parsed.Text}
	r.definer, _ = accounts.DefinerOf(parsed.AST)
	creates := s.Rights.Has(accounts.Object{Database: name.Database}, sql.PrivilegeType_CreateRoutine)
	if !creates && !s.readsBody(r) && !s.Rights.Sees(accounts.Routine(kind, name)) {
		return nil, nil
	}
	return r, nil
}

func (s *Source) readsBody(r *routine) bool {
	return s.Rights.Is(r.definer) || s.Rights.Has(accounts.Object{}, sql.PrivilegeType_Select)
}

func perRoutine(described columns, rowsOf func(*Source, *routine) ([]row, error)) *table {
	return perDatabase(described, func(s *Source, database string, _ filter) (rows []row, _ error) {
		for _, kind := range []syntax.ProgramKind{syntax.Function, syntax.Procedure} {
			for _, name := range objects.Routines(kind).Names(s.Catalog, database) {
				r, err := s.routine(kind, engine.Name{Database: database, Table: name})
				if err != nil {
					return nil, err
				}
				if r == nil {
					continue
				}
				its, err := rowsOf(s, r)
				if err != nil {
					return nil, err
				}
				rows = append(rows, its...)
			}
		}
		return rows, nil
	})
}

// declaredType returns the values of measures, and the type's text.
func (s *Source) declaredType(r *routine, declared *ast.ColumnType) (row, error) {
	id, err := s.databaseCollation(r.name.Database)
	if err != nil {
		return nil, err
	}
	t, err := scalar.ColumnType(declared, id)
	t = codec.Storable(t)
	measured := measure(t)
	if t.IsFloat() && t.Scale == value.FreeScale { // Unlike a column's, it is not NULL.
		measured[slices.IndexFunc(measures, func(c result.Column) bool { return c.Name == "NUMERIC_SCALE" })] = unsigned(0)
	}
	return append(measured, text(t.String())), err
}

var routinesTable = perRoutine(slices.Concat(
	columns{
		identifier("SPECIFIC_NAME"), identifier("ROUTINE_CATALOG"), identifier("ROUTINE_SCHEMA"), identifier("ROUTINE_NAME"),
		varchar("ROUTINE_TYPE", 9),
	},
	measures,
	columns{
		optional(longText("DTD_IDENTIFIER")), varchar("ROUTINE_BODY", 8), optional(longText("ROUTINE_DEFINITION")),
		optional(identifier("EXTERNAL_NAME")), identifier("EXTERNAL_LANGUAGE"), varchar("PARAMETER_STYLE", 3), varchar("IS_DETERMINISTIC", 3),
		varchar("SQL_DATA_ACCESS", 17), optional(identifier("SQL_PATH")), varchar("SECURITY_TYPE", 7),
		timestamp("CREATED", 0), timestamp("LAST_ALTERED", 0), modeColumn, longText("ROUTINE_COMMENT"), definerColumn,
	},
	inContext,
), func(s *Source, r *routine) ([]row, error) {
	context, err := s.context(r.name.Database)
	returns, body, comment := append(row{empty}, make(row, len(measures))...), null, empty
	if r.Returns != nil && err == nil {
		returns, err = s.declaredType(r, r.Returns)
	}
	if s.readsBody(r) {
		body = text(r.text[r.BodyStart:])
	}
	if r.Traits.Comment != nil {
		comment = text(*r.Traits.Comment)
	}
	language := text("SQL")
	return []row{slices.Concat(
		row{text(r.name.Table), catalog, text(r.name.Database), text(r.name.Table), text(r.Kind)},
		returns,
		row{
			language, body, null, language, language, yesOrNo(r.Traits.Deterministic), text(cmp.Or(r.Traits.DataAccess, "CONTAINS SQL")), null,
			text(cmp.Or(r.Traits.Security, "DEFINER")), instant(r.Created, 0), instant(r.Modified, 0), text(r.SQLMode), comment, definerText(r.definer),
		},
		context,
	)}, err
})

var (
	modeColumn    = varchar("SQL_MODE", 520)
	definerColumn = varchar("DEFINER", 288)
)

var parametersTable = perRoutine(slices.Concat(
	columns{
		identifier("SPECIFIC_CATALOG"), identifier("SPECIFIC_SCHEMA"), identifier("SPECIFIC_NAME"), count("ORDINAL_POSITION"),
		optional(varchar("PARAMETER_MODE", 5)), optional(identifier("PARAMETER_NAME")),
	},
	measures, columns{longText("DTD_IDENTIFIER"), varchar("ROUTINE_TYPE", 9)},
), func(s *Source, r *routine) (rows []row, _ error) {
	for position, p := range append([]syntax.Parameter{{Type: r.Returns}}, r.Params...) {
		if p.Type == nil {
			continue
		}
		declared, err := s.declaredType(r, p.Type)
		if err != nil {
			return nil, err
		}
		var mode words
		mode.addIf(p.In, "IN")
		mode.addIf(p.Out, "OUT")
		rows = append(rows, slices.Concat(
			row{catalog, text(r.name.Database), text(r.name.Table), unsigned(position), textOrNull(strings.Join(mode, "")), textOrNull(p.Name)},
			declared, row{text(r.Kind)},
		))
	}
	return rows, nil
})

// triggerScale is the digits of fraction of a trigger's time of creation.
const triggerScale = 2

var triggersTable = perRelation(baseTable, slices.Concat(columns{
	identifier("TRIGGER_CATALOG"), identifier("TRIGGER_SCHEMA"), identifier("TRIGGER_NAME"), varchar("EVENT_MANIPULATION", 6),
	identifier("EVENT_OBJECT_CATALOG"), identifier("EVENT_OBJECT_SCHEMA"), identifier("EVENT_OBJECT_TABLE"), ordinal("ACTION_ORDER"),
	optional(longText("ACTION_CONDITION")), longText("ACTION_STATEMENT"), varchar("ACTION_ORIENTATION", 3), varchar("ACTION_TIMING", 6),
	optional(identifier("ACTION_REFERENCE_OLD_TABLE")), optional(identifier("ACTION_REFERENCE_NEW_TABLE")),
	varchar("ACTION_REFERENCE_OLD_ROW", 3), varchar("ACTION_REFERENCE_NEW_ROW", 3), timestamp("CREATED", triggerScale), modeColumn, definerColumn,
}, inContext), func(s *Source, r *relation) (rows []row, _ error) {
	if !s.Rights.Has(r.object(), sql.PrivilegeType_Trigger) {
		return nil, nil
	}
	triggers, err := objects.FiringOrder(r.stored)
	if len(triggers) == 0 {
		return nil, err
	}
	context, err := s.context(r.name.Database)
	for _, event := range []string{"INSERT", "UPDATE", "DELETE"} {
		for _, timing := range []string{"BEFORE", "AFTER"} {
			order := 0
			for _, t := range triggers {
				if !strings.EqualFold(t.Spec.Event, event) || !strings.EqualFold(t.Spec.Time, timing) {
					continue
				}
				order++
				rows = append(rows, slices.Concat(row{catalog, text(r.name.Database), text(t.Name), text(event)}, r.identity(
					unsigned(order), null, text(t.Body()), text("ROW"), text(timing), null, null, text("OLD"), text("NEW"),
					instant(t.Created, triggerScale), text(t.SQLMode), definerText(accounts.ParseDefiner(t.Spec.Definer)),
				), context))
			}
		}
	}
	return rows, err
})

var viewsTable = perRelation(view|namesOnly, slices.Concat(ofTable, columns{
	optional(longText("VIEW_DEFINITION")), optional(varchar("CHECK_OPTION", 8)), optional(varchar("IS_UPDATABLE", 3)),
	optional(definerColumn), optional(varchar("SECURITY_TYPE", 7)),
}, inContext[:2]), func(s *Source, r *relation) ([]row, error) {
	spec, query, err := parseView(r)
	if err != nil {
		return nil, err
	}
	definer := accounts.ParseDefiner(spec.Definer)
	if !s.Rights.Is(definer) && s.Rights.Require(r.object(), sql.PrivilegeType_ShowView, sql.PrivilegeType_Select) != nil {
		query = ""
	} else {
		query = s.wordedQuery(r, query, true)
	}
	context, err := s.context(r.name.Database)
	return []row{append(r.identity(
		text(query), text(strings.ToUpper(cmp.Or(string(spec.CheckOption), "none"))), yesOrNo(syntax.IsUpdatable(spec)),
		definerText(definer), text(strings.ToUpper(cmp.Or(spec.Security, "definer"))),
	), context[:2]...)}, err
})

func parseView(r *relation) (spec *ast.ViewSpec, query string, _ error) {
	parsed, err := objects.Parse(r.view.Statement, r.view.SQLMode)
	if err != nil {
		return nil, "", fmt.Errorf("view %s: %w", r.name, err)
	}
	query, err = syntax.ViewQuery(parsed.Text, syntax.ParseMode(r.view.SQLMode))
	return parsed.AST.(*ast.DDL).ViewSpec, query, err
}
