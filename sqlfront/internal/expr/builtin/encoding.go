package builtin

import (
	"encoding/base64"
	"encoding/binary"
	"encoding/hex"
	"math/bits"
	"strconv"
	"strings"
	"unicode"

	"github.com/layersql/layersql/sqlfront/internal/expr"
	"github.com/layersql/layersql/sqlfront/internal/value"
)

// longestInBase is the length of 64 binary digits and a sign.
const longestInBase = 65

func init() {
	define(
		function{name: "hex", params: params{asWritten}, result: hexType, eval: toHex},
		function{name: "unhex", params: params{ownText}, eval: fromHex, result: func(_ *expr.Builder, c *call) value.Type {
			return value.BytesType((c.args[0].Type.MaxBytes() + 1) / 2)
		}},
		function{name: "to_base64", params: params{bytes}, eval: toBase64,
			result: sized(func(w []int64) int64 { return base64Length(w[0]) })},
		function{name: "from_base64", params: params{ownText}, eval: fromBase64, result: func(_ *expr.Builder, c *call) value.Type {
			return value.BytesType(c.args[0].Type.MaxBytes() * 3 / 4)
		}},
		function{name: "conv", params: params{asWritten, integer, integer}, result: characters(longestInBase), eval: conv},
		function{name: "bin", params: params{asWritten}, result: characters(longestInBase), eval: inBase(2)},
		function{name: "oct", params: params{asWritten}, result: characters(longestInBase), eval: inBase(8)},
		function{name: "char", params: params{bitmap}, repeats: 1, takesNulls: true, eval: char,
			result: sizedBytes(func(w []int64) int64 { return 4 * int64(len(w)) })},
		function{name: "bit_count", params: params{asWritten}, result: bigint, nulls: onlyForNull, eval: bitCount},
	)
}

func hexType(_ *expr.Builder, c *call) value.Type {
	if t := c.args[0].Type; !t.IsNumber() {
		return value.StringType(2*t.MaxBytes(), c.collation)
	}
	return value.StringType(16, c.collation)
}

func toHex(c *call, env *expr.Env, v []value.Value) (value.Value, error) {
	t := c.args[0].Type
	if t.IsNumber() {
		n := env.ToInt(v[0], t)
		if n.Negative || !t.IsInteger() {
			n = value.Signed(n.Clamp())
		}
		return value.String(strings.ToUpper(strconv.FormatUint(n.Bits(), 16))), nil
	}
	s := env.ToBytes(v[0], t)
	if !c.fitsPacket(env, 2*int64(len(s))) {
		return null, nil
	}
	const hexDigits = "0123456789ABCDEF"
	out := make([]byte, 0, 2*len(s))
	for i := range len(s) {
		out = append(out, hexDigits[s[i]>>4], hexDigits[s[i]&15])
	}
	return value.Bytes(out), nil
}

func fromHex(c *call, env *expr.Env, v []value.Value) (value.Value, error) {
	s := v[0].Str()
	if len(s)%2 != 0 {
		s = "0" + s
	}
	decoded, err := hex.DecodeString(s)
	if err != nil {
		return c.warnWrongValue(env, "string", env.Describe(c.written[0]))
	}
	return value.Bytes(decoded), nil
}

func base64Length(bytes int64) int64 {
	const line = 76
	encoded := (bytes + 2) / 3 * 4
	return encoded + (encoded-1)/line
}

func toBase64(c *call, env *expr.Env, v []value.Value) (value.Value, error) {
	if !c.fitsPacket(env, base64Length(int64(len(v[0].Str())))) {
		return null, nil
	}
	return value.String(value.Base64(v[0].Bytes())), nil
}

func fromBase64(_ *call, _ *expr.Env, v []value.Value) (value.Value, error) {
	if decoded, err := base64.StdEncoding.DecodeString(strings.Join(strings.Fields(v[0].Str()), "")); err == nil {
		return value.Bytes(decoded), nil
	}
	return null, nil
}

func conv(c *call, env *expr.Env, v []value.Value) (value.Value, error) {
	return c.changeBase(env, v[0], count(v, 1, 0), count(v, 2, 0)), nil
}

func inBase(base int64) body {
	return func(c *call, env *expr.Env, v []value.Value) (value.Value, error) {
		return c.changeBase(env, v[0], 10, base), nil
	}
}

// changeBase is CONV. A negative base stands for a signed number.
func (c *call) changeBase(env *expr.Env, v value.Value, from, to int64) value.Value {
	t := c.args[0].Type
	s, fromBase, toBase := env.ToText(v, t), int(max(from, -from)), int(max(to, -to))
	if s == "" || min(fromBase, toBase) < 2 || max(fromBase, toBase) > 36 {
		return null
	}
	var n uint64
	if t.Base == value.Bit || t.Hex {
		n = env.ToInt(v, t).Bits()
	} else {
		var ok bool
		if n, ok = parseInBase(s, fromBase, from < 0); !ok {
			env.WarnTruncated("DECIMAL", s)
		}
	}
	if to < 0 {
		return value.String(strings.ToUpper(strconv.FormatInt(int64(n), toBase)))
	}
	return value.String(strings.ToUpper(strconv.FormatUint(n, toBase)))
}

// parseInBase reads the digits at the start of s. It reports false if there are none, or too many.
func parseInBase(s string, base int, signed bool) (uint64, bool) {
	s, negative := strings.CutPrefix(strings.TrimLeftFunc(s, unicode.IsSpace), "-")
	if !negative {
		s = strings.TrimPrefix(s, "+")
	}
	allowed := "0123456789abcdefghijklmnopqrstuvwxyz"[:base]
	rest := strings.TrimLeft(s, allowed+strings.ToUpper(allowed))
	magnitude, err := strconv.ParseUint(s[:len(s)-len(rest)], base, 64) // Too many digits give the largest value.
	n := value.WithSign(magnitude, negative)
	switch {
	case signed:
		return uint64(n.Clamp()), err == nil && n.Fits(false)
	case err != nil && negative:
		return 0, false
	}
	return n.Bits(), err == nil
}

// char gives the bytes of each 32-bit code, without leading zeros.
func char(_ *call, _ *expr.Env, v []value.Value) (value.Value, error) {
	out := make([]byte, 0, len(v))
	for _, code := range v {
		if !code.IsNull() {
			var all [4]byte
			binary.BigEndian.PutUint32(all[:], uint32(code.Uint()))
			out = append(out, all[min(bits.LeadingZeros32(uint32(code.Uint()))/8, 3):]...)
		}
	}
	return value.Bytes(out), nil
}

func bitCount(c *call, env *expr.Env, v []value.Value) (value.Value, error) {
	t := c.args[0].Type
	if !t.IsString() || !t.IsBinary() || t.Hex {
		return value.Int(int64(bits.OnesCount64(env.ToInt(v[0], t).Bits()))), nil
	}
	var ones int64
	for _, b := range v[0].Bytes() {
		ones += int64(bits.OnesCount8(b))
	}
	return value.Int(ones), nil
}
