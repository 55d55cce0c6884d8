package value

import (
	"context"
	"encoding/json"
	"fmt"
	"reflect"
	"slices"
	"time"

	"github.com/cockroachdb/apd/v3"
	"github.com/dolthub/go-mysql-server/sql"
	"github.com/dolthub/go-mysql-server/sql/types"
	"github.com/dolthub/vitess/go/sqltypes"
	"github.com/dolthub/vitess/go/vt/proto/query"
)

// The library's integer types by base, signed and unsigned.
var integerCodes = [...][2]query.Type{
	TinyInt: {sqltypes.Int8, sqltypes.Uint8}, SmallInt: {sqltypes.Int16, sqltypes.Uint16},
	MediumInt: {sqltypes.Int24, sqltypes.Uint24}, Integer: {sqltypes.Int32, sqltypes.Uint32},
	BigInt: {sqltypes.Int64, sqltypes.Uint64},
}

// The library's geometry types, by Type.Shape.
var shapeTypes = []sql.Type{
	types.GeometryType{}, types.PointType{}, types.LineStringType{}, types.PolygonType{},
	types.MultiPointType{}, types.MultiLineStringType{}, types.MultiPolygonType{}, types.GeomCollType{},
}

// TypeOf returns the type that stands for one of the library's.
func TypeOf(library sql.Type) Type {
	if variable, ok := library.(sql.SystemVariableType); ok {
		library = variable.UnderlyingType()
	}
	if library == nil || types.IsDeferredType(library) {
		return Type{}
	}
	switch t := library.(type) {
	case sql.EnumType:
		return MemberType(Enum, t.Values(), specified(t.Collation()))
	case sql.SetType:
		return MemberType(Set, t.Values(), specified(t.Collation()))
	case sql.StringType:
		return stringTypeOf(t)
	case sql.DecimalType:
		if library == types.InternalDecimalType {
			return FreeDecimalType
		}
		return DecimalType(int(t.Precision()-t.Scale()), int(t.Scale()))
	case types.BitType:
		return Type{Base: Bit, Unsigned: true, Length: uint32(t.NumberOfBits())}
	case types.VectorType:
		return Type{Base: Vector, Length: uint32(t.Dimensions)}
	case sql.SpatialColumnType:
		shape := slices.IndexFunc(shapeTypes, func(s sql.Type) bool { return s.String() == library.String() })
		srid, defined := t.GetSpatialTypeSRID()
		return Type{Base: Geometry, Shape: uint8(max(shape, 0)), SRID: srid, HasSRID: defined}
	}
	return plainTypeOf(library)
}

func specified(collation sql.CollationID) sql.CollationID {
	if collation == sql.Collation_Unspecified {
		return DefaultCollation
	}
	return collation
}

func stringTypeOf(library sql.StringType) Type {
	t := Type{Base: VarChar, Length: uint32(library.MaxCharacterLength()), Collation: specified(library.Collation())}
	switch library.Type() {
	case sqltypes.Char, sqltypes.Binary:
		t.Base = Char
	case sqltypes.Text, sqltypes.Blob:
		t.Base, t.Length = Text, uint32(library.MaxByteLength())
	}
	return t
}

func plainTypeOf(library sql.Type) Type {
	precision := MaxPrecision
	if t, ok := library.(interface{ Precision() int }); ok {
		precision = t.Precision()
	}
	switch library.Type() {
	case sqltypes.Float32:
		return SingleType
	case sqltypes.Float64:
		return DoubleType
	case sqltypes.Year:
		return YearType
	case sqltypes.Date:
		return DateType
	case sqltypes.Datetime:
		return DatetimeType(precision)
	case sqltypes.Timestamp:
		return TimestampType(precision)
	case sqltypes.Time:
		return TimeType(precision)
	case sqltypes.TypeJSON:
		return JSONType
	}
	for base := TinyInt; base <= BigInt; base++ {
		if i := slices.Index(integerCodes[base][:], library.Type()); i >= 0 {
			t := IntegerType(base, i == 1)
			if number, ok := library.(sql.NumberType); ok {
				t.DisplayWidth = uint8(number.DisplayWidth())
			}
			return t
		}
	}
	return Type{}
}

// Code returns the protocol library's number for the type.
func (t Type) Code() query.Type {
	switch {
	case t.Base >= TinyInt && t.Base <= BigInt:
		return integerCodes[t.Base][Bool(t.Unsigned).bits]
	case t.Collation == Binary && t.Base >= Char && t.Base <= Text:
		return [...]query.Type{Char: sqltypes.Binary, VarChar: sqltypes.VarBinary, Text: sqltypes.Blob}[t.Base]
	}
	return otherCodes[t.Base]
}

var otherCodes = [...]query.Type{
	Null: sqltypes.Null, Year: sqltypes.Year, Bit: sqltypes.Bit, Decimal: sqltypes.Decimal, Single: sqltypes.Float32,
	Double: sqltypes.Float64, Char: sqltypes.Char, VarChar: sqltypes.VarChar, Text: sqltypes.Text, Enum: sqltypes.Enum,
	Set: sqltypes.Set, Date: sqltypes.Date, Datetime: sqltypes.Datetime, Timestamp: sqltypes.Timestamp, Time: sqltypes.Time,
	JSON: sqltypes.TypeJSON, Geometry: sqltypes.Geometry, Vector: sqltypes.Vector,
}

// Library returns the nearest of the library's types, which has no bounds for floats and no ZEROFILL.
func (t Type) Library() sql.Type {
	if t.IsString() {
		t.Collation = LibraryCollation(t.Collation)
	}
	library, err := t.library()
	if err != nil { // Only a string can be past the library's limits.
		return types.CreateLongText(t.TextCollation(DefaultCollation))
	}
	return library
}

func (t Type) library() (sql.Type, error) {
	switch t.Base {
	case Null:
		return types.Null, nil
	case Year:
		return types.Year, nil
	case Bit:
		return types.CreateBitType(uint8(t.Length))
	case Decimal:
		if t.Scale == FreeScale {
			return types.InternalDecimalType, nil
		}
		return types.CreateColumnDecimalType(uint8(t.Length), t.Scale)
	case Char, VarChar, Text:
		return types.CreateString(t.Code(), int64(t.Length), t.Collation)
	case Enum:
		return types.CreateEnumType(slices.Clone(t.Members.Names), t.Collation)
	case Set:
		return types.CreateSetType(slices.Clone(t.Members.Names), t.Collation)
	case Date, Datetime, Timestamp:
		return types.CreateDatetimeType(t.Code(), int(t.Scale))
	case Time:
		return LibraryTime(int(t.Scale)), nil
	case JSON:
		return types.JSON, nil
	case Vector:
		return types.CreateVectorType(int(t.Length))
	case Geometry:
		if t.HasSRID {
			return shapeTypes[t.Shape].(sql.SpatialColumnType).SetSRID(t.SRID), nil
		}
		return shapeTypes[t.Shape], nil
	}
	if t.Base == TinyInt && t.DisplayWidth == 1 && !t.Unsigned {
		return types.Boolean, nil
	}
	return types.CreateNumberType(t.Code())
}

// FromLibrary returns one of the library's values as a value of type t, which need not
// be what the library declared. A time is an instant for a TIMESTAMP, and otherwise its own clock's reading.
func FromLibrary(v any, t Type) (Value, error) {
	natural, from, err := Natural(v)
	switch {
	case err != nil || natural.IsNull() || t.Base == Null:
		return natural, err
	case t.HasMembers() && from.IsInteger():
		return t.Member(natural.bits), nil
	case t.Base == Timestamp && from.HasDate() && natural.Civil() != 0:
		return InstantOf(v.(time.Time)).Value(), nil
	case t.Base == JSON && from.IsString():
		return ParseJSON(natural.Str())
	case t.Kind() == KindString && natural.Kind() == KindString:
		return natural, nil
	}
	return new(Context).Convert(natural, from, t), nil
}

// Natural returns one of the library's values with the type that its Go type suggests.
func Natural(v any) (Value, Type, error) {
	var natural Value
	switch v := v.(type) {
	case nil:
	case string:
		natural = String(v)
	case []byte:
		return Bytes(v), BytesType(int64(len(v))), nil
	case bool:
		return Bool(v), BoolType, nil
	case float32:
		return Float(float64(v)), SingleType, nil
	case float64:
		natural = Float(v)
	case *apd.Decimal:
		natural = BigDecimal(v)
	case time.Time:
		if natural = CivilOf(v).Value(); v.Equal(types.ZeroTime) {
			natural = Civil(0).Value()
		}
	case types.Timespan:
		natural = Duration(v).Value()
	case types.GeometryValue:
		return Bytes(v.Serialize()), GeometryType, nil
	case []float32:
		return Bytes(sql.EncodeVector(v)), Type{Base: Vector, Length: uint32(len(v))}, nil
	case sql.JSONWrapper:
		tree, err := PlainTree(v)
		return Document(tree), JSONType, err
	case sql.AnyWrapper:
		inner, err := v.UnwrapAny(context.Background())
		if err != nil {
			return Value{}, Type{}, err
		}
		return Natural(inner)
	default:
		var ok bool
		if natural, ok = libraryInteger(v); !ok {
			return Value{}, Type{}, fmt.Errorf("no SQL type holds a %T", v)
		}
	}
	return natural, TypeOfValue(natural, DefaultCollation), nil
}

func libraryInteger(v any) (Value, bool) {
	switch n := reflect.ValueOf(v); {
	case n.CanInt():
		return Int(n.Int()), true
	case n.CanUint():
		return Uint(n.Uint()), true
	}
	return Value{}, false
}

// PlainTree reduces whatever the library puts in documents to the types that [Document] takes.
func PlainTree(v any) (_ any, err error) {
	switch node := v.(type) {
	case nil, bool, int64, uint64, float64, *apd.Decimal, string, TypedScalar:
		return v, nil
	case time.Time:
		return DatetimeScalar(node), nil
	case float32:
		return float64(node), nil
	case sql.JSONWrapper:
		if v, err = node.ToInterface(context.Background()); err != nil {
			return nil, err
		}
		return PlainTree(v)
	case []any:
		array := make([]any, len(node))
		for i := 0; i < len(node) && err == nil; i++ {
			array[i], err = PlainTree(node[i])
		}
		return array, err
	case map[string]any:
		object := make(map[string]any, len(node))
		for key, member := range node {
			if object[key], err = PlainTree(member); err != nil {
				return nil, err
			}
		}
		return object, nil
	}
	text, err := json.Marshal(v)
	if err != nil {
		return nil, err
	}
	parsed, err := ParseJSON(string(text))
	if err != nil {
		return nil, err
	}
	return parsed.Document(), nil
}

// ToLibrary returns the library's value for v, which may be NULL. A TIMESTAMP is a
// time in UTC. A date that the calendar lacks becomes the zero date.
func ToLibrary(v Value, t Type) (any, error) {
	switch v.Kind() {
	case KindNull:
		return nil, nil
	case KindInt, KindUint, KindMember:
		return narrowInteger(v, t), nil
	case KindDecimal:
		return t.rounded(v).Big(), nil
	case KindFloat:
		if t.Base == Single {
			return float32(v.Float()), nil
		}
		return v.Float(), nil
	case KindDatetime:
		if !v.Civil().IsValid() {
			return types.ZeroTime, nil
		}
		return v.Civil().Time(), nil
	case KindInstant:
		return v.Instant().Time(), nil
	case KindTime:
		return types.Timespan(v.Duration()), nil
	case KindJSON:
		return types.JSONDocument{Val: v.Document()}, nil
	}
	switch {
	case t.Base == Geometry:
		if !IsGeometry(v.Bytes()) {
			return nil, sql.ErrInvalidGISData.New("a geometry")
		}
		geometry, _, err := types.GeometryType{}.Convert(context.Background(), v.Bytes())
		return geometry, err
	case t.IsBinary():
		return []byte(v.Str()), nil
	}
	return v.Str(), nil
}

func narrowInteger(v Value, t Type) any {
	switch t.Code() {
	case sqltypes.Int8:
		return int8(v.bits)
	case sqltypes.Int16, sqltypes.Year:
		return int16(v.bits)
	case sqltypes.Int24, sqltypes.Int32:
		return int32(v.bits)
	case sqltypes.Uint8:
		return uint8(v.bits)
	case sqltypes.Uint16, sqltypes.Enum:
		return uint16(v.bits)
	case sqltypes.Uint24, sqltypes.Uint32:
		return uint32(v.bits)
	}
	if v.Kind() == KindInt {
		return v.Int()
	}
	return v.bits
}
