package wire

import (
	"encoding/binary"
	"testing"

	"github.com/dolthub/go-mysql-server/sql"
	"github.com/dolthub/vitess/go/mysql"
	"github.com/stretchr/testify/require"

	"github.com/layersql/layersql/sqlfront/internal/field"
)

// described returns the collation, length and type of a query's first column.
func (c *client) described(query string) field.Field {
	const fixedSize = 12
	c.send(mysql.ComQuery, []byte(query))
	packets, _ := c.rows()
	fixed := []byte(packets[1][len(packets[1])-fixedSize:])
	return field.Field{
		Collation: sql.CollationID(binary.LittleEndian.Uint16(fixed)),
		Length:    binary.LittleEndian.Uint32(fixed[2:]),
		Type:      field.Type(fixed[6]),
	}
}

func TestTextIsDescribedInTheConnectionsCollation(t *testing.T) {
	c := newFixture(t).loginWith(t, sql.Collation_utf8mb4_unicode_ci)
	c.expect(0)
	require.Equal(t, sql.Collation_utf8mb4_unicode_ci, c.described("SELECT 'a'").Collation)
	require.Equal(t, sql.Collation_binary, c.described("SELECT x'61'").Collation)
	c.run("SET NAMES utf8mb4 COLLATE utf8mb4_bin")
	require.Equal(t, sql.Collation_utf8mb4_bin, c.described("SELECT 'a'").Collation)
	c.run("SET character_set_results = latin1")
	require.Equal(t, sql.Collation_latin1_swedish_ci, c.described("SELECT 'a'").Collation)
}

func TestTextGrowsOnlyIfItIsConverted(t *testing.T) {
	c := newFixture(t).login(t)
	c.run("CREATE TABLE app.notes (body TEXT, title VARCHAR(10))")
	for results, want := range map[string]uint32{"NULL": 65535, "binary": 65535, "latin1": 65535, "utf8mb4": 262140} {
		c.run("SET character_set_results = " + results)
		require.Equal(t, want, c.described("SELECT body FROM app.notes").Length, results)
	}
	c.run("SET character_set_results = NULL")
	require.EqualValues(t, 40, c.described("SELECT title FROM app.notes").Length)
}

// JDBC drivers compute COLUMN_SIZE in this way.
func TestAColumnsSizeIsAnInteger(t *testing.T) {
	c := newFixture(t).login(t)
	for _, table := range []string{"columns", "parameters", "routines"} {
		query := "SELECT IFNULL(numeric_precision, character_maximum_length) FROM information_schema." + table + " LIMIT 0"
		require.Equal(t, field.LongLong, c.described(query).Type, table)
	}
}
