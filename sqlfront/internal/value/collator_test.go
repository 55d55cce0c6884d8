package value

import (
	"crypto/sha256"
	"fmt"
	"testing"

	"github.com/dolthub/go-mysql-server/sql"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// The answers are those of MySQL 9.6.
func TestCollationsExpandAndIgnore(t *testing.T) {
	for _, c := range []struct {
		collation, a, b string
		order           int
	}{
		{"utf8mb4_0900_ai_ci", "Fuß", "fuss", 0},
		{"utf8mb4_0900_ai_ci", "Große", "Grost", -1},
		{"utf8mb4_0900_ai_ci", "e\u0301\u200b", "É", 0},
		{"utf8mb4_0900_ai_ci", "æ", "ae", 0},
		{"utf8mb4_0900_as_cs", "áa", "ab", -1},
		{"utf8mb4_0900_as_cs", "Aa", "ab", -1},
		{"utf8mb4_0900_as_cs", "Aa", "aá", -1},
		{"utf8mb4_0900_as_ci", "ß", "ss", 1},
		{"utf8mb4_unicode_ci", "æ", "az", 1},
		{"utf8mb4_unicode_ci", "a b", "ab", -1},
		{"utf8mb4_unicode_ci", "ﬁ\u0301 ", "FI", 0},
		{"utf8mb4_unicode_520_ci", "æ", "ae", 0},
		{"utf8mb4_general_ci", "ß", "s", 0},
		{"utf8mb4_de_pb_0900_ai_ci", "Jäger", "Jaeger", 0},
		{"utf8mb4_sv_0900_ai_ci", "æ", "z", 1},
		{"latin1_german2_ci", "Süß", "Suess", 0},
	} {
		id, err := ParseCollation("", c.collation)
		require.NoError(t, err)
		assert.Equal(t, c.order, CollatorOf(id).Compare(c.a, c.b), "%+v", c)
	}
	old := Type{Base: VarChar, Collation: DefaultCollation, SingleWeights: true}
	assert.NotZero(t, old.Collator().Compare("Fuß", "fuss"))
	assert.False(t, CollatorOf(DefaultCollation).Like("ß", "ss", ""))
}

// Indexes hold these keys, so the digests never change.
func TestKeysWithExpansionsAreStable(t *testing.T) {
	for id, want := range map[sql.CollationID]string{
		DefaultCollation:                       "535857d572e22995",
		sql.Collation_utf8mb4_0900_as_cs:       "e500e6940959c1fe",
		sql.Collation_utf8mb4_unicode_ci:       "16dea7d5421cb66e",
		sql.Collation_utf8mb4_unicode_520_ci:   "0993e313ebe532cf",
		sql.Collation_utf8mb4_de_pb_0900_ai_ci: "b2a6b2f4fd2f8a33",
	} {
		var keys []byte
		for r := range rune(0x20000) {
			keys = CollatorOf(id).AppendKey(keys, string(r), 0)
		}
		assert.Equal(t, want, fmt.Sprintf("%.8x", sha256.Sum256(keys)), id.Name())
	}
}
