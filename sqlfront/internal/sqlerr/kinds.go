package sqlerr

import (
	"github.com/dolthub/go-mysql-server/sql"
	"github.com/dolthub/go-mysql-server/sql/types"
	kinds "gopkg.in/src-d/go-errors.v1"
)

// libraryKinds numbers the errors of the library's types, functions and variables. They keep its wording.
var libraryKinds = map[*kinds.Kind]Code{
	// Functions.
	sql.ErrSyntaxError:            1064,
	sql.ErrUnsupportedFeature:     1235,
	sql.ErrUnsupportedSyntax:      1235,
	sql.ErrInvalidArgumentNumber:  1582,
	sql.ErrInvalidArgument:        1210,
	sql.ErrInvalidArgumentType:    1210,
	sql.ErrInvalidArgumentDetails: 1210,
	sql.ErrInvalidOperandColumns:  1241,

	// Values.
	sql.ErrValueOutOfRange:                1264,
	types.ErrConvertToDecimalLimit:        1264,
	types.ErrConvertingToYear:             1264,
	types.ErrLengthBeyondLimit:            1406,
	sql.ErrInvalidValue:                   1366,
	sql.ErrInvalidValueType:               1366,
	types.ErrConvertingToDecimal:          1366,
	types.ErrBadCharsetString:             1366,
	sql.ErrCharSetInvalidString:           1300,
	sql.ErrCharSetFailedToEncode:          1366,
	sql.ErrCollationMalformedString:       1300,
	sql.ErrTruncatedIncorrect:             1292,
	sql.ErrIncorrectValue:                 1292,
	types.ErrConvertingToTime:             1292,
	types.ErrConvertingToTimeOutOfRange:   1292,
	types.ErrConvertingToTimeType:         1292,
	types.ErrConvertingToEnum:             1265,
	types.ErrDataTruncatedForColumn:       1265,
	types.ErrDataTruncatedForColumnAtRow:  1265,
	sql.ErrConvertingToSet:                1265,
	sql.ErrInvalidSetValue:                1265,
	sql.ErrTooLargeForSet:                 1265,
	sql.ErrEnumTypeTruncated:              1265,
	sql.ErrInvalidJson:                    3140,
	sql.ErrInvalidJSONText:                3141,
	sql.ErrInvalidJSONArgument:            3146,
	sql.ErrJSONObjectAggNullKey:           3158,
	sql.ErrUuidUnableToParse:              1411,
	sql.ErrInvalidTimeZone:                1298,
	sql.ErrBase64DecodeError:              1575,
	sql.ErrInvalidGISData:                 3037,
	sql.ErrIllegalGISValue:                1367,
	sql.ErrSpatialTypeConversion:          1416,
	sql.ErrDiffSRIDs:                      3033,
	sql.ErrNoSRID:                         3548,
	sql.ErrNotMatchingSRID:                3643,
	sql.ErrNotMatchingSRIDWithColName:     3643,
	sql.ErrCollationIllegalMix:            1267,
	sql.ErrCollationInvalidForCharSet:     1253,
	sql.ErrCollationUnknown:               1273,
	sql.ErrCharSetUnknown:                 1115,
	sql.ErrCollationNotYetImplementedTemp: 1235,
	sql.ErrCharSetNotYetImplementedTemp:   1235,

	// Types.
	types.ErrLengthTooLarge:  1074,
	sql.ErrDuplicateEntrySet: 1291,

	// Variables.
	sql.ErrUnknownSystemVariable:      1193,
	sql.ErrInvalidSystemVariableValue: 1231,
	sql.ErrSystemVariableReadOnly:     1238,
	sql.ErrSystemVariableSessionOnly:  1228,
	sql.ErrSystemVariableGlobalOnly:   1229,
}

// fromKind returns nil for a kind that has no number.
func fromKind(err *kinds.Error) *Error {
	for kind, code := range libraryKinds {
		if kind.Is(err) {
			return New(code, "%s", err.Error())
		}
	}
	return nil
}
