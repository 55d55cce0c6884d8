package ddl

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/layersql/layersql/sqlfront/internal/bind"
	"github.com/layersql/layersql/sqlfront/internal/codec"
	"github.com/layersql/layersql/sqlfront/internal/sqlerr"
	"github.com/layersql/layersql/sqlfront/internal/value"
)

// MySQL's limits.
const (
	maxIndexes  = 64
	maxKeyParts = 16
	maxKeySize  = 3072
)

// resolveParts finds the columns that keys name, and makes the primary key's NOT NULL.
func (d *draft) resolveParts() error {
	for _, key := range d.foreignKeys {
		if err := d.resolve(key.parts); err != nil {
			return err
		}
	}
	for _, x := range d.indexes {
		if err := d.resolve(x.parts); err != nil {
			return err
		}
		if x.Kind != codec.Primary {
			continue
		}
		if first(d.indexes, func(x *index) bool { return x.Kind == codec.Primary }) != x {
			return sqlerr.New(secondPrimaryKey, "Multiple primary key defined")
		}
		if x.Invisible {
			return sqlerr.New(invisiblePrimaryKey, "A primary key index cannot be invisible")
		}
		x.Name = primaryName
		for _, p := range x.parts {
			switch {
			case p.expression.exists():
				return sqlerr.New(functionalPrimaryKey, "The primary key cannot be a functional index")
			case p.column.saysNull:
				return sqlerr.New(nullInPrimaryKey, "All parts of a PRIMARY KEY must be NOT NULL; if you need NULL in a key, use UNIQUE instead")
			case p.column.virtual:
				return sqlerr.New(wrongGeneratedUse, "'Defining a virtual generated column as primary key' is not supported for generated columns.")
			}
			p.column.notNull = true
			if p.column.old != nil && isNull(p.column.defaultValue.tree) {
				p.column.defaultValue = formula{}
			}
		}
	}
	return nil
}

func (d *draft) resolve(parts []*part) error {
	for i, p := range parts {
		if p.expression.exists() {
			continue
		}
		if p.column = cmp.Or(p.column, d.columnNamed(p.name)); p.column == nil {
			return sqlerr.New(noKeyColumn, "Key column '%s' doesn't exist in table", p.name)
		}
		if slices.ContainsFunc(parts[:i], func(other *part) bool { return other.column == p.column }) {
			return errDuplicateColumn(p.column.name)
		}
	}
	return nil
}

// nameIndexes names an index after its first column, unless it has a name.
func (d *draft) nameIndexes() error {
	for _, x := range d.indexes {
		if x.Name == "" {
			base := "functional_index"
			if !x.parts[0].expression.exists() {
				base = x.parts[0].column.name
			}
			name := base
			for n := 2; d.indexNamed(name) != nil || strings.EqualFold(name, primaryName); n++ {
				name = fmt.Sprintf("%.60s_%d", base, n)
			}
			x.Name = name
		}
		if err := checkName(x.Name, wrongIndexName, "index"); err != nil {
			return err
		}
		if x.Kind != codec.Primary && strings.EqualFold(x.Name, primaryName) {
			return errWrongIndexName(x.Name)
		}
		if d.indexNamed(x.Name) != x {
			return errDuplicateKeyName(x.Name)
		}
	}
	return nil
}

func errWrongIndexName(name string) error {
	return sqlerr.New(wrongIndexName, "Incorrect index name '%s'", name)
}

func errDuplicateKeyName(name string) error {
	return sqlerr.New(duplicateKeyName, "Duplicate key name '%s'", name)
}

func errKeyTooLong() error {
	return sqlerr.New(sqlerr.KeyTooLong, "Specified key was too long; max key length is %d bytes", maxKeySize)
}

func (d *draft) checkIndexes() error {
	if d.indexNamed(primaryName) == nil && d.variable("sql_require_primary_key") != "0" {
		return sqlerr.New(primaryKeyRequired, "Unable to create or change a table without a primary key, "+
			"when the system variable 'sql_require_primary_key' is set. Add a primary key to the table or unset this variable.")
	}
	if len(d.indexes) > maxIndexes {
		return sqlerr.New(tooManyKeys, "Too many keys specified; max %d keys allowed", maxIndexes)
	}
	for i, x := range d.indexes {
		check, limit := checkOrdered, maxKeyParts
		switch x.Kind {
		case codec.FullText:
			check = checkFullText
		case codec.Spatial:
			check, limit = checkSpatial, 1
		}
		if len(x.parts) > limit {
			return sqlerr.New(tooManyKeyParts, "Too many key parts specified; max %d parts allowed", limit)
		}
		if (x.Kind == codec.FullText || x.Kind == codec.Spatial) && slices.ContainsFunc(x.parts, func(p *part) bool { return p.descending }) {
			return sqlerr.New(wrongUsage, "Incorrect usage of spatial/fulltext/hash index and explicit index order")
		}
		d.shortenKey(x)
		if err := cmp.Or(check(x), checkArrayPart(x)); err != nil {
			return err
		}
		if !x.existed && slices.ContainsFunc(d.indexes[:i], x.duplicates) {
			d.ctx.Warn(int(duplicateIndex), "Duplicate index '%s' defined on the table '%s'. "+
				"This is deprecated and will be disallowed in a future release.", x.Name, d.name)
		}
	}
	return nil
}

func (x *index) duplicates(other *index) bool {
	return x.Kind == other.Kind && slices.EqualFunc(x.parts, other.parts, func(a, b *part) bool {
		return a.column == b.column && a.prefix == b.prefix && a.descending == b.descending
	})
}

// shortenKey keeps only a prefix of an overlong string in a key that is not unique, unless the mode is strict.
func (d *draft) shortenKey(x *index) {
	if x.Kind != codec.Plain || d.Env.Mode.Has(value.StrictMode) {
		return
	}
	for _, p := range x.parts {
		t := p.column.Type
		if p.expression.exists() || t.Base != value.VarChar && (t.Base != value.Text || p.prefix == 0) {
			continue
		}
		if longest := maxKeySize / int(t.Collation.CharacterSet().MaxLength()); cmp.Or(p.prefix, int(t.Length)) > longest {
			p.prefix = longest
			d.ctx.Warn(int(sqlerr.KeyTooLong), "%s", sqlerr.From(errKeyTooLong()).Message)
		}
	}
}

func checkOrdered(x *index) error {
	var size int64
	for _, p := range x.parts {
		t, name := p.column.Type, p.column.name
		isString := t.IsString() && !t.HasMembers()
		if p.prefix > 0 && t.Base != value.Text && (!isString || p.prefix >= int(t.Length)) {
			// An old index follows its column to a type that needs no prefix.
			if !x.existed && (!isString || p.prefix > int(t.Length)) {
				return sqlerr.New(wrongPrefix, "Incorrect prefix key; the used key part isn't a string, the used length is longer than "+
					"the key part, or the storage engine doesn't support unique prefix keys")
			}
			p.prefix = 0
		}
		switch {
		case p.expression.exists(): // An expression's type may overstate its length, so each key is checked instead.
		case t.Base == value.JSON:
			return sqlerr.New(jsonInKey, "JSON column '%s' supports indexing only via generated columns on a specified JSON path.", name)
		case t.Base == value.Geometry && x.Kind == codec.Plain && len(x.parts) == 1:
			x.Kind = codec.Spatial
			return checkSpatial(x)
		case p.prefix > 0:
			size += int64(p.prefix) * t.Collation.CharacterSet().MaxLength()
		case t.Base == value.Text || t.Base == value.Geometry || t.Base == value.Vector:
			return sqlerr.New(blobWithoutPrefix, "BLOB/TEXT column '%s' used in key specification without a key length", name)
		default:
			size += sizeInMySQL(t)
		}
	}
	if size > maxKeySize {
		return errKeyTooLong()
	}
	return nil
}

func (p *part) isArray() bool { return bind.IsArrayCast(p.expression.tree) }

// checkArrayPart makes an index multi-valued if it has a part that is an array.
func checkArrayPart(x *index) error {
	at := slices.IndexFunc(x.parts, (*part).isArray)
	switch {
	case at < 0:
		return nil
	case slices.ContainsFunc(x.parts[at+1:], (*part).isArray):
		return sqlerr.Unsupported("more than one multi-valued key part per index")
	case x.IsUnique():
		return sqlerr.Unsupported("unique multi-valued indexes")
	case x.parts[at].descending:
		return sqlerr.New(wrongUsage, "Incorrect usage of multi-valued index and explicit index order")
	}
	x.Kind = codec.MultiValued
	return nil
}

func checkFullText(x *index) error {
	for _, p := range x.parts {
		if t := p.column.Type; !t.IsText() || t.HasMembers() || p.column.virtual || t.Collation != x.parts[0].column.Type.Collation {
			return sqlerr.New(wrongFullTextColumn, "Column '%s' cannot be part of FULLTEXT index", p.column.name)
		}
		p.prefix = 0
	}
	return nil
}

func checkSpatial(x *index) error {
	switch c := x.parts[0].column; {
	case c.Type.Base != value.Geometry:
		return sqlerr.New(wrongSpatialColumn, "A SPATIAL index may only contain a geometrical type column")
	case !c.notNull:
		return sqlerr.New(nullInSpatialKey, "All parts of a SPATIAL index must be NOT NULL")
	}
	x.parts[0].prefix = 0
	return nil
}
