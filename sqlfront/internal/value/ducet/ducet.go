// Package ducet says which characters weigh as several others in Unicode's default collation.
//
// Stored keys rest on expansions.txt, so it never changes. The command in generate made it.
package ducet

import (
	_ "embed"
	"iter"
	"strconv"
	"strings"
)

// Version is the major version of the Unicode Collation Algorithm.
type Version int

// The versions that MySQL's collations follow.
const (
	Version400 Version = 4
	Version520 Version = 5
	Version900 Version = 9
)

//go:embed expansions.txt
var table string

// Expansions yields each character of a version that weighs as several, with those.
func Expansions(version Version) iter.Seq2[rune, string] {
	return func(yield func(rune, string) bool) {
		for line := range strings.Lines(table) {
			if line[0] == '#' {
				continue
			}
			var fields []rune
			for field := range strings.FieldsSeq(line) {
				n, _ := strconv.ParseInt(field, 16, 32) // The table holds nothing else.
				fields = append(fields, rune(n))
			}
			if Version(fields[1]) <= version && !yield(fields[0], string(fields[2:])) {
				return
			}
		}
	}
}
