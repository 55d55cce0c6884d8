package ddl

import (
	"slices"
	"strings"

	"github.com/layersql/layersql/sqlfront/internal/codec"
	"github.com/layersql/layersql/sqlfront/internal/sqlerr"
	"github.com/layersql/layersql/sqlfront/internal/syntax"
)

// engines gives the name that a table reports for each that it may declare. All behave as InnoDB.
var engines = map[string]string{"MYISAM": "MyISAM", "MEMORY": "MEMORY", "HEAP": "MEMORY"}

// keepOptions notes the options that a table only reports.
func (d *draft) keepOptions() {
	t := d.table
	for _, given := range d.statement.Table.Options {
		setting := strings.ToUpper(given.Value)
		if given.Name == "ENGINE" {
			t.Engine = engines[setting]
			continue
		}
		t.Options = slices.DeleteFunc(t.Options, func(o codec.Option) bool { return o.Name == given.Name })
		isSwitch := given.Name == "PACK_KEYS" || given.Name == "STATS_PERSISTENT" || given.Name == "STATS_AUTO_RECALC"
		if setting != "DEFAULT" && (setting != "0" || isSwitch) {
			t.Options = append(t.Options, codec.Option{Name: given.Name, Value: setting})
		}
	}
	slices.SortFunc(t.Options, func(a, b codec.Option) int {
		return slices.Index(syntax.KeptOptions, a.Name) - slices.Index(syntax.KeptOptions, b.Name)
	})
}

// applySwitches hides, shows and enforces what ALTER TABLE names.
func (d *draft) applySwitches() error {
	for _, s := range d.statement.Table.Switches {
		var err error
		switch s.Property {
		case syntax.ColumnVisible:
			err = d.switchColumn(s)
		case syntax.IndexVisible:
			err = d.switchIndex(s)
		default:
			err = d.switchCheck(s)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (d *draft) switchColumn(s syntax.Switch) error {
	c := d.columnNamed(s.Name)
	if c == nil {
		return d.errUnknownColumn(s.Name)
	}
	c.invisible = !s.On
	return nil
}

func (d *draft) switchIndex(s syntax.Switch) error {
	x := d.indexNamed(s.Name)
	if x == nil {
		return sqlerr.New(noSuchKey, "Key '%s' doesn't exist in table '%s'", s.Name, d.name.Table)
	}
	x.Invisible = !s.On
	return nil
}

func (d *draft) switchCheck(s syntax.Switch) error {
	c := first(d.checks, func(c *check) bool { return strings.EqualFold(c.Name, s.Name) })
	isKey := d.indexNamed(s.Name) != nil || slices.ContainsFunc(d.foreignKeys, func(key *foreignKey) bool { return strings.EqualFold(key.Name, s.Name) })
	switch {
	case c != nil:
		c.verified = c.verified && c.Enforced
		c.Enforced = s.On
		return nil
	case s.Property == syntax.CheckEnforced:
		return sqlerr.New(noSuchCheck, "Check constraint '%s' is not found in the table.", s.Name)
	case isKey:
		return sqlerr.New(keyAlwaysEnforced, "Altering constraint enforcement is not supported for the constraint '%s'. "+
			"Enforcement state alter is not supported for the PRIMARY, UNIQUE and FOREIGN KEY type constraints.", s.Name)
	}
	return sqlerr.New(noSuchConstraint, "Constraint '%s' does not exist.", s.Name)
}
