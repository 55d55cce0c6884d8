package expr

import (
	"slices"

	"github.com/layersql/layersql/sqlfront/internal/value"
)

// Equal reports whether two expressions have the same structure. Where that rests on
// the value of a parameter, it pins the parameter.
func (b *Builder) Equal(x, y *Expr) bool {
	var compared []*Expr
	if !b.equal(x, y, &compared) {
		return false
	}
	for _, e := range compared {
		b.pin(e)
	}
	return true
}

func (b *Builder) equal(x, y *Expr, compared *[]*Expr) bool {
	switch {
	case x == y, x.Op == OpParam && y.Op == OpParam && x.Index == y.Index:
		return true
	case x.isGiven() && y.isGiven():
		v, isConstant := b.Peek(x)
		w, alsoConstant := b.Peek(y)
		*compared = append(*compared, x, y)
		sameType := x.Type.Base == y.Type.Base && x.Type.Collation == y.Type.Collation && x.Type.Hex == y.Type.Hex
		return isConstant && alsoConstant && sameType && value.Identical(v, w)
	case x.Op != y.Op:
		return false
	case x.Op == OpColumn:
		return x.Column == y.Column
	case x.Op == OpSubquery:
		if x.Index != y.Index {
			return false
		}
	case x.Function.Name != y.Function.Name, x.Type.Base != y.Type.Base:
		return false
	case x.Type.Scale != y.Type.Scale, x.Type.Collation != y.Type.Collation, x.Type.Unsigned != y.Type.Unsigned:
		return false
	}
	return slices.EqualFunc(x.Args, y.Args, func(x, y *Expr) bool { return b.equal(x, y, compared) })
}

// isGiven reports whether e is a literal or a parameter.
func (e *Expr) isGiven() bool { return e.Op == OpConstant || e.Op == OpParam }

// Rewrite returns e with each part for which replace returns an expression replaced by
// that. It works from the top down, and builds and types the parents anew. A parent that
// can no longer be built becomes an expression that fails with the reason.
func (b *Builder) Rewrite(e *Expr, replace func(*Expr) *Expr) *Expr {
	if replaced := replace(e); replaced != nil {
		return replaced
	}
	var args []*Expr
	for i, arg := range e.Args {
		if rewritten := b.Rewrite(arg, replace); rewritten != arg {
			if args == nil {
				args = slices.Clone(e.Args)
			}
			args[i] = rewritten
		}
	}
	if args == nil {
		return e
	}
	if e.Op == OpSubquery {
		return b.Subquery(e.Index, e.Type, e.Nullable || AnyNullable(args...), e.Volatility, args...)
	}
	rebuilt, err := b.Apply(e.Function, args...)
	if err != nil {
		failing := *e
		failing.Args, failing.Eval = args, func(*Env) (value.Value, error) { return value.Value{}, err }
		return &failing
	}
	return rebuilt
}

// RejectsNull reports whether a condition cannot be true when the chosen columns are NULL.
func RejectsNull(e *Expr, isNull func(ColumnID) bool) bool {
	rejects := func(arg *Expr) bool { return RejectsNull(arg, isNull) }
	switch e.Op {
	case OpAnd:
		return slices.ContainsFunc(e.Args, rejects)
	case OpOr:
		return every(e.Args, rejects)
	case OpIsNotNull:
		return isNullWith(e.Args[0], isNull)
	case OpBetween:
		return slices.ContainsFunc(e.Args, func(arg *Expr) bool { return isNullWith(arg, isNull) })
	}
	return isNullWith(e, isNull)
}

// isNullWith reports whether e is sure to be NULL when the chosen columns are.
func isNullWith(e *Expr, isNull func(ColumnID) bool) bool {
	null := func(arg *Expr) bool { return isNullWith(arg, isNull) }
	switch e.Op {
	case OpColumn:
		return isNull(e.Column)
	case OpAnd, OpOr:
		return len(e.Args) > 0 && every(e.Args, null)
	case OpIn, OpBetween:
		return null(e.Args[0])
	case OpLike:
		return null(e.Args[0]) || null(e.Args[1])
	}
	return e.Function != nil && e.Function.Strict && slices.ContainsFunc(e.Args, null)
}

func every(args []*Expr, holds func(*Expr) bool) bool {
	return !slices.ContainsFunc(args, func(arg *Expr) bool { return !holds(arg) })
}
