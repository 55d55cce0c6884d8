package ddl

import "github.com/layersql/layersql/sqlfront/internal/sqlerr"

// MySQL's numbers for faults in a definition.
const (
	noSuchOption          sqlerr.Code = 1031
	databaseExists        sqlerr.Code = 1007
	noDatabaseToDrop      sqlerr.Code = 1008
	nameTooLong           sqlerr.Code = 1059
	duplicateColumn       sqlerr.Code = 1060
	duplicateKeyName      sqlerr.Code = 1061
	wrongColumnSpecifier  sqlerr.Code = 1063
	tableNamedTwice       sqlerr.Code = 1066
	invalidDefault        sqlerr.Code = 1067
	secondPrimaryKey      sqlerr.Code = 1068
	tooManyKeys           sqlerr.Code = 1069
	tooManyKeyParts       sqlerr.Code = 1070
	noKeyColumn           sqlerr.Code = 1072
	wrongAutoKey          sqlerr.Code = 1075
	wrongPrefix           sqlerr.Code = 1089
	lastColumn            sqlerr.Code = 1090
	nothingToDrop         sqlerr.Code = 1091
	wrongDatabaseName     sqlerr.Code = 1102
	wrongTableName        sqlerr.Code = 1103
	noColumns             sqlerr.Code = 1113
	tooManyColumns        sqlerr.Code = 1117
	rowTooLarge           sqlerr.Code = 1118
	invalidNull           sqlerr.Code = 1138
	wrongColumnName       sqlerr.Code = 1166
	blobWithoutPrefix     sqlerr.Code = 1170
	nullInPrimaryKey      sqlerr.Code = 1171
	noSuchKey             sqlerr.Code = 1176
	cannotAddForeignKey   sqlerr.Code = 1215
	foreignKeyMismatch    sqlerr.Code = 1239
	nullInSpatialKey      sqlerr.Code = 1252
	wrongIndexName        sqlerr.Code = 1280
	wrongFullTextColumn   sqlerr.Code = 1283
	notBaseTable          sqlerr.Code = 1347
	noDefault             sqlerr.Code = 1364
	emptyPrefix           sqlerr.Code = 1391
	triggerElsewhere      sqlerr.Code = 1435
	viewElsewhere         sqlerr.Code = 1450
	noParentRow           sqlerr.Code = 1452
	indexNeeded           sqlerr.Code = 1553
	wrongSpatialColumn    sqlerr.Code = 1687
	truncatesParent       sqlerr.Code = 1701
	noParentIndex         sqlerr.Code = 1822
	noParentTable         sqlerr.Code = 1824
	duplicateForeignKey   sqlerr.Code = 1826
	childColumnNeeded     sqlerr.Code = 1828
	parentColumnNeeded    sqlerr.Code = 1829
	setNullOnNotNull      sqlerr.Code = 1830
	duplicateIndex        sqlerr.Code = 1831
	childColumnChanged    sqlerr.Code = 1832
	parentColumnChanged   sqlerr.Code = 1833
	wrongGeneratedUse     sqlerr.Code = 3106
	generatedLooksAhead   sqlerr.Code = 3107
	generatedNeedsColumn  sqlerr.Code = 3108
	generatedOnAutoKey    sqlerr.Code = 3109
	jsonInKey             sqlerr.Code = 3152
	systemSchema          sqlerr.Code = 3552
	dropsParent           sqlerr.Code = 3730
	virtualInForeignKey   sqlerr.Code = 3733
	noParentColumn        sqlerr.Code = 3734
	functionalOnJSON      sqlerr.Code = 3753
	functionalPrimaryKey  sqlerr.Code = 3756
	functionalOnColumn    sqlerr.Code = 3762
	defaultLooksAhead     sqlerr.Code = 3767
	defaultNeedsColumn    sqlerr.Code = 3770
	incompatibleKeyTypes  sqlerr.Code = 3780
	checkViolated         sqlerr.Code = 3819
	noSuchCheck           sqlerr.Code = 3821
	duplicateCheck        sqlerr.Code = 3822
	functionalNeedsColumn sqlerr.Code = 3837
	noSuchConstraint      sqlerr.Code = 3940
	checkNeedsColumn      sqlerr.Code = 3959
)
