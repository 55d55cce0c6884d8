package scalar

import (
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/dolthub/go-mysql-server/sql"
	ast "github.com/dolthub/vitess/go/vt/sqlparser"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/layersql/layersql/sqlfront/internal/expr"
	_ "github.com/layersql/layersql/sqlfront/internal/expr/builtin"
	"github.com/layersql/layersql/sqlfront/internal/sqlerr"
	"github.com/layersql/layersql/sqlfront/internal/syntax"
	"github.com/layersql/layersql/sqlfront/internal/value"
)

var recorded = flag.String("expressions", "testdata/*.txt", "files of expressions with MySQL's answers")

type warnings []int

func (w *warnings) Warn(code int, _ string, _ ...any) { *w = append(*w, code) }

func parse(t *testing.T, text string) ast.Expr {
	statement, _, err := syntax.Parse("SELECT "+text, syntax.Mode{})
	require.NoError(t, err, text)
	return statement.AST.(*ast.Select).SelectExprs[0].(*ast.AliasedExpr).Expr
}

// build binds an expression, with its literals as they are or lifted into parameters.
func build(tree ast.Expr, lift bool) (*expr.Expr, *expr.Env, error) {
	b := expr.NewBuilder(expr.DefaultSettings, nil)
	env := &expr.Env{Context: value.Context{Mode: value.DefaultMode, Now: time.Now()}, Ctx: sql.NewEmptyContext()}
	var operand func(ast.Expr) (*expr.Expr, error)
	operand = func(node ast.Expr) (*expr.Expr, error) {
		e, err := Bind(b, node, operand)
		if _, isLiteral := node.(*ast.SQLVal); isLiteral && lift && err == nil {
			env.Params = append(env.Params, e.Value)
			return b.Param(b.AddParam(expr.Param{Value: e.Value, Type: e.Type})), nil
		}
		return e, err
	}
	e, err := operand(tree)
	return e, env, err
}

// answer returns the value, the type and the warnings of an expression, or its error.
func answer(tree ast.Expr, lift bool) string {
	var v value.Value
	var warned warnings
	e, env, err := build(tree, lift)
	if err == nil {
		env.Warnings = &warned
		v, err = e.Eval(env)
	}
	if err != nil {
		return fmt.Sprint("error ", sqlerr.From(err).Num)
	}
	text := "NULL"
	if !v.IsNull() {
		text = strconv.QuoteToASCII(string(value.AppendText(nil, v, e.Type, &env.Context)))
	}
	t := e.Type.Name()
	if e.Type.IsString() {
		t = e.Type.Collation.Name()
	} else if e.Type.Unsigned && e.Type.Base != value.Year {
		t += " unsigned"
	}
	slices.Sort(warned)
	return fmt.Sprint(text, " ", t, " ", slices.Compact(warned))
}

func eachRecorded(t *testing.T, check func(text, want string)) {
	names, err := filepath.Glob(*recorded)
	require.NoError(t, err)
	require.NotEmpty(t, names)
	for _, name := range names {
		file, err := os.ReadFile(name)
		require.NoError(t, err)
		for line := range strings.Lines(string(file)) {
			if text, want, ok := strings.Cut(strings.TrimSpace(line), " => "); ok {
				check(text, want)
			}
		}
	}
}

func TestAnswersAreMySQLs(t *testing.T) {
	eachRecorded(t, func(text, want string) {
		if got := answer(parse(t, text), false); got != want {
			t.Errorf("%s => %s, want %s", text, got, want)
		}
	})
}

func TestParametersAnswerAsLiteralsDo(t *testing.T) {
	eachRecorded(t, func(text, _ string) {
		assert.Equal(t, answer(parse(t, text), false), answer(parse(t, text), true), text)
	})
}

func TestFormatParsesBack(t *testing.T) {
	eachRecorded(t, func(text, _ string) {
		if e, _, err := build(parse(t, text), false); err == nil {
			formatted := expr.Format(e, nil)
			assert.Equal(t, answer(parse(t, text), false), answer(parse(t, formatted), false), "%s as %s", text, formatted)
		}
	})
}
