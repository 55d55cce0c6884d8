package value

import (
	"math"
	"strconv"
	"strings"
)

// Store returns what a column of type to holds for v, and how that falls short of v.
// NULL stays NULL. [Context.Report] makes an error or a warning of the loss.
func Store(ctx *Context, v Value, from, to Type) (Value, Loss) {
	if v.IsNull() {
		return v, NoLoss
	}
	from.Dated = false // A column takes it as the string that it is.
	switch to.Base {
	case TinyInt, SmallInt, MediumInt, Integer, BigInt:
		return ctx.storeInteger(v, from, to)
	case Year:
		return ctx.storeYear(v, from)
	case Bit:
		return ctx.storeBits(v, from, to)
	case Decimal:
		return ctx.storeDecimal(v, from, to)
	case Single, Double:
		return ctx.storeFloat(v, from, to)
	case Enum, Set:
		return ctx.storeMember(v, from, to)
	case Date, Datetime, Timestamp:
		return ctx.storeDatetime(v, from, to)
	case Time:
		return ctx.storeDuration(v, from, to)
	case JSON:
		return ctx.storeDocument(v, from)
	case Geometry:
		return storeGeometry(v, to)
	case Vector:
		return storeVector(v, to)
	}
	return ctx.storeString(v, from, to)
}

// exactNumber reads v as a number without a warning.
func (c *Context) exactNumber(v Value, from Type) (Value, Loss) {
	if from.Hex && len(strings.TrimLeft(v.Str(), "\x00")) > 8 {
		return Uint(math.MaxUint64), OutOfRange
	}
	if v = c.Numeric(v, from); v.Kind() != KindString {
		return v, NoLoss
	}
	switch number, whole := NumberPrefix(v.Str()); {
	case number == "":
		return Int(0), Incorrect
	case !whole:
		return ParseDecimal(number), Cut
	default:
		return ParseDecimal(number), NoLoss
	}
}

func (c *Context) wholeNumber(v Value, from Type) (Wide, Loss) {
	switch v, loss := c.exactNumber(v, from); v.Kind() {
	case KindDecimal:
		n, ok := DecimalToInt(v)
		if !ok {
			loss = OutOfRange
		}
		return n, loss
	case KindFloat:
		if math.Abs(v.Float()) >= 1<<64 {
			loss = OutOfRange
		}
		return c.ToInt(v, from), loss
	default:
		return v.Wide(), loss
	}
}

// Range returns the least and the greatest value of an integer type.
func (t Type) Range() (low, high Wide) {
	bits := [...]uint32{TinyInt: 8, SmallInt: 16, MediumInt: 24, Integer: 32, BigInt: 64, Year: 16, Bit: t.Length}[t.Base]
	if t.Unsigned {
		return Wide{}, Wide{Magnitude: math.MaxUint64 >> (64 - bits)}
	}
	return Wide{1 << (bits - 1), true}, Wide{Magnitude: 1<<(bits-1) - 1}
}

func (c *Context) storeInteger(v Value, from, to Type) (Value, Loss) {
	n, loss := c.wholeNumber(v, from)
	// A negative DECIMAL is out of range even where it rounds to zero.
	if low, high := to.Range(); n.Compare(low) < 0 || to.Unsigned && v.Kind() == KindDecimal && v.Sign() < 0 {
		n, loss = low, OutOfRange
	} else if n.Compare(high) > 0 {
		n, loss = high, OutOfRange
	}
	return n.Value(to.Unsigned), loss
}

func (c *Context) storeYear(v Value, from Type) (Value, Loss) {
	n, loss := c.wholeNumber(v, from)
	if from.IsTemporal() {
		civil, _ := c.ReadDatetime(v, from)
		n = Signed(int64(civil.Year()))
	}
	zeroIsShort := v.Kind() == KindString && len(v.Str()) != len("0000") && loss == NoLoss
	switch year := n.Clamp(); {
	case year == 0 && !zeroIsShort:
		return Uint(0), loss
	case year >= 0 && year < 100:
		return Uint(uint64(FullYear(int(year)))), loss
	case year < 1901 || year > 2155:
		return Uint(0), OutOfRange
	default:
		return Uint(uint64(year)), loss
	}
}

func (c *Context) storeBits(v Value, from, to Type) (Value, Loss) {
	_, highest := to.Range()
	var n uint64
	if v.Kind() == KindString {
		bytes := c.ToBytes(v, from)
		for len(bytes) > 8 && bytes[0] == 0 {
			bytes = bytes[1:]
		}
		if n = BigEndian(bytes); len(bytes) > 8 {
			return highest.Value(true), TooLong
		}
	} else {
		n = c.ToInt(v, from).Bits()
	}
	if n > highest.Magnitude {
		return highest.Value(true), TooLong
	}
	return Uint(n), NoLoss
}

func (c *Context) storeDecimal(v Value, from, to Type) (Value, Loss) {
	v, loss := c.exactNumber(v, from)
	if loss == Cut {
		loss = Incorrect
	}
	exact := c.ToDecimal(v, from)
	d := to.rounded(exact)
	switch {
	case to.Unsigned && d.Sign() < 0:
		return to.Zero(), OutOfRange
	case to.Scale != FreeScale && d.WholeDigits() > to.Whole():
		beyond := ParseDecimal("1e" + strconv.Itoa(to.Whole()))
		largest := SubtractDecimals(beyond, SmallDecimal(1, int(to.Scale)))
		return MultiplyDecimals(largest, Int(int64(d.Sign()))), OutOfRange
	case loss == NoLoss && exact.Scale() > d.Scale() && CompareDecimals(d, exact) != 0:
		return d, Rounded
	}
	return d, loss
}

func (c *Context) storeFloat(v Value, from, to Type) (Value, Loss) {
	var f float64
	loss, largest := NoLoss, math.MaxFloat64
	if v = c.Numeric(v, from); v.Kind() == KindString {
		number, whole := NumberPrefix(v.Str())
		f, _ = strconv.ParseFloat(number, 64) // Too large a number is infinite.
		if !whole || number == "" {
			loss = Incorrect
		}
	} else {
		f = c.ToFloat(v, from)
	}
	if to.Base == Single {
		largest = math.MaxFloat32
	}
	if to.Scale != FreeScale && !math.IsInf(f, 0) {
		unit, whole := math.Pow10(int(to.Scale)), math.Floor(f)
		f = whole + math.RoundToEven((f-whole)*unit)/unit
		largest = min(largest, math.Pow10(to.Whole())-1/unit)
	}
	switch {
	case to.Unsigned && f < 0:
		f, loss = 0, OutOfRange
	case math.Abs(f) > largest || math.IsNaN(f):
		f, loss = math.Copysign(largest, f), OutOfRange
	case f == 0:
		f = 0 // No column keeps the sign of a zero.
	}
	if to.Base == Single {
		f = float64(float32(f))
	}
	return Float(f), loss
}

func (c *Context) storeDatetime(v Value, from, to Type) (Value, Loss) {
	if v.Kind() == KindInstant && to.Base == Timestamp && v.Instant() != ZeroInstant {
		return storeInstant(Instant(c.fraction(Duration(v.Instant()), to)), NoLoss)
	}
	civil, reading := c.ReadDatetime(v, from)
	civil, ok := civil.carry(c.fraction(civil.Clock(), to) - civil.Clock())
	if reading == Invalid || !ok || !c.Mode.Allows(civil) {
		return to.Zero(), BadTime
	}
	loss := NoLoss
	if reading == Partial {
		loss = BadTime
	}
	switch {
	case to.Base == Date && loss == NoLoss && civil.Clock() != 0:
		return civil.Midnight().Value(), TimeDropped
	case to.Base == Date:
		return civil.Midnight().Value(), loss
	case to.Base == Datetime:
		return civil.Value(), loss
	case civil == 0:
		return to.Zero(), loss
	case !civil.IsValid():
		return to.Zero(), BadTime
	}
	instant, shown := c.Zone.Instant(civil)
	if !shown {
		loss = BadTime
	}
	return storeInstant(instant, loss)
}

func storeInstant(instant Instant, loss Loss) (Value, Loss) {
	if seconds := Duration(instant) / Second; seconds < 1 || seconds > math.MaxInt32 {
		return ZeroInstant.Value(), BadTime
	}
	return instant.Value(), loss
}

// fraction gives a time the digits of a type.
func (c *Context) fraction(d Duration, t Type) Duration {
	if c.Mode.Has(TimeTruncateFractional) {
		return d.Truncate(int(t.Scale))
	}
	return d.Round(int(t.Scale))
}

func (c *Context) storeDuration(v Value, from, to Type) (Value, Loss) {
	d, reading := c.ReadDuration(v, from)
	if reading == Invalid && from.IsNumber() {
		if n := c.ToFloat(v, from); math.Abs(n) > 838_59_59 {
			d = Duration(math.Copysign(float64(MaxDuration), n))
		}
	}
	if d = c.fraction(d, to); reading != Complete {
		return d.Value(), BadTime
	}
	return d.Value(), NoLoss
}
