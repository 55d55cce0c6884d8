package sqlerr

// Code is an error number: MySQL's, or from 9101 up, layersql's own.
type Code uint16

// The numbers that several packages raise.
const (
	StorageFailure     Code = 1030
	OutOfSortMemory    Code = 1038
	TooManyConnections Code = 1040
	DatabaseDenied     Code = 1044
	AccessDenied       Code = 1045
	NoDatabase         Code = 1046
	NullValue          Code = 1048
	UnknownDatabase    Code = 1049
	TableExists        Code = 1050
	UnknownTable       Code = 1051
	UnknownColumn      Code = 1054
	Duplicate          Code = 1062
	Syntax             Code = 1064
	EmptyQuery         Code = 1065
	KeyTooLong         Code = 1071
	Unknown            Code = 1105
	TableFull          Code = 1114
	TableDenied        Code = 1142
	NoSuchTable        Code = 1146
	PacketTooLarge     Code = 1153
	LockWaitTimeout    Code = 1205
	WrongArguments     Code = 1210
	Deadlock           Code = 1213
	PrivilegeNeeded    Code = 1227
	WrongVariableValue Code = 1231
	NotSupportedYet    Code = 1235
	OutOfRange         Code = 1264
	DataTruncated      Code = 1265
	OptionPrevents     Code = 1290
	WrongValue         Code = 1292
	NotPreparable      Code = 1295
	NoSuchRoutine      Code = 1305
	QueryInterrupted   Code = 1317
	DivisionByZero     Code = 1365
	WrongColumnValue   Code = 1366
	UnknownXID         Code = 1397
	InvalidXA          Code = 1398
	WrongXAState       Code = 1399
	OutsideXA          Code = 1400
	DataTooLong        Code = 1406
	TableChanged       Code = 1412
	TooDeep            Code = 1436
	DuplicateXID       Code = 1440
	NumericOverflow    Code = 1690
	ReadOnlyTxn        Code = 1792
	QueryTimeout       Code = 3024
	LockNoWait         Code = 3572

	EpochRule         Code = 9101
	TimestampRule     Code = 9102
	CheckpointRefused Code = 9103
	Panicked          Code = 9104
	OutcomeUnknown    Code = 9105
	Damaged           Code = 9106
	WrongMode         Code = 9107
	SnapshotTooOld    Code = 9108
	OutsideHistory    Code = 9109
)

// State returns the SQLSTATE that goes with the number.
func (c Code) State() string {
	if state, ok := stateOf[c]; ok {
		return state
	}
	return "HY000"
}

var stateOf = func() map[Code]string {
	states := make(map[Code]string)
	for state, codes := range codesByState {
		for _, code := range codes {
			states[code] = state
		}
	}
	return states
}()

// codesByState leaves out HY000, the state of every other number.
var codesByState = map[string][]Code{
	"01000": {1265, 1261, 1262, 1311, 1642},
	"02000": {1329, 1643},
	"08004": {1040, 1251},
	"08S01": {1042, 1043, 1047, 1053, 1080, 1081, 1152, 1153, 1154, 1155, 1156, 1157, 1158, 1159, 1160, 1161, 1184},
	"0A000": {1312, 1314, 1335, 1336, 1415, 1845, 1846},
	"0K000": {1645},
	"20000": {1339},
	"21000": {1222, 1241, 1242},
	"21S01": {1058, 1136},
	"22001": {1406},
	"22003": {1264, 1416, 1690, 3156},
	"22004": {1138, 1263},
	"22007": {1292, 1367},
	"22008": {1441},
	"22012": {1365},
	"22023": {3037},
	"22032": {3140, 3141, 3144, 3146, 3157, 3158},
	"23000": {1022, 1048, 1052, 1062, 1169, 1216, 1217, 1451, 1452, 1557, 1586, 1761, 1762, 1859},
	"24000": {1325, 1326},
	"25000": {1179, 1207},
	"25001": {1568},
	"25006": {1792},
	"28000": {1045, 1698},
	"3D000": {1046},
	"40001": {1213},
	"42000": {
		1044, 1049, 1055, 1056, 1057, 1059, 1061, 1063, 1064, 1065, 1066, 1067, 1068, 1069, 1070, 1071, 1072, 1073,
		1074, 1075, 1083, 1084, 1090, 1091, 1101, 1102, 1103, 1104, 1106, 1107, 1110, 1112, 1113, 1115, 1118, 1120,
		1121, 1131, 1132, 1133, 1139, 1140, 1141, 1142, 1143, 1144, 1145, 1147, 1148, 1149, 1162, 1163, 1164, 1166,
		1167, 1170, 1171, 1172, 1173, 1176, 1177, 1178, 1203, 1211, 1226, 1227, 1230, 1231, 1232, 1234, 1235, 1239,
		1248, 1250, 1252, 1253, 1280, 1281, 1286, 1304, 1305, 1308, 1309, 1310, 1313, 1315, 1316, 1318, 1319, 1320,
		1322, 1323, 1324, 1327, 1330, 1331, 1332, 1333, 1337, 1338, 1370, 1403, 1407, 1410, 1413, 1414, 1425, 1426,
		1427, 1437, 1439, 1453, 1458, 1460, 1461, 1463, 1582, 1583, 1584, 1630, 1641, 1701, 3143, 3149, 3152, 3948,
	},
	"42S01": {1050},
	"42S02": {1051, 1109, 1146},
	"42S12": {1082},
	"42S21": {1060},
	"42S22": {1054, 1247},
	"70100": {1317},
	"HY001": {1037, 1038},
	"XA100": {1402},
	"XA102": {1614},
	"XA106": {1613},
	"XAE03": {1401},
	"XAE04": {1397},
	"XAE05": {1398},
	"XAE07": {1399},
	"XAE08": {1440},
	"XAE09": {1400},
}
