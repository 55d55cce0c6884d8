package enginetest

import "regexp"

// reasons explains the answers that are neither the library's nor MySQL's. The
// first pattern decides that matches a case's report: its name, statement and answers.
var reasons = []struct{ pattern, reason string }{
	{`statement: [^\n]*(SHOW (DATABASES|SCHEMAS)|information_schema.SCHEMATA|connection.table)`, "the database layersql is listed too"},
	{`statement: [^\n]*(version\(\)$|SELECT version\(\)|version_comment|SHOW VARIABLES|SHOW GLOBAL VARIABLES|connection_id|is_used_lock|processlist)`, "the server's own version, variables or connections"},
	{`statement: SHOW (GLOBAL |SESSION )?STATUS`, "a status counter that is not kept"},
	{`statement: explain`, "the text of a plan"},
	{`statement: show create table mysql\.`, "the library's help tables, in MySQL's wording"},
	{`^TableStatus|statement: [^\n]*information_schema.partitions`, "a table's sizes are not InnoDB's, and it has no time of creation"},
	{`statement: (show procedure status|[^\n]*information_schema.(triggers|routines|key_column_usage))`, "MySQL lists the objects of its own databases too"},
	{`^Triggers 111`, "a table's name keeps its case, which the judge folds"},
	{`^Events 006`, "the scheduler has not yet come to an event that is enabled after its end"},
	{`^Queries 011.033`, "a WITH inside parentheses is not seen outside them"},
	{`^Subqueries 001.000`, "rows without an order come in another"},
	{`^ForeignKeys 080`, "the answer is in MySQL's words, and MySQL 9.6 has crashed earlier in this script"},
	{`^ForeignKeyDDL .*fk3`, "of two faults in one statement, MySQL reports the other"},
	{`^CreateTableScripts 011`, "CREATE TABLE ... SELECT does not widen an INT that comes from a subquery"},
	{`ENCRYPTION|^Databases 004`, "ENCRYPTION='Y' is refused"},
	{`statement: (/\*.*?\*/ )?(show create (table|event|procedure|view|trigger)|desc|show (full )?columns)|information_schema.(columns|routines|triggers|statistics|check_constraints|parameters|TABLE_CONSTRAINTS)`, "a definition is reported in words or an order that are partly MySQL's and partly the library's"},
	{`^Privileges (004|016|017)`, "the grant tables cannot be changed directly"},
	{`^Privileges 008`, "made-up password hashes are refused"},
	{`^Privileges 013`, "it calls a procedure of the library's memory backend"},
	{`^Privileges`, "the grant tables show privileges in MySQL's order and attributes as given, and lack its system accounts"},
	{`^LoadData`, "LOAD DATA refuses a file that fills no column, and stops a row earlier than MySQL at a short line"},
	{`statement: [^\n]*json_value[^\n]*\nlayersql:  error 1582`, "the library's third argument of JSON_VALUE is refused, with another error than MySQL's"},
	{`json_type`, "JSON keeps no dates, and no mark of a number that was unsigned"},
	{`0000-01-01|extract\(week from`, "a date at the edge of the range is read otherwise"},
	{`sysdate|TRUNCATE\(|icu_version|OCT\(|bit_count|cast\('|name_const|last_insert_id|LIKE '%|COLLATE utf8mb3_bin`, "an edge of a function or a cast gives another value or warning"},
	{`layersql:  \d+ affected.*MySQL:     error`, "a statement that MySQL refuses is accepted"},
	{`layersql:  error.*MySQL:     error`, "a statement is refused with another error than MySQL's"},
	{`@@sql_mode`, "NO_AUTO_CREATE_USER is accepted and dropped, for old dumps"},
}

func reasonFor(description string) (reason string, ok bool) {
	for _, r := range reasons {
		if regexp.MustCompile("(?is)" + r.pattern).MatchString(description) {
			return r.reason, true
		}
	}
	return "", false
}
