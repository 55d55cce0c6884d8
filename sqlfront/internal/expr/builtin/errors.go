package builtin

import (
	"strings"

	"github.com/layersql/layersql/sqlfront/internal/expr"
	"github.com/layersql/layersql/sqlfront/internal/sqlerr"
	"github.com/layersql/layersql/sqlfront/internal/value"
)

// The numbers of the errors and warnings that only functions raise.
const (
	uncompressedTooBig sqlerr.Code = 1256
	corruptZlibData    sqlerr.Code = 1259
	deprecated         sqlerr.Code = 1287
	precisionTooBig    sqlerr.Code = 1426
	wrongArgumentCount sqlerr.Code = 1582
	wrongParameters    sqlerr.Code = 1583
	optionIgnored      sqlerr.Code = 1618
	unknownLocale      sqlerr.Code = 1649
	shortIV            sqlerr.Code = 1882
	invalidGeometry    sqlerr.Code = 3037
	wrongLockName      sqlerr.Code = 3057
	wrongArgumentType  sqlerr.Code = 3064
	invalidJSONText    sqlerr.Code = 3141
	binaryJSON         sqlerr.Code = 3144
	notJSON            sqlerr.Code = 3146
	pluralPath         sqlerr.Code = 3149
	emptyPath          sqlerr.Code = 3153
	notOneOrAll        sqlerr.Code = 3154
	nullMemberName     sqlerr.Code = 3158
	notArrayCell       sqlerr.Code = 3165
	longitudeRange     sqlerr.Code = 3616
	latitudeRange      sqlerr.Code = 3617
	invalidRadius      sqlerr.Code = 3706
	elementOutOfRange  sqlerr.Code = 3752
	wrongJSONType      sqlerr.Code = 3853
	invalidElement     sqlerr.Code = 3903
	elementTooLong     sqlerr.Code = 3907
	nestedElement      sqlerr.Code = 3908
	missingJSONValue   sqlerr.Code = 3966
	severalJSONValues  sqlerr.Code = 3967
	longLockName       sqlerr.Code = 4163
)

func errArgumentCount(function string) error {
	return sqlerr.New(wrongArgumentCount, "Incorrect parameter count in the call to native function '%s'", function)
}

func errWrongArguments(to string) error {
	return sqlerr.New(sqlerr.WrongArguments, "Incorrect arguments to %s", to)
}

// errOutOfRange says that the call's result does not fit its type.
func (c *call) errOutOfRange(env *expr.Env) error {
	args := make([]string, len(c.written))
	for i, arg := range c.written {
		args[i] = env.Describe(arg)
	}
	name := strings.ToUpper(c.result.Name())
	if c.result.Unsigned {
		name += " UNSIGNED"
	}
	return sqlerr.New(sqlerr.NumericOverflow, "%s value is out of range in '%s(%s)'", name, c.name, strings.Join(args, ","))
}

const wrongValueFormat = "Incorrect %s value: '%.128s' for function %s"

// warnWrongValue gives NULL for an argument that is not of the kind that the function needs.
func (c *call) warnWrongValue(env *expr.Env, kind, given string) (value.Value, error) {
	env.Warn(value.WrongForFunction, wrongValueFormat, kind, given, c.name)
	return null, nil
}

// fitsPacket reports whether a result of this many bytes may be built, and warns if not.
func (c *call) fitsPacket(env *expr.Env, size int64) bool {
	const smallestLimit = 1024
	if size >= 0 && size <= smallestLimit {
		return true
	}
	limit := packetLimit(env)
	if size < 0 || size > limit {
		env.Warn(value.PacketOverflow, "Result of %s() was larger than max_allowed_packet (%d) - truncated", c.name, limit)
		return false
	}
	return true
}
