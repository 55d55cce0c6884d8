package scalar

import (
	"regexp"
	"strconv"
	"strings"

	"github.com/dolthub/go-mysql-server/sql"
	"github.com/dolthub/go-mysql-server/sql/types"
	ast "github.com/dolthub/vitess/go/vt/sqlparser"

	"github.com/layersql/layersql/sqlfront/internal/sqlerr"
	"github.com/layersql/layersql/sqlfront/internal/value"
)

// ColumnType returns the type that a column or a variable declares. A string that names no collation gets the one given.
func ColumnType(declared *ast.ColumnType, defaultCollation sql.CollationID) (value.Type, error) {
	return NamedType(declared, defaultCollation, "")
}

var takesCharacterSet = regexp.MustCompile(`(?i)char|text|^(enum|set|long)$`)

func lengthOf(n *ast.SQLVal, absent int64) int64 {
	if n == nil {
		return absent
	}
	length, _ := strconv.ParseInt(string(n.Val), 10, 64) // Too many digits give the largest value.
	return length
}

// NamedType is ColumnType for a column whose name is known, for the sake of errors.
func NamedType(declared *ast.ColumnType, collation sql.CollationID, column string) (t value.Type, err error) {
	if declared.Charset != "" && !takesCharacterSet.MatchString(declared.Type) {
		return t, sqlerr.New(sqlerr.Syntax, "You have an error in your SQL syntax: %s has no CHARACTER SET", strings.ToUpper(declared.Type))
	}
	length, scale := lengthOf(declared.Length, 0), lengthOf(declared.Scale, 0)
	switch name := strings.ToLower(declared.Type); name {
	case "decimal", "numeric", "dec", "fixed":
		if length == 0 && scale == 0 {
			length = 10
		}
		t, err = value.DecimalType(int(length-scale), int(scale)), checkDigits(length, scale, value.MaxDigits, column)
	case "float", "double", "double precision", "real":
		t, err = floatType(name, declared, column)
	case "enum", "set":
		return memberType(declared, collation, column)
	case "datetime":
		return value.DatetimeType(int(length)), checkPrecision(length, value.MaxPrecision, column)
	case "timestamp":
		return value.TimestampType(int(length)), checkPrecision(length, value.MaxPrecision, column)
	case "time":
		return value.TimeType(int(length)), checkPrecision(length, value.MaxPrecision, column)
	default:
		if base, size, ok := stringKind(name); ok {
			return stringType(declared, value.Type{Base: base, Length: size}, collation, column)
		}
		if t, err = libraryType(declared, column); t.Base < value.TinyInt || t.Base > value.BigInt {
			return t, err
		}
		t = value.IntegerType(t.Base, t.Unsigned || bool(declared.Zerofill))
		if t.DisplayWidth = uint8(length); strings.HasPrefix(name, "bool") {
			t.DisplayWidth = 1
		}
	}
	t.Zerofill = bool(declared.Zerofill)
	t.Unsigned = t.Unsigned || t.Zerofill || bool(declared.Unsigned)
	return t, err
}

func libraryType(declared *ast.ColumnType, column string) (value.Type, error) {
	const mostBits = 64
	if strings.EqualFold(declared.Type, "bit") && lengthOf(declared.Length, 0) > mostBits {
		return value.Type{}, errDisplayWidth(column, mostBits)
	}
	library, err := types.ColumnTypeToType(declared)
	return value.TypeOf(library), err
}

func errDisplayWidth(column string, most int64) error {
	return sqlerr.New(1439, "Display width out of range for column '%s' (max = %d)", column, most)
}

func floatType(name string, declared *ast.ColumnType, column string) (value.Type, error) {
	const singleBits, doubleBits, widest = 24, 53, 255
	t, length := value.DoubleType, lengthOf(declared.Length, 0)
	if name == "float" && (declared.Scale != nil || length <= singleBits) {
		t = value.SingleType
	}
	if declared.Scale == nil {
		return t, checkPrecision(length, doubleBits, column)
	}
	if length > widest {
		return t, errDisplayWidth(column, widest)
	}
	scale := lengthOf(declared.Scale, 0)
	t.Length, t.Scale = uint32(length), uint8(scale)
	return t, checkDigits(length, scale, widest, column)
}

func checkPrecision(digits, most int64, column string) error {
	if digits > most {
		return sqlerr.New(1426, "Too-big precision %d specified for '%s'. Maximum is %d.", digits, column, most)
	}
	return nil
}

func checkDigits(precision, scale, most int64, column string) error {
	switch {
	case scale > value.MaxScale:
		return sqlerr.New(1425, "Too big scale %d specified for column '%s'. Maximum is %d.", scale, column, value.MaxScale)
	case scale > precision:
		return sqlerr.New(1427, "For float(M,D), double(M,D) or decimal(M,D), M must be >= D (column '%s').", column)
	}
	return checkPrecision(precision, most, column)
}
