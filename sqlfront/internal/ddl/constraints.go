package ddl

import (
	"slices"
	"strconv"
	"strings"

	"github.com/layersql/layersql/engine"
	"github.com/layersql/layersql/sqlfront/internal/codec"
	"github.com/layersql/layersql/sqlfront/internal/sqlerr"
)

// A constraint without a name is called after its table, one of these, and a number.
const (
	foreignKeyInfix = "_ibfk_"
	checkInfix      = "_chk_"
)

func (d *draft) nameConstraints() error {
	var foreignKeys, checks []*string
	for _, key := range d.foreignKeys {
		foreignKeys = append(foreignKeys, &key.Name)
	}
	for _, c := range d.checks {
		checks = append(checks, &c.Name)
	}
	if err := number(foreignKeys, d.name.Table+foreignKeyInfix); err != nil {
		return err
	}
	return number(checks, d.name.Table+checkInfix)
}

// number fills in the empty names, counting on from the highest of their form.
func number(names []*string, prefix string) error {
	var highest uint32 // It wraps, as MySQL's does.
	for _, name := range names {
		if digits, ok := strings.CutPrefix(*name, prefix); ok {
			n, _ := strconv.Atoi(digits) // Anything else counts as 0.
			highest = max(highest, uint32(n))
		}
	}
	for _, name := range names {
		if *name == "" {
			highest++
			*name = prefix + strconv.FormatUint(uint64(highest), 10)
		}
		if err := checkNameLength(*name); err != nil {
			return err
		}
	}
	return nil
}

// checkConstraintNames keeps the names of foreign keys, and those of checks, unique in a database.
func (r *run) checkConstraintNames(name engine.Name, table *codec.Table) error {
	if len(table.ForeignKeys)+len(table.Checks) == 0 {
		return nil
	}
	links, err := r.links()
	if err != nil {
		return err
	}
	var foreignKeys, checks []string
	for _, key := range table.ForeignKeys {
		if !addName(&foreignKeys, key.Name) || links.ForeignKeyTaken(name, key.Name) {
			return sqlerr.New(duplicateForeignKey, "Duplicate foreign key constraint name '%s'", key.Name)
		}
	}
	for _, c := range table.Checks {
		if !addName(&checks, c.Name) || links.CheckTaken(name, c.Name) {
			return sqlerr.New(duplicateCheck, "Duplicate check constraint name '%s'.", c.Name)
		}
	}
	return nil
}

// addName reports whether a name is new to a list.
func addName(names *[]string, name string) bool {
	isNew := !slices.ContainsFunc(*names, func(other string) bool { return strings.EqualFold(other, name) })
	*names = append(*names, name)
	return isNew
}
