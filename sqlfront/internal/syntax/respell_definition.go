package syntax

import (
	"strings"

	ast "github.com/dolthub/vitess/go/vt/sqlparser"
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
		r.respellIf(afterName, "TYPE", "USING")
		r.respellIndexOptions(span{r.find(rest, "ON") + 2, s.end})
	case r.isAny(object, "DATABASE", "SCHEMA"):
		if r.is(s.first, "ALTER") {
			r.replace(object, 1, "DATABASE")
		}
		r.checkDatabaseOptions(span{object + 1, s.end})
	case r.is(s.first, "CREATE") && r.is(object, "VIEW"):
		r.respellParenthesized(r.viewQuery())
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
	case r.is(s.first, "LIKE"):
		return
	case r.text(s.first) == "(" && !r.opensQuery(s.first):
		for _, element := range r.items(r.inside(s.first)) {
			r.respellElement(element, "")
		}
		s.first = r.next(s.first)
	}
	i := r.readOptions(s.first)
	for r.text(i) == "," && i+1 < s.end {
		i = r.readOptions(i + 1)
	}
	if r.is(i, "PARTITION", "BY") {
		i = r.readPartitioning(span{i, s.end}).end
	}
	if i < s.end {
		r.readTableQuery(span{i, s.end})
	}
	r.cutAt(s.first)
	if i < s.end {
		r.insertAfter(s.first-1, " AS SELECT 1")
	}
}

// readTableQuery parses the query of a CREATE TABLE on its own, since the parser takes few forms of query there.
func (r *reading) readTableQuery(s span) {
	if r.isAny(s.first, "IGNORE", "REPLACE") {
		r.Table.OnDuplicate = strings.ToUpper(r.text(s.first))
		s.first++
	}
	if s.first = r.skip(s.first, "AS"); !r.isAny(s.first, "SELECT", "WITH", "TABLE", "VALUES", "(") {
		r.unexpected(s.first)
		return
	}
	parsed, _, err := Parse(r.source(s), r.mode)
	if err != nil {
		r.fail(err)
		return
	}
	query, ok := parsed.AST.(ast.SelectStatement)
	if !ok || query.GetInto() != nil {
		r.unexpected(s.first)
	}
	r.Locks = parsed.Locks
	r.repairs = append(r.repairs, func(tree ast.Statement) {
		if create, ok := tree.(*ast.DDL); ok {
			create.OptSelect = &ast.OptSelect{Select: query}
		}
	})
}

func (r *reading) respellAlterTable(s span) {
	s.end = r.readPartitionChange(s)
	if order := r.find(s, "ORDER"); r.is(order, "ORDER", "BY") {
		for _, term := range r.items(span{order + 2, s.end}) {
			if r.isAny(term.end-1, "ASC", "DESC") {
				term.end--
			}
			name, _ := r.requiredName(term.end - 1)
			r.Table.OrderBy = append(r.Table.OrderBy, name)
		}
		if s.end = order; r.text(order-1) == "," {
			s.end--
		}
	}
	r.cutAt(s.end)
	if s.first >= s.end {
		r.insertAfter(s.first-1, noChange)
	}
	for _, change := range r.items(s) {
		r.Table.Rebuilds = r.Table.Rebuilds || r.isAny(change.first, "FORCE", "CONVERT")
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
		r.takeOptions(s, s.first+2)
	case r.is(s.first, "RENAME", "="):
		r.remove(s.first+1, 1)
	case r.is(s.first, "RENAME", "CONSTRAINT"): // The parser takes it, and MySQL does not.
		r.unexpected(s.first + 1)
	case r.is(s.first, "LOCK"):
		r.readLockClause(s.first)
	case r.is(s.first+1, "TABLESPACE") && r.isAny(s.first, "DISCARD", "IMPORT"):
		r.refuse("tablespaces")
	case r.is(s.first+1, "VALIDATION") && r.isAny(s.first, "WITH", "WITHOUT"):
	case !r.isAny(s.first, "ALTER", "RENAME", "ALGORITHM", "FORCE", "ENABLE", "DISABLE"):
		r.takeOptions(s, s.first)
	}
}

// takeOptions reads an item of ALTER TABLE that has only options from i on.
func (r *reading) takeOptions(s span, i int) {
	if end := r.readOptions(i); end != s.end || end == i {
		r.unexpected(end)
	}
	r.Table.Rebuilds = r.Table.Rebuilds || r.find(s, "ENGINE") < s.end
	r.replace(s.first, s.end-s.first, noChange)
}
