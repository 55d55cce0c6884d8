package wire

import (
	"slices"
	"testing"

	"github.com/dolthub/go-mysql-server/sql"
	"github.com/dolthub/vitess/go/mysql"
	"github.com/stretchr/testify/require"

	"github.com/layersql/layersql/sqlfront/internal/field"
)

func (f *fixture) loginWith(t *testing.T, collation sql.CollationID) *client {
	const collationAt = 8
	c, response := f.dial(t), handshakeResponse("root")
	response[collationAt] = byte(collation)
	c.write(response)
	return c
}

func TestASetThatIsNotConvertedIsRefused(t *testing.T) {
	f := newFixture(t)
	for _, collation := range []sql.CollationID{
		sql.Collation_gbk_chinese_ci, sql.Collation_sjis_bin, sql.Collation_big5_chinese_ci, sql.Collation_cp932_japanese_ci,
		sql.Collation_gb18030_chinese_ci, sql.Collation_utf16_general_ci, sql.Collation_swe7_swedish_ci, sql.Collation_euckr_korean_ci,
	} {
		f.loginWith(t, collation).expect(1235)
		c, set := f.login(t), collation.CharacterSet().Name()
		for _, form := range []string{"SET NAMES ", "SET CHARACTER SET ", "SET character_set_client = ", "SET GLOBAL character_set_client = "} {
			c.send(mysql.ComQuery, []byte(form+set))
			c.expect(1235)
		}
		require.Equal(t, "utf8mb4", c.ask("SELECT @@character_set_client"))
		c.send(comChangeUser, []byte("root\x00\x00\x00"), appendUint16(nil, uint16(collation)))
		c.expect(1235)
	}
}

func TestLatin1IsConverted(t *testing.T) {
	f := newFixture(t)
	c, plain := f.loginWith(t, sql.Collation_latin1_swedish_ci), f.login(t)
	c.expect(0)
	c.run("CREATE TABLE app.words (id INT PRIMARY KEY, caf\xe9 VARCHAR(9), raw BLOB)",
		"INSERT INTO app.words VALUES (1, '\xe9\x80', _binary'\xe9\xff')")
	insert := c.prepare("INSERT INTO app.words (id, caf\xe9) VALUES (2, ?)")
	c.send(mysql.ComStmtExecute, insert, atOnce, argument(field.VarString, 2, 0xc3, 0xa9))
	c.expect(0)
	require.Equal(t, "é€ E9FF", plain.ask("SELECT CONCAT(café, ' ', HEX(raw)) FROM app.words WHERE id = 1"))
	require.Equal(t, "Ã©", plain.ask("SELECT café FROM app.words WHERE id = 2"))

	c.send(mysql.ComQuery, []byte("SELECT caf\xe9 FROM app.words WHERE id = 1"))
	packets, _ := c.rows()
	require.Contains(t, packets[1], "\x04caf\xe9")
	require.Equal(t, "\x02\xe9\x80", packets[2])

	// Each statement of a batch is read in the set that holds when it starts.
	plain.send(mysql.ComQuery, []byte("SET NAMES latin1; SET @a = '\xe9'; SET NAMES utf8mb4; SET @b = 'é'"))
	for range 4 {
		plain.expect(0)
	}
	require.Equal(t, "éé", plain.ask("SELECT CONCAT(CONVERT(@a USING utf8mb4), @b)"))
}

func TestDefinitionsKeepEveryCharacterForADump(t *testing.T) {
	c := newFixture(t).login(t)
	c.run("USE app", "CREATE TABLE faces (s VARCHAR(9) CHECK (s <> '😀'))", "CREATE VIEW smile AS SELECT '😀' AS s",
		"CREATE TRIGGER smiling BEFORE INSERT ON faces FOR EACH ROW SET NEW.s = '😀'", "CREATE PROCEDURE greet() DO '😀'",
		"SET character_set_results = binary")
	for _, object := range []string{"TABLE faces", "VIEW smile", "TRIGGER smiling", "PROCEDURE greet"} {
		c.send(mysql.ComQuery, []byte("SHOW CREATE "+object))
		packets, _ := c.rows()
		require.Contains(t, packets[len(packets)-1], "'😀'")
	}
}

func TestADatetimeParameterKeepsItsOffset(t *testing.T) {
	c := newFixture(t).login(t)
	c.run("SET time_zone = '+01:00'", "CREATE TABLE app.moments (at DATETIME)")
	noon := slices.Concat(appendUint16(nil, 2024), []byte{3, 1, 12, 0, 0}, appendUint32(nil, 0))
	insert := c.prepare("INSERT INTO app.moments VALUES (?)")
	for offset, want := range map[int16]string{330: "2024-03-01 07:30:00", -720: "2024-03-02 01:00:00", 0: "2024-03-01 13:00:00"} {
		c.send(mysql.ComStmtExecute, insert, atOnce, argument(field.Datetime, 13), noon, appendUint16(nil, uint16(offset)))
		c.expect(0)
		require.Equal(t, want, c.ask("SELECT at FROM app.moments"))
		c.run("DELETE FROM app.moments")
	}
}
