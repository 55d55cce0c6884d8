package fulltext

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/layersql/layersql/sqlfront/internal/sqlerr"
)

var table = [][]string{
	{"cedar beside the harbor", ""},
	{"cedar, dune Cedar", "ox"},
	{"harbor lantern", "lanterns lanterns dune"},
	{"full-text search of it's dune", "cedar"},
	{"the end is near", "x"},
	{"nothing here", "at all"},
}

func lower(dst []byte, word string, _ bool) []byte { return append(dst, strings.ToLower(word)...) }

// search lists the rows that match with their scores, and checks that the index would have offered them.
func search(t *testing.T, q *Query) string {
	rows, weights := make([][]string, len(q.Terms)), make([]float64, len(q.Terms))
	for i, term := range q.Terms {
		for row, columns := range table {
			has := slices.ContainsFunc(slices.Collect(Words(strings.ToLower(strings.Join(columns, " ")))), func(word string) bool {
				return Indexed(word) && (word == term.Key || term.Prefix && strings.HasPrefix(word, term.Key))
			})
			if has {
				rows[i] = append(rows[i], strconv.Itoa(row+1))
			}
		}
		weights[i] = Weight(int64(len(table)), int64(len(rows[i])))
	}
	var found []string
	for row, columns := range table {
		if score := q.Score(columns, weights); score != 0 {
			require.Contains(t, q.Candidates(rows), strconv.Itoa(row+1))
			found = append(found, fmt.Sprintf("%d:%.4f", row+1, score))
		}
	}
	return strings.Join(found, " ")
}

func TestBooleanSearchesScoreAsInMySQL(t *testing.T) {
	const cedar = "1:0.0906 2:0.1812 4:0.0906"
	for text, want := range map[string]string{
		"+the +cedar": "", "+cedar -the": cedar, "+ cedar": cedar, "ced *": cedar, `"cedar`: cedar, `+"" cedar`: cedar,
		"+() cedar": cedar, "+. cedar": cedar, "-cedar": "", "~cedar": "", "*lant": "", "full-text": "", "": "",
		"+cedar.dune":               "2:0.2719 4:0.1812",
		"cedar.dune":                "1:0.0906 2:0.2719 3:0.0906 4:0.1812",
		">cedar harbor":             "1:1.3183 2:1.1812 3:0.2276 4:1.0906",
		"<cedar harbor":             "1:-0.6817 2:-0.8188 3:0.2276 4:-0.9094",
		"~cedar harbor":             "1:0.2276 3:0.2276",
		"+cedar +(>dune <harbor)":   "1:-0.6817 2:1.2719 4:1.1812",
		"(-cedar) harbor":           "1:0.2276 3:0.2276",
		"+(cedar harbor) -dune":     "1:0.3183",
		"+cedar harbor":             "1:0.3183 2:0.1812 4:0.0906",
		`"dune cedar"`:              "2:0.2719",
		`"beside the harbor"`:       "1:0.8332",
		`"the harbor"`:              "1:0.2276 3:0.2276",
		`"harbor cedar" @4`:         "1:0.3183",
		`"harbor cedar" @3`:         "",
		`"beside harbor" "the"`:     "",
		`"lantern lanterns" "ced*"`: "",
	} {
		q, err := Boolean(text, lower)
		require.NoError(t, err, text)
		require.Equal(t, want, search(t, q), text)
	}
}

func TestMalformedBooleanSearchesAreSyntaxErrors(t *testing.T) {
	for _, text := range []string{"lant**", "(cedar", "cedar)", "++cedar", "cedar+", "*", "a@b", `"a b" @x`} {
		_, err := Boolean(text, lower)
		require.True(t, sqlerr.Is(err, sqlerr.Syntax), text)
	}
	_, err := Boolean(strings.Repeat("(", 100_000), lower)
	require.True(t, sqlerr.Is(err, tooDeep))
}

func TestNaturalSearchesKnowPhrasesButNoOperators(t *testing.T) {
	require.Equal(t, "1:0.0906 2:0.2719 3:0.0906 4:0.1812", search(t, Natural("+cedar -dune", lower)))
	require.Equal(t, "5:0.6055", search(t, Natural(`"dune harbor" end`, lower)))
	expanded := Natural("beside", lower)
	expanded.Expand(table[0]...)
	require.Equal(t, "1:0.9238 2:0.1812 3:0.2276 4:0.0906", search(t, expanded))
}
