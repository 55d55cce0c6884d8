package syntax

import (
	"strings"

	ast "github.com/dolthub/vitess/go/vt/sqlparser"
)

// Subject is what a SHOW statement shows, in its own words.
type Subject string

// The subjects.
const (
	ShowDatabases       Subject = "DATABASES"
	ShowTables          Subject = "TABLES"
	ShowTableStatus     Subject = "TABLE STATUS"
	ShowOpenTables      Subject = "OPEN TABLES"
	ShowColumns         Subject = "COLUMNS"
	ShowIndexes         Subject = "INDEXES"
	ShowTriggers        Subject = "TRIGGERS"
	ShowEvents          Subject = "EVENTS"
	ShowProcedures      Subject = "PROCEDURE STATUS"
	ShowFunctions       Subject = "FUNCTION STATUS"
	ShowVariables       Subject = "VARIABLES"
	ShowStatus          Subject = "STATUS"
	ShowProcesses       Subject = "PROCESSLIST"
	ShowCharacterSets   Subject = "CHARACTER SET"
	ShowCollations      Subject = "COLLATION"
	ShowEngines         Subject = "ENGINES"
	ShowPlugins         Subject = "PLUGINS"
	ShowReplicas        Subject = "REPLICAS"
	ShowCreateDatabase  Subject = "CREATE DATABASE"
	ShowCreateTable     Subject = "CREATE TABLE"
	ShowCreateView      Subject = "CREATE VIEW"
	ShowCreateTrigger   Subject = "CREATE TRIGGER"
	ShowCreateProcedure Subject = "CREATE PROCEDURE"
	ShowCreateFunction  Subject = "CREATE FUNCTION"
	ShowCreateEvent     Subject = "CREATE EVENT"
	ShowCreateUser      Subject = "CREATE USER"
)

// Show is SHOW or DESCRIBE, for one of the subjects. The library's grammar skips the
// clauses of many, and takes others in only some of their spellings.
type Show struct {
	Subject Subject
	// Object is what follows FROM, IN or CREATE and its noun. For a database, it has no Name.
	Object  TableName
	Account *ast.AccountName // of SHOW CREATE USER; nil for the session's

	Full, Extended, Global, IfNotExists bool

	Like  *string
	Where ast.Expr
}

func (Show) command() {}

// operand says what follows a subject.
type operand uint8

const (
	bare       operand = iota
	filter             // LIKE or WHERE
	inDatabase         // FROM database, then a filter
	inTable            // FROM table, FROM database, then a filter
	named              // a name
)

var subjects = []struct {
	words   string
	subject Subject
	operand operand
}{
	{"DATABASES", ShowDatabases, filter}, {"SCHEMAS", ShowDatabases, filter},
	{"TABLES", ShowTables, inDatabase}, {"TABLE STATUS", ShowTableStatus, inDatabase}, {"OPEN TABLES", ShowOpenTables, inDatabase},
	{"COLUMNS", ShowColumns, inTable}, {"FIELDS", ShowColumns, inTable},
	{"INDEX", ShowIndexes, inTable}, {"INDEXES", ShowIndexes, inTable}, {"KEYS", ShowIndexes, inTable},
	{"TRIGGERS", ShowTriggers, inDatabase}, {"EVENTS", ShowEvents, inDatabase},
	{"PROCEDURE STATUS", ShowProcedures, filter}, {"FUNCTION STATUS", ShowFunctions, filter},
	{"VARIABLES", ShowVariables, filter}, {"STATUS", ShowStatus, filter}, {"PROCESSLIST", ShowProcesses, bare},
	{"CHARACTER SET", ShowCharacterSets, filter}, {"CHAR SET", ShowCharacterSets, filter}, {"CHARSET", ShowCharacterSets, filter},
	{"COLLATION", ShowCollations, filter}, {"ENGINES", ShowEngines, bare}, {"STORAGE ENGINES", ShowEngines, bare},
	{"PLUGINS", ShowPlugins, bare}, {"REPLICAS", ShowReplicas, bare}, {"SLAVE HOSTS", ShowReplicas, bare},
	{"CREATE DATABASE", ShowCreateDatabase, named}, {"CREATE SCHEMA", ShowCreateDatabase, named},
	{"CREATE TABLE", ShowCreateTable, named}, {"CREATE VIEW", ShowCreateView, named}, {"CREATE TRIGGER", ShowCreateTrigger, named},
	{"CREATE PROCEDURE", ShowCreateProcedure, named}, {"CREATE FUNCTION", ShowCreateFunction, named},
	{"CREATE EVENT", ShowCreateEvent, named}, {"CREATE USER", ShowCreateUser, named},
}

// showSubject reads a SHOW at token i up to the end of its subject. It reports false for a subject that is not listed.
func (r *reading) showSubject(i int) (s Show, next int, takes operand, ok bool) {
	if !r.is(i, "SHOW") {
		return s, i, takes, false
	}
	i++
	s.Extended, s.Global = r.is(i, "EXTENDED"), r.is(i, "GLOBAL")
	if r.isAny(i, "EXTENDED", "GLOBAL", "SESSION", "LOCAL") {
		i++
	}
	s.Full = r.is(i, "FULL")
	i = r.skip(i, "FULL")
	for _, each := range subjects {
		if words := strings.Fields(each.words); r.is(i, words...) {
			s.Subject = each.subject
			return s, i + len(words), each.operand, true
		}
	}
	return s, i, takes, false
}

// isShow reports whether a statement is one that show reads.
func (r *reading) isShow(s span) bool {
	if r.isAny(s.first, "DESCRIBE", "DESC", "EXPLAIN") {
		_, after := r.tableName(s.first + 1)
		return r.isName(s.first+1) && !r.isReserved(s.first+1) && after >= s.end-1
	}
	_, _, _, ok := r.showSubject(s.first)
	return ok
}

func (r *reading) show() Show {
	s, i, takes, isShow := r.showSubject(0)
	switch {
	case !isShow: // DESCRIBE
		s.Subject = ShowColumns
		s.Object, i = r.tableName(1)
		if r.isName(i) || r.kind(i) == String {
			s.Like, i = new(r.value(i)), i+1
		}
	case s.Subject == ShowCreateUser:
		var account AlterAccount
		account.Self = true
		if i = r.account(&account, i); !account.Self {
			s.Account = &ast.AccountName{Name: account.User, Host: account.Host}
		}
	case s.Subject == ShowCreateDatabase:
		s.IfNotExists = r.is(i, "IF", "NOT", "EXISTS")
		s.Object.Database, i = r.requiredName(r.skip(i, "IF", "NOT", "EXISTS"))
	case takes == named:
		s.Object, i = r.requiredTableName(i)
	case takes == inTable:
		if !r.isAny(i, "FROM", "IN") {
			r.unexpected(i)
		}
		s.Object, i = r.requiredTableName(i + 1)
	}
	if (takes == inDatabase || takes == inTable) && r.isAny(i, "FROM", "IN") {
		s.Object.Database, i = r.requiredName(i + 1)
	}
	switch filters := takes != bare && takes != named; {
	case filters && r.is(i, "LIKE") && r.kind(i+1) == String && s.Subject != ShowIndexes:
		s.Like, i = new(r.value(i+1)), i+2
	case filters && r.is(i, "WHERE"):
		s.Where, i = r.expression(span{i + 1, len(r.tokens)}), len(r.tokens)
	}
	if i < len(r.tokens) {
		r.unexpected(i)
	}
	return s
}

func (r *reading) requiredName(i int) (string, int) {
	if !r.isName(i) {
		r.unexpected(i)
	}
	return r.value(i), i + 1
}

func (r *reading) requiredTableName(i int) (TableName, int) {
	if !r.isName(i) {
		r.unexpected(i)
	}
	return r.tableName(i)
}
