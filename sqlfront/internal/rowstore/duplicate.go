package rowstore

import (
	"fmt"
	"strings"

	"github.com/layersql/layersql/engine"
	"github.com/layersql/layersql/sqlfront/internal/codec"
	"github.com/layersql/layersql/sqlfront/internal/sqlerr"
	"github.com/layersql/layersql/sqlfront/internal/value"
)

// Duplicate is the error for a row whose key in a unique index is taken.
type Duplicate struct {
	Index *Index
	// Key is that of the row that is in the way, if it has been locked for update.
	Key []byte

	table  engine.Name
	values []value.Value // of the index's parts
}

func duplicate(table engine.Name, x *Index, row *codec.Row, existing []byte) error {
	d := &Duplicate{Index: x, Key: existing, table: table, values: make([]value.Value, len(x.Parts))}
	for i, part := range x.Parts {
		v, err := part.Codec.Read(row.Field(part.Slot))
		if err != nil {
			return err
		}
		d.values[i] = v.Clone()
	}
	return d
}

// In returns MySQL's error, as a session in a zone is to read it.
func (d *Duplicate) In(zone value.Zone) *sqlerr.Error {
	texts, ctx := make([]string, len(d.values)), &value.Context{Zone: zone}
	for i, part := range d.Index.Parts {
		texts[i] = ctx.ToText(d.values[i], part.Codec.ValueType())
		if t := part.Codec.ValueType(); t.Collation == value.Binary || t.Base == value.Bit {
			texts[i] = printable(texts[i], part.Prefix)
		} else if part.Prefix > 0 {
			texts[i] = texts[i][:value.CharacterOffset(texts[i], int64(part.Prefix))]
		}
	}
	return sqlerr.New(sqlerr.Duplicate, "Duplicate entry '%.64s' for key '%s.%s'", strings.Join(texts, "-"), d.table.Table, d.Index.Name)
}

// printable spells bytes, or if prefix is not 0, the first of them.
func printable(bytes string, prefix int) string {
	if prefix > 0 {
		bytes = bytes[:min(prefix, len(bytes))]
	}
	var text []byte
	for _, b := range []byte(bytes) {
		if ' ' <= b && b <= '~' {
			text = append(text, b)
		} else {
			text = fmt.Appendf(text, `\x%02X`, b)
		}
	}
	return string(text)
}

func (d *Duplicate) Error() string { return d.Unwrap().Error() }

// Unwrap returns the error in UTC.
func (d *Duplicate) Unwrap() error { return d.In(value.Zone{}) }
