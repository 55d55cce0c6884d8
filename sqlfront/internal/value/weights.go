package value

import (
	"strings"
	"unicode"

	"github.com/dolthub/go-mysql-server/sql"

	"github.com/layersql/layersql/sqlfront/internal/sqlerr"
	"github.com/layersql/layersql/sqlfront/internal/value/ordering"
)

// The weights of characters are in the keys of indexes, and so a stored format.

// ParseCollation returns the named collation, or if the name is empty the default one of the named character set.
func ParseCollation(set, name string) (sql.CollationID, error) {
	collation, err := sql.ParseCollation(set, name, false)
	if name == "" && collation.CharacterSet() == sql.CharacterSet_utf8mb4 {
		collation = DefaultCollation
	}
	if err == nil && !HasWeights(collation) {
		err = sqlerr.Unsupported("the collation " + collation.Name())
	}
	return collation, err
}

// HasWeights reports whether strings can be compared in a collation.
func HasWeights(id sql.CollationID) bool {
	return isInLibrary(twinOf(id)) || isInCodeOrder(id) || ordering.Has(id.Name())
}

func isInLibrary(id sql.CollationID) bool {
	return id.Sorter() != nil && id.CharacterSet().Encoder() != nil
}

// LibraryCollation returns the collation for one of the library's types: id itself, or one that tells all strings apart.
func LibraryCollation(id sql.CollationID) sql.CollationID {
	if isInLibrary(id) {
		return id
	}
	return sql.Collation_utf8mb4_0900_bin
}

// twinOf returns the library's collation with the weights of one of ucs2 or utf16le, and otherwise id.
func twinOf(id sql.CollationID) sql.CollationID {
	var name string
	switch _, rules, _ := strings.Cut(id.Name(), "_"); id.CharacterSet() {
	case sql.CharacterSet_ucs2:
		name = "utf8mb3_" + rules
	case sql.CharacterSet_utf16le:
		name = "utf16_" + rules
	default:
		return id
	}
	twin, err := sql.ParseCollation("", name, false)
	if err != nil {
		return id
	}
	return twin
}

// isInCodeOrder reports whether a collation sorts characters by their codes, but for the case of ASCII letters.
func isInCodeOrder(id sql.CollationID) bool {
	set := id.CharacterSet()
	return encodings[set] != nil && (id == set.BinaryCollation() || set.MaxLength() > 1 && !ordering.Has(id.Name()))
}

// sorterOf returns the weights of a collation's characters, or nil.
func sorterOf(id sql.CollationID) sql.CollationSorter {
	const afterAllCodes = 1 << (8 * longestCode)
	switch {
	case isInLibrary(twinOf(id)):
		return twinOf(id).Sorter()
	case !HasWeights(id):
		return nil
	}
	var weights map[rune]int32
	if isInCodeOrder(id) {
		weights = codeWeights(id)
	} else {
		weights = ordering.Weights(id.Name())
	}
	return func(r rune) int32 {
		if weight, ok := weights[r]; ok {
			return weight
		}
		return afterAllCodes + r
	}
}

func codeWeights(id sql.CollationID) map[rune]int32 {
	set, weights := id.CharacterSet(), make(map[rune]int32)
	for r, code := range codePageOf(set).codes {
		if r > unicode.MaxASCII {
			code += strings.Repeat("\x00", int(set.MaxLength())-len(code)) // Codes of different lengths compare as bytes do.
		} else if id != set.BinaryCollation() {
			code = strings.ToUpper(code)
		}
		weights[r] = int32(BigEndian(code))
	}
	return weights
}
