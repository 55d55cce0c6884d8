package syntax

import "strings"

// command returns the statement as a Command, if it is one.
func (r *reading) command() Command {
	switch {
	case len(r.tokens) == 0:
		return Nothing{}
	case r.isShow(span{0, len(r.tokens)}):
		return r.show()
	case r.is(0, "KILL"):
		id := r.skip(r.skip(1, "QUERY"), "CONNECTION")
		return Kill{ID: r.expression(span{id, len(r.tokens)}), OnlyStatement: r.is(1, "QUERY")}
	case r.is(0, "XA"):
		return r.xa()
	case r.isAlterAccount():
		return r.alterAccount()
	case r.isAny(0, "CHECK", "CHECKSUM", "OPTIMIZE", "REPAIR"):
		return r.maintenance()
	case r.isAny(0, "SIGNAL", "RESIGNAL"):
		return r.signal()
	case r.is(0, "GET"):
		return r.getDiagnostics()
	}
	return r.routineCommand()
}

func (r *reading) maintenance() Maintenance {
	m := Maintenance{Verb: strings.ToLower(r.text(0))}
	i := r.skip(r.skip(1, "NO_WRITE_TO_BINLOG"), "LOCAL")
	if !r.isAny(i, "TABLE", "TABLES") {
		r.unexpected(i)
	}
	for more := true; more; more = r.text(i) == "," {
		if !r.isName(i + 1) {
			r.unexpected(i + 1)
		}
		var table TableName
		table, i = r.tableName(i + 1)
		m.Tables = append(m.Tables, table)
	}
	// These say only how much work may be spared.
	for r.isAny(i, "FOR", "UPGRADE", "QUICK", "FAST", "MEDIUM", "EXTENDED", "CHANGED", "USE_FRM") {
		i++
	}
	if i < len(r.tokens) {
		r.unexpected(i)
	}
	return m
}
