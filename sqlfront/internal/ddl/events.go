package ddl

import (
	"cmp"
	"strings"
	"time"

	"github.com/dolthub/go-mysql-server/sql"
	ast "github.com/dolthub/vitess/go/vt/sqlparser"

	"github.com/layersql/layersql/engine"
	"github.com/layersql/layersql/sqlfront/internal/codec"
	"github.com/layersql/layersql/sqlfront/internal/objects"
	"github.com/layersql/layersql/sqlfront/internal/sqlerr"
	"github.com/layersql/layersql/sqlfront/internal/syntax"
	"github.com/layersql/layersql/sqlfront/internal/value"
)

// defineEvent is CREATE, ALTER or DROP EVENT.
func (r *run) defineEvent(s *ast.DDL) error {
	spec := s.EventSpec
	name, event, err := r.lockEvent(spec.EventName)
	switch {
	case err != nil:
		return err
	case s.Action == ast.CreateStr && event != nil:
		return r.excuse(s.IfNotExists || spec.IfNotExists, errEventExists(name))
	case s.Action == ast.CreateStr:
		return r.createEvent(name, spec)
	case event == nil && s.IfExists:
		return r.excuse(true, sqlerr.New(sqlerr.NoSuchRoutine, "Event %s does not exist", name.Table))
	case event == nil:
		return sqlerr.New(noSuchEvent, "Unknown event '%s'", name.Table)
	}
	if err := objects.Events.Delete(r.Txn.Engine(), name.Database, name.Table); err != nil || s.Action == ast.DropStr {
		return err
	}
	return r.alterEvent(name, event, spec)
}

// lockEvent returns a name that the session may use for an event, and the event that has it, if any.
func (r *run) lockEvent(given ast.EventName) (engine.Name, *codec.Event, error) {
	name, err := r.programName(given.Qualifier.String(), given.Name.String())
	if err == nil {
		err = r.require(engine.Name{Database: name.Database}, sql.PrivilegeType_Event)
	}
	if err == nil {
		err = r.lockProgram(syntax.Event, name)
	}
	if err != nil {
		return name, nil, err
	}
	stored, _, err := objects.Events.Get(r.catalog(), name.Database, name.Table)
	name.Table = cmp.Or(stored.Name, name.Table)
	return name, stored.Definition, err
}

func errEventExists(name engine.Name) error {
	return sqlerr.New(eventExists, "Event '%s' already exists", name.Table)
}

func (r *run) createEvent(name engine.Name, spec *ast.EventSpec) error {
	if err := r.claimProgram(syntax.Event, name); err != nil {
		return err
	}
	event := &codec.Event{Status: codec.Enabled, Created: r.Env.Now.UTC()}
	if err := r.editEvent(name, event, spec); err != nil {
		return err
	}
	if r.isOver(event) && !event.Preserve {
		r.note(sqlerr.New(eventDroppedAtOnce, "Event execution time is in the past and ON COMPLETION NOT PRESERVE is set. "+
			"The event was dropped immediately after creation."))
		return nil
	}
	return r.storeEvent(name, event, spec)
}

func (r *run) alterEvent(name engine.Name, event *codec.Event, spec *ast.EventSpec) error {
	if !spec.RenameName.IsEmpty() {
		to, other, err := r.lockEvent(spec.RenameName)
		switch {
		case err != nil:
			return err
		case sameTable(to, name):
			return sqlerr.New(sameEventName, "Same old and new event name")
		case other != nil:
			return errEventExists(to)
		}
		if err := r.claimProgram(syntax.Event, to); err != nil {
			return err
		}
		name = to
	}
	if err := r.editEvent(name, event, spec); err != nil {
		return err
	}
	if spec.OnSchedule != nil && r.isOver(event) && !event.Preserve {
		return sqlerr.New(eventAlteredToPast, "Event execution time is in the past and ON COMPLETION NOT PRESERVE is set. "+
			"The event was not changed. Specify a time in the future.")
	}
	return r.storeEvent(name, event, spec)
}

func (r *run) storeEvent(name engine.Name, event *codec.Event, spec *ast.EventSpec) error {
	if spec.OnSchedule != nil && r.isOver(event) && (spec.Status == ast.EventStatus_Undefined || event.Status == codec.Enabled) {
		r.note(sqlerr.New(eventDisabled, "Event execution time is in the past. Event has been disabled"))
		event.Status = codec.Disabled
	}
	return objects.Events.Put(r.Txn.Engine(), name.Database, name.Table, event)
}

// now is when the statement began, in the whole seconds that events count.
func (r *run) now() time.Time { return r.Env.Now.UTC().Truncate(time.Second) }

func (r *run) isOver(event *codec.Event) bool {
	last := cmp.Or(event.At, event.Ends)
	return !last.IsZero() && last.Before(r.now())
}

// editEvent applies the clauses that a statement has. Whoever changes an event becomes its definer.
func (r *run) editEvent(name engine.Name, event *codec.Event, spec *ast.EventSpec) error {
	definer, err := r.Accounts.DefinerFor(r.ctx, spec.Definer)
	if err != nil {
		return err
	}
	event.Definer, event.Altered = definer.Quoted(), r.now()
	if program := r.statement.Program; program != nil {
		if err := r.compile(name); err != nil {
			return err
		}
		event.Body, event.SQLMode = codec.Text(r.statement.Text[program.BodyStart:]), r.variable("sql_mode")
	}
	if spec.OnCompletionPreserve != ast.EventOnCompletion_Undefined {
		event.Preserve = spec.OnCompletionPreserve == ast.EventOnCompletion_Preserve
	}
	if spec.Status != ast.EventStatus_Undefined {
		event.Status = strings.ToUpper(string(spec.Status))
	}
	if spec.Status == ast.EventStatus_DisableOnSlave {
		const deprecated = 1287
		r.ctx.Warn(deprecated, "'DISABLE ON SLAVE' is deprecated and will be removed in a future release")
	}
	if spec.Comment != nil {
		event.Comment = codec.Text(spec.Comment.Val)
	}
	if spec.OnSchedule == nil {
		return nil
	}
	return r.schedule(event, spec.OnSchedule)
}

func (r *run) schedule(event *codec.Event, spec *ast.EventScheduleSpec) (err error) {
	event.At, event.Every, event.Starts, event.Ends = time.Time{}, "", time.Time{}, time.Time{}
	event.TimeZone = r.variable("time_zone")
	if spec.At != nil {
		event.At, err = r.eventTime("AT", spec.At)
		return err
	}
	quantity, t, err := r.Host.Evaluate(spec.EveryInterval.Expr)
	if err != nil {
		return err
	}
	if event.Every, err = objects.SpellInterval(r.Env.ToText(quantity, t), spec.EveryInterval.Unit); err != nil {
		return err
	}
	if event.Starts, err = r.eventTime("STARTS", spec.Starts); err != nil {
		return err
	}
	if event.Ends, err = r.eventTime("ENDS", spec.Ends); err != nil {
		return err
	}
	event.Starts = cmp.Or(event.Starts, r.now())
	if spec.Ends != nil && !event.Ends.After(event.Starts) {
		return sqlerr.New(endsBeforeStarts, "ENDS is either invalid or before STARTS")
	}
	return nil
}

// eventTime returns the zero time for a clause that is not there.
func (r *run) eventTime(clause string, spec *ast.EventScheduleTimeSpec) (time.Time, error) {
	if spec == nil {
		return time.Time{}, nil
	}
	sum := spec.EventTimestamp
	for _, interval := range spec.EventIntervals {
		sum = &ast.BinaryExpr{Operator: ast.PlusStr, Left: sum, Right: &interval}
	}
	v, t, err := r.Host.Evaluate(sum)
	if err != nil {
		return time.Time{}, err
	}
	if !v.IsNull() {
		if reading, how := r.Env.ReadDatetime(v, t); how == value.Complete && reading.IsValid() {
			instant, _ := r.Env.Zone.Instant(reading.Truncate(0)) // A time that the clock skips means that of its jump.
			return instant.Time(), nil
		}
	}
	return time.Time{}, sqlerr.New(wrongValue, "Incorrect %s value: '%s'", clause, r.Env.ToText(v, t))
}
