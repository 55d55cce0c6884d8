package keyrange

import (
	"github.com/layersql/layersql/sqlfront/internal/codec"
	"github.com/layersql/layersql/sqlfront/internal/expr"
	"github.com/layersql/layersql/sqlfront/internal/value"
)

// Restriction is a condition on one column: a comparison, or the AND or OR of others.
type Restriction struct {
	Op   expr.Op
	Args []*Restriction // of an AND or an OR
	// The column is on the left of Op, and Value, already in Domain, on its right.
	Value  *expr.Expr
	Domain value.Domain
	Escape *expr.Expr // of LIKE; nil is the default
}

// Column is the column that restrictions are sought on.
type Column struct {
	Builder *expr.Builder
	Codec   *codec.Codec
	// Is reports whether an expression is the column, and Known whether one can be evaluated before the search.
	Is, Known func(*expr.Expr) bool
}

// Restrict returns what a condition says about the column, or nil. With whole, it says nothing else.
func (c Column) Restrict(e *expr.Expr) (r *Restriction, whole bool) {
	switch e.Op {
	case expr.OpAnd:
		return c.RestrictAll(e.Args)
	case expr.OpOr:
		return c.restrictAny(e.Args)
	case expr.OpIsNull, expr.OpIsNotNull:
		if c.Is(e.Args[0]) {
			r = &Restriction{Op: e.Op}
		}
	case expr.OpBetween:
		if c.Is(e.Args[0]) {
			low, high := c.compared(e, 1, expr.OpGreaterOrEqual), c.compared(e, 2, expr.OpLessOrEqual)
			return And(low, high), low != nil && high != nil
		}
	case expr.OpIn:
		if c.Is(e.Args[0]) {
			r = c.list(e)
		}
	case expr.OpLike:
		return c.like(e), false
	default:
		if compares := e.Op.IsComparison(); compares && c.Is(e.Args[0]) {
			r = c.compared(e, 1, e.Op)
		} else if compares && c.Is(e.Args[1]) {
			r = c.compared(e, 0, e.Op.Mirrored())
		}
	}
	return r, r != nil
}

// RestrictAll is Restrict for the AND of some conditions.
func (c Column) RestrictAll(conditions []*expr.Expr) (r *Restriction, whole bool) {
	whole = true
	for _, e := range conditions {
		each, all := c.Restrict(e)
		r, whole = And(r, each), whole && all
	}
	return r, whole && r != nil
}

func (c Column) restrictAny(conditions []*expr.Expr) (r *Restriction, whole bool) {
	r, whole = &Restriction{Op: expr.OpOr}, true
	for _, e := range conditions {
		each, all := c.Restrict(e)
		if each == nil {
			return nil, false
		}
		r.Args, whole = append(r.Args, each), whole && all
	}
	return r, whole
}

func (c Column) list(e *expr.Expr) *Restriction {
	r := &Restriction{Op: expr.OpOr}
	for i := 1; i < len(e.Args); i++ {
		if e.Args[i].Type.Base == value.Null && c.Known(e.Args[i]) {
			continue
		}
		each := c.compared(e, i, expr.OpEqual)
		if each == nil {
			return nil
		}
		r.Args = append(r.Args, each)
	}
	if len(r.Args) == 1 {
		return r.Args[0]
	}
	return r
}

// compared returns the restriction by one argument of a comparison, or nil.
func (c Column) compared(e *expr.Expr, arg int, op expr.Op) *Restriction {
	if !c.Known(e.Args[arg]) {
		return nil
	}
	domain := c.Builder.DomainOf(e, max(arg, 1))
	usable := c.Codec.Searchable(domain) || (op == expr.OpEqual || op == expr.OpNullSafeEqual) && c.Codec.Matchable(domain)
	if !usable && e.Args[arg].Type.Base != value.Null {
		return nil
	}
	return &Restriction{Op: op, Value: c.Builder.InDomain(e.Args[arg], domain), Domain: domain}
}

func (c Column) like(e *expr.Expr) *Restriction {
	if !c.Is(e.Args[0]) || !e.Args[0].Type.IsString() || e.Args[0].Type.HasMembers() || len(e.Args) > 2 && !c.Known(e.Args[2]) {
		return nil
	}
	r := c.compared(e, 1, expr.OpLike)
	if r != nil && len(e.Args) > 2 {
		r.Escape = e.Args[2]
	}
	return r
}

// And joins two restrictions, either of which may be nil.
func And(a, b *Restriction) *Restriction {
	switch {
	case a == nil:
		return b
	case b == nil:
		return a
	case a.Op == expr.OpAnd:
		a.Args = append(a.Args, b)
		return a
	}
	return &Restriction{Op: expr.OpAnd, Args: []*Restriction{a, b}}
}

// Points returns at most how many values the restriction admits, or 0 if it admits an interval.
func (r *Restriction) Points() (n int) {
	switch r.Op {
	case expr.OpEqual, expr.OpNullSafeEqual, expr.OpIsNull:
		return 1
	case expr.OpAnd:
		for _, arg := range r.Args {
			if each := arg.Points(); each > 0 && (n == 0 || each < n) {
				n = each
			}
		}
	case expr.OpOr:
		for _, arg := range r.Args {
			each := arg.Points()
			if each == 0 {
				return 0
			}
			n += each
		}
		return max(n, 1)
	}
	return n
}

// AdmitsNull reports whether NULL may meet the restriction.
func (r *Restriction) AdmitsNull() bool {
	admitted := 0
	for _, arg := range r.Args {
		if arg.AdmitsNull() {
			admitted++
		}
	}
	return r.Op == expr.OpIsNull || r.Op == expr.OpNullSafeEqual || admitted > 0 && (r.Op == expr.OpOr || admitted == len(r.Args))
}

// AppendValues appends the expressions that the restriction evaluates.
func (r *Restriction) AppendValues(values []*expr.Expr) []*expr.Expr {
	if r.Value != nil {
		values = append(values, r.Value)
	}
	for _, arg := range r.Args {
		values = arg.AppendValues(values)
	}
	return values
}
