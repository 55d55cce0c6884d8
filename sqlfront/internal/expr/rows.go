package expr

import (
	"fmt"
	"slices"
	"strings"

	"github.com/layersql/layersql/sqlfront/internal/value"
)

// A comparison of rows is spelled out in comparisons of their columns, and so mentions an
// operand more than once. What is here keeps it from getting another value each time.

// Holding builds an expression that may mention its operands several times, and evaluates each volatile one once.
func (b *Builder) Holding(operands []*Expr, build func(held []*Expr) (*Expr, error)) (*Expr, error) {
	held := slices.Clone(operands)
	var args []*Expr
	var slots []int
	for i, e := range operands {
		if e.Volatility == Volatile {
			slot := b.newMemo()
			args, slots, held[i] = append(args, e), append(slots, slot), b.heldIn(slot, e)
		}
	}
	body, err := build(held)
	if err != nil || len(args) == 0 {
		return body, err
	}
	bind := func(_ *Builder, args []*Expr) (*Expr, error) {
		body := args[len(slots)]
		return &Expr{Type: body.Type, Nullable: body.Nullable, Strength: body.Strength, Eval: func(env *Env) (value.Value, error) {
			for i, slot := range slots {
				v, err := args[i].Eval(env)
				if err != nil {
					return v, err
				}
				env.memo(slot).value = v
			}
			return body.Eval(env)
		}}, nil
	}
	spell := func(args []string) string { return args[len(slots)] }
	return b.Apply(&Function{Name: "holding", Bind: bind, Spell: spell}, append(args, body)...)
}

// heldIn returns what reads the value that e has left in a memo.
func (b *Builder) heldIn(slot int, e *Expr) *Expr {
	bind := func(_ *Builder, args []*Expr) (*Expr, error) {
		eval := func(env *Env) (value.Value, error) { return env.memo(slot).value, nil }
		return &Expr{Type: args[0].Type, Nullable: args[0].Nullable, Strength: args[0].Strength, Eval: eval}, nil
	}
	return b.must(&Function{Name: fmt.Sprint("held ", slot), Bind: bind, Spell: unseen}, e)
}

// Pack returns a row as one value, which is never NULL, for [Builder.Unpack].
func (b *Builder) Pack(row []*Expr) *Expr {
	bind := func(_ *Builder, args []*Expr) (*Expr, error) {
		return &Expr{Type: value.BytesType(-1), Eval: LenientN(args, func(_ *Env, values []value.Value) (value.Value, error) {
			var packed []byte
			for _, v := range values {
				packed = value.AppendBinary(packed, v)
			}
			return value.Bytes(packed), nil
		})}, nil
	}
	spell := func(args []string) string { return "(" + strings.Join(args, ", ") + ")" }
	return b.must(&Function{Name: "pack", Bind: bind, Spell: spell}, row...)
}

// Unpack returns the columns of a row that [Builder.Pack] has made of some like these. They are NULL if it is.
func (b *Builder) Unpack(packed *Expr, like []*Expr) []*Expr {
	row := make([]*Expr, len(like))
	for i, column := range like {
		bind := func(_ *Builder, args []*Expr) (*Expr, error) {
			eval := Strict1(args[0], func(_ *Env, whole value.Value) (v value.Value, err error) {
				for rest, n := whole.Bytes(), 0; n <= i && err == nil; n++ {
					v, rest, err = value.ReadBinary(rest)
				}
				return v, err
			})
			t := column.Type
			t.Hex = false
			return &Expr{Type: t, Nullable: true, Strength: column.Strength, Eval: eval}, nil
		}
		spell := func(args []string) string { return fmt.Sprintf("%s[%d]", args[0], i+1) }
		row[i] = b.must(&Function{Name: fmt.Sprint("unpack ", i), Bind: bind, Spell: spell, Strict: true}, packed)
	}
	return row
}
