package scalar

import (
	"cmp"
	"strconv"
	"strings"

	"github.com/dolthub/go-mysql-server/sql"
	"github.com/dolthub/go-mysql-server/sql/types"
	ast "github.com/dolthub/vitess/go/vt/sqlparser"

	"github.com/layersql/layersql/sqlfront/internal/sqlerr"
	"github.com/layersql/layersql/sqlfront/internal/value"
)

const nationalCollation = sql.Collation_utf8mb3_general_ci

// ColumnType returns the type that a column or a variable declares. A string that names no collation gets the one given.
func ColumnType(declared *ast.ColumnType, defaultCollation sql.CollationID) (value.Type, error) {
	return namedType(declared, defaultCollation, "")
}

func lengthOf(n *ast.SQLVal, absent int64) int64 {
	if n == nil {
		return absent
	}
	length, _ := strconv.ParseInt(string(n.Val), 10, 64) // Too many digits give the largest value.
	return length
}

// namedType is ColumnType for a column whose name is known, for the sake of errors.
func namedType(declared *ast.ColumnType, collation sql.CollationID, column string) (t value.Type, err error) {
	length, scale := lengthOf(declared.Length, 0), lengthOf(declared.Scale, 0)
	switch name := strings.ToLower(declared.Type); name {
	case "decimal", "numeric", "dec", "fixed":
		if length == 0 && scale == 0 {
			length = 10
		}
		t, err = value.DecimalType(int(length-scale), int(scale)), checkDigits(length, scale, value.MaxDigits, column)
	case "float", "double", "double precision", "real":
		t, err = floatType(name, declared, column)
	case "datetime":
		return value.DatetimeType(int(length)), checkPrecision(length, value.MaxPrecision, column)
	case "timestamp":
		return value.TimestampType(int(length)), checkPrecision(length, value.MaxPrecision, column)
	case "time":
		return value.TimeType(int(length)), checkPrecision(length, value.MaxPrecision, column)
	default:
		if t, err = libraryType(declared, collation, column); t.Base < value.TinyInt || t.Base > value.BigInt {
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

func libraryType(declared *ast.ColumnType, collation sql.CollationID, column string) (_ value.Type, err error) {
	plain, name := *declared, strings.ToLower(declared.Type)
	if strings.HasPrefix(name, "nchar") || strings.HasPrefix(name, "nvarchar") || strings.HasPrefix(name, "national") {
		collation = nationalCollation
	}
	if declared.Charset != "" || declared.Collate != "" {
		if collation, err = value.ParseCollation(declared.Charset, declared.Collate); err != nil {
			return value.Type{}, err
		}
	}
	if declared.BinaryCollate {
		collation = collation.CharacterSet().BinaryCollation()
	}
	if !strings.Contains(name, "binary") && !strings.Contains(name, "blob") {
		plain.Charset, plain.Collate, plain.BinaryCollate = "", collation.Name(), false
	}
	const mostBits = 64
	switch length := lengthOf(declared.Length, 0); {
	case name == "bit" && length > mostBits:
		return value.Type{}, errDisplayWidth(column, mostBits)
	case declared.Length == nil && (strings.HasSuffix(name, "varying") || name == "varchar" || name == "nvarchar" || name == "varbinary"):
		return value.Type{}, sqlerr.New(sqlerr.Syntax, "You have an error in your SQL syntax: %s needs a length", strings.ToUpper(name))
	case name == "text" && length > 0: // The length counts characters, and chooses the size.
		bytes := min(min(length, value.MaxLength)*collation.CharacterSet().MaxLength(), value.MaxLength)
		plain.Type, plain.Length = value.Type{Base: value.Text, Length: uint32(bytes)}.Name(), nil
	}
	library, err := types.ColumnTypeToType(&plain)
	if err != nil && name == "enum" {
		err = cmp.Or(checkMembers(declared.EnumValues, collation, column), err)
	}
	return value.TypeOf(library), err
}

func errDisplayWidth(column string, most int) error {
	return sqlerr.New(1439, "Display width out of range for column '%s' (max = %d)", column, most)
}

func checkMembers(names []string, collation sql.CollationID, column string) error {
	domain, seen := value.DomainOf(value.StringType(0, collation)), map[string]bool{}
	for _, name := range names {
		key := string(domain.AppendKey(nil, value.String(strings.TrimRight(name, " "))))
		if seen[key] {
			return sqlerr.New(1291, "Column '%s' has duplicated value '%s' in ENUM", column, name)
		}
		seen[key] = true
	}
	return nil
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
