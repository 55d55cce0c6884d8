package sqlgen

import (
	"regexp"
	"slices"
	"strings"
)

// forms lists the expressions of each kind. A word in braces stands for another
// expression: a kind, num for any number, any, a condition, or a small constant.
var forms = [kinds][]string{
	integer: list("({int} + {int});({int} - {int});({int} * {small});({num} DIV {small});({int} % {int});(- {int});ABS({int});SIGN({num});" +
		"({int} & {int});({int} | {small});({int} >> {small});CAST({num} AS SIGNED);CAST({text} AS SIGNED);CAST({int} AS UNSIGNED);({if});ROUND({int}, -1);" +
		"LENGTH({text});CHAR_LENGTH({text});LOCATE({text}, {text});STRCMP({text}, {text});ASCII({text});FIELD({text}, 'a', 'b');FIND_IN_SET({text}, 'a,b,E');" +
		"YEAR({date});MONTH({date});DAY({date});DAYOFWEEK({date});DAYOFYEAR({date});QUARTER({date});WEEK({date}, {small});YEARWEEK({date}, {small});" +
		"DATEDIFF({date}, {date});TIMESTAMPDIFF({unit}, {date}, {date});EXTRACT({unit} FROM {date});EXTRACT(DAY_MINUTE FROM {date});TO_DAYS({date});" +
		"HOUR({clock});MINUTE({date});SECOND({clock});MICROSECOND({date})"),
	decimal: list("({dec} + {dec});({dec} - {int});({dec} * {dec});({int} * {dec});({dec} / {small});({int} / {int});({dec} % {dec});(- {dec});ABS({dec});" +
		"ROUND({dec});ROUND({dec}, {small});TRUNCATE({dec}, 1);FLOOR({dec});CEIL({dec});CAST({num} AS DECIMAL(12,3));CAST({text} AS DECIMAL(6,1));" +
		"COALESCE({dec}, {int});IF({if}, {int}, {dec});UNIX_TIMESTAMP({date})"),
	float: list("({float} + {num});({num} - {float});({float} * {small});({float} / 4);({text} + {int});(- {float});ABS({float});ROUND({float});" +
		"ROUND({float}, 1);FLOOR({float});CAST({num} AS DOUBLE);POW({small}, 2);SQRT({int});COALESCE({float}, {int})"),
	text: list("CONCAT({text}, {text});CONCAT({text}, {int});CONCAT({text}, {dec});CONCAT({text}, {date});CONCAT({clock}, {text});CONCAT_WS('-', {text}, {text}, {int});" +
		"UPPER({text});LOWER({text});LEFT({text}, {small});RIGHT({text}, {small});SUBSTRING({text}, {small});SUBSTRING({text}, -2, {small});TRIM({text});" +
		"TRIM(LEADING 'a' FROM {text});RTRIM({text});REPLACE({text}, 'a', {text});REVERSE({text});LPAD({text}, {small}, 'xy');RPAD({text}, 4, {text});" +
		"REPEAT({text}, 2);SUBSTRING_INDEX({text}, 'b', 1);INSERT({text}, 2, 1, 'Q');HEX({text});SHA2({text}, 256);ELT({small}, {text}, {text});" +
		"REGEXP_REPLACE({text}, '([a-c])', '<$1>');DATE_FORMAT({date}, '%Y/%c/%e %H:%i %a %U');MONTHNAME({date});FORMAT({dec}, 1);COALESCE({text}, {int})"),
	date: list("({date} + INTERVAL {small} {unit});DATE_SUB({date}, INTERVAL {small} {unit});DATE_ADD({date}, INTERVAL '1:30' HOUR_MINUTE);DATE({date});" +
		"LAST_DAY({date});CAST({date} AS DATETIME);CAST({date} AS DATE);TIMESTAMP({date}, {clock});ADDDATE({date}, {small})"),
	clock: list("TIME({date});CAST({clock} AS TIME);TIMEDIFF({clock}, {clock});ADDTIME({clock}, {clock});SEC_TO_TIME({small});MAKETIME({small}, 2, 3)"),
}

// anyKind lists the forms that yield the kind that they are given, shown as a star.
var anyKind = list("IF({if}, {*}, {*});CASE WHEN {if} THEN {*} WHEN {if} THEN {*} END;CASE {int} WHEN 1 THEN {*} ELSE {*} END;" +
	"COALESCE({*}, {*});IFNULL({*}, {*});NULLIF({*}, {*});GREATEST({*}, {*});LEAST({*}, {*})")

var (
	kindNames   = list("int;dec;float;text;date;clock")
	placeholder = regexp.MustCompile(`\{\w+\}`)
	constants   = [kinds][]string{
		integer: signed("255;256;70000;2147483648;9007199254740993"),
		decimal: list("0.0;0.4;1.5;1.50;-2.25;2.5;0.001;100.00"),
		float:   list("0e0;1.5e0;2.5e-1;-2.25e0;1e10"),
		text:    words,
		date:    list("DATE '2024-02-29';DATE '2000-01-01';TIMESTAMP '2023-01-31 12:30:00';TIMESTAMP '2024-02-29 10:00:00.250'"),
		clock:   list("TIME '01:02:03';TIME '12:30:00';TIME '10:00:00.25'"),
	}
	// spellings are what a column of each kind is compared with.
	spellings = [kinds][]string{
		integer: slices.Concat(constants[integer], constants[integer], constants[decimal], list("'1';'2.5';'7x';3e0;NULL;9223372036854775807")),
		decimal: slices.Concat(smallIntegers, constants[decimal], list("'1.5';0.01;0.011;1.5e0;NULL;9999.995")),
		float:   slices.Concat(smallIntegers, constants[decimal], list("'1.5';2.5e-1;NULL")),
		text:    slices.Concat(words, words, list("'abcdefghijklmnopqrstuvwxyz';10;NULL")),
		date:    slices.Concat(datetimes, constants[date], list("'2024/2/29';'99-12-31';'20240229';'2024-02-29 10:00:00.2501';NULL")),
		clock:   slices.Concat(clocks, list("'1:2:3';NULL")),
	}
)

// column returns a column of this kind, or of any if k is kinds.
func (g *generator) column(k kind) (column, bool) {
	fitting := filter(g.scope, func(c column) bool { return c.kind == k || k == kinds })
	if len(fitting) == 0 {
		return column{}, false
	}
	return pick(g, fitting), true
}

func (g *generator) anyColumn() column {
	c, _ := g.column(kinds)
	return c
}

// unclockedColumn avoids TIME, which MySQL 9.6 gets wrong in rows, groups and windows.
func (g *generator) unclockedColumn() column {
	return pick(g, filter(g.scope, func(c column) bool { return c.kind != clock }))
}

func (g *generator) expression(k kind, depth int) string {
	defer g.branch()()
	if !g.chance(75) || depth == 0 {
		if c, ok := g.column(k); ok && !g.chance(15) {
			return c.name
		}
		return g.literal(constants[k])
	}
	form := pick(g, forms[k])
	if k != clock && g.chance(20) {
		form = strings.ReplaceAll(pick(g, anyKind), "{*}", "{"+kindNames[k]+"}")
	}
	return placeholder.ReplaceAllStringFunc(form, func(name string) string {
		switch name = strings.Trim(name, "{}"); name {
		case "num":
			return g.expression(kind(g.below(int(text))), depth-1)
		case "if":
			return g.condition(depth - 1)
		case "small":
			return g.literal(list("0;1;2;3;7"))
		case "unit":
			return g.oneOf("YEAR;QUARTER;MONTH;WEEK;DAY;HOUR;MINUTE;SECOND")
		}
		return g.expression(kind(slices.Index(kindNames, name)), depth-1)
	})
}

func (g *generator) condition(depth int) string {
	defer g.branch()()
	if depth > 0 && g.chance(55) {
		if g.chance(15) {
			return "(NOT " + g.condition(depth-1) + ")"
		}
		return "(" + g.condition(depth-1) + g.oneOf(" AND ; AND ; OR ; OR ; XOR ") + g.condition(depth-1) + ")"
	}
	c := g.anyColumn()
	subject, not := c.name, g.oneOf(";;; NOT")
	constant := func() string { return parameter(g.literal(spellings[c.kind])) }
	if depth > 0 && g.chance(25) {
		subject, constant = g.expression(c.kind, 1), func() string { return g.literal(constants[c.kind]) }
	}
	switch n := g.below(100); {
	case n < 35:
		return "(" + subject + g.relation() + constant() + ")"
	case n < 40:
		return "(" + constant() + g.relation() + subject + ")"
	case n < 55:
		return "(" + subject + g.relation() + g.expression(g.comparableWith(c.kind), min(depth, 1)) + ")"
	case n < 67:
		return "(" + subject + not + " IN (" + g.several(1, 4, constant) + "))"
	case n < 77:
		return "(" + subject + not + " BETWEEN " + constant() + " AND " + constant() + ")"
	case n < 80 && c.kind != clock:
		other := g.unclockedColumn()
		if other.name[0] != c.name[0] {
			other = c // MySQL 9.6 takes a row with a NULL to be unknown when it plans an outer join.
		}
		return "((" + c.name + ", " + other.name + ")" + g.relation() + "(" + g.literal(c.good) + ", " + g.literal(other.good) + "))"
	case n < 92 && c.kind == text:
		return "(" + subject + not + g.oneOf(" LIKE 'a%'; LIKE 'A_'; LIKE '%b%'; LIKE 'e'; LIKE 'a\\%'; LIKE 'a '; LIKE 'n%'; LIKE '_'; REGEXP '^a.?$'") + ")"
	case n < 85 && c.kind < text:
		return g.oneOf("(;(NOT ") + subject + g.oneOf("); IS TRUE); IS NOT FALSE)")
	}
	return "(" + subject + " IS" + not + " NULL)"
}

func (g *generator) relation() string { return g.oneOf(" = ; = ; = ; <> ; < ; <= ; > ; >= ; <=> ") }

func (g *generator) comparableWith(k kind) kind {
	if k < text && g.chance(40) {
		return kind(g.below(int(text)))
	}
	return k
}
