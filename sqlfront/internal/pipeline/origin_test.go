package pipeline_test

import (
	"context"
	"fmt"
	"testing"

	"github.com/stretchr/testify/require"
)

func TestColumnsNameTheirOrigin(t *testing.T) {
	c := start(t).connect()
	c.must("CREATE TABLE users (id INT PRIMARY KEY, email TEXT)")
	for _, fast := range []string{"0", "1"} {
		c.must("SET layer_fast_path = " + fast)
		r, err := c.Query(context.Background(), "SELECT email AS e, u.*, 1 AS one, u.id AS n FROM users u WHERE id = 1")
		require.NoError(t, err)
		var origins []string
		for _, column := range r.Columns {
			origins = append(origins, fmt.Sprintf("%s.%s is %s.%s.%s", column.Table, column.Name, column.Database, column.OriginalTable, column.OriginalName))
		}
		require.NoError(t, r.Close())
		require.Equal(t, []string{
			"u.e is test.users.email", "u.id is test.users.id", "u.email is test.users.email", ".one is ..", "u.n is test.users.id",
		}, origins)
	}
}
