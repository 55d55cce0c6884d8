package write

import "github.com/layersql/layersql/sqlfront/internal/sqlerr"

const (
	noPartition        sqlerr.Code = 1526
	nullInFile         sqlerr.Code = 1263
	noDefault          sqlerr.Code = 1364
	checkOptionFailed  sqlerr.Code = 1369
	noDefaultUnderView sqlerr.Code = 1423
	rowIsReferenced    sqlerr.Code = 1451
	noReferencedRow    sqlerr.Code = 1452
	counterExhausted   sqlerr.Code = 1467
	otherPartition     sqlerr.Code = 1748
	cascadeDuplicate   sqlerr.Code = 1761
	cascadeTooDeep     sqlerr.Code = 3008
	replacesHiddenRow  sqlerr.Code = 3059
	checkViolated      sqlerr.Code = 3819
)

// Skippable reports whether IGNORE turns an error into a warning, and passes over the row.
func Skippable(e *sqlerr.Error) bool {
	switch sqlerr.Code(e.Num) {
	case sqlerr.Duplicate, checkOptionFailed, rowIsReferenced, noReferencedRow, cascadeDuplicate, checkViolated, noPartition, otherPartition:
		return true
	}
	return false
}
