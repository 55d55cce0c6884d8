package sqlgen

import "fmt"

// Account is the one whose grants a Change alters. It must start with all
// privileges on the current database, and no others.
const Account = "tester"

func (g *generator) changing() Statement {
	s := g.statement()
	s.Change = g.change(pick(g, g.tables))
	return s
}

// change never makes two equal values that are spelled differently, and keeps
// each column in its place, so the statement's answer is still determined.
func (g *generator) change(t table) []string {
	defer g.branch()()
	c, alter := pick(g, t.columns[1:]), "ALTER TABLE "+t.name
	rebuilt := t
	rebuilt.constraints, rebuilt.rows = g.indexes(t), t.rows[:len(t.rows)/2]
	replace := []string{"SET foreign_key_checks = 0", "DROP TABLE " + t.name}
	changes := [][]string{
		{alter + " ADD KEY " + g.keyParts(t)},
		{alter + " DROP KEY " + c.name},
		{alter + " DROP PRIMARY KEY"},
		{alter + " ADD COLUMN added INT DEFAULT 7"},
		{alter + " RENAME COLUMN " + c.name + " TO renamed"},
		{alter + " MODIFY id BIGINT UNSIGNED NOT NULL"},
		{alter + " MODIFY " + c.name + " " + c.sql, "UPDATE " + t.name + " SET " + c.name + " = NULL WHERE id % 2 = 0"},
		{alter + " CONVERT TO CHARACTER SET utf8mb4 COLLATE utf8mb4_0900_bin"},
		{alter + " ADD CHECK (id < " + fmt.Sprint(t.size+1) + ")"},
		{"TRUNCATE TABLE " + t.name},
		{"RENAME TABLE " + t.name + " TO renamed"},
		{"CREATE TRIGGER added BEFORE UPDATE ON " + t.name + " FOR EACH ROW SET NEW." + c.name + " = OLD." + c.name},
		append(replace, rebuilt.sql(g.collation)...),
		{"RENAME TABLE " + t.name + " TO renamed", "CREATE VIEW " + t.name + " AS SELECT * FROM renamed WHERE id > 1"},
		{"REVOKE " + g.oneOf("SELECT;UPDATE;INSERT, DELETE") + " ON * FROM " + Account},
		{"REVOKE ALL ON * FROM " + Account, "GRANT " + g.oneOf("SELECT;ALL") + " ON " + t.name + " TO " + Account},
	}
	for _, view := range g.views {
		query := g.query(scope{}, kindsOf(view.columns), 0)
		changes = append(changes, []string{view.definition("CREATE OR REPLACE", query.text)})
	}
	return pick(g, changes)
}
