package dictionary

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/dolthub/go-mysql-server/sql"

	"github.com/layersql/layersql/engine"
	"github.com/layersql/layersql/sqlfront/internal/accounts"
	"github.com/layersql/layersql/sqlfront/internal/objects"
	"github.com/layersql/layersql/sqlfront/internal/sqlerr"
	"github.com/layersql/layersql/sqlfront/internal/syntax"
	"github.com/layersql/layersql/sqlfront/internal/value"
)

const (
	notView       sqlerr.Code = 1347
	noSuchTrigger sqlerr.Code = 1360
	noSuchEvent   sqlerr.Code = 1539
)

func (s *Source) showCreate(show syntax.Show, name engine.Name) (Shown, error) {
	values, err := s.context(name.Database)
	if err != nil {
		return Shown{}, err
	}
	context := []cell{{"character_set_client", values[0]}, {"collation_connection", values[1]}, {"Database Collation", values[2]}}
	switch show.Subject {
	case syntax.ShowCreateDatabase:
		return s.showCreateDatabase(name.Database, show.IfNotExists)
	case syntax.ShowCreateTrigger:
		return s.showCreateTrigger(name, context)
	case syntax.ShowCreateEvent:
		return s.showCreateEvent(name, context)
	case syntax.ShowCreateProcedure:
		return s.showCreateRoutine(syntax.Procedure, name, context)
	case syntax.ShowCreateFunction:
		return s.showCreateRoutine(syntax.Function, name, context)
	}
	r, err := s.namedRelation(name, "SHOW")
	switch {
	case err != nil:
		return Shown{}, err
	case r.kind == view:
		return s.showCreateView(r, context[:2])
	case show.Subject == syntax.ShowCreateView:
		return Shown{}, sqlerr.New(notView, "'%s' is not VIEW", name)
	}
	return oneRow(cell{"Table", text(r.name.Table)}, cell{"Create Table", s.requoted(s.createTable(r))}), nil
}

// requoted quotes a definition's names as the session asks.
func (s *Source) requoted(definition string) value.Value {
	always, _ := s.Ctx.GetSessionVariable(s.Ctx, "sql_quote_show_create") // It exists.
	return text(syntax.Requote(definition, s.Mode, always != int8(0)))
}

func (s *Source) showCreateDatabase(name string, ifNotExists bool) (Shown, error) {
	id, err := s.databaseCollation(name)
	w := words{"CREATE DATABASE"}
	w.addIf(ifNotExists, "/*!32312 IF NOT EXISTS*/")
	w = append(w, syntax.QuoteName(name), "/*!40100 DEFAULT CHARACTER SET", id.CharacterSet().Name())
	w.addIf(!isImplied(id), "COLLATE", id.Name())
	w = append(w, "*/ /*!80016 DEFAULT ENCRYPTION='N' */")
	return oneRow(cell{"Database", text(name)}, cell{"Create Database", s.requoted(w.String())}), err
}

func (s *Source) showCreateView(r *relation, context []cell) (Shown, error) {
	if err := s.Rights.Require(r.object(), sql.PrivilegeType_ShowView, sql.PrivilegeType_Select); err != nil {
		return Shown{}, err
	}
	spec, query, err := parseView(r)
	if err != nil {
		return Shown{}, err
	}
	var names []string
	for _, column := range spec.Columns {
		names = append(names, column.String())
	}
	query = s.wordedQuery(r, query, false)
	statement := syntax.SpellView(spec, accounts.ParseDefiner(spec.Definer).Quoted(), syntax.QuoteName(r.name.Table), names, query)
	return oneRow(append([]cell{{"View", text(r.name.Table)}, {"Create View", s.requoted(statement)}}, context...)...), nil
}

func (s *Source) showCreateTrigger(name engine.Name, context []cell) (Shown, error) {
	links, err := s.Links.Of(s.Catalog)
	if err != nil {
		return Shown{}, err
	}
	found := links.Trigger(name)
	if found == nil {
		return Shown{}, sqlerr.New(noSuchTrigger, "Trigger does not exist")
	}
	if !s.Rights.Has(accounts.Object{Database: name.Database, Table: found.Table.Table}, sql.PrivilegeType_Trigger) {
		return Shown{}, s.Rights.Denied(accounts.Object{}, "TRIGGER")
	}
	t, err := objects.ParseTrigger(found.Trigger)
	if err != nil {
		return Shown{}, err
	}
	statement := t.Spell(accounts.ParseDefiner(t.Spec.Definer).Quoted())
	return oneRow(slices.Concat(
		[]cell{{"Trigger", text(t.Name)}, {"sql_mode", text(t.SQLMode)}, {"SQL Original Statement", text(statement)}},
		context, []cell{{"Created", instant(t.Created, triggerScale)}},
	)...), nil
}

func (s *Source) showCreateEvent(name engine.Name, context []cell) (Shown, error) {
	if err := s.Rights.Require(accounts.Object{Database: name.Database}, sql.PrivilegeType_Event); err != nil {
		return Shown{}, err
	}
	named, found, err := objects.Events.Get(s.Catalog, name.Database, name.Table)
	if !found {
		return Shown{}, cmp.Or[error](err, sqlerr.New(noSuchEvent, "Unknown event '%s'", name.Table))
	}
	e := named.Definition
	return oneRow(append([]cell{
		{"Event", text(named.Name)}, {"sql_mode", text(e.SQLMode)}, {"time_zone", text(e.TimeZone)},
		{"Create Event", text(createEvent(named.Name, e))},
	}, context...)...), nil
}

func (s *Source) showCreateRoutine(kind syntax.ProgramKind, name engine.Name, context []cell) (Shown, error) {
	r, err := s.routine(kind, name)
	if r == nil {
		return Shown{}, cmp.Or[error](err, sqlerr.New(sqlerr.NoSuchRoutine, "%s %s does not exist", kind, name.Table))
	}
	statement := null
	if s.readsBody(r) {
		statement = text(fmt.Sprintf("CREATE DEFINER=%s %s %s%s\n%s%s",
			r.definer.Quoted(), kind, syntax.QuoteName(r.name.Table), r.text[r.SignatureStart:r.SignatureEnd], r.Traits, r.text[r.BodyStart:]))
	}
	title := string(kind[:1]) + strings.ToLower(string(kind[1:]))
	return oneRow(append([]cell{{title, text(r.name.Table)}, {"sql_mode", text(r.SQLMode)}, {"Create " + title, statement}}, context...)...), nil
}
