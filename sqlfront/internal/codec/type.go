package codec

import (
	"fmt"
	"strconv"

	"github.com/dolthub/go-mysql-server/sql"
	"github.com/dolthub/go-mysql-server/sql/types"
	"github.com/dolthub/vitess/go/sqltypes"
	"github.com/dolthub/vitess/go/vt/proto/query"

	"github.com/layersql/layersql/sqlfront/internal/value"
)

// Type is a column type, in SQL's own terms.
type Type struct {
	Name string `json:"name"`
	// Length is in characters for CHAR and VARCHAR, bytes for other strings, bits
	// for BIT, digits for DECIMAL and FLOAT(M,D), and dimensions for VECTOR. TINYINT(1) has 1, and an
	// integer with ZEROFILL its width.
	Length    int64  `json:"length,omitempty"`
	Scale     int    `json:"scale,omitempty"`    // digits after the point
	Unsigned  bool   `json:"unsigned,omitempty"` // of a DECIMAL, FLOAT or DOUBLE
	Zerofill  bool   `json:"zerofill,omitempty"`
	Collation string `json:"collation,omitempty"`
	// Expands says that the collation has its expansions and ignorable characters. Format 1 had none.
	Expands bool    `json:"expands,omitempty"`
	Members []Text  `json:"members,omitempty"` // of an ENUM or SET
	SRID    *uint32 `json:"srid,omitempty"`
}

// CanBeLarge reports whether the type is a TEXT, a BLOB, JSON or a geometry, of which no index holds whole values.
func (t Type) CanBeLarge() bool {
	info := typeInfos[t.Name]
	return info.base == sqltypes.Text || info.base == sqltypes.Blob || info.class == jsonClass || info.class == geometryClass
}

// class groups the types that share a field format.
type class uint8

const (
	integerClass class = iota
	floatClass
	decimalClass
	datetimeClass
	textClass
	binaryClass
	jsonClass
	geometryClass
)

type typeInfo struct {
	base  query.Type
	class class
}

var typeInfos = map[string]typeInfo{
	"tinyint": {sqltypes.Int8, integerClass}, "tinyint unsigned": {sqltypes.Uint8, integerClass},
	"smallint": {sqltypes.Int16, integerClass}, "smallint unsigned": {sqltypes.Uint16, integerClass},
	"mediumint": {sqltypes.Int24, integerClass}, "mediumint unsigned": {sqltypes.Uint24, integerClass},
	"int": {sqltypes.Int32, integerClass}, "int unsigned": {sqltypes.Uint32, integerClass},
	"bigint": {sqltypes.Int64, integerClass}, "bigint unsigned": {sqltypes.Uint64, integerClass},
	"year": {sqltypes.Year, integerClass}, "time": {sqltypes.Time, integerClass},
	"bit": {sqltypes.Bit, integerClass}, "enum": {sqltypes.Enum, integerClass}, "set": {sqltypes.Set, integerClass},
	"float": {sqltypes.Float32, floatClass}, "double": {sqltypes.Float64, floatClass},
	"decimal": {sqltypes.Decimal, decimalClass},
	"date":    {sqltypes.Date, datetimeClass}, "datetime": {sqltypes.Datetime, datetimeClass},
	"timestamp": {sqltypes.Timestamp, datetimeClass},
	"char":      {sqltypes.Char, textClass}, "varchar": {sqltypes.VarChar, textClass}, "text": {sqltypes.Text, textClass},
	"binary": {sqltypes.Binary, binaryClass}, "varbinary": {sqltypes.VarBinary, binaryClass},
	"blob": {sqltypes.Blob, binaryClass}, "vector": {sqltypes.Vector, binaryClass},
	"json": {sqltypes.TypeJSON, jsonClass},
}

var geometryTypes = map[string]sql.Type{
	"geometry": types.GeometryType{}, "geometrycollection": types.GeomCollType{},
	"point": types.PointType{}, "multipoint": types.MultiPointType{},
	"linestring": types.LineStringType{}, "multilinestring": types.MultiLineStringType{},
	"polygon": types.PolygonType{}, "multipolygon": types.MultiPolygonType{},
}

// library returns the library's type.
func (t Type) library() (sql.Type, typeInfo, error) {
	if geometry, ok := geometryTypes[t.Name]; ok {
		if t.SRID != nil {
			geometry = geometry.(sql.SpatialColumnType).SetSRID(*t.SRID)
		}
		return geometry, typeInfo{sqltypes.Geometry, geometryClass}, nil
	}
	info, ok := typeInfos[t.Name]
	if !ok {
		return nil, info, fmt.Errorf("type %q: %w", t.Name, ErrNewerFormat)
	}
	collation, err := sql.ParseCollation("", t.Collation, false)
	if err != nil {
		return nil, info, err
	}
	built, err := t.build(info.base, collation)
	return built, info, err
}

func (t Type) build(base query.Type, collation sql.CollationID) (sql.Type, error) {
	switch base {
	case sqltypes.Year:
		return types.Year, nil
	case sqltypes.Time:
		return value.LibraryTime(t.Scale), nil
	case sqltypes.TypeJSON:
		return types.JSON, nil
	case sqltypes.Float32, sqltypes.Float64:
		return types.CreateNumberType(base)
	case sqltypes.Bit:
		return types.CreateBitType(uint8(t.Length))
	case sqltypes.Vector:
		return types.CreateVectorType(int(t.Length))
	case sqltypes.Decimal:
		return types.CreateColumnDecimalType(uint8(t.Length), uint8(t.Scale))
	case sqltypes.Date, sqltypes.Datetime, sqltypes.Timestamp:
		return types.CreateDatetimeType(base, t.Scale)
	case sqltypes.Binary, sqltypes.VarBinary, sqltypes.Blob:
		return types.CreateBinary(base, t.Length)
	case sqltypes.Char, sqltypes.VarChar, sqltypes.Text, sqltypes.Enum, sqltypes.Set:
		return t.buildCollated(base, collation)
	}
	if t.Zerofill {
		return types.CreateNumberType(base)
	}
	return types.CreateNumberTypeWithDisplayWidth(base, int(t.Length))
}

func (t Type) buildCollated(base query.Type, collation sql.CollationID) (sql.Type, error) {
	if collation == sql.Collation_Unspecified || !value.HasWeights(collation) {
		return nil, fmt.Errorf("collation %q: %w", t.Collation, ErrNewerFormat)
	}
	collation = value.LibraryCollation(collation)
	// The library refuses members that are equal, which MySQL may have. So it gets their numbers.
	numbers := make([]string, len(t.Members))
	for i := range numbers {
		numbers[i] = strconv.Itoa(i + 1)
	}
	switch base {
	case sqltypes.Enum:
		return types.CreateEnumType(numbers, collation)
	case sqltypes.Set:
		return types.CreateSetType(numbers, collation)
	}
	return types.CreateString(base, t.Length, collation)
}

func convertStrings[To, From ~string](from []From) []To {
	to := make([]To, len(from))
	for i, s := range from {
		to[i] = To(s)
	}
	return to
}
