package bind

import (
	"slices"
	"strings"

	ast "github.com/dolthub/vitess/go/vt/sqlparser"

	"github.com/layersql/layersql/sqlfront/internal/bind/scalar"
	"github.com/layersql/layersql/sqlfront/internal/expr"
	"github.com/layersql/layersql/sqlfront/internal/expr/builtin"
	"github.com/layersql/layersql/sqlfront/internal/expr/builtin/jsonpath"
	"github.com/layersql/layersql/sqlfront/internal/jsontable"
	"github.com/layersql/layersql/sqlfront/internal/logical"
	"github.com/layersql/layersql/sqlfront/internal/sqlerr"
	"github.com/layersql/layersql/sqlfront/internal/syntax"
	"github.com/layersql/layersql/sqlfront/internal/value"
)

const jsonTableName = "json_table"

// jsonTable binds JSON_TABLE, whose document may read the tables to its left.
func (b *binder) jsonTable(n *ast.JSONTableExpr) (relation, error) {
	if syntax.HasSubquery(n.Data) {
		return relation{}, sqlerr.New(sqlerr.WrongArguments, "Incorrect arguments to JSON_TABLE")
	}
	data, err := b.expression(n.Data)
	if err != nil {
		return relation{}, err
	}
	document := builtin.AsDocument(b.x, data, jsonTableName)
	s := &source{alias: n.Alias.String()}
	level, err := b.jsonLevel(n.Spec, s)
	if err != nil {
		return relation{}, err
	}
	node := &logical.Generator{Alias: s.alias, Block: b.scope.number, Function: jsonTableName, Args: []*expr.Expr{data}}
	for _, c := range s.columns {
		node.Columns = append(node.Columns, c.value.Column)
	}
	node.Rows = func(env *expr.Env, _ []logical.Equality, emit func([]value.Value) error) error {
		v, err := document.Eval(env)
		if v.IsNull() || err != nil {
			return err
		}
		return level.Rows(env, v.Document(), len(node.Columns), emit)
	}
	return relationOf(node, s), nil
}

// jsonLevel binds a COLUMNS clause, and adds its columns and those of its nested paths to the source.
func (b *binder) jsonLevel(n *ast.JSONTableSpec, s *source) (level jsontable.Level, err error) {
	if level.Path, err = jsonpath.Compile(n.Path); err != nil {
		return level, err
	}
	for _, definition := range n.Columns {
		if definition.Spec != nil {
			nested, err := b.jsonLevel(definition.Spec, s)
			if err != nil {
				return level, err
			}
			level.Nested = append(level.Nested, nested)
			continue
		}
		c, err := b.jsonColumn(definition)
		if err != nil {
			return level, err
		}
		if slices.ContainsFunc(s.columns, func(other column) bool { return strings.EqualFold(other.name, c.Name) }) {
			return level, errDuplicateColumn(c.Name)
		}
		c.Position = len(s.columns)
		level.Columns = append(level.Columns, c)
		id := b.NewColumn(logical.Column{Table: s.alias, Name: c.Name, Type: c.Type})
		origin := Origin{Table: s.alias, OriginalName: c.Name}
		s.columns = append(s.columns, column{name: c.Name, value: b.x.Column(id, c.Type, true), origin: origin})
	}
	return level, nil
}

func (b *binder) jsonColumn(n *ast.JSONTableColDef) (c jsontable.Column, err error) {
	c.Name = n.Name.String()
	if n.Type.Autoincrement { // The parser's form of FOR ORDINALITY.
		c.Kind, c.Type = jsontable.Ordinality, value.IntegerType(value.Integer, true)
		return c, nil
	}
	if n.Opts.Exists {
		c.Kind = jsontable.Exists
	}
	if c.Type, err = scalar.ColumnType(&n.Type, b.x.Collation); err != nil {
		return c, err
	}
	if c.Path, err = jsonpath.Compile(n.Opts.Path); err != nil {
		return c, err
	}
	if c.OnEmpty, err = b.jsonResponse(n.Opts.ValOnEmpty, n.Opts.ErrorOnEmpty); err != nil {
		return c, err
	}
	if c.OnError, err = b.jsonResponse(n.Opts.ValOnError, n.Opts.ErrorOnError); err != nil {
		return c, err
	}
	return c, c.Check()
}

// jsonResponse reads an ON EMPTY or ON ERROR clause, whose default may be nil.
func (b *binder) jsonResponse(tree ast.Expr, fails bool) (jsontable.Response, error) {
	response := jsontable.Response{Fails: fails}
	var text string
	switch n := tree.(type) {
	case nil, *ast.NullVal:
		return response, nil
	case *ast.SQLVal:
		text = string(n.Val)
	default:
		text = ast.String(tree)
	}
	document, err := builtin.AsDocument(b.x, b.x.Text(text), "JSON_TABLE").Eval(new(expr.Env))
	if err == nil {
		response.Default = document.Document()
	}
	return response, err
}
