package expr

import (
	"math/big"

	"github.com/layersql/layersql/sqlfront/internal/sqlerr"
	"github.com/layersql/layersql/sqlfront/internal/value"
)

// The bit operators work on 64 bits, unless they are given binary strings.

func bitAnd(x, y uint64) uint64 { return x & y }
func bitOr(x, y uint64) uint64  { return x | y }
func bitXor(x, y uint64) uint64 { return x ^ y }

func init() {
	Register(
		bitwise("&", bitAnd), bitwise("|", bitOr), bitwise("^", bitXor),
		shift("<<", func(x, n uint64) uint64 { return x << n }, (*big.Int).Lsh),
		shift(">>", func(x, n uint64) uint64 { return x >> n }, (*big.Int).Rsh),
		Function{Name: "~", Min: 1, Max: 1, Strict: true, Bind: bindInversion},
	)
}

// IsByteString reports whether the bit operators take e for bytes, and not for a number.
func IsByteString(e *Expr) bool {
	return e.Type.IsString() && e.Type.IsBinary() && !e.Type.Hex && !e.Type.HasMembers()
}

// AsBits returns e as the 64 bits that the bit operators read.
func (b *Builder) AsBits(e *Expr) *Expr {
	if e.Type.IsInteger() {
		return e
	}
	return b.implicit("as bits", e, value.UnsignedType, false, func(env *Env, v value.Value, from value.Type) (value.Value, error) {
		n := env.ToInt(v, from)
		if n.Negative || from.IsNumber() {
			return value.Uint(uint64(n.Clamp())), nil
		}
		return value.Uint(n.Bits()), nil
	})
}

func (b *Builder) bitsOperation(args []*Expr, f func(x, y uint64) uint64) *Expr {
	eval := Strict2(b.AsBits(args[0]), b.AsBits(args[1]), func(_ *Env, x, y value.Value) (value.Value, error) {
		return value.Uint(f(x.Uint(), y.Uint())), nil
	})
	return &Expr{Type: value.UnsignedType, Nullable: AnyNullable(args...), Eval: eval}
}

func bytesOperation(args []*Expr, length int64, eval Eval) *Expr {
	return &Expr{Type: value.BytesType(length), Nullable: AnyNullable(args...), Strength: Implicit, Eval: eval}
}

func bitwise(symbol string, f func(x, y uint64) uint64) Function {
	bind := func(b *Builder, args []*Expr) (*Expr, error) {
		x, y := args[0], args[1]
		if !IsByteString(x) && !IsByteString(y) || !IsByteString(x) && !x.Type.Hex || !IsByteString(y) && !y.Type.Hex {
			return b.bitsOperation(args, f), nil
		}
		return bytesOperation(args, max(x.Type.Width(), y.Type.Width()), Strict2(x, y, func(_ *Env, x, y value.Value) (value.Value, error) {
			return combineBytes(x, y, f)
		})), nil
	}
	return Function{Name: symbol, Min: 2, Max: 2, Strict: true, Spell: Infix(symbol), Bind: bind}
}

func combineBytes(x, y value.Value, f func(x, y uint64) uint64) (value.Value, error) {
	if len(x.Str()) != len(y.Str()) {
		return value.Value{}, sqlerr.New(3513, "Binary operands of bitwise operators must be of equal length")
	}
	out := []byte(x.Str())
	for i, b := range y.Bytes() {
		out[i] = byte(f(uint64(out[i]), uint64(b)))
	}
	return value.Bytes(out), nil
}

func shift(symbol string, small func(x, n uint64) uint64, large func(z, x *big.Int, n uint) *big.Int) Function {
	bytes := func(_ *Env, x, count value.Value) (value.Value, error) {
		size, n := len(x.Str()), new(big.Int).SetBytes(x.Bytes())
		large(n, n, uint(min(count.Uint(), uint64(8*size))))
		return value.Bytes(n.FillBytes(make([]byte, 2*size))[size:]), nil
	}
	bind := func(b *Builder, args []*Expr) (*Expr, error) {
		if !IsByteString(args[0]) {
			return b.bitsOperation(args, small), nil
		}
		return bytesOperation(args, args[0].Type.Width(), Strict2(args[0], b.AsBits(args[1]), bytes)), nil
	}
	return Function{Name: symbol, Min: 2, Max: 2, Strict: true, Spell: Infix(symbol), Bind: bind}
}

func bindInversion(b *Builder, args []*Expr) (*Expr, error) {
	invert := func(x, _ uint64) uint64 { return ^x }
	if !IsByteString(args[0]) {
		return b.bitsOperation([]*Expr{args[0], b.Int(0)}, invert), nil
	}
	return bytesOperation(args, args[0].Type.Width(), Strict1(args[0], func(_ *Env, x value.Value) (value.Value, error) {
		return combineBytes(x, x, invert)
	})), nil
}
