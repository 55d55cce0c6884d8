package ddl

import (
	"cmp"
	"slices"

	"github.com/dolthub/go-mysql-server/sql"
	ast "github.com/dolthub/vitess/go/vt/sqlparser"

	"github.com/layersql/layersql/engine"
	"github.com/layersql/layersql/sqlfront/internal/accounts"
	"github.com/layersql/layersql/sqlfront/internal/codec"
	"github.com/layersql/layersql/sqlfront/internal/objects"
	"github.com/layersql/layersql/sqlfront/internal/routine"
	"github.com/layersql/layersql/sqlfront/internal/rowstore"
	"github.com/layersql/layersql/sqlfront/internal/sqlerr"
	"github.com/layersql/layersql/sqlfront/internal/syntax"
)

func (r *run) createTrigger(s *ast.DDL) error {
	spec := s.TriggerSpec
	name, err := r.programName(cmp.Or(spec.TrigName.Qualifier.String(), r.ctx.GetCurrentDatabase(), s.Table.DbQualifier.String()),
		spec.TrigName.Name.String())
	if err != nil {
		return err
	}
	tableName := engine.Name{Database: cmp.Or(s.Table.DbQualifier.String(), name.Database), Table: s.Table.Name.String()}
	if err := r.require(tableName, sql.PrivilegeType_Trigger); err != nil {
		return err
	}
	if !objects.SameName(tableName.Database, name.Database) {
		return sqlerr.New(triggerElsewhere, "Trigger in wrong schema")
	}
	text, err := r.Accounts.Sign(r.ctx, r.statement)
	if err != nil {
		return err
	}
	if err := r.claimProgram(syntax.Trigger, name); err != nil {
		return err
	}
	table, err := r.lock(tableName)
	if err != nil {
		return err
	}
	if existing, err := r.findTrigger(name); existing != nil || err != nil {
		return cmp.Or(err, r.excuse(r.statement.IfNotExists, sqlerr.New(triggerExists, "Trigger already exists")))
	}
	if err := r.checkTrigger(spec, table); err != nil {
		return err
	}
	return objects.EditTriggers(r.ctx, r.Txn, table, func(triggers []codec.Trigger) []codec.Trigger {
		created := r.Env.Now.UTC()
		// Triggers fire in order of creation, whatever the clock has done since.
		if last := len(triggers) - 1; last >= 0 && created.Before(triggers[last].Created) {
			created = triggers[last].Created
		}
		return append(triggers, codec.Trigger{Name: name.Table, Statement: codec.Text(text), SQLMode: r.variable("sql_mode"), Created: created})
	})
}

func (r *run) checkTrigger(spec *ast.TriggerSpec, table rowstore.Table) error {
	if table.Temporary() {
		return sqlerr.New(triggerOnTemporary, "Trigger's '%s' is view or temporary table", table.Name().Table)
	}
	if _, err := routine.CompileTrigger(r.statement.Program, table.Layout, routine.EventOf(spec), r.Settings.Collation); err != nil {
		return err
	}
	if spec.Order == nil {
		return nil
	}
	others, err := objects.FiringOrder(table.Source())
	if err != nil {
		return err
	}
	if !slices.ContainsFunc(others, func(other objects.ParsedTrigger) bool {
		return objects.SameName(other.Name, spec.Order.OtherTriggerName) && other.Spec.Time == spec.Time && other.Spec.Event == spec.Event
	}) {
		return sqlerr.New(noReferencedTrigger, "Referenced trigger '%s' for the given action time and event type does not exist.",
			spec.Order.OtherTriggerName)
	}
	return nil
}

// findTrigger returns nil if no trigger has the name.
func (r *run) findTrigger(name engine.Name) (*objects.Trigger, error) {
	links, err := r.links()
	if err != nil {
		return nil, err
	}
	return links.Trigger(name), nil
}

func (r *run) dropTrigger(s *ast.DDL) error {
	name, err := r.programName(s.TriggerSpec.TrigName.Qualifier.String(), s.TriggerSpec.TrigName.Name.String())
	if err == nil {
		err = r.lockProgram(syntax.Trigger, name)
	}
	if err != nil {
		return err
	}
	trigger, err := r.findTrigger(name)
	if err != nil {
		return err
	}
	missing := sqlerr.New(noSuchTrigger, "Trigger does not exist")
	if trigger == nil {
		return r.excuse(s.IfExists, missing)
	}
	if err := r.require(trigger.Table, sql.PrivilegeType_Trigger); err != nil {
		return err
	}
	table, found, err := r.lockPermanent(trigger.Table)
	if !found {
		return cmp.Or[error](err, missing)
	}
	ordered, err := objects.FiringOrder(table.Source())
	if err != nil {
		return err
	}
	// The others keep their order, even those that were placed by this one.
	var rest []codec.Trigger
	for _, other := range ordered {
		if other.Name != trigger.Name {
			other.Statement = codec.Text(other.Spell(accounts.ParseDefiner(other.Spec.Definer).Quoted()))
			rest = append(rest, other.Trigger)
		}
	}
	return objects.EditTriggers(r.ctx, r.Txn, table, func([]codec.Trigger) []codec.Trigger { return rest })
}
