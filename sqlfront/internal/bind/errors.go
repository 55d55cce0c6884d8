package bind

import "github.com/layersql/layersql/sqlfront/internal/sqlerr"

const (
	ambiguousColumn       sqlerr.Code = 1052
	notInGroupBy          sqlerr.Code = 1055
	cannotGroupOn         sqlerr.Code = 1056
	duplicateColumn       sqlerr.Code = 1060
	duplicateAlias        sqlerr.Code = 1066
	noTablesUsed          sqlerr.Code = 1096
	badGroupFunction      sqlerr.Code = 1111
	tooManyColumns        sqlerr.Code = 1117
	rowLengthDiffers      sqlerr.Code = 1136
	mixedAggregate        sqlerr.Code = 1140
	wrongUsage            sqlerr.Code = 1221
	columnCountDiffers    sqlerr.Code = 1222
	illegalReference      sqlerr.Code = 1247
	tableInGlobalOrder    sqlerr.Code = 1250
	undeclaredVariable    sqlerr.Code = 1327
	columnListDiffers     sqlerr.Code = 1353
	invalidView           sqlerr.Code = 1356
	noDefault             sqlerr.Code = 1364
	recursiveView         sqlerr.Code = 1462
	wrongArgumentCount    sqlerr.Code = 1582
	aggregateOrderUnion   sqlerr.Code = 3028
	aggregateOrderPlain   sqlerr.Code = 3029
	orderNotInDistinct    sqlerr.Code = 3065
	unresolvedLock        sqlerr.Code = 3568
	duplicateLock         sqlerr.Code = 3569
	recursionNeedsUnion   sqlerr.Code = 3573
	recursionNoAnchor     sqlerr.Code = 3574
	recursionAggregates   sqlerr.Code = 3575
	recursionJoinOrder    sqlerr.Code = 3576
	recursionOnce         sqlerr.Code = 3577
	noSuchWindow          sqlerr.Code = 3579
	windowCycle           sqlerr.Code = 3580
	windowRepartitions    sqlerr.Code = 3581
	windowInheritsFrame   sqlerr.Code = 3582
	windowReorders        sqlerr.Code = 3583
	badFrameStart         sqlerr.Code = 3584
	badFrameEnd           sqlerr.Code = 3585
	badFrame              sqlerr.Code = 3586
	rangeNeedsOneKey      sqlerr.Code = 3587
	rangeNeedsInterval    sqlerr.Code = 3588
	rangeNeedsNumber      sqlerr.Code = 3589
	duplicateWindow       sqlerr.Code = 3591
	windowPosition        sqlerr.Code = 3592
	misplacedWindow       sqlerr.Code = 3593
	misplacedWindowName   sqlerr.Code = 3594
	nestedWindow          sqlerr.Code = 3595
	rowsWithInterval      sqlerr.Code = 3596
	groupingNotGrouped    sqlerr.Code = 3602
	defaultOfExpression   sqlerr.Code = 3773
	emptyValuesRow        sqlerr.Code = 3942
	recursionInSetOperand sqlerr.Code = 4114
)

func errGroupFunction() error { return sqlerr.New(badGroupFunction, "Invalid use of group function") }

func errDuplicateAlias(alias string) error {
	return sqlerr.New(duplicateAlias, "Not unique table/alias: '%s'", alias)
}

func errUnknownColumn(name string, in clause) error {
	return sqlerr.New(sqlerr.UnknownColumn, "Unknown column '%s' in '%s'", name, in)
}

func errAmbiguous(name string, in clause) error {
	return sqlerr.New(ambiguousColumn, "Column '%s' in %s is ambiguous", name, in)
}

func errDuplicateColumn(name string) error {
	return sqlerr.New(duplicateColumn, "Duplicate column name '%s'", name)
}
