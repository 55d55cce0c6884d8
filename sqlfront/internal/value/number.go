package value

import (
	"math"
	"strconv"
	"strings"

	"github.com/cockroachdb/apd/v3"
)

// NumberPrefix returns the longest number at the start of text, past any blanks,
// and whether only blanks follow it.
func NumberPrefix(text string) (number string, whole bool) {
	text = skipBlanks(text)
	start := 0
	if text != "" && (text[0] == '-' || text[0] == '+') {
		start++
	}
	end := digitsEnd(text, start)
	digits := end - start
	if end < len(text) && text[end] == '.' {
		after := digitsEnd(text, end+1)
		digits, end = digits+after-end-1, after
	}
	if digits == 0 {
		return "", text == ""
	}
	if exponent := end + 1; exponent < len(text) && text[end]|0x20 == 'e' {
		if text[exponent] == '-' || text[exponent] == '+' {
			exponent++
		}
		if after := digitsEnd(text, exponent); after > exponent {
			end = after
		}
	}
	return text[:end], skipBlanks(text[end:]) == ""
}

const blanks = " \t\n\v\f\r"

func skipBlanks(text string) string {
	if text == "" || text[0] > ' ' {
		return text
	}
	return strings.TrimLeft(text, blanks)
}

func digitsEnd(text string, i int) int {
	for i < len(text) && isDigit(text[i]) {
		i++
	}
	return i
}

func isDigit(c byte) bool { return '0' <= c && c <= '9' }

// BigEndian reads the last eight bytes as a number.
func BigEndian(bytes string) (n uint64) {
	for i := range len(bytes) {
		n = n<<8 | uint64(bytes[i])
	}
	return n
}

// Numeric returns v as an integer, a decimal, a float, or a string to be read as a number.
func (c *Context) Numeric(v Value, t Type) Value {
	switch v.Kind() {
	case KindString:
		if t.Hex {
			return Uint(BigEndian(v.Str()))
		}
		if t.Dated {
			return c.Numeric(undated(v, t))
		}
	case KindMember:
		return Uint(v.bits)
	case KindInstant:
		return c.Zone.Civil(v.Instant()).number(t)
	case KindDatetime:
		return v.Civil().number(t)
	case KindTime:
		return v.Duration().number(0, int(t.Scale))
	case KindJSON:
		switch v.Document().(type) {
		case nil, []any, map[string]any:
			c.Warn(InvalidJSONCast, "Invalid JSON value for CAST to a number: '%.128s'", AppendJSON(nil, v.Document()))
			return Int(0)
		}
		return documentAsNumber(v.Document())
	}
	return v
}

func documentAsNumber(tree any) Value {
	switch scalar := tree.(type) {
	case bool:
		return Bool(scalar)
	case int64:
		return Int(scalar)
	case uint64:
		return Uint(scalar)
	case float64:
		return Float(scalar)
	case *apd.Decimal:
		return BigDecimal(scalar)
	case string:
		return String(scalar)
	case TypedScalar:
		return String(scalar.Text)
	}
	return Bytes(AppendJSON(nil, tree))
}

// ToFloat reads v as a DOUBLE.
func (c *Context) ToFloat(v Value, t Type) float64 {
	switch v = c.Numeric(v, t); v.Kind() {
	case KindFloat:
		return v.Float()
	case KindDecimal:
		return v.decimalAsFloat()
	case KindString:
		number, whole := NumberPrefix(v.Str())
		f, _ := strconv.ParseFloat(number, 64) // No number is 0, and too large a one is infinite.
		if !whole || math.IsInf(f, 0) {
			c.WarnTruncated("DOUBLE", v.Str())
		}
		return max(min(f, math.MaxFloat64), -math.MaxFloat64)
	}
	return v.Wide().Float()
}

// ToInt reads v as an integer. A number is rounded, and text is cut at its point.
func (c *Context) ToInt(v Value, t Type) Wide {
	switch v = c.Numeric(v, t); v.Kind() {
	case KindString:
		number, whole := NumberPrefix(v.Str())
		unsigned := strings.TrimLeft(number, "+-")
		end := digitsEnd(unsigned, 0)
		magnitude, err := strconv.ParseUint(unsigned[:end], 10, 64)
		if !whole || err != nil || end < len(unsigned) {
			c.WarnTruncated("INTEGER", v.Str())
		}
		return Wide{magnitude, magnitude != 0 && number[0] == '-'}
	case KindFloat:
		f := math.RoundToEven(v.Float())
		if math.Abs(f) >= 1<<64 {
			return Wide{math.MaxUint64, f < 0}
		}
		return Wide{uint64(math.Abs(f)), f < 0}
	case KindDecimal:
		n, _ := DecimalToInt(v)
		return n
	}
	return v.Wide()
}

// ToDecimal reads v as a DECIMAL, with the digits that it has.
func (c *Context) ToDecimal(v Value, t Type) Value {
	switch v = c.Numeric(v, t); v.Kind() {
	case KindDecimal:
		return v
	case KindFloat:
		return floatAsDecimal(v.Float())
	case KindString:
		number, whole := NumberPrefix(v.Str())
		if !whole || number == "" {
			c.WarnTruncated("DECIMAL", v.Str())
		}
		return ParseDecimal(number)
	}
	return v.Wide().Decimal()
}

// ToBool reads v as a condition.
func (c *Context) ToBool(v Value, t Type) bool {
	switch v.Kind() {
	case KindInt, KindUint:
		return v.bits != 0
	case KindDecimal:
		return v.Sign() != 0
	case KindJSON:
		return DomainOf(t).Compare(v, Document(int64(0))) != 0
	}
	return c.ToFloat(v, t) != 0
}
