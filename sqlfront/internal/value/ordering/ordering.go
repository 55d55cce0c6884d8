// Package ordering gives the order of the characters in collations that the SQL library lacks.
//
// Stored keys rest on orders.txt, so what it has never changes. The command in generate made it.
package ordering

import (
	_ "embed"
	"strconv"
	"strings"
)

// Tie stands before a character that weighs as much as the one before it.
const Tie = '\uffff'

// Each collation is its name on a line, and then its characters in order, as quoted strings on lines of their own.
//
//go:embed orders.txt
var orders string

// Has reports whether the order of a collation is known.
func Has(collation string) bool { return strings.Contains(orders, "\n"+collation+"\n") }

// Weights returns the rank of each character in a collation, from 0.
func Weights(collation string) map[rune]int32 {
	weights, rank := make(map[rune]int32), int32(-1)
	_, rest, _ := strings.Cut(orders, "\n"+collation+"\n")
	for line := range strings.Lines(rest) {
		characters, err := strconv.Unquote(strings.TrimSpace(line))
		if err != nil {
			break // It names the next collation.
		}
		for _, r := range characters {
			if r == Tie {
				rank--
			} else {
				rank++
				weights[r] = rank
			}
		}
	}
	return weights
}
