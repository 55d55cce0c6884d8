package accounts

import (
	"fmt"
	"os"
	"strings"

	"github.com/dolthub/go-mysql-server/sql"
	"github.com/dolthub/go-mysql-server/sql/expression"
	"github.com/dolthub/go-mysql-server/sql/types"
)

const loadFileName = "load_file"

// Function implements sql.FunctionProvider, to replace the library's LOAD_FILE,
// which reads any file for anybody.
func (a *Accounts) Function(_ *sql.Context, _, name string) (sql.Function, bool) {
	if !strings.EqualFold(name, loadFileName) {
		return nil, false
	}
	return sql.Function1{Name: loadFileName, Fn: func(_ *sql.Context, file sql.Expression) sql.Expression {
		return &loadFile{UnaryExpressionStub: expression.UnaryExpressionStub{Child: file}, accounts: a}
	}}, true
}

// loadFile gives NULL for whatever it may not or cannot read, as MySQL's does.
type loadFile struct {
	expression.UnaryExpressionStub
	accounts *Accounts
}

func (*loadFile) FunctionName() string         { return loadFileName }
func (*loadFile) Description() string          { return "returns the contents of a file." }
func (*loadFile) Type(*sql.Context) sql.Type   { return types.LongBlob }
func (*loadFile) IsNullable(*sql.Context) bool { return true }
func (*loadFile) IsNonDeterministic() bool     { return true }
func (l *loadFile) String() string             { return fmt.Sprintf("%s(%s)", loadFileName, l.Child) }

func (l *loadFile) WithChildren(_ *sql.Context, children ...sql.Expression) (sql.Expression, error) {
	if len(children) != 1 {
		return nil, sql.ErrInvalidChildrenNumber.New(l, len(children), 1)
	}
	changed := *l
	changed.Child = children[0]
	return &changed, nil
}

func (l *loadFile) Eval(ctx *sql.Context, row sql.Row) (any, error) {
	value, err := l.Child.Eval(ctx, row)
	if value == nil || err != nil {
		return nil, err
	}
	if value, _, err = types.LongText.Convert(ctx, value); err != nil {
		return nil, err
	}
	file, _, err := sql.Unwrap[string](ctx, value)
	if err != nil {
		return nil, err
	}
	limit, err := ctx.GetSessionVariable(ctx, "max_allowed_packet")
	if err != nil {
		return nil, err
	}
	size, _ := limit.(uint64)
	if contents, ok := l.accounts.LoadFile(ctx, file, int64(size)); ok {
		return contents, nil
	}
	return nil, nil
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
