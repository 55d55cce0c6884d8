package syntax

import (
	ast "github.com/dolthub/vitess/go/vt/sqlparser"
)

// discarded receives the values of DO. Its name is longer than MySQL allows a
// user's variable to be.
const discarded = "@the_value_of_the_last_do_statement_which_nothing_will_ever_read_again"

// respellStatement handles what depends on the kind of the simple statement s.
func (r *reading) respellStatement(s span) {
	r.refuseStatement(s)
	var buffer wordBuffer
	switch i := s.first + 1; string(r.keyword(s.first, &buffer)) {
	case "INSERT", "REPLACE":
		r.respellInsert(span{r.removePriority(i), s.end})
	case "UPDATE":
		r.removePriority(i)
	case "DELETE":
		r.respellDelete(span{i, s.end})
	case "DO":
		r.replace(s.first, 1, "SET ")
		for _, value := range r.items(span{i, s.end}) {
			r.insertBefore(value.first, discarded+" = (SELECT ")
			r.insertAfter(value.end-1, ")")
		}
	case "SET":
		r.respellSet(span{i, s.end})
	case "START":
		r.respellStart(s)
	case "COMMIT", "ROLLBACK":
		r.readCompletion(s)
	case "SAVEPOINT", "RELEASE":
		r.quoteSavepoint(s)
	case "CREATE", "ALTER", "DROP":
		r.respellDefinition(s)
	case "RENAME":
		r.respellIf(i, "TABLES", "TABLE")
	case "LOCK", "UNLOCK":
		r.respellIf(i, "TABLE", "TABLES")
		for _, table := range r.items(span{i + 1, s.end}) {
			if _, alias := r.tableName(table.first); r.isName(alias) && !r.isReserved(alias) {
				r.insertBefore(alias, "AS ")
			}
		}
	case "ANALYZE":
		table := r.skip(r.skip(i, "NO_WRITE_TO_BINLOG"), "LOCAL")
		r.remove(i, table-i)
		r.respellIf(table, "TABLES", "TABLE")
	case "SELECT", "TABLE", "VALUES", "WITH":
		r.takeInto(s)
	case "FLUSH":
		r.respellFlush(span{i, s.end})
	case "DESCRIBE", "DESC", "EXPLAIN":
		r.respellExplain(s)
	case "":
		r.respellParenthesized(r.takeInto(s))
	}
}

func (r *reading) respellIf(i int, word, with string) {
	if r.is(i, word) {
		r.replace(i, 1, with)
	}
}

// removePriority drops hints that mean nothing where rows are locked, not tables.
func (r *reading) removePriority(i int) int {
	for ; r.isAny(i, "LOW_PRIORITY", "HIGH_PRIORITY", "DELAYED"); i++ {
		r.remove(i, 1)
	}
	return i
}

func (r *reading) respellInsert(s span) {
	_, i := r.tableName(r.skip(r.skip(s.first, "IGNORE"), "INTO"))
	if r.is(i, "PARTITION") {
		i = r.next(i + 1)
	}
	if r.text(i) == "(" && !r.opensQuery(i) {
		for _, column := range r.items(r.inside(i)) {
			if r.is(column.first+1, ".") && r.is(column.first+3, ".") { // The parser takes a table's name here, but no database's.
				r.remove(column.first, 2)
			}
		}
		if r.is(i+1, ")") && !r.isAny(i+2, "VALUES", "VALUE") {
			r.remove(i, 2)
		}
		i = r.next(i)
	}
	if r.opensQuery(i) {
		r.respellParenthesized(span{i, r.find(span{i, s.end}, "ON")})
	}
	r.respellRowAlias(s)
}

// respellRowAlias handles the alias after INSERT ... SET, which the parser takes only after VALUES.
func (r *reading) respellRowAlias(s span) {
	set := r.find(s, "SET", "VALUES", "VALUE", "SELECT")
	if !r.is(set, "SET") {
		return
	}
	as := r.find(span{set, s.end}, "AS")
	if !r.isName(as + 1) {
		return
	}
	var columns ast.Columns
	end := as + 2
	if r.text(end) == "(" {
		for _, column := range r.items(r.inside(end)) {
			columns = append(columns, ast.NewColIdent(r.value(column.first)))
		}
		end = r.next(end)
	}
	r.remove(as, end-as)
	r.repairs = append(r.repairs, func(tree ast.Statement) {
		if insert, ok := tree.(*ast.Insert); ok {
			if rows, ok := insert.Rows.(*ast.AliasedValues); ok {
				rows.As, rows.Columns = ast.NewTableIdent(r.value(as+1)), columns
			}
		}
	})
}

func (r *reading) respellDelete(s span) {
	for ; r.isAny(s.first, "IGNORE", "LOW_PRIORITY", "QUICK") && !r.isAny(s.first+1, ",", "."); s.first++ {
		r.remove(s.first, 1)
		r.Ignore = r.Ignore || r.is(s.first, "IGNORE")
	}
	for i, end := s.first, r.find(span{s.first + 1, s.end}, "FROM", "USING", "WHERE"); i < end; i++ {
		if r.is(i, ".", "*") {
			r.remove(i, 2)
		}
	}
	if !r.is(s.first, "FROM") {
		return
	}
	_, after := r.tableName(s.first + 1)
	alias := r.skip(after, "AS")
	if alias >= s.end || !r.isName(alias) || r.isReserved(alias) || r.is(after, "RETURNING") {
		return
	}
	r.remove(after, alias+1-after)
	r.repairs = append(r.repairs, func(tree ast.Statement) {
		if explained, ok := tree.(*ast.Explain); ok {
			tree = explained.Statement
		}
		if d, ok := tree.(*ast.Delete); ok {
			sources(d.TableExprs)[0].As = ast.NewTableIdent(r.value(alias))
		}
	})
}

func (r *reading) respellSet(s span) {
	if r.is(s.first, "LOCAL", "TRANSACTION") {
		r.replace(s.first, 1, "SESSION")
	}
	global := false
	for _, item := range r.items(s) {
		// A scope holds until the next one.
		if r.isAny(item.first, "GLOBAL", "SESSION", "LOCAL") && r.isName(item.first+1) {
			global = r.is(item.first, "GLOBAL")
		} else if global && r.isName(item.first) && r.isAny(item.first+1, "=", ":=") {
			r.insertBefore(item.first, "GLOBAL ")
		}
		if r.text(item.first+1) == ":=" {
			if r.setTargets == nil {
				r.setTargets = make(map[int]bool)
			}
			r.setTargets[item.first] = true
		}
		// These words are reserved, and also the values of variables.
		if value := item.end - 1; r.isAny(value, "BINARY", "SYSTEM", "ROW", "ALL") && r.text(value-1) == "=" {
			r.replace(value, 1, QuoteString(r.text(value)))
		}
		// The parser accepts this COLLATE and drops it.
		if collate := item.first + 2; r.is(item.first, "NAMES") && r.is(collate, "COLLATE") && item.end == collate+2 {
			if r.is(collate+1, "DEFAULT") {
				r.remove(collate, 2)
			} else {
				r.replace(collate, 2, ", collation_connection = "+QuoteString(r.value(collate+1)))
			}
		}
	}
}

// respellStart leaves the parser the access mode, since it takes one option at most.
func (r *reading) respellStart(s span) {
	options := span{s.first + 2, s.end}
	if !r.is(s.first+1, "TRANSACTION") || r.text(s.end-1) == "," {
		return
	}
	access := ""
	for _, option := range r.items(options) {
		switch words := option.end - option.first; {
		case words == 3 && r.is(option.first, "WITH", "CONSISTENT", "SNAPSHOT"):
			r.ConsistentSnapshot = true
		case words == 2 && r.is(option.first, "READ") && access == "":
			access = "READ " + r.text(option.first+1)
		default:
			r.unexpected(option.first)
		}
	}
	r.replace(options.first, options.end-options.first, access)
}

func (r *reading) readCompletion(s span) {
	i := r.skip(s.first+1, "WORK")
	if r.is(i, "TO") {
		r.quoteSavepoint(s)
		return
	}
	chain, noChain := r.is(i, "AND", "CHAIN"), r.is(i, "AND", "NO", "CHAIN")
	i = r.skip(r.skip(i, "AND", "CHAIN"), "AND", "NO", "CHAIN")
	release, noRelease := r.is(i, "RELEASE"), r.is(i, "NO", "RELEASE")
	if chain && release {
		r.unexpected(s.end)
	}
	r.Chain, r.NoChain, r.Release, r.NoRelease = chain, noChain, release, noRelease
}

// quoteSavepoint allows keywords that are not reserved as savepoint names.
func (r *reading) quoteSavepoint(s span) {
	if name := s.end - 1; name > s.first && r.kind(name) == Word && !r.isReserved(name) && !r.is(name, "SAVEPOINT") {
		r.replace(name, 1, QuoteName(r.text(name)))
	}
}

// respellFlush leaves the parser one option of a list. Only STATUS does anything.
func (r *reading) respellFlush(s span) {
	s.first = r.skip(r.skip(s.first, "NO_WRITE_TO_BINLOG"), "LOCAL")
	if r.is(s.end-2, "FOR", "EXPORT") {
		r.refuse("FLUSH TABLES ... FOR EXPORT")
	}
	options := r.items(s)
	if len(options) < 2 || r.isAny(s.first, "TABLE", "TABLES") {
		return
	}
	for _, option := range options {
		if _, _, err := Parse("FLUSH "+r.source(option), r.mode); err != nil || r.isAny(option.first, "TABLE", "TABLES") {
			r.unexpected(option.first)
		}
	}
	if r.find(s, "STATUS") < s.end {
		r.replace(s.first, s.end-s.first, "STATUS")
	} else {
		r.remove(options[0].end, s.end-options[0].end)
	}
}
