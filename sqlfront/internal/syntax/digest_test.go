package syntax

import (
	"testing"

	"github.com/stretchr/testify/require"
)

func TestDigestHasNoLiterals(t *testing.T) {
	for text, digest := range map[string]string{
		"SELECT t.a, 'x' /* secret */ FROM t WHERE b=-1.5 AND c-2 IS NULL; SELECT 1": "SELECT t.a, ? FROM t WHERE b = ? AND c - ? IS NULL",
		"DELETE FROM t WHERE a IN (1, -2, x'03', ?, 4e1, b'1')":                      "DELETE FROM t WHERE a IN (?, ...)",
		"INSERT t VALUES (1, 'a'), (2, NULL), (3, \"c\")":                            "INSERT t VALUES (?, ...), ...",
		"SELECT /*+ hint */ /*!80000 1, */ @v":                                       "SELECT ?, @v",
		"CREATE USER `u` IDENTIFIED BY 'secret":                                      "CREATE USER `u` IDENTIFIED BY ?",
	} {
		require.Equal(t, digest, Digest(text, Mode{}), text)
	}
}
