package codec

import (
	"cmp"
	"math"
	"reflect"
	"strings"

	"github.com/layersql/layersql/sqlfront/internal/value"
)

// Storable returns the type of a column that holds the values of any type.
func Storable(t value.Type) value.Type {
	t.Hex, t.Dated, t.Boolean = false, false, false
	switch t.Base {
	case value.Null:
		return value.BytesType(0)
	case value.TinyInt, value.SmallInt, value.MediumInt, value.Integer, value.BigInt:
		whole := value.IntegerType(t.Base, t.Unsigned)
		if whole.Zerofill = t.Zerofill; t.Zerofill {
			whole.DisplayWidth = cmp.Or(t.DisplayWidth, uint8(whole.Length))
		} else if t.Base == value.TinyInt && t.DisplayWidth == 1 && !t.Unsigned {
			whole.DisplayWidth = 1
		}
		return whole
	case value.Decimal:
		t.Scale = min(t.Scale, value.MaxScale)
		t.Length = min(max(t.Length, uint32(t.Scale), 1), value.MaxDigits)
	case value.Single, value.Double:
		t.Length = max(t.Length, uint32(t.Scale%value.FreeScale))
	case value.Text:
		for _, size := range []uint32{math.MaxUint8, math.MaxUint16, 1<<24 - 1, math.MaxUint32} {
			if t.Length <= size {
				t.Length = size
				break
			}
		}
	}
	return t
}

// TypeFor returns the stored form of the type that [Storable] gives.
func TypeFor(t value.Type) Type {
	t = Storable(t)
	d := Type{Name: t.Name(), Zerofill: t.Zerofill, Expands: t.IsText() && !t.SingleWeights && value.HasExpansions(t.Collation)}
	switch t.Base {
	case value.TinyInt, value.SmallInt, value.MediumInt, value.Integer, value.BigInt:
		if d.Length = int64(t.DisplayWidth); t.Unsigned {
			d.Name += " unsigned"
		}
	case value.Decimal, value.Single, value.Double:
		if d.Unsigned = t.Unsigned; t.Scale != value.FreeScale {
			d.Length, d.Scale = int64(t.Length), int(t.Scale)
		}
	case value.Bit, value.Vector:
		d.Length = int64(t.Length)
	case value.Char, value.VarChar:
		d.Length, d.Collation = int64(t.Length), t.Collation.Name()
	case value.Text:
		d.Name, d.Length, d.Collation = d.Name[len(d.Name)-len("text"):], int64(t.Length), t.Collation.Name()
	case value.Enum, value.Set:
		d.Members, d.Collation = convertStrings[Text](t.Members.Names), t.Collation.Name()
	case value.Datetime, value.Timestamp, value.Time:
		d.Scale = int(t.Scale)
	case value.Geometry:
		if d.Name = strings.Replace(d.Name, "geomcollection", "geometrycollection", 1); t.HasSRID {
			d.SRID = &t.SRID
		}
	}
	return d
}

// Value is the reverse of [TypeFor].
func (t Type) Value() (value.Type, error) {
	library, _, err := t.library()
	if err != nil {
		return value.Type{}, err
	}
	return t.valueType(library), nil
}

// Equal reports whether two types are the same.
func (t Type) Equal(other Type) bool { return reflect.DeepEqual(t, other) }
