package scalar

import (
	"math"
	"strings"
	"unicode/utf8"

	"github.com/dolthub/go-mysql-server/sql"
	ast "github.com/dolthub/vitess/go/vt/sqlparser"

	"github.com/layersql/layersql/sqlfront/internal/sqlerr"
	"github.com/layersql/layersql/sqlfront/internal/value"
)

const nationalCollation = sql.Collation_utf8mb3_general_ci

// stringKind returns the base of a type of string, and its length if it is given none.
func stringKind(name string) (base value.Base, length uint32, ok bool) {
	const medium = 1<<24 - 1
	switch name {
	case "tinytext", "tinyblob":
		return value.Text, math.MaxUint8, true
	case "text", "blob":
		return value.Text, math.MaxUint16, true
	case "mediumtext", "mediumblob", "long", "long varchar", "long varbinary":
		return value.Text, medium, true
	case "longtext", "longblob":
		return value.Text, value.MaxLength, true
	case "char", "character", "binary", "nchar", "national char", "national character":
		return value.Char, 1, true
	}
	return value.VarChar, 0, name == "varbinary" || strings.HasSuffix(name, "varchar") || strings.HasSuffix(name, " varying")
}

// collationOf returns the collation that a type declares, or else the one given.
func collationOf(declared *ast.ColumnType, collation sql.CollationID) (_ sql.CollationID, err error) {
	name := strings.ToLower(declared.Type)
	if strings.HasPrefix(name, "nchar") || strings.HasPrefix(name, "nvarchar") || strings.HasPrefix(name, "national") {
		collation = nationalCollation
	}
	if strings.HasSuffix(name, "binary") || strings.HasSuffix(name, "blob") {
		return value.ParseCollation("binary", declared.Collate)
	}
	if declared.Charset != "" || declared.Collate != "" {
		collation, err = value.ParseCollation(declared.Charset, declared.Collate)
	}
	if declared.BinaryCollate && declared.Collate == "" && err == nil {
		collation = collation.CharacterSet().BinaryCollation()
	}
	return collation, err
}

// stringType completes a type that has its base and its usual length.
func stringType(declared *ast.ColumnType, t value.Type, collation sql.CollationID, column string) (_ value.Type, err error) {
	if t.Collation, err = collationOf(declared, collation); err != nil {
		return t, err
	}
	switch length := lengthOf(declared.Length, -1); {
	case length < 0 && t.Base == value.VarChar:
		return t, sqlerr.New(sqlerr.Syntax, "You have an error in your SQL syntax: %s needs a length", strings.ToUpper(declared.Type))
	case length > value.MaxLength:
		return t, errDisplayWidth(column, value.MaxLength)
	case t.Base == value.Char && length > math.MaxUint8:
		return t, ErrTooLong(column, math.MaxUint8)
	case t.Base != value.Text && length >= 0:
		t.Length = uint32(length)
	case length > 0: // The length counts characters, and chooses the size.
		bytes := min(length*t.Collation.CharacterSet().MaxLength(), value.MaxLength)
		_, t.Length, _ = stringKind(value.Type{Base: value.Text, Length: uint32(bytes)}.Name())
	}
	return t, nil
}

// ErrTooLong refuses a CHAR or a VARCHAR of more than so many characters.
func ErrTooLong(column string, most int64) error {
	return sqlerr.New(1074, "Column length too big for column '%s' (max = %d); use BLOB or TEXT instead", column, most)
}

// memberType returns an ENUM or a SET.
func memberType(declared *ast.ColumnType, collation sql.CollationID, column string) (_ value.Type, err error) {
	const mostInSet, mostInEnum = 64, math.MaxUint16
	base, kind := value.Enum, strings.ToUpper(declared.Type)
	if kind == "SET" {
		base = value.Set
	}
	if count := len(declared.EnumValues); base == value.Set && count > mostInSet || count > mostInEnum {
		return value.Type{}, sqlerr.New(1097, "Too many strings for column %s and %s", column, kind)
	}
	if collation, err = collationOf(declared, collation); err != nil {
		return value.Type{}, err
	}
	var names []string
	for _, name := range declared.EnumValues {
		if decoded, ok := value.Decode(name, collation.CharacterSet()); ok && !utf8.ValidString(name) {
			name = decoded // It was given in hexadecimal.
		}
		if collation != value.Binary {
			name = strings.TrimRight(name, " ")
		}
		if base == value.Set && strings.Contains(name, ",") {
			return value.Type{}, sqlerr.New(1367, "Illegal set '%.192s' value found during parsing", name)
		}
		names = append(names, name)
	}
	return value.MemberType(base, names, collation), nil
}
