package differential

import (
	"fmt"
	"net/netip"
	"testing"

	"github.com/dolthub/vitess/go/mysql"
	"github.com/dolthub/vitess/go/vt/proto/query"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// TestColumnFlags compares the parts of a column's description that database/sql hides.
func TestColumnFlags(t *testing.T) {
	addresses := [2]string{startLayersql(t), startMySQL(t)}
	for _, address := range addresses {
		c := connect(t, address, "root", address)
		c.reset()
		c.must(
			"CREATE TABLE kinds (id INT UNSIGNED PRIMARY KEY AUTO_INCREMENT, code CHAR(3) NOT NULL UNIQUE, name VARCHAR(9), "+
				"price DECIMAL(6,2) NOT NULL, note TEXT, photo BLOB, size ENUM('s','m'), tags SET('a','b'), seen DATETIME(3), "+
				"flag TINYINT(1), doc JSON, KEY (name, price))",
			"CREATE TABLE pairs (a INT, b BIGINT, c INT NOT NULL, PRIMARY KEY (a, b), KEY (c))",
			"CREATE VIEW cheap AS SELECT id, name AS title FROM kinds WHERE price < 5")
	}
	for _, text := range []string{
		"SELECT * FROM kinds",
		"SELECT * FROM pairs WHERE a = 1",
		"SELECT k.id AS number, k.code, p.a, p.c FROM kinds k LEFT JOIN pairs p ON p.c = k.id",
		"SELECT k.id, k.price, p.a FROM kinds k RIGHT JOIN pairs p ON p.c = k.id",
		"SELECT 1, id = 1, id + 1, -price, CAST(flag AS UNSIGNED), EXISTS (SELECT 1), 'a', NULL FROM kinds",
		"SELECT COUNT(*), MAX(id), SUM(price), AVG(flag) FROM kinds",
		"SELECT id, title FROM cheap",
	} {
		assert.Equal(t, describeColumns(t, addresses[1], text), describeColumns(t, addresses[0], text), text)
	}
}

const comparedFlags = query.MySqlFlag_NOT_NULL_FLAG | query.MySqlFlag_PRI_KEY_FLAG | query.MySqlFlag_UNIQUE_KEY_FLAG |
	query.MySqlFlag_MULTIPLE_KEY_FLAG | query.MySqlFlag_UNSIGNED_FLAG | query.MySqlFlag_AUTO_INCREMENT_FLAG |
	query.MySqlFlag_BLOB_FLAG | query.MySqlFlag_ENUM_FLAG | query.MySqlFlag_SET_FLAG

func describeColumns(t *testing.T, address, text string) (columns []string) {
	server := netip.MustParseAddrPort(address)
	params := &mysql.ConnParams{Host: server.Addr().String(), Port: int(server.Port()), Uname: "root", DbName: *database}
	conn, err := mysql.Connect(t.Context(), params)
	require.NoError(t, err)
	defer conn.Close()
	result, err := conn.ExecuteFetch(text, 1, true)
	require.NoError(t, err, text)
	for _, f := range result.Fields {
		columns = append(columns, fmt.Sprintf("%s.%s: %s, flags %#x", f.Table, f.Name, f.Type, f.Flags&uint32(comparedFlags)))
	}
	return columns
}
