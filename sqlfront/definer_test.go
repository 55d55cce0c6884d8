package sqlfront_test

import (
	"testing"

	"github.com/stretchr/testify/require"
)

// withOwner returns a node, and a client that may do anything in app and nothing else.
func withOwner(t *testing.T) (*node, client) {
	n := start(t, "mem://")
	n.run("CREATE USER owner, guest", "GRANT ALL ON app.* TO owner", "CREATE DATABASE hidden", "CREATE TABLE hidden.secret (v TEXT)")
	owner := n.login("owner", "app")
	owner.run("CREATE TABLE person (id INT PRIMARY KEY, salary INT)", "INSERT INTO person VALUES (1, 100)")
	return n, owner
}

func TestViewReadsAsItsDefiner(t *testing.T) {
	n, owner := withOwner(t)
	owner.run("CREATE VIEW ids AS SELECT id FROM person", "CREATE DEFINER = CURRENT_USER VIEW nested AS SELECT id FROM ids",
		"CREATE SQL SECURITY INVOKER VIEW as_invoker AS SELECT id FROM person")
	owner.refuses(1227, "CREATE DEFINER = root@localhost VIEW stolen AS SELECT 1")
	n.run("GRANT SELECT ON app.nested TO guest", "GRANT SELECT ON app.as_invoker TO guest")
	guest := n.login("guest", "")
	require.Equal(t, "1", guest.ask("SELECT * FROM app.nested"))
	guest.refuses(1142, "SELECT * FROM app.ids", "SELECT * FROM app.nested, app.person")
	guest.refuses(1356, "SELECT * FROM app.as_invoker")

	n.run("REVOKE SELECT ON app.* FROM owner")
	guest.refuses(1356, "SELECT * FROM app.nested")
	n.run("DROP USER owner")
	guest.refuses(1449, "SELECT * FROM app.nested")
}

func TestProcedureRunsAsItsDefiner(t *testing.T) {
	n, owner := withOwner(t)
	owner.run("CREATE PROCEDURE raise() BEGIN UPDATE person SET salary = salary + 1; SELECT CURRENT_USER(), USER(); END",
		"CREATE PROCEDURE as_invoker() SQL SECURITY INVOKER DELETE FROM person", "CREATE PROCEDURE peek() SELECT * FROM hidden.secret")
	owner.refuses(1227, "CREATE DEFINER = root@localhost PROCEDURE stolen() SELECT 1")
	n.run("GRANT EXECUTE ON app.* TO guest")
	guest := n.login("guest", "app")
	require.Equal(t, "owner@% guest@localhost", guest.ask("CALL raise()"))
	guest.refuses(1142, "CALL as_invoker()", "SELECT * FROM person")
	n.refuses(1142, "CALL peek()")
	require.Equal(t, "101 root@localhost", n.ask("SELECT salary, CURRENT_USER() FROM person"))
}

func TestTriggerRunsAsItsDefiner(t *testing.T) {
	n, owner := withOwner(t)
	owner.run("CREATE TABLE audit (who TEXT)", "CREATE TABLE badge (person INT, n INT, FOREIGN KEY (person) REFERENCES person (id))",
		"CREATE TRIGGER numbered BEFORE INSERT ON badge FOR EACH ROW SET NEW.n = (SELECT salary FROM person)",
		"CREATE TRIGGER audited AFTER INSERT ON badge FOR EACH ROW INSERT INTO audit VALUES (CONCAT(USER(), ' ', CURRENT_USER()))")
	n.run("GRANT INSERT ON app.badge TO guest")
	guest := n.login("guest", "app")
	guest.run("INSERT INTO badge (person) VALUES (1)")
	guest.refuses(1452, "INSERT INTO badge (person) VALUES (2)")
	require.Equal(t, "100 guest@localhost owner@%", n.ask("SELECT n, who FROM badge, audit"))

	owner.run("CREATE TRIGGER x AFTER UPDATE ON badge FOR EACH ROW DELETE FROM hidden.secret")
	n.refuses(1142, "UPDATE badge SET n = 1")
	owner.run("CREATE PROCEDURE promote() SQL SECURITY INVOKER SET GLOBAL max_connections = 1",
		"CREATE TRIGGER trap AFTER DELETE ON badge FOR EACH ROW CALL promote()")
	n.refuses(1227, "DELETE FROM badge")
}

func TestAlteredEventTakesItsEditorAsDefiner(t *testing.T) {
	n, owner := withOwner(t)
	n.run("CREATE EVENT e ON SCHEDULE EVERY 1 YEAR DISABLE DO SELECT 1")
	owner.refuses(1227, "ALTER DEFINER = root@localhost EVENT e DO SELECT 2")
	owner.run("ALTER EVENT e DO SELECT 2")
	require.Contains(t, n.ask("SELECT definer FROM information_schema.events"), "owner")
}
