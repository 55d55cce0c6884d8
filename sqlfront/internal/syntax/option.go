package syntax

import (
	"slices"
	"strings"
)

// Option is a table option. Its name is in upper case.
type Option struct{ Name, Value string }

// The names of the options that have several spellings.
const (
	CharsetOption   = "CHARSET"
	DirectoryOption = "DIRECTORY"
)

// KeptOptions are those that a table only reports, in the order in which it does.
var KeptOptions = []string{
	"MIN_ROWS", "MAX_ROWS", "AVG_ROW_LENGTH", "PACK_KEYS", "STATS_PERSISTENT", "STATS_AUTO_RECALC", "STATS_SAMPLE_PAGES",
	"CHECKSUM", "DELAY_KEY_WRITE", "ROW_FORMAT", "KEY_BLOCK_SIZE",
}

// storageHints say how another server would lay a table out.
var storageHints = wordSet(`
	AUTOEXTEND_SIZE COMPRESSION CONNECTION ENGINE_ATTRIBUTE INSERT_METHOD PASSWORD SECONDARY_ENGINE SECONDARY_ENGINE_ATTRIBUTE
	STORAGE TABLESPACE TABLE_CHECKSUM UNION
	ENCRYPTION_KEY_ID ITEF_QUOTES PAGE_CHECKSUM PAGE_COMPRESSED PAGE_COMPRESSION_LEVEL SEQUENCE TRANSACTIONAL`)

// readOptions notes the table options that stand from i on, and returns the index after them.
func (r *reading) readOptions(i int) int {
	for {
		next := r.readOption(i)
		if next == i {
			return i
		}
		i = next
	}
}

// readOption returns first if no option starts there.
func (r *reading) readOption(first int) (next int) {
	name, at := r.optionName(first)
	at = r.skip(at, "=")
	switch {
	case name == "START" && r.is(at, "TRANSACTION"), storageHints[name] && r.kind(at) != End:
		return r.next(at)
	case name == "WITH" && r.is(at, "SYSTEM", "VERSIONING"):
		r.refuse("system versioning")
	case name == "ENCRYPTION" || name == "ENCRYPTED":
		if !strings.EqualFold(r.value(at), "N") && !r.is(at, "NO") {
			r.refuse("ENCRYPTION")
		}
	case slices.Contains(KeptOptions, name) ||
		slices.Contains([]string{CharsetOption, DirectoryOption, "AUTO_INCREMENT", "COLLATE", "COMMENT", "ENGINE"}, name):
		if !r.suitsOption(at, name) {
			r.unexpected(at)
		}
		r.Table.Options = append(r.Table.Options, Option{name, r.value(at)})
	default:
		return first
	}
	return at + 1
}

// optionName returns the name of the option that may start at i, and the index after that name.
func (r *reading) optionName(i int) (name string, next int) {
	switch named := r.skip(i, "DEFAULT"); {
	case r.kind(i) != Word:
		return "", i
	case r.is(named, "CHARACTER", "SET"), r.is(named, "CHAR", "SET"):
		return CharsetOption, named + 2
	case r.isAny(named, "CHARSET", "COLLATE"):
		i = named
	case r.isAny(i, "DATA", "INDEX") && r.is(i+1, "DIRECTORY"):
		return DirectoryOption, i + 2
	}
	return strings.ToUpper(r.text(i)), i + 1
}

// suitsOption reports whether token i can be an option's value.
func (r *reading) suitsOption(i int, name string) bool {
	switch name {
	case CharsetOption, "COLLATE", "ENGINE":
		return r.isName(i) || r.kind(i) == String
	case DirectoryOption, "COMMENT":
		return r.kind(i) == String
	case "ROW_FORMAT":
		return r.isAny(i, "DEFAULT", "DYNAMIC", "FIXED", "COMPRESSED", "REDUNDANT", "COMPACT")
	}
	digits := r.value(i)
	return r.kind(i) == Decimal || r.kind(i) == Hex || r.is(i, "DEFAULT") || digits != "" && strings.Trim(digits, "0123456789") == ""
}

// checkDatabaseOptions refuses the options of a database that promise more than a way of storing it.
func (r *reading) checkDatabaseOptions(s span) {
	for i := s.first; i < s.end; i++ {
		switch {
		case r.is(i, "ENCRYPTION") && strings.EqualFold(r.value(r.skip(i+1, "=")), "Y"):
			r.refuse("ENCRYPTION")
		case r.is(i, "READ", "ONLY"):
			r.refuse("read-only databases")
		}
	}
}
