package differential

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/layersql/layersql/tests/differential/internal/sqlgen"
)

// A statement must succeed on MySQL unless its line starts with "!". One that
// starts with "=" must also name its columns alike.
func TestApplications(t *testing.T) {
	files, err := filepath.Glob("testdata/*.sql")
	require.NoError(t, err)
	require.NotEmpty(t, files)
	ourAddress, theirAddress := startLayersql(t), startMySQL(t)
	for i, file := range slices.Concat(files, files) {
		planned := i >= len(files)
		t.Run(fmt.Sprint(filepath.Base(file), ",planned=", planned), func(t *testing.T) {
			content, err := os.ReadFile(file)
			require.NoError(t, err)
			ours, theirs := connect(t, "layersql", "root", ourAddress), connectMySQL(t, theirAddress)
			ours.reset()
			theirs.reset()
			ours.usePlanner(planned)
			for n, line := range strings.Split(string(content), "\n") {
				if line == "" || strings.HasPrefix(line, "--") {
					continue
				}
				s := sqlgen.Statement{Text: strings.ReplaceAll(strings.TrimLeft(line, "!="), "differential", *database)}
				s.Ordered = strings.Contains(s.Text[strings.LastIndex(s.Text, ")")+1:], "ORDER BY")
				got, want := ours.ask(s), theirs.ask(s)
				if d := compare(got, want, anyType); d != nil {
					t.Errorf("line %d: %s\n%s", n+1, s.Text, d)
				} else if (want.number != 0) != (line[0] == '!') {
					t.Errorf("line %d: %s\nboth give error %d %s", n+1, s.Text, want.number, want.message)
				} else if line[0] == '=' && !slices.Equal(got.names(), want.names()) {
					t.Errorf("line %d: %s\nlayersql: %q\nMySQL:    %q", n+1, s.Text, got.names(), want.names())
				}
			}
		})
	}
}

func (a answer) names() (all []string) {
	for _, c := range a.columns {
		all = append(all, c.name)
	}
	return all
}
