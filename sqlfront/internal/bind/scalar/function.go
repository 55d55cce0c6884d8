package scalar

import (
	"fmt"
	"strings"

	ast "github.com/dolthub/vitess/go/vt/sqlparser"

	"github.com/layersql/layersql/sqlfront/internal/expr"
	"github.com/layersql/layersql/sqlfront/internal/sqlerr"
	"github.com/layersql/layersql/sqlfront/internal/value"
)

var trimSides = map[string]string{ast.Leading: "LEADING", ast.Trailing: "TRAILING", ast.Both: "BOTH"}

// function binds calls, many of which have a grammar of their own.
func (b binder) function(tree ast.Expr) (*expr.Expr, error) {
	switch n := tree.(type) {
	case *ast.FuncExpr:
		return b.namedFunction(n)
	case *ast.ConvertExpr:
		return b.cast(n)
	case *ast.ConvertUsingExpr:
		e, err := b.operand(n.Expr)
		if err != nil {
			return nil, err
		}
		return b.using(e, n.Type)
	case *ast.CollateExpr:
		e, err := b.operand(n.Expr)
		if err != nil {
			return nil, err
		}
		return b.Collate(e, strings.ToLower(n.Collation))
	case *ast.CharExpr:
		return b.char(n)
	case *ast.TrimExpr:
		return b.withKeyword("trim", trimSides[n.Dir], n.Str, n.Pattern, nil)
	case *ast.ExtractFuncExpr:
		return b.withKeyword("extract", n.Unit, nil, n.Expr)
	case *ast.TimestampFuncExpr:
		return b.withKeyword(strings.ToLower(n.Name), n.Unit, nil, n.Expr1, n.Expr2)
	case *ast.SubstrExpr:
		if n.Name != nil {
			return b.call("substring", n.Name, n.From, n.To)
		}
		return b.call("substring", n.StrVal, n.From, n.To)
	case *ast.IntervalExpr:
		return nil, errSyntax(n)
	}
	return nil, sqlerr.Unsupported(fmt.Sprintf("the expression %.80s here", ast.String(tree)))
}

// withKeyword binds a call in which the keyword takes the place of the nil among the trees.
func (b binder) withKeyword(name, keyword string, trees ...ast.Expr) (_ *expr.Expr, err error) {
	args := make([]*expr.Expr, len(trees))
	for i, tree := range trees {
		if tree == nil {
			args[i] = b.Keyword(strings.ToUpper(keyword))
		} else if args[i], err = b.operand(tree); err != nil {
			return nil, err
		}
	}
	return b.Call(name, args...)
}

// argumentsOf returns a call's arguments, and false if one is a star.
func argumentsOf(list ast.SelectExprs) ([]ast.Expr, bool) {
	args := make([]ast.Expr, len(list))
	for i, each := range list {
		arg, ok := each.(*ast.AliasedExpr)
		if !ok {
			return nil, false
		}
		args[i] = arg.Expr
	}
	return args, true
}

var intervalFunctions = map[string]string{"date_add": "date_add", "adddate": "date_add", "date_sub": "date_sub", "subdate": "date_sub"}

// IsFunction reports whether a name in lower case is that of a builtin.
func IsFunction(name string) bool { return expr.IsFunction(name) || intervalFunctions[name] != "" }

func (b binder) namedFunction(n *ast.FuncExpr) (*expr.Expr, error) {
	name := n.Name.Lowered()
	args, ok := argumentsOf(n.Exprs)
	if !ok {
		return nil, errSyntax(n)
	}
	if function, ok := intervalFunctions[name]; ok {
		if len(args) != 2 {
			return nil, errSyntax(n)
		}
		if interval, ok := args[1].(*ast.IntervalExpr); ok {
			return b.withKeyword(function, interval.Unit, args[0], interval.Expr, nil)
		} else if name == function {
			return nil, errSyntax(n)
		}
		return b.withKeyword(function, "DAY", args[0], args[1], nil)
	}
	if name == "get_format" && len(args) == 2 {
		return b.withKeyword(name, strings.Trim(ast.String(args[0]), "'`"), nil, args[1])
	}
	return b.call(name, args...)
}

func (b binder) char(n *ast.CharExpr) (*expr.Expr, error) {
	args, ok := argumentsOf(n.Exprs)
	if !ok {
		return nil, errSyntax(n)
	}
	e, err := b.call("char", args...)
	if err != nil || n.Type == "" {
		return e, err
	}
	if e, err = b.using(e, n.Type); err != nil {
		return nil, err
	}
	return b.Yielding(e), nil
}

func (b binder) using(e *expr.Expr, set string) (*expr.Expr, error) {
	collation, err := value.ParseCollation(set, "")
	if err != nil {
		return nil, err
	}
	return b.CastToString(e, collation, -1), nil
}

func (b binder) cast(n *ast.ConvertExpr) (*expr.Expr, error) {
	e, err := b.operand(n.Expr)
	if err != nil {
		return nil, err
	}
	collation, length := b.Collation, lengthOf(n.Type.Length, -1)
	switch name := strings.ToLower(n.Type.Type); name {
	case "binary":
		collation = value.Binary
	case "nchar":
		collation = nationalCollation
	case "char", "character":
		if n.Type.Charset != "" {
			collation, err = value.ParseCollation(n.Type.Charset, "")
		}
	default:
		t, err := b.castType(name, n.Type)
		if err != nil {
			return nil, err
		}
		return b.Cast(e, t), nil
	}
	if length > value.MaxLength {
		err = sqlerr.New(1439, "Display width out of range for column 'cast as char' (max = %d)", int64(value.MaxLength))
	}
	if err != nil {
		return nil, err
	}
	return b.CastToString(e, collation, length), nil
}

func (b binder) castType(name string, target *ast.ConvertType) (value.Type, error) {
	switch name {
	case "signed":
		return value.DigitsType(20, false), nil
	case "unsigned":
		return value.DigitsType(21, true), nil
	}
	return NamedType(&ast.ColumnType{Type: name, Length: target.Length, Scale: target.Scale}, b.Collation, "CAST")
}
