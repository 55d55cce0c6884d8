package expr

import (
	"math"
	"slices"
	"strings"

	"github.com/dolthub/go-mysql-server/sql"

	"github.com/layersql/layersql/sqlfront/internal/sqlerr"
	"github.com/layersql/layersql/sqlfront/internal/value"
)

// class groups the types that compare alike. Where two meet, the later mostly decides.
type class uint8

const (
	nullClass class = iota
	integerClass
	decimalClass
	floatClass
	stringClass
	datetimeClass
	timeClass
	jsonClass
	opaqueClass
)

func classOf(t value.Type) class {
	if t.Base == value.Geometry || t.Base == value.Vector {
		return opaqueClass
	}
	return [...]class{
		value.KindInt: integerClass, value.KindUint: integerClass, value.KindDecimal: decimalClass, value.KindFloat: floatClass,
		value.KindString: stringClass, value.KindMember: stringClass, value.KindDatetime: datetimeClass,
		value.KindInstant: datetimeClass, value.KindTime: timeClass, value.KindJSON: jsonClass,
	}[t.Kind()]
}

func (c class) isNumber() bool { return c >= integerClass && c <= floatClass }

// isGivenValue reports whether e is what MySQL takes for a constant in choosing how to compare.
func (e *Expr) isGivenValue() bool { return e.IsSteady() || e.Op == OpParam }

// domainOf returns the domain in which MySQL compares the first argument with the others.
func (b *Builder) domainOf(operation string, args ...*Expr) (value.Domain, error) {
	var first *Expr
	common := nullClass
	for _, arg := range args {
		switch {
		case arg.Type.Base == value.Null:
		case first == nil:
			common, first = classOf(arg.Type), arg
		default:
			common = widerClass(common, pairClass(first, arg), common == classOf(first.Type))
		}
	}
	switch common {
	case integerClass:
		return value.Domain{Kind: value.KindInt}, nil
	case decimalClass:
		return value.Domain{Kind: value.KindDecimal}, nil
	case floatClass:
		return value.Domain{Kind: value.KindFloat}, nil
	case datetimeClass:
		return datetimeDomain(args), nil
	case timeClass:
		return value.Domain{Kind: value.KindTime}, nil
	case jsonClass:
		return value.Domain{Kind: value.KindJSON}, nil
	case opaqueClass:
		return value.DomainOf(value.GeometryType), nil
	}
	collation, err := b.ComparisonCollation(operation, args...)
	if err != nil {
		return value.Domain{}, err
	}
	return stringDomain(collation, args), nil
}

func stringDomain(collation sql.CollationID, args []*Expr) value.Domain {
	return value.DomainOf(value.Type{Base: value.VarChar, Collation: collation, SingleWeights: keepsOldRules(collation, args)})
}

// keepsOldRules reports whether strings that meet in a collation follow the rules of an old
// column among them. They do unless it meets a newer one.
func keepsOldRules(collation sql.CollationID, args []*Expr) bool {
	isOld := func(e *Expr) bool { return e.Type.SingleWeights && e.Type.Collation == collation }
	yields := func(e *Expr) bool {
		return isOld(e) || e.Strength < Implicit || e.isGivenValue() && e.Strength < Explicit
	}
	return slices.ContainsFunc(args, isOld) && every(args, yields)
}

// datetimeDomain compares instants if only TIMESTAMPs vary, so that their indexes can be searched.
func datetimeDomain(args []*Expr) value.Domain {
	isInstant := func(e *Expr) bool { return e.Type.Base == value.Timestamp }
	if slices.ContainsFunc(args, isInstant) && every(args, func(e *Expr) bool { return isInstant(e) || e.isGivenValue() }) {
		return value.Domain{Kind: value.KindInstant}
	}
	return value.Domain{Kind: value.KindDatetime}
}

func widerClass(sofar, next class, unchanged bool) class {
	switch {
	case sofar.isNumber() && next.isNumber():
		return max(sofar, next)
	case !unchanged && next == stringClass:
		return sofar
	}
	return next
}

func pairClass(x, y *Expr) class {
	if classOf(x.Type) > classOf(y.Type) {
		x, y = y, x
	}
	switch low, high := classOf(x.Type), classOf(y.Type); {
	case high >= jsonClass:
		return high
	case low == datetimeClass:
		return low
	case low == high, low == stringClass, high.isNumber():
		return high
	case high != stringClass: // a time and a number
		return max(low, classOf(y.Type.AsNumber()))
	case y.Type.Hex:
		return low
	case low != floatClass && !x.isGivenValue() && y.isGivenValue():
		return decimalClass // A column keeps its exact digits against a string.
	}
	return floatClass
}

// inDomain returns the conversion of a type's values to a domain, or nil if they need none.
func inDomain(from value.Type, domain value.Domain) (to value.Type, convert conversion) {
	kind := from.Kind()
	switch domain.Kind {
	case value.KindInt, value.KindDecimal:
		switch {
		case from.IsInteger(), kind == value.KindDecimal:
			return from, nil
		case !from.AsNumber().IsFloat():
			to = from.AsNumber()
		default:
			return value.FreeDecimalType, stringAsDecimal
		}
	case value.KindFloat:
		to = value.DoubleType
	case value.KindString:
		to = value.StringType(from.MaxBytes(), domain.Collator.ID)
		if from.IsText() && !to.IsBinary() {
			return from, nil
		}
	case value.KindDatetime:
		if kind != value.KindDatetime {
			return value.DatetimeType(value.MaxPrecision), comparedAsDatetime
		}
		return from, nil
	case value.KindInstant:
		if kind != value.KindInstant {
			return value.TimestampType(value.MaxPrecision), comparedAsInstant
		}
		return from, nil
	case value.KindTime:
		if kind != value.KindTime {
			return value.TimeType(value.MaxPrecision), comparedAsTime
		}
		return from, nil
	case value.KindJSON:
		to = value.JSONType
	default:
		return from, nil
	}
	if to.Keeps(from) || to.IsBinary() && from.IsString() && from.IsBinary() {
		return from, nil
	}
	return to, func(env *Env, v value.Value, from value.Type) (value.Value, error) {
		return env.Convert(v, from, to), nil
	}
}

func stringAsDecimal(env *Env, v value.Value, from value.Type) (value.Value, error) {
	if v = env.Numeric(v, from); v.Kind() != value.KindString {
		return env.ToDecimal(v, from), nil
	}
	number, whole := value.NumberPrefix(v.Str())
	if !whole {
		env.WarnTruncated("DOUBLE", v.Str())
	}
	return value.ParseDecimal(number), nil
}

// What is no date or time compares as zero.
func comparedAsDatetime(env *Env, v value.Value, from value.Type) (value.Value, error) {
	civil, reading := env.ReadDatetime(v, from)
	if reading != value.Complete {
		env.WarnIncorrectDatetime(v, from)
	}
	return civil.Value(), nil
}

func comparedAsInstant(env *Env, v value.Value, from value.Type) (value.Value, error) {
	v, err := comparedAsDatetime(env, v, from)
	instant, shown := env.Zone.Instant(v.Civil().Floor())
	if !shown { // A time that the clock skips lies before the jump.
		instant--
	}
	return instant.Value(), err
}

func comparedAsTime(env *Env, v value.Value, from value.Type) (value.Value, error) {
	d, _ := env.ToDuration(v, from)
	return d.Value(), nil
}

// InDomain returns e as a value of a domain, and e itself if it is one.
func (b *Builder) InDomain(e *Expr, domain value.Domain) *Expr {
	to, convert := inDomain(e.Type, domain)
	if convert == nil || e.Type.Base == value.Null {
		return e
	}
	return b.implicit("compared", e, to, false, convert)
}

// DomainOf returns the domain in which Args[0] of a comparison, BETWEEN, IN or LIKE meets Args[i].
func (b *Builder) DomainOf(e *Expr, i int) value.Domain {
	// None of these fails, since e was built.
	var domain value.Domain
	switch e.Op {
	case OpLike:
		domain, _ = b.likeDomain(e.Args)
	case OpBetween:
		domain, _ = b.domainOf("between", e.Args...)
	default:
		domain, _ = b.domainOf("=", e.Args[0], e.Args[i])
	}
	return domain
}

// Comparable returns both sides of left = right as values of the domain in which they are compared.
func (b *Builder) Comparable(left, right *Expr) (l, r *Expr, domain value.Domain, err error) {
	if left, right, err = b.adapted(left, right); err != nil {
		return nil, nil, domain, err
	}
	if domain, err = b.domainOf("=", left, right); err != nil {
		return nil, nil, domain, err
	}
	return b.InDomain(left, domain), b.InDomain(right, domain), domain, nil
}

// adapted returns the sides of a comparison, each read as the other's type asks.
func (b *Builder) adapted(left, right *Expr) (l, r *Expr, err error) {
	if l, err = b.checkedDate(left, right); err != nil {
		return nil, nil, err
	}
	if r, err = b.checkedDate(right, left); err != nil {
		return nil, nil, err
	}
	return b.against(b.toDeclaredDigits(l, r), r), b.against(b.toDeclaredDigits(r, l), l), nil
}

// toDeclaredDigits rounds a FLOAT(M,D) to the digits that it and the other side have, so that 1.10 equals 1.1.
func (b *Builder) toDeclaredDigits(e, other *Expr) *Expr {
	scale := max(e.Type.Scale, other.Type.Scale)
	if !e.Type.IsFloat() || !other.Type.IsNumber() || scale == value.FreeScale {
		return e
	}
	unit := math.Pow10(int(scale))
	return b.implicit("rounded", e, value.DoubleType, false, func(_ *Env, v value.Value, _ value.Type) (value.Value, error) {
		if scaled := v.Float() * unit; math.Abs(scaled) < 1<<53 {
			return value.Float(math.Round(scaled) / unit), nil
		}
		return v, nil
	})
}

// checkedDate makes an error of a given string that is compared with a date and is none.
func (b *Builder) checkedDate(e, other *Expr) (*Expr, error) {
	if !other.Type.HasDate() || !e.Type.IsString() || !e.IsSteady() {
		return e, nil
	}
	name := strings.ToUpper(other.Type.Name())
	check := func(env *Env, v value.Value, from value.Type) (value.Value, error) {
		civil, reading := env.ReadDatetime(v, from)
		if reading == value.Invalid || !env.Mode.Allows(civil) {
			if env.Strict {
				return v, sqlerr.New(sqlerr.WrongValue, "Incorrect %s value: '%.128s'", strings.ToLower(name), v.Str())
			}
			return v, sqlerr.New(1525, "Incorrect %s value: '%.128s'", name, v.Str())
		}
		return comparedAsDatetime(env, v, from)
	}
	return b.implicit("checked date", e, value.DatetimeType(value.MaxPrecision), false, check), nil
}

// against reads a given value as the column that it is compared with would: 99 is a
// year to a YEAR, 20240301 is a date to a DATE, and a TIME rounds a string to its own precision.
func (b *Builder) against(e, column *Expr) *Expr {
	to := column.Type
	if !e.isGivenValue() || column.isGivenValue() || e.Type.Base == to.Base {
		return e
	}
	switch {
	case to.Base == value.Time && e.Type.IsText() && column.Op == OpColumn:
		return b.implicit("as time", e, to, false, func(env *Env, v value.Value, from value.Type) (value.Value, error) {
			d, _ := env.ToDuration(v, from)
			return d.Round(int(to.Scale)).Value(), nil
		})
	case to.Base == value.Year && column.Op == OpColumn && e.Type.Base != value.Null && e.Type.Base != value.JSON:
		return b.implicit("as year", e, value.FreeDecimalType, false, comparedAsYear)
	case to.IsTemporal() && e.Type.IsNumber():
		v, known := b.Constant(e)
		if !known || v.IsNull() {
			return e
		}
		ctx := value.Context{Mode: b.Mode}
		if _, reading := ctx.ReadDuration(v, e.Type); to.Base == value.Time && reading != value.Invalid {
			return b.InDomain(e, value.Domain{Kind: value.KindTime})
		}
		if civil, reading := ctx.ReadDatetime(v, e.Type); to.HasDate() && reading != value.Invalid && (civil == 0 || civil.IsValid()) {
			return b.InDomain(e, value.Domain{Kind: value.KindDatetime})
		}
	}
	return e
}

func comparedAsYear(env *Env, v value.Value, from value.Type) (value.Value, error) {
	if year, loss := value.Store(&env.Context, v, from, value.YearType); loss == value.NoLoss {
		if number := env.ToFloat(v, from); number < 100 || from.HasDate() {
			return year.Wide().Decimal(), nil
		}
	}
	return stringAsDecimal(env, v, from)
}
