package codec

import (
	"slices"
	"strings"
)

// integerNames is in order of width.
var integerNames = []string{"tinyint", "smallint", "mediumint", "int", "bigint"}

// Holds reports whether every value of an old type is a value of t, with the same
// field and key part. A column can then change its type without a look at its rows.
func (t Type) Holds(old Type) bool {
	name, unsigned := strings.CutSuffix(t.Name, " unsigned")
	oldName, oldUnsigned := strings.CutSuffix(old.Name, " unsigned")
	if width, oldWidth := slices.Index(integerNames, name), slices.Index(integerNames, oldName); width >= 0 && oldWidth >= 0 {
		return unsigned == oldUnsigned && width >= oldWidth || oldUnsigned && width > oldWidth
	}
	if t.Name != old.Name || t.Collation != old.Collation || t.Expands != old.Expands || t.Unsigned && !old.Unsigned ||
		t.SRID != nil && (old.SRID == nil || *t.SRID != *old.SRID) {
		return false
	}
	switch t.Name {
	case "enum", "set":
		return len(t.Members) >= len(old.Members) && slices.Equal(t.Members[:len(old.Members)], old.Members)
	case "binary", "vector":
		return t.Length == old.Length
	case "float", "double":
		return t.Length == 0 || old.Length > 0 && t.Length >= old.Length && t.Scale == old.Scale
	case "decimal":
		return t.Length >= old.Length && t.Scale == old.Scale
	}
	return t.Length >= old.Length && t.Scale >= old.Scale
}

// CollatesApart reports whether two types are CHAR or VARCHAR, and differ in their collation.
func (t Type) CollatesApart(other Type) bool {
	return strings.HasSuffix(t.Name, "char") && strings.HasSuffix(other.Name, "char") && t.Collation != other.Collation
}
