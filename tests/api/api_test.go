package api

import (
	"archive/zip"
	"bytes"
	"flag"
	"go/token"
	"go/types"
	"maps"
	"os"
	"os/exec"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
	"golang.org/x/exp/apidiff"
	"golang.org/x/tools/go/gcexportdata"
	"golang.org/x/tools/go/packages"
)

const (
	module   = "github.com/layersql/layersql"
	root     = "../.."
	released = "testdata/released.zip"
)

var record = flag.Bool("record", false, "record the present API as the released one")

// present returns the packages that a user can import.
func present(t *testing.T) []*types.Package {
	list := exec.CommandContext(t.Context(), "go", "list", "-f", `{{if ne .Name "main"}}{{.ImportPath}}{{end}}`, "./...")
	list.Dir = root
	listed, err := list.Output()
	require.NoError(t, err)
	paths := slices.DeleteFunc(strings.Fields(string(listed)), func(path string) bool {
		return strings.Contains(path, "/internal/") || strings.HasPrefix(path, module+"/tests/")
	})
	config := &packages.Config{Mode: packages.NeedName | packages.NeedTypes, Dir: root, BuildFlags: []string{"-tags=gms_pure_go"}}
	loaded, err := packages.Load(config, paths...)
	require.NoError(t, err)
	var all []*types.Package
	for _, p := range loaded {
		require.Empty(t, p.Errors)
		all = append(all, p.Types)
	}
	return all
}

// save writes each package's export data, without positions, to a file named by its path.
func save(t *testing.T, api []*types.Package) {
	var data bytes.Buffer
	archive := zip.NewWriter(&data)
	for _, p := range api {
		file, err := archive.Create(p.Path())
		require.NoError(t, err)
		require.NoError(t, gcexportdata.Write(file, token.NewFileSet(), p))
	}
	require.NoError(t, archive.Close())
	require.NoError(t, os.WriteFile(released, data.Bytes(), 0o644))
}

func load(t *testing.T) (api []*types.Package) {
	data, err := os.ReadFile(released)
	require.NoError(t, err)
	archive, err := zip.NewReader(bytes.NewReader(data), int64(len(data)))
	require.NoError(t, err)
	positions, imports := token.NewFileSet(), map[string]*types.Package{}
	for _, entry := range archive.File {
		file, err := entry.Open()
		require.NoError(t, err)
		p, err := gcexportdata.Read(file, positions, imports, entry.Name)
		require.NoError(t, err)
		api = append(api, p)
	}
	return api
}

func breaks(before, after []*types.Package) []string {
	messages := map[string]bool{}
	report := apidiff.ModuleChanges(&apidiff.Module{Path: module, Packages: before}, &apidiff.Module{Path: module, Packages: after})
	for _, change := range report.Changes {
		if !change.Compatible {
			messages[change.Message] = true
		}
	}
	return slices.Sorted(maps.Keys(messages))
}

func TestTheReleasedAPIStillHolds(t *testing.T) {
	now := present(t)
	if *record {
		save(t, now)
	}
	require.Empty(t, breaks(load(t), now))
	require.NotEmpty(t, breaks(load(t), nil), "the comparison must be able to fail")
}
