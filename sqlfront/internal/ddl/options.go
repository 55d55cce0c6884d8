package ddl

import (
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/dolthub/go-mysql-server/sql"

	"github.com/layersql/layersql/sqlfront/internal/codec"
	"github.com/layersql/layersql/sqlfront/internal/objects"
	"github.com/layersql/layersql/sqlfront/internal/sqlerr"
	"github.com/layersql/layersql/sqlfront/internal/syntax"
	"github.com/layersql/layersql/sqlfront/internal/value"
)

// engines gives the name that a table reports for each that it may declare. All behave as InnoDB.
var engines = map[string]string{"INNODB": "", "INNOBASE": "", "MYISAM": "MyISAM", "MEMORY": "MEMORY", "HEAP": "MEMORY"}

// applyOptions applies the statement's table options.
func (d *draft) applyOptions() (err error) {
	var charset, collate string
	for _, given := range d.statement.Table.Options {
		switch given.Name {
		case syntax.CharsetOption:
			charset = given.Value
		case "COLLATE":
			collate = given.Value
		case "COMMENT":
			err = d.setComment(given.Value)
		case "AUTO_INCREMENT":
			err = d.setAutoIncrement(given.Value)
		case "ENGINE":
			err = d.setEngine(given.Value)
		case syntax.DirectoryOption:
			if !d.hasMode("NO_DIR_IN_CREATE") {
				return sqlerr.Unsupported("DATA DIRECTORY")
			}
			d.ctx.Warn(int(optionIgnored), "<DATA DIRECTORY> option ignored")
		default:
			d.keepOption(given)
		}
		if err != nil {
			return err
		}
	}
	return d.setCollation(charset, collate)
}

func (d *draft) setCollation(charset, collate string) (err error) {
	if strings.EqualFold(collate, "DEFAULT") {
		collate = ""
	}
	var collation sql.CollationID
	switch {
	case charset == "" && collate == "":
		return nil
	case strings.EqualFold(charset, "DEFAULT") && collate == "":
		database, _ := d.catalog().Database(d.name.Database)
		collation, err = objects.CollationOf(database)
	case strings.EqualFold(charset, "DEFAULT"):
		collation, err = value.ParseCollation("", collate)
	default:
		collation, err = value.ParseCollation(charset, collate)
	}
	d.table.Collation = collation.Name()
	return err
}

func (d *draft) setComment(comment string) error {
	if utf8.RuneCountInString(comment) > longestTableComment {
		return sqlerr.New(tableCommentTooLong, "Comment for table '%s' is too long (max = %d)", d.name.Table, longestTableComment)
	}
	d.table.Comment = codec.Text(comment)
	return nil
}

func (d *draft) setAutoIncrement(number string) error {
	whole, _, _ := strings.Cut(number, ".")
	next, err := strconv.ParseUint(whole, 10, 64)
	if err != nil {
		return sqlerr.New(sqlerr.Syntax, "You have an error in your SQL syntax; AUTO_INCREMENT takes a whole number, not '%s'", number)
	}
	d.nextAutoIncrement = &next
	return nil
}

// setEngine accepts the engines that promise nothing beyond InnoDB.
func (d *draft) setEngine(name string) error {
	upper := strings.ToUpper(name)
	reported, known := engines[upper]
	switch {
	case known:
		d.table.Engine = reported
	case slices.Contains([]string{"ARCHIVE", "BLACKHOLE", "CSV", "FEDERATED", "MERGE", "MRG_MYISAM", "NDB", "NDBCLUSTER"}, upper):
		return sqlerr.Unsupported("ENGINE=" + name)
	case d.hasMode("NO_ENGINE_SUBSTITUTION"):
		return sqlerr.New(unknownEngine, "Unknown storage engine '%s'", name)
	default:
		d.ctx.Warn(int(unknownEngine), "Unknown storage engine '%s'", name)
	}
	return nil
}

// keepOption notes an option that a table only reports.
func (d *draft) keepOption(given syntax.Option) {
	t, setting := d.table, strings.ToUpper(given.Value)
	t.Options = slices.DeleteFunc(t.Options, func(o codec.Option) bool { return o.Name == given.Name })
	isSwitch := given.Name == "PACK_KEYS" || given.Name == "STATS_PERSISTENT" || given.Name == "STATS_AUTO_RECALC"
	if setting != "DEFAULT" && (setting != "0" || isSwitch) {
		t.Options = append(t.Options, codec.Option{Name: given.Name, Value: setting})
	}
	slices.SortFunc(t.Options, func(a, b codec.Option) int {
		return slices.Index(syntax.KeptOptions, a.Name) - slices.Index(syntax.KeptOptions, b.Name)
	})
}

// checkOrder serves ORDER BY, a hint for how rows lie. As in InnoDB, they always lie in the order of their key.
func (d *draft) checkOrder() error {
	for _, name := range d.statement.Table.OrderBy {
		if d.columnNamed(name) == nil {
			return sqlerr.New(sqlerr.UnknownColumn, "Unknown column '%s' in 'order clause'", name)
		}
	}
	if d.statement.Table.OrderBy != nil {
		d.ctx.Warn(int(sqlerr.Unknown), "ORDER BY ignored as there is a clustered index in the table '%s'", d.name.Table)
	}
	return nil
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
