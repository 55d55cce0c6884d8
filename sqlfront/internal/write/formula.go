package write

import (
	"cmp"
	"slices"

	"github.com/layersql/layersql/sqlfront/internal/expr"
	"github.com/layersql/layersql/sqlfront/internal/sqlerr"
	"github.com/layersql/layersql/sqlfront/internal/value"
)

func (r *Row) evaluate(f *formula) (value.Value, error) {
	if !r.envReady {
		r.ready(&r.env)
		r.envReady = true
	}
	return r.evaluateIn(&r.env, f)
}

// ready empties an environment and lets it read the row. It serves the expressions of one builder, which numbers their memos.
func (r *Row) ready(env *expr.Env) {
	env.Context, env.Ctx = r.rules.env.Context, r.rules.env.Ctx
	env.Columns = nil
	env.Reset(0, 0)
	env.Columns = r.values
}

func (r *Row) evaluateIn(env *expr.Env, f *formula) (value.Value, error) {
	for _, position := range f.reads {
		if _, err := r.Value(position); err != nil {
			return value.Value{}, err
		}
	}
	v, err := f.Eval(env)
	return v, cmp.Or(err, env.Failure())
}

func (r *Row) compute(position int, f *formula) error {
	v, err := r.evaluate(f)
	if err != nil {
		return err
	}
	return r.Set(position, v, &f.Type)
}

// setDefault is the word DEFAULT in the place of a value.
func (r *Row) setDefault(position int) error {
	c := &r.table.Columns[position]
	switch {
	case c.Generated != "":
		return nil
	case c.formula != nil:
		return r.compute(position, c.formula)
	}
	r.fields.SetField(c.Slot, r.table.blank.Field(c.Slot))
	r.state[position] = assigned
	if c.required {
		return r.rules.complain(errNoDefault(c.Name, ""))
	}
	return nil
}

func errNoDefault(column, view string) *sqlerr.Error {
	if view != "" {
		return sqlerr.New(noDefaultUnderView, "Field of view '%s' underlying table doesn't have a default value", view)
	}
	return sqlerr.New(noDefault, "Field '%s' doesn't have a default value", column)
}

// fillIn computes the generated columns of a new row, and the defaults that are no literals.
func (r *Row) fillIn() error {
	for _, position := range r.table.computed {
		if c := &r.table.Columns[position]; r.state[position]&assigned == 0 || c.Generated != "" {
			if err := r.compute(position, c.formula); err != nil {
				return err
			}
		}
	}
	return nil
}

// affects reports whether a formula's value may have changed.
func (r *Row) affects(f *formula) bool {
	return r.isNew || slices.ContainsFunc(f.reads, func(position int) bool { return r.state[position]&assigned != 0 })
}

// generate brings the generated columns up to date.
func (r *Row) generate() error {
	for _, position := range r.table.generated {
		if f := r.table.Columns[position].formula; r.affects(f) {
			if err := r.compute(position, f); err != nil {
				return err
			}
		}
	}
	return nil
}

// follow reports whether the row differs from its old version, and if so applies ON UPDATE and the generated columns.
func (r *Row) follow(old *Row) (changed bool, err error) {
	if !r.differs(old) {
		return false, nil
	}
	for _, position := range r.table.stamped {
		if r.state[position]&assigned == 0 {
			if err := r.compute(position, r.table.Columns[position].onUpdate); err != nil {
				return false, err
			}
		}
	}
	return true, r.generate()
}

// hideBlanks shows a new row's triggers NULL in the columns that have neither a value nor a default.
func (r *Row) hideBlanks() {
	for _, position := range r.table.defaultless {
		if r.state[position]&assigned == 0 {
			r.put(position, value.Value{})
			r.state[position] &^= assigned
		}
	}
}

// restoreBlanks undoes hideBlanks where no trigger has assigned the column.
func (r *Row) restoreBlanks() {
	for _, position := range r.table.defaultless {
		if r.state[position]&assigned == 0 {
			r.fields.CopyField(r.table.Columns[position].Slot, &r.table.blank)
			r.state[position] = 0
		}
	}
}

// afterTriggers enforces NOT NULL, and brings the generated columns up to date.
func (r *Row) afterTriggers() error {
	r.defersNulls = false
	for position := range r.state {
		if c := &r.table.Columns[position]; !c.Nullable && c.Generated == "" && r.fields.IsNull(c.Slot) {
			if err := r.refuseNull(position); err != nil {
				return err
			}
		}
	}
	return r.generate()
}

// check enforces the CHECK constraints.
func (r *Row) check() error {
	for _, c := range r.table.checks {
		if !r.affects(c.formula) {
			continue
		}
		holds, err := r.evaluate(c.formula)
		if err != nil {
			return err
		}
		if !holds.IsNull() && !holds.IsTrue() {
			return sqlerr.New(checkViolated, "Check constraint '%s' is violated.", c.name)
		}
	}
	return r.checkPartition()
}

func (r *Row) checkPartition() error {
	if r.table.admits == nil {
		return nil
	}
	admitted, err := r.evaluate(r.table.admits)
	if err != nil || admitted.IsTrue() {
		return err
	}
	v, err := r.evaluate(r.table.partitionedBy)
	shown := "NULL"
	if !v.IsNull() {
		shown = r.rules.env.ToText(v, r.table.partitionedBy.Type)
	}
	return cmp.Or[error](err, sqlerr.New(noPartition, "Table has no partition for value %s", shown))
}
