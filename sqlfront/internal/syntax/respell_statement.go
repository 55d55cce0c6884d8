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
		r.respellDelete(span{r.removePriority(i), s.end})
	case "DO":
		r.replace(s.first, 1, "SET ")
		for _, value := range r.items(span{i, s.end}) {
			r.insertBefore(value.first, discarded+" = (")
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
	case "ANALYZE":
		r.remove(i, r.skip(r.skip(i, "NO_WRITE_TO_BINLOG"), "LOCAL")-i)
	case "FLUSH":
		r.respellFlush(span{i, s.end})
	case "DESCRIBE", "DESC", "EXPLAIN":
		r.respellExplain(s)
	case "":
		r.respellParenthesized(s)
	}
}

func (r *reading) respellIf(i int, word, with string) {
	if r.is(i, word) {
		r.replace(i, 1, with)
	}
}

// removePriority drops hints that mean nothing where rows are locked, not tables.
func (r *reading) removePriority(i int) int {
	for ; r.isAny(i, "LOW_PRIORITY", "HIGH_PRIORITY", "DELAYED") || r.is(i, "QUICK") && r.isAny(i+1, "FROM", "IGNORE"); i++ {
		r.remove(i, 1)
	}
	return i
}

// respellInsert handles the row alias after INSERT ... SET, which the parser takes only after VALUES.
func (r *reading) respellInsert(s span) {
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
	if r.is(s.first, "IGNORE") {
		r.remove(s.first, 1)
		r.Ignore = true
		s.first++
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
		// BINARY is reserved, and also names a character set.
		if value := item.end - 1; r.is(value, "BINARY") && r.text(value-1) == "=" {
			r.replace(value, 1, "'binary'")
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

// respellParenthesized handles a query in parentheses that is no part of a UNION.
func (r *reading) respellParenthesized(s span) {
	for r.text(s.first) == "(" {
		after := r.next(s.first)
		if r.isAny(after, "ORDER", "LIMIT") {
			r.selectFrom(span{s.first, after})
		}
		if after != s.end || after == s.first+1 {
			return
		}
		r.remove(s.first, 1)
		r.remove(after-1, 1)
		s = r.inside(s.first)
	}
}

// respellFlush leaves the parser one option of a list. Only STATUS does anything.
func (r *reading) respellFlush(s span) {
	s.first = r.skip(r.skip(s.first, "NO_WRITE_TO_BINLOG"), "LOCAL")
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
