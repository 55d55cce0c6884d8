package sqlgen

import "fmt"

// tameTypes have few values, so that joins match, and no values that overflow or warn.
var tameTypes = [kinds]columnType{
	integer: {"INT", integer, list("0;1;2;3;4;1;2"), list("NULL;9")},
	decimal: {"DECIMAL(4,1)", decimal, list("0.0;1.0;1.5;2.0;-1.5"), list("NULL;9.5")},
	text:    {"VARCHAR(8)", text, list("'a';'b';'ab';'abc';'';'ñ'"), list("NULL;'z'")},
	date:    {"DATE", date, list("'2024-01-01';'2024-01-02';'2024-01-04';'2024-02-29'"), list("NULL;'1999-12-31'")},
}

var (
	tameKinds = []kind{integer, integer, integer, integer, text, text, decimal, date}
	idColumn  = column{columnType: tameTypes[integer], name: "id", identifies: true}
	// tameColumns have the same names in every table, for NATURAL and USING.
	tameColumns = []column{
		{columnType: tameTypes[integer], name: "a"}, {columnType: tameTypes[integer], name: "b"},
		{columnType: tameTypes[text], name: "s"}, {columnType: tameTypes[decimal], name: "d"},
		{columnType: tameTypes[date], name: "day"},
	}
)

// The first tables of a nested schema are only read. The rest are only written.
const readTables = 4

func (g *generator) nestedSchema() {
	g.collation = g.oneOf("utf8mb4_0900_ai_ci;utf8mb4_0900_ai_ci;utf8mb4_0900_bin")
	indexed := g.chance(75)
	for n := range readTables {
		t := g.tameTable(fmt.Sprint("r", n), append(tameColumns[:1:1], sample(g, tameColumns[1:], g.between(1, 4))...))
		if indexed {
			t.constraints = g.indexes(t)
		}
		size := g.between(3, 7)
		if n == readTables-1 {
			size = pick(g, []int{0, 1, 5, 9, 40, 40, 120}) // Plans depend on sizes.
		}
		g.fill(&t, size)
		g.tables = append(g.tables, t)
	}
	for n := range 2 {
		g.work = mostWork / 100
		query := g.query(scope{}, g.someKinds(), 0)
		view := query.as(fmt.Sprint("v", n), max(g.work/(mostWork/100), 1))
		for i := range view.columns {
			view.columns[i].name = fmt.Sprint("y", i)
		}
		algorithm := g.oneOf(";; ALGORITHM = TEMPTABLE")
		g.views, g.objects = append(g.views, view), append(g.objects, view.definition("CREATE"+algorithm, query.text))
	}
	g.writtenTables()
}

func (g *generator) tameTable(name string, columns []column) table {
	t := table{name: name, columns: []column{idColumn}}
	for _, c := range columns {
		c.nullable = g.chance(75)
		t.columns = append(t.columns, c)
	}
	return t
}

func (t table) definition(verb, query string) string {
	return fmt.Sprintf("%s VIEW %s (%s) AS %s", verb, t.name, commas(names(t.columns)), inlined(query))
}

// writtenTables adds w0 and w1 with their constraints, the views u0 and u1 through
// which w0 can be written, and a table that triggers fill.
func (g *generator) writtenTables() {
	parent, child := g.tameTable("w0", tameColumns[:3]), g.tameTable("w1", tameColumns[:3])
	g.fill(&parent, 5)
	g.fill(&child, g.between(2, 7))
	parent.constraints = []string{"PRIMARY KEY (id)", "KEY " + g.keyParts(parent)}
	if g.chance(50) {
		parent.constraints = append(parent.constraints, "UNIQUE KEY (b)")
		for i, row := range parent.rows {
			row[2] = fmt.Sprint((i + 2) % len(parent.rows))
		}
	}
	if g.chance(30) {
		parent.constraints = append(parent.constraints, "CHECK (a < 6)")
	}
	if g.chance(70) {
		child.constraints = g.indexes(child)
	}
	if g.cascades = g.chance(50); g.cascades {
		child.columns[1].nullable = true
		for _, row := range child.rows {
			row[1] = g.oneOf("1;2;2;3;NULL")
		}
		action := g.oneOf("CASCADE;SET NULL;RESTRICT")
		child.constraints = append(child.constraints, "FOREIGN KEY (a) REFERENCES w0 (id) ON DELETE "+action+" ON UPDATE "+action)
	}
	g.tables = append(g.tables, parent, child, g.tameTable("log", tameColumns[:1]))
	g.tables[len(g.tables)-1].columns[1].nullable = true
	g.objects = append(g.objects,
		"CREATE VIEW u0 AS SELECT id, a, b, s FROM w0 WHERE "+g.oneOf("a < 3;id > 1;s <> 'a'")+g.oneOf("; WITH CHECK OPTION"),
		"CREATE VIEW u1 AS SELECT id, a, b, s FROM u0 WHERE b > 0"+g.oneOf("; WITH LOCAL CHECK OPTION; WITH CASCADED CHECK OPTION"))
	for n, trigger := range sample(g, triggers, g.below(3)) {
		g.objects = append(g.objects, fmt.Sprint("CREATE TRIGGER g", n, " ", trigger))
	}
}

var triggers = []string{
	"AFTER INSERT ON w0 FOR EACH ROW INSERT INTO log VALUES (NEW.id, NEW.a)",
	"AFTER UPDATE ON w0 FOR EACH ROW INSERT INTO log VALUES (OLD.id + 100, NEW.a - OLD.a)",
	"AFTER DELETE ON w0 FOR EACH ROW INSERT INTO log VALUES (OLD.id + 200, OLD.a)",
	"BEFORE DELETE ON w1 FOR EACH ROW INSERT INTO log SELECT OLD.id + 300, COUNT(*) FROM r0 WHERE a = OLD.a",
	"BEFORE INSERT ON w0 FOR EACH ROW SET NEW.a = COALESCE(NEW.a, 1)",
	"BEFORE UPDATE ON w1 FOR EACH ROW SET NEW.b = IF(NEW.b > 3, OLD.b, NEW.b)",
}
