package ddl

import (
	"math"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/dolthub/go-mysql-server/sql"
	"github.com/dolthub/go-mysql-server/sql/types"

	"github.com/layersql/layersql/sqlfront/internal/bind/scalar"
	"github.com/layersql/layersql/sqlfront/internal/codec"
	"github.com/layersql/layersql/sqlfront/internal/sqlerr"
	"github.com/layersql/layersql/sqlfront/internal/value"
)

// MySQL's limits on comments, in characters.
const (
	longestTableComment = 2048
	longestComment      = 1024 // of a column or an index
)

// checkType refuses a declared type that could not be stored.
func (d *draft) checkType(c *column) error {
	if err := c.bindReferenceSystem(); err != nil {
		return err
	}
	if t := c.Type; t.Base == value.VarChar && t.MaxBytes() > maxRowSize {
		if d.Env.Mode.Has(value.StrictMode) || c.defaultValue.exists() && !isNull(c.defaultValue.tree) {
			return scalar.ErrTooLong(c.name, maxRowSize/t.Collation.CharacterSet().MaxLength())
		}
		c.Type.Base, c.Type.Length = value.Text, uint32(min(t.MaxBytes(), value.MaxLength))
		d.note(sqlerr.New(textInPlaceOfVarchar, "Converting column '%s' from %s to %s", c.name,
			strings.ToUpper(t.Name()), strings.ToUpper(value.Type{Base: value.Text, Length: maxRowSize, Collation: t.Collation}.Name())))
	}
	if err := d.checkMembers(c); err != nil {
		return err
	}
	c.Type = codec.Storable(c.Type)
	if utf8.RuneCountInString(string(c.comment)) > longestComment {
		return sqlerr.New(columnCommentTooLong, "Comment for field '%s' is too long (max = %d)", c.name, longestComment)
	}
	return nil
}

// checkMembers refuses equal members of an ENUM or a SET, if the mode is strict.
func (d *draft) checkMembers(c *column) error {
	if !c.Type.HasMembers() {
		return nil
	}
	seen := map[string]bool{}
	for _, name := range c.Type.Members.Names {
		key := string(c.Type.Collator().AppendKey(nil, name, 0))
		if seen[key] {
			err := sqlerr.New(duplicateMember, "Column '%s' has duplicated value '%s' in %s", c.name, name, strings.ToUpper(c.Type.Name()))
			if d.Env.Mode.Has(value.StrictMode) {
				return err
			}
			d.note(err)
		}
		seen[key] = true
	}
	return nil
}

// bindReferenceSystem applies a geometry's SRID attribute.
func (c *column) bindReferenceSystem() error {
	if c.declared.SRID == nil {
		return nil
	}
	id, err := strconv.ParseUint(string(c.declared.SRID.Val), 10, 32)
	if _, known := types.SupportedSRIDs[uint32(id)]; err != nil || !known {
		return sqlerr.New(noReferenceSystem, "There's no spatial reference system with SRID %s.", c.declared.SRID.Val)
	}
	c.Type.SRID, c.Type.HasSRID = uint32(id), true
	return nil
}

// convertText applies CONVERT TO CHARACTER SET. A column goes on holding as many characters as it did.
func (d *draft) convertText(c *column, to sql.CollationID) {
	if !d.statement.Table.ConvertColumns || !c.Type.IsText() {
		return
	}
	widest, wasWidest := to.CharacterSet().MaxLength(), c.Type.Collation.CharacterSet().MaxLength()
	t := c.Type
	t.Collation = to
	switch {
	case t.Base == value.Text:
		t.Length = uint32(min(max(int64(t.Length)/wasWidest*widest, int64(t.Length)), math.MaxUint32))
	case t.Base == value.VarChar && t.MaxBytes() > maxRowSize:
		t.Base, t.Length = value.Text, uint32(t.MaxBytes())
	}
	c.Type = codec.Storable(t)
	if !codec.IsComputed(c.defaultValue.text) {
		c.defaultValue.text = "" // It must be in the new character set too.
	}
}

var fixedSizes = map[value.Base]int64{
	value.TinyInt: 1, value.Year: 1, value.Enum: 1, value.Set: 1, value.Bit: 1, value.SmallInt: 2, value.MediumInt: 3,
	value.Date: 3, value.Time: 3, value.Integer: 4, value.Single: 4, value.Timestamp: 4, value.Datetime: 5,
	value.BigInt: 8, value.Double: 8,
}

// sizeInMySQL returns what MySQL counts for a value, or a little less.
func sizeInMySQL(t value.Type) int64 {
	const outOfRow = 9
	switch size, isFixed := fixedSizes[t.Base]; {
	case isFixed:
		return size
	case t.Base == value.Decimal:
		return (int64(t.Length)*4 + 8) / 9
	case t.Base == value.Char || t.Base == value.VarChar:
		return t.MaxBytes()
	}
	return outOfRow
}
