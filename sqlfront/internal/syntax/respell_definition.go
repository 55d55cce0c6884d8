package syntax

import (
	"strings"

	"github.com/layersql/layersql/sqlfront/internal/sqlerr"
)

// respellDefinition handles CREATE, ALTER and DROP.
func (r *reading) respellDefinition(s span) {
	object := r.objectWord(s.first)
	// The current user is the definer anyway when none is named.
	if definer := r.find(span{s.first, object}, "DEFINER"); r.is(definer+1, "=", "CURRENT_USER") {
		r.remove(definer, r.skip(definer+3, "(", ")")-definer)
	}
	_, afterName := r.tableName(r.skip(r.skip(object+1, "IF", "NOT", "EXISTS"), "IF", "EXISTS"))
	rest := span{afterName, s.end}
	switch {
	case r.is(s.first, "CREATE") && r.is(object, "TABLE"):
		r.respellCreateTable(rest)
	case r.is(s.first, "ALTER") && r.is(object, "TABLE"):
		r.respellAlterTable(rest)
	case r.is(object, "TABLES"):
		r.replace(object, 1, "TABLE")
	case r.is(object, "INDEX"):
		r.respellIndexOptions(span{r.find(rest, "ON") + 2, s.end})
	case r.isAny(object, "DATABASE", "SCHEMA"):
		if r.is(s.first, "ALTER") {
			r.replace(object, 1, "DATABASE")
		}
		r.checkOptions(span{object + 1, s.end})
	case r.is(s.first, "DROP", "VIEW") && s.end > afterName && r.isAny(s.end-1, "RESTRICT", "CASCADE"):
		r.remove(s.end-1, 1)
	case r.isAny(object, "TRIGGER", "PROCEDURE", "FUNCTION") && r.is(object+1, "IF", "NOT", "EXISTS"):
		r.remove(object+1, 3)
		r.IfNotExists = true
	}
}

func (r *reading) respellCreateTable(s span) {
	switch {
	case r.is(s.first, "(", "LIKE"):
		r.remove(s.first, 1)
		r.remove(r.next(s.first)-1, 1)
		return
	case r.text(s.first) == "(" && !r.isAny(s.first+1, "SELECT", "WITH", "("):
		for _, element := range r.items(r.inside(s.first)) {
			r.respellElement(element, "")
		}
		s.first = r.next(s.first)
	}
	options := span{s.first, r.find(s, "SELECT", "AS", "LIKE", "WITH", "IGNORE", "REPLACE")}
	if r.isAny(options.end, "IGNORE", "REPLACE") {
		r.refuse("IGNORE and REPLACE in CREATE TABLE ... SELECT")
	}
	partitions := r.readPartitioning(options)
	r.remove(partitions.first, partitions.end-partitions.first)
	options.end = partitions.first
	r.checkOptions(options)
	r.readOptions(options)
	if with := r.find(s, "WITH"); with < r.find(s, "SELECT") && !r.is(with+1, "SYSTEM") {
		r.insertBefore(with, "SELECT * FROM (")
		r.insertAfter(s.end-1, ") AS selected")
	}
}

func (r *reading) respellAlterTable(s span) {
	partitions := r.readPartitionChange(s)
	r.remove(partitions, s.end-partitions)
	if s.end = partitions; s.first == s.end {
		r.insertAfter(s.first-1, noChange)
	}
	for _, change := range r.items(s) {
		r.Table.Rebuilds = r.Table.Rebuilds || r.isAny(change.first, "FORCE", "ENGINE", "CONVERT")
		if !r.readSwitch(change) {
			r.respellChange(change)
		}
	}
}

// respellChange handles one item of ALTER TABLE.
func (r *reading) respellChange(s span) {
	switch i := r.skip(s.first+1, "COLUMN"); {
	case r.is(s.first, "ADD") && r.text(i) == "(":
		r.remove(i, 1)
		r.remove(r.next(i)-1, 1)
		for n, element := range r.items(r.inside(i)) {
			if n > 0 {
				r.insertBefore(element.first, " ADD ")
			}
			r.respellElement(element, "ADD ")
		}
	case r.isAny(s.first, "ADD", "MODIFY"):
		r.respellElement(span{i, s.end}, "ADD ")
	case r.is(s.first, "CHANGE"):
		r.respellElement(span{i + 1, s.end}, "ADD ")
	case r.is(s.first, "DROP"):
		if s.end > i+1 && r.isAny(s.end-1, "RESTRICT", "CASCADE") {
			r.remove(s.end-1, 1)
		}
	case r.is(s.first, "CONVERT", "TO"):
		r.Table.ConvertColumns = true
		r.respellIf(s.first+2, "CHARSET", "CHARACTER SET")
	case r.is(s.first, "RENAME", "CONSTRAINT"): // The parser takes it, and MySQL does not.
		r.unexpected(s.first + 1)
	case r.is(s.first, "LOCK"):
		r.readLockClause(s.first)
	case r.is(s.first, "ORDER", "BY"):
		r.refuse("ALTER TABLE ... ORDER BY")
	case r.is(s.first+1, "TABLESPACE") && r.isAny(s.first, "DISCARD", "IMPORT"):
		r.refuse("tablespaces")
	case !r.isAny(s.first, "ALTER", "RENAME"):
		r.checkOptions(s)
		r.separateOptions(s)
		r.readOptions(s)
	}
}

// separateOptions puts commas between table options, which ALTER TABLE needs here.
func (r *reading) separateOptions(s span) {
	for i := s.first; i < s.end; i++ {
		r.respellIf(i, "CHARSET", "CHARACTER SET")
		if i > s.first && !r.isAny(i-1, "DEFAULT", "=") &&
			r.isAny(i, "ENGINE", "DEFAULT", "CHARSET", "CHARACTER", "COMMENT", "AUTO_INCREMENT", "ROW_FORMAT") {
			if r.is(i, "DEFAULT", "COLLATE") {
				r.remove(i, 1)
			} else {
				r.insertBefore(i, ", ")
			}
		}
	}
}

// checkOptions refuses the options of a table or database that promise more
// than a way of storing it.
func (r *reading) checkOptions(s span) {
	for i := s.first; i < s.end; i = r.next(i) {
		value := strings.ToUpper(r.value(r.skip(i+1, "=")))
		switch {
		case r.is(i, "ENGINE"):
			r.checkEngine(r.value(r.skip(i+1, "=")))
		case r.is(i, "ENCRYPTION") && value == "Y":
			r.refuse("ENCRYPTION")
		case r.isAny(i, "DATA", "INDEX") && r.is(i+1, "DIRECTORY"):
			r.refuse("DATA DIRECTORY")
		case r.isAny(i, "TARGET_ROW_SIZE", "TOAST_TUPLE_TARGET") && r.kind(r.skip(i+1, "=")) == Integer: // The parser's own.
			r.unexpected(i)
		case r.is(i, "READ", "ONLY"):
			r.refuse("read-only databases")
		case r.is(i, "SYSTEM", "VERSIONING"):
			r.refuse("system versioning")
		}
	}
}

// checkEngine accepts the engines that promise nothing beyond InnoDB.
func (r *reading) checkEngine(name string) {
	switch strings.ToUpper(name) {
	case "INNODB", "MYISAM", "MEMORY", "HEAP":
	case "ARCHIVE", "BLACKHOLE", "CSV", "FEDERATED", "MERGE", "MRG_MYISAM", "NDB", "NDBCLUSTER":
		r.refuse("ENGINE=" + name)
	default:
		r.fail(sqlerr.New(1286, "Unknown storage engine '%s'", name))
	}
}
