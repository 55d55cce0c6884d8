package variables

import (
	"slices"
	"strings"

	"github.com/layersql/layersql/sqlfront/internal/sqlerr"
)

const defaultMode = "ONLY_FULL_GROUP_BY,STRICT_TRANS_TABLES,NO_ZERO_IN_DATE,NO_ZERO_DATE,ERROR_FOR_DIVISION_BY_ZERO,NO_ENGINE_SUBSTITUTION"

// modes are in the order in which MySQL lists them.
var modes = []string{
	"REAL_AS_FLOAT", "PIPES_AS_CONCAT", "ANSI_QUOTES", "IGNORE_SPACE", "ONLY_FULL_GROUP_BY", "NO_UNSIGNED_SUBTRACTION",
	"NO_DIR_IN_CREATE", "ANSI", "NO_AUTO_VALUE_ON_ZERO", "NO_BACKSLASH_ESCAPES", "STRICT_TRANS_TABLES", "STRICT_ALL_TABLES",
	"NO_ZERO_IN_DATE", "NO_ZERO_DATE", "ALLOW_INVALID_DATES", "ERROR_FOR_DIVISION_BY_ZERO", "TRADITIONAL",
	"HIGH_NOT_PRECEDENCE", "NO_ENGINE_SUBSTITUTION", "PAD_CHAR_TO_FULL_LENGTH", "TIME_TRUNCATE_FRACTIONAL",
}

// implied lists what the combined modes stand for.
var implied = map[string][]string{
	"ANSI": {"REAL_AS_FLOAT", "PIPES_AS_CONCAT", "ANSI_QUOTES", "IGNORE_SPACE", "ONLY_FULL_GROUP_BY"},
	"TRADITIONAL": {
		"STRICT_TRANS_TABLES", "STRICT_ALL_TABLES", "NO_ZERO_IN_DATE", "NO_ZERO_DATE", "ERROR_FOR_DIVISION_BY_ZERO", "NO_ENGINE_SUBSTITUTION",
	},
}

// retiredMode is in the dumps of older servers and of MariaDB. It is what always happens.
const retiredMode = "NO_AUTO_CREATE_USER"

func normalMode(list string) (string, error) {
	var chosen []string
	for mode := range strings.SplitSeq(strings.TrimRight(list, " "), ",") {
		upper := strings.ToUpper(mode)
		if !slices.Contains(modes, upper) && upper != "" && upper != retiredMode {
			return "", sqlerr.New(sqlerr.WrongVariableValue, "Variable 'sql_mode' can't be set to the value of '%.200s'", mode)
		}
		chosen = append(append(chosen, upper), implied[upper]...)
	}
	return strings.Join(slices.DeleteFunc(slices.Clone(modes), func(mode string) bool { return !slices.Contains(chosen, mode) }), ","), nil
}

// modeBits has the place of each of modes in the number that sql_mode may be given as.
var modeBits = []int{0, 1, 2, 3, 5, 6, 7, 18, 19, 20, 21, 22, 23, 24, 25, 26, 27, 29, 30, 31, 32}

// numberedModes returns the list of modes that a number stands for, or nil if it has other bits.
func numberedModes(number int64) any {
	var chosen []string
	for i, bit := range modeBits {
		if number&(1<<bit) != 0 {
			chosen, number = append(chosen, modes[i]), number&^(1<<bit)
		}
	}
	if number != 0 {
		return nil
	}
	return strings.Join(chosen, ",")
}
