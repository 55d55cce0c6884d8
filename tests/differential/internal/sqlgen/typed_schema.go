package sqlgen

import (
	"fmt"
	"strings"
)

// kind is what an expression yields.
type kind int

const (
	integer kind = iota
	decimal
	float
	text
	date
	clock
	kinds
)

// columnType is a type with values that it holds, and some that it must round or refuse.
type columnType struct {
	sql       string
	kind      kind
	good, odd []string
}

var (
	smallIntegers = list("0;1;2;3;5;7;10;42;100")
	oddNumbers    = list("-1;1.5;2.5e0;'7';' 8';'1.5';'1e2';'12x';'';'x';300;70000;99999999999;1e30;-0.4;0x41;TRUE")
	words         = list("'';'a';'A';'a ';'ab';'Ab';'abc';'b';'é';'e';'E';'ñu';'nu';'z';'10';'9';'a%';'a_c';' a';'1.5'")
	oddWords      = list("12;1.50;1e3;'abcdefghijklmnopqrstuvwxyz';'abc                    ';DATE '2024-01-02'")
	dates         = list("'1999-12-31';'2000-01-01';'2020-02-29';'2023-01-31';'2024-01-01';'2024-02-29';'2024-12-31'")
	datetimes     = append(list("'2000-01-01 00:00:01';'2023-01-31 12:30:00';'2024-02-29 23:59:59';'2024-02-29 10:00:00.250'"), dates...)
	oddDates      = list("'2024/3/1';'99-3-7';20240301;'20240301120000';240301120000;'2024-02-29T01:02:03';'2024.03.01 1:2';'2023-02-29';'x';'';'0000-00-00';'2024-01-01 23:59:59.9996';'2024-13-01';5")
	clocks        = list("'00:00:00';'01:02:03';'12:30:00';'23:59:59';'-01:00:00';'100:00:00';'10:00:00.25'")
	oddClocks     = list("'1:2';102;'1 2:3:4';'10:00:00.999';'2024-01-01 05:06:07';'x';'25:61:00';'900:00:00';12.5")
)

func signed(more string) []string { return append(list("-1;-3;-100;"+more), smallIntegers...) }

var columnTypes = []columnType{
	{"TINYINT", integer, signed("127;-128"), oddNumbers},
	{"SMALLINT UNSIGNED", integer, append(list("65535"), smallIntegers...), oddNumbers},
	{"INT", integer, signed("2147483647;-2147483648"), oddNumbers},
	{"INT", integer, smallIntegers, oddNumbers},
	{"INT UNSIGNED", integer, append(list("4294967295"), smallIntegers...), oddNumbers},
	{"BIGINT", integer, signed("9007199254740993;9007199254740992"), oddNumbers},
	{"BIGINT UNSIGNED", integer, append(list("18446744073709551615"), smallIntegers...), oddNumbers},
	{"DECIMAL(6,2)", decimal, signed("1.5;0.01;-2.25;9999.99;0.4"), oddNumbers},
	{"DECIMAL(24,4)", decimal, signed("1.5;0.0001;123456789012345678.9012;-0.5"), oddNumbers},
	{"DECIMAL(5,0)", decimal, signed("99999"), oddNumbers},
	{"DOUBLE", float, signed("1.5;0.25;-2.25;1e10"), oddNumbers},
	{"FLOAT", float, signed("1.5;0.25;-2.25"), list("'7';'x';1e39")},
	{"VARCHAR(8)", text, words, oddWords},
	{"VARCHAR(20)", text, words, oddWords},
	{"CHAR(4)", text, words, oddWords},
	{"TEXT", text, words, oddWords},
	{"ENUM('b','a','ab','z')", text, list("'a';'b';'ab';'z'"), list("'A';2;'q';9;'';'a '")},
	{"DATE", date, dates, oddDates},
	{"DATETIME", date, datetimes, oddDates},
	{"DATETIME(3)", date, datetimes, oddDates},
	{"TIMESTAMP", date, datetimes, oddDates},
	{"TIME", clock, clocks, oddClocks},
	{"TIME(2)", clock, clocks, oddClocks},
}

var collations = list("utf8mb4_0900_ai_ci;utf8mb4_0900_ai_ci;utf8mb4_general_ci;utf8mb4_unicode_ci;utf8mb4_bin;utf8mb4_0900_bin;utf8mb3_general_ci")

func (c column) isEnum() bool { return strings.HasPrefix(c.sql, "ENUM") }

// typedSchema draws three tables. Half of all schemas have no index at all.
func (g *generator) typedSchema() {
	indexed := g.chance(50)
	for n := range 3 {
		t := table{name: fmt.Sprint("t", n), columns: []column{{columnType: columnTypes[3], name: "id"}}}
		for i := range g.between(4, 7) {
			t.columns = append(t.columns, column{columnType: pick(g, columnTypes), name: fmt.Sprint("c", i), nullable: g.chance(75)})
		}
		if indexed {
			t.constraints = g.indexes(t)
		}
		g.fill(&t, g.below(17))
		g.tables = append(g.tables, t)
	}
}
