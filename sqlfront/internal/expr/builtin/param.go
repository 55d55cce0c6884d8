package builtin

import (
	"github.com/layersql/layersql/sqlfront/internal/expr"
	"github.com/layersql/layersql/sqlfront/internal/expr/builtin/jsonpath"
	"github.com/layersql/layersql/sqlfront/internal/value"
)

// param is the form in which a function reads an argument.
type param uint8

const (
	asWritten param = iota

	text         // a string that has a say in the call's collation
	comparedText // likewise, where the collation must be fit to compare in
	otherText    // a string in the call's collation, in which it has no say
	ownText      // a string in its own collation
	bytes        // the bytes of a string in its own character set

	integer // a KindInt: the nearest to the argument
	bitmap  // the 64 bits of an integer, as a KindUint
	number  // an integer, a decimal or a float, as arithmetic reads the argument
	float
	microseconds // a number of seconds, as a KindInt of microseconds

	date      // a date and time that the mode allows
	looseDate // likewise, but its month or its day may be zero in any mode
	validDate // a date and time that the calendar has
	clock     // a TIME

	document  // JSON, or a string that is parsed as JSON
	jsonValue // any value as JSON, with null for NULL
	jsonKey   // the name of an object's member
	jsonPath  // a string for call.path
)

type params = []param

// convert returns a call's argument in this form.
func (p param) convert(b *expr.Builder, c *call, i int) *expr.Expr {
	arg := c.written[i]
	switch p {
	case text, comparedText, otherText:
		return b.AsStringIn(arg, c.collation)
	case ownText:
		return b.AsString(arg)
	case bytes:
		return b.AsBytes(arg)
	case integer:
		return b.AsInt(arg)
	case bitmap:
		return b.Convert(arg, value.UnsignedType)
	case number:
		return b.AsNumber(arg)
	case float:
		return b.AsFloat(arg)
	case microseconds:
		return converted(b, arg, value.BigIntType, onlyForNull, toMicroseconds)
	case date:
		return b.AsDatetime(arg)
	case looseDate:
		return converted(b, arg, value.DatetimeType(value.MaxPrecision), sometimes, toLooseDate)
	case validDate:
		return converted(b, arg, value.DatetimeType(value.MaxPrecision), sometimes, toValidDate)
	case clock:
		return b.AsTime(arg)
	case document:
		return asDocument(b, arg, c.name, i)
	case jsonValue:
		return asJSONValue(arg)
	case jsonKey:
		return asJSONKey(b, arg)
	case jsonPath:
		for len(c.paths) <= i {
			c.paths = append(c.paths, nil)
		}
		c.paths[i] = cached(b, jsonpath.Compile)
		return b.AsStringIn(arg, value.DefaultCollation)
	}
	return arg
}

// conversion takes a value that is not NULL.
type conversion func(env *expr.Env, v value.Value, from value.Type) (value.Value, error)

// converted returns an argument after a conversion, which runs once if the argument is steady.
func converted(b *expr.Builder, arg *expr.Expr, to value.Type, nulls nullability, convert conversion) *expr.Expr {
	from := arg.Type
	eval := expr.Strict1(arg, func(env *expr.Env, v value.Value) (value.Value, error) { return convert(env, v, from) })
	return &expr.Expr{
		Type: to, Nullable: arg.Nullable || nulls == sometimes, Volatility: arg.Volatility, Eval: expr.Once(b, eval, arg),
	}
}

func toMicroseconds(env *expr.Env, v value.Value, from value.Type) (value.Value, error) {
	n, _ := value.DecimalToInt(value.MultiplyDecimals(env.ToDecimal(v, from), value.Int(int64(value.Second))))
	return value.Int(n.Clamp()), nil
}

func toValidDate(env *expr.Env, v value.Value, from value.Type) (value.Value, error) {
	if from.HasDate() {
		// What a column holds was warned of when it was stored.
		civil, _ := env.ReadDatetime(v, from)
		return dateOrNull(civil, !civil.HasZeroPart())
	}
	return dateOrNull(env.ToValidDatetime(v, from))
}

func toLooseDate(env *expr.Env, v value.Value, from value.Type) (value.Value, error) {
	civil, reading := env.ReadDatetime(v, from)
	if reading == value.Complete && civil.HasZeroPart() && (civil != 0 || from.IsNumber()) {
		return civil.Value(), nil
	}
	return dateOrNull(env.ToDatetime(v, from))
}

func dateOrNull(civil value.Civil, ok bool) (value.Value, error) {
	if !ok {
		return null, nil
	}
	return civil.Value(), nil
}
