package syntax

import (
	"reflect"

	ast "github.com/dolthub/vitess/go/vt/sqlparser"
)

// Visit calls f with every pointer in a tree, parents first. The parser's own
// Walk leaves out parts of it, such as the bodies of stored programs.
func Visit(tree any, f func(node any)) { visitValue(reflect.ValueOf(tree), f) }

func visitValue(v reflect.Value, f func(node any)) {
	if !v.IsValid() || !v.CanInterface() {
		return
	}
	switch v.Kind() {
	case reflect.Pointer:
		if !v.IsNil() {
			f(v.Interface())
			visitValue(v.Elem(), f)
		}
	case reflect.Interface:
		visitValue(v.Elem(), f)
	case reflect.Struct:
		for i := range v.NumField() {
			visitValue(v.Field(i), f)
		}
	case reflect.Slice:
		if element := v.Type().Elem().Kind(); element != reflect.Uint8 && element != reflect.String {
			for i := range v.Len() {
				visitValue(v.Index(i), f)
			}
		}
	}
}

// AppendSources appends the sources of a FROM clause, but none inside a derived table.
func AppendSources(tables []*ast.AliasedTableExpr, from ...ast.TableExpr) []*ast.AliasedTableExpr {
	for _, source := range from {
		switch s := source.(type) {
		case *ast.AliasedTableExpr:
			tables = append(tables, s)
		case *ast.JoinTableExpr:
			tables = AppendSources(tables, s.LeftExpr, s.RightExpr)
		case *ast.ParenTableExpr:
			tables = AppendSources(tables, s.Exprs...)
		}
	}
	return tables
}

// HasSubquery reports whether an expression holds a query.
func HasSubquery(tree ast.Expr) (found bool) {
	Visit(tree, func(node any) {
		if _, ok := node.(*ast.Subquery); ok {
			found = true
		}
	})
	return found
}
