package accounts

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/dolthub/go-mysql-server/sql"

	"github.com/layersql/layersql/sqlfront/internal/sqlerr"
)

// directory is where SQL may touch files: an absolute path without symbolic
// links, or empty for nowhere.
type directory string

func openDirectory(path string) (directory, error) {
	if path == "" {
		return "", nil
	}
	resolved, err := filepath.Abs(path)
	if err == nil {
		resolved, err = filepath.EvalSymlinks(resolved)
	}
	if err != nil {
		return "", fmt.Errorf("file-directory: %w", err)
	}
	if info, err := os.Stat(resolved); err != nil || !info.IsDir() {
		return "", fmt.Errorf("file-directory: %s is not a directory", path)
	}
	return directory(resolved), nil
}

// FileDirectory returns where SQL may touch files, or "" for nowhere.
func (a *Accounts) FileDirectory() string { return string(a.files) }

// resolve returns the real path of a file, which need not exist, or refuses one
// that lies outside. A relative name starts at the directory.
func (d directory) resolve(file string) (string, error) {
	if d == "" {
		return "", sqlerr.New(sqlerr.OptionPrevents, "File access from SQL is off; start the node with --file-directory to allow it")
	}
	if !filepath.IsAbs(file) {
		file = filepath.Join(string(d), file)
	}
	resolved, err := filepath.EvalSymlinks(file)
	if errors.Is(err, fs.ErrNotExist) {
		// A dangling link passes here. It cannot be read, and files are created
		// with O_EXCL, which does not follow it.
		resolved, err = filepath.EvalSymlinks(filepath.Dir(file))
		resolved = filepath.Join(resolved, filepath.Base(file))
	}
	if err == nil {
		if relative, err := filepath.Rel(string(d), resolved); err == nil && filepath.IsLocal(relative) {
			return resolved, nil
		}
	}
	return "", sqlerr.New(sqlerr.OptionPrevents, "The file is not in a folder under --file-directory, so this statement cannot be executed")
}

// PermitFile returns the real path of a file that the session may use.
func (a *Accounts) PermitFile(ctx *sql.Context, file string) (string, error) {
	if err := a.Require(ctx, "", "", sql.PrivilegeType_File); err != nil {
		return "", err
	}
	return a.files.resolve(file)
}

// LoadFile reads a file of up to limit bytes. It reports false if the account may not, or it cannot.
func (a *Accounts) LoadFile(ctx *sql.Context, file string, limit int64) ([]byte, bool) {
	path, err := a.PermitFile(ctx, file)
	if err != nil {
		return nil, false
	}
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() || info.Size() > limit {
		return nil, false
	}
	contents, err := os.ReadFile(path)
	return contents, err == nil
}
