package ddl

import (
	"cmp"
	"slices"
	"strings"

	"github.com/dolthub/go-mysql-server/sql"
	ast "github.com/dolthub/vitess/go/vt/sqlparser"

	"github.com/layersql/layersql/sqlfront/internal/sqlerr"
)

func (r *run) alterTable(s *ast.AlterTable) error {
	name, err := r.target(s.Table, r.privilegesToAlter(s)...)
	if err != nil {
		return err
	}
	table, err := r.lockToAlter(name, s.Statements)
	if err != nil {
		return err
	}
	d, err := r.draftOf(table)
	if err != nil {
		return err
	}
	if err := d.apply(s.Statements); err != nil {
		return err
	}
	if err := d.finish(); err != nil {
		return err
	}
	if err := d.store(table); err != nil {
		return err
	}
	for _, clause := range slices.Backward(s.Statements) {
		if clause.Action == ast.RenameStr {
			to, err := r.newName(clause.ToTables[0], name)
			if err != nil || sameTable(to, name) {
				return err
			}
			return r.renameTable(r.Txn.Current(table), to)
		}
	}
	return nil
}

func (r *run) privilegesToAlter(s *ast.AlterTable) (needed []sql.PrivilegeType) {
	for _, clause := range s.Statements {
		switch {
		case clause.Action == ast.RenameStr:
			needed = append(needed, sql.PrivilegeType_Drop, sql.PrivilegeType_Alter)
		case clause.Auth.AuthType == ast.AuthType_INDEX:
			needed = append(needed, sql.PrivilegeType_Index)
		default:
			needed = append(needed, sql.PrivilegeType_Alter)
		}
	}
	if change := r.statement.Table.PartitionChange; change != nil && (change.Verb == "DROP" || change.Verb == "TRUNCATE") {
		needed = append(needed, sql.PrivilegeType_Drop)
	}
	return needed
}

// apply edits the draft. As in MySQL the clauses are not a sequence: whatever is
// dropped or changed is named as the table had it, and whatever is added sees the result.
func (d *draft) apply(clauses []*ast.DDL) error {
	if err := d.applyOptions(); err != nil {
		return err
	}
	for _, step := range []func(*ast.DDL) error{d.applyKeySwitch, d.applyDrop, d.applyRename} {
		for _, clause := range clauses {
			if err := step(clause); err != nil {
				return err
			}
		}
	}
	if err := d.applyColumns(clauses); err != nil {
		return err
	}
	for _, clause := range clauses {
		if err := d.applyAdd(clause); err != nil {
			return err
		}
	}
	return cmp.Or(d.applySwitches(), d.checkOrder())
}

// applyKeySwitch answers DISABLE KEYS and ENABLE KEYS as InnoDB does.
func (d *draft) applyKeySwitch(clause *ast.DDL) error {
	if clause.IndexSpec != nil && slices.Contains([]string{"disable", "enable"}, strings.ToLower(clause.IndexSpec.Action)) {
		d.note(sqlerr.New(noSuchOption, "Table storage engine for '%s' doesn't have this option", d.name.Table))
	}
	return nil
}

func (d *draft) applyDrop(clause *ast.DDL) error {
	switch spec := clause.IndexSpec; {
	case clause.ColumnAction == ast.DropStr:
		if !remove(&d.columns, func(c *column) bool { return clause.Column.EqualString(c.name) }) {
			return errNothingToDrop(clause.Column.String())
		}
	case clause.ConstraintAction == ast.DropStr:
		return d.dropConstraint(clause.TableSpec.Constraints[0])
	case spec != nil && spec.Action == ast.DropStr:
		name := spec.ToName.String()
		if spec.Type == ast.PrimaryStr {
			name = primaryName
		}
		if remove(&d.indexes, func(x *index) bool { return strings.EqualFold(x.Name, name) }) {
			return nil
		}
		if !clause.IfExists {
			return errNothingToDrop(name)
		}
		d.note(errNothingToDrop(name))
	}
	return nil
}

func errNothingToDrop(name string) error {
	return sqlerr.New(nothingToDrop, "Can't DROP '%s'; check that column/key exists", name)
}

func (d *draft) dropConstraint(constraint *ast.ConstraintDefinition) error {
	name := constraint.Name
	dropCheck := func() bool {
		return remove(&d.checks, func(c *check) bool { return strings.EqualFold(c.Name, name) })
	}
	dropForeignKey := func() bool {
		return remove(&d.foreignKeys, func(key *foreignKey) bool { return strings.EqualFold(key.Name, name) })
	}
	switch constraint.Details.(type) {
	case *ast.CheckConstraintDefinition:
		if !dropCheck() {
			return sqlerr.New(noSuchCheck, "Check constraint '%s' is not found in the table.", name)
		}
	case *ast.ForeignKeyDefinition:
		if !dropForeignKey() {
			return errNothingToDrop(name)
		}
	default:
		if !dropCheck() && !dropForeignKey() && !remove(&d.indexes, func(x *index) bool { return x.IsUnique() && strings.EqualFold(x.Name, name) }) {
			return sqlerr.New(noSuchConstraint, "Constraint '%s' does not exist.", name)
		}
	}
	return nil
}

func (d *draft) applyRename(clause *ast.DDL) error {
	spec := clause.IndexSpec
	if spec == nil || spec.Action != ast.RenameStr {
		return nil
	}
	var x *index
	if position := d.old.Definition.IndexNamed(spec.FromName.String()); position >= 0 {
		x = first(d.indexes, func(x *index) bool { return x.Tree == d.old.Definition.Indexes[position].Tree })
	}
	if x == nil {
		return sqlerr.New(noSuchKey, "Key '%s' doesn't exist in table '%s'", spec.FromName.String(), d.name.Table)
	}
	if x.Name == primaryName {
		return errWrongIndexName(primaryName)
	}
	x.Name, x.Implicit = spec.ToName.String(), false
	return nil
}

func (d *draft) applyAdd(clause *ast.DDL) error {
	if clause.ConstraintAction == ast.AddStr || clause.ColumnAction == ast.ChangeStr {
		return d.addConstraints(clause.TableSpec.Constraints)
	}
	spec := clause.IndexSpec
	if spec == nil || spec.Action != ast.CreateStr {
		return nil
	}
	if clause.IfNotExists && d.indexNamed(spec.ToName.String()) != nil {
		d.note(errDuplicateKeyName(spec.ToName.String()))
		return nil
	}
	return d.addIndex(spec)
}
