package syntax

import ast "github.com/dolthub/vitess/go/vt/sqlparser"

// rollupMark, as the last term of GROUP BY, stands for WITH ROLLUP, which the parser
// lacks. No column can have this name, since it ends in a blank.
const rollupMark = "with rollup "

// CutRollup returns the terms of a GROUP BY, and whether WITH ROLLUP follows them.
func CutRollup(terms ast.GroupBy) (_ ast.GroupBy, rollup bool) {
	if last := len(terms) - 1; last > 0 {
		if name, ok := terms[last].(*ast.ColName); ok && name.Name.String() == rollupMark {
			return terms[:last], true
		}
	}
	if len(terms) == 1 { // GROUP BY ROLLUP (...)
		if call, ok := terms[0].(*ast.FuncExpr); ok && call.Name.EqualString("rollup") && len(call.Exprs) > 0 {
			var keys ast.GroupBy
			for _, each := range call.Exprs {
				if arg, ok := each.(*ast.AliasedExpr); ok {
					keys = append(keys, arg.Expr)
				}
			}
			if len(keys) == len(call.Exprs) {
				return keys, true
			}
		}
	}
	return terms, false
}
