package routine

import "github.com/layersql/layersql/sqlfront/internal/sqlerr"

const (
	tooManyRows          sqlerr.Code = 1172
	wrongColumnCount     sqlerr.Code = 1222
	nestedDefinition     sqlerr.Code = 1303
	unknownLabel         sqlerr.Code = 1308
	duplicateLabel       sqlerr.Code = 1309
	misplacedReturn      sqlerr.Code = 1313
	notAllowed           sqlerr.Code = 1314
	wrongArgumentCount   sqlerr.Code = 1318
	unknownCondition     sqlerr.Code = 1319
	noReturn             sqlerr.Code = 1320
	endedWithoutReturn   sqlerr.Code = 1321
	cursorWithInto       sqlerr.Code = 1323
	unknownCursor        sqlerr.Code = 1324
	cursorOpen           sqlerr.Code = 1325
	cursorClosed         sqlerr.Code = 1326
	unknownVariable      sqlerr.Code = 1327
	wrongFetchCount      sqlerr.Code = 1328
	noData               sqlerr.Code = 1329
	duplicateParameter   sqlerr.Code = 1330
	duplicateVariable    sqlerr.Code = 1331
	duplicateCondition   sqlerr.Code = 1332
	duplicateCursor      sqlerr.Code = 1333
	notInFunction        sqlerr.Code = 1336
	lateVariable         sqlerr.Code = 1337
	lateCursor           sqlerr.Code = 1338
	caseNotFound         sqlerr.Code = 1339
	nestedDrop           sqlerr.Code = 1357
	rowNotChangeable     sqlerr.Code = 1362
	noSuchRow            sqlerr.Code = 1363
	duplicateHandler     sqlerr.Code = 1413
	notAVariable         sqlerr.Code = 1414
	noResultAllowed      sqlerr.Code = 1415
	noCommitAllowed      sqlerr.Code = 1422
	noAutocommitAllowed  sqlerr.Code = 1445
	signalledWarning     sqlerr.Code = 1642
	signalledNotFound    sqlerr.Code = 1643
	signalledException   sqlerr.Code = 1644
	resignalOutside      sqlerr.Code = 1645
	signalNeedsState     sqlerr.Code = 1646
	conditionItemCut     sqlerr.Code = 1647
	conditionItemTooLong sqlerr.Code = 1648
	noSuchCondition      sqlerr.Code = 1758
	stackedOutside       sqlerr.Code = 3004
)
