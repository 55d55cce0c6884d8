package clients

import (
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/layersql/layersql/tests/internal/mysqld"
)

const wholeServer = `CREATE DATABASE store; USE store;
	CREATE TABLE item (id INT PRIMARY KEY, price INT); INSERT INTO item VALUES (1, 10), (2, 20);
	CREATE TABLE sale (item INT, amount INT); INSERT INTO sale VALUES (1, 2), (1, 3);
	CREATE USER ann IDENTIFIED BY 'secret'; CREATE USER gone ACCOUNT LOCK; CREATE USER till REQUIRE SUBJECT '/CN=till'; CREATE ROLE clerk;
	CREATE FUNCTION taxed(price INT) RETURNS INT DETERMINISTIC RETURN price * 2;
	GRANT PROCESS, SHOW DATABASES, REPLICATION CLIENT ON *.* TO till;
	GRANT SELECT, CREATE TEMPORARY TABLES ON store.* TO ann WITH GRANT OPTION;
	GRANT EXECUTE ON FUNCTION taxed TO ann; GRANT INSERT, SHOW VIEW ON sale TO clerk; GRANT clerk TO ann WITH ADMIN OPTION;
	CREATE DEFINER = ann VIEW sold AS SELECT id, taxed(SUM(amount * price)) AS total FROM item JOIN sale ON item = id GROUP BY id;`

const itsAccounts = `SHOW GRANTS FOR ann; SHOW GRANTS FOR clerk; SHOW GRANTS FOR till;
	SELECT user, account_locked, ssl_type, CAST(x509_subject AS CHAR) FROM mysql.user WHERE host = '%' AND user <> 'root' ORDER BY user;`

func TestDumpOfAllDatabasesRestoresWithItsAccounts(t *testing.T) {
	if dumpIsMariaDBs(t) {
		t.Skip("this is about MySQL's mysqldump")
	}
	for name, source := range map[string]address{"layersql": serve(t), "mysql": address(mysqld.ForTest(t).Address)} {
		source.run(t, "mysql", wholeServer)
		for _, form := range []string{"--extended-insert", "--skip-extended-insert"} {
			t.Run(name+form, func(t *testing.T) {
				dump := source.run(t, "mysqldump", "", "--all-databases", "--routines", "--hex-blob", form)
				target := serve(t)
				for range 2 { // The second time, every account exists.
					target.run(t, "mysql", dump)
					require.Equal(t, source.run(t, "mysql", itsAccounts), target.run(t, "mysql", itsAccounts))
					require.Equal(t, "1\t100\n", target.run(t, "mysql", "SELECT * FROM store.sold", "-N", "-uann", "-psecret"))
				}
				require.Equal(t, "leader\n", target.run(t, "mysql", "SELECT role FROM layersql.status", "-N"))
			})
		}
	}
}

func TestMariaDBsDumpOfAllDatabasesRestores(t *testing.T) {
	source, target := serve(t), serve(t)
	source.run(t, "mysql", wholeServer)
	target.run(t, "mariadb", source.run(t, "mariadb-dump", "", "--all-databases", "--routines"))
	require.Equal(t, source.run(t, "mysql", itsAccounts), target.run(t, "mysql", itsAccounts))
	require.Equal(t, "1\t100\n", target.run(t, "mysql", "SELECT * FROM store.sold", "-N", "-uann", "-psecret"))
}

func TestARestoredAccountNeverGainsAccess(t *testing.T) {
	const start = "SET foreign_key_checks = 0, unique_checks = 0; USE mysql;"
	const dump = start + "INSERT INTO db (`Host`, `Db`, `User`, `Select_priv`) VALUES ('%', 'a%', 'partial', 'Y'), ('%', 'app', 'old', 'Y');" +
		"INSERT INTO user (`Host`, `User`, `Select_priv`, `plugin`, `password_expired`, `User_attributes`) VALUES" +
		"('%', 'socket', 'Y', 'auth_socket', 'N', NULL), ('%', 'expired', 'Y', 'caching_sha2_password', 'Y', NULL)," +
		`('%', 'partial', 'Y', 'caching_sha2_password', 'N', '{"Restrictions": []}'), ('%', 'old', 'Y', 'caching_sha2_password', 'N', NULL);`
	server := serve(t)
	server.run(t, "mysql", "CREATE USER old IDENTIFIED BY 'kept'; CREATE USER writer; GRANT ALL ON mysql.* TO writer")
	_, err := server.try(t, "mysql", dump, "-uwriter")
	require.ErrorContains(t, err, "ERROR 1235")

	require.Contains(t, server.run(t, "mysql", dump, "--show-warnings"), "without its password for auth_socket, and is locked")
	for _, user := range []string{"socket", "expired", "old"} {
		_, err := server.try(t, "mysql", "SELECT 1", "-u"+user)
		require.ErrorContains(t, err, "Access denied", user)
	}
	require.Equal(t, "GRANT USAGE ON *.* TO `partial`@`%`\nGRANT USAGE ON *.* TO `old`@`%`\n",
		server.run(t, "mysql", "SHOW GRANTS FOR partial; SHOW GRANTS FOR old", "-N"))
}

// pt-show-grants turns SHOW CREATE USER into an ALTER USER.
func TestAShownAccountCanBeCreatedOrAltered(t *testing.T) {
	server := serve(t)
	server.run(t, "mysql", "CREATE USER ann IDENTIFIED BY 'secret' REQUIRE ISSUER '/O=Shop' AND CIPHER 'x' ACCOUNT LOCK")
	for _, inHex := range []string{"0", "1"} {
		show := "SET print_identified_with_as_hex = " + inHex + "; SHOW CREATE USER ann"
		shown := server.run(t, "mysql", show, "-N", "--raw")
		for _, again := range []string{shown, "CREATE USER ann; ALTER" + shown[len("CREATE"):]} {
			server.run(t, "mysql", "DROP USER ann;"+again)
			require.Equal(t, shown, server.run(t, "mysql", show, "-N", "--raw"))
		}
	}
}
