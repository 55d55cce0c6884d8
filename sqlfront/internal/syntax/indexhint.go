package syntax

import (
	"strings"

	ast "github.com/dolthub/vitess/go/vt/sqlparser"
)

// HintKind is the first word of an index hint.
type HintKind uint8

// The kinds of index hint.
const (
	UseIndex HintKind = iota
	ForceIndex
	IgnoreIndex
)

// IndexHint is one USE, FORCE or IGNORE INDEX.
type IndexHint struct {
	Kind HintKind
	// Finds is false for a hint FOR ORDER BY or FOR GROUP BY, which leaves the search for rows alone.
	Finds   bool
	Indexes []string
}

// The parser takes one hint for a table, and no FOR. So all of a table's hints become one
// list, in which a mark starts each. No index can have such a name, since it ends in a blank.
var hintMarks = map[string]IndexHint{
	"use ": {Kind: UseIndex, Finds: true}, "force ": {Kind: ForceIndex, Finds: true}, "ignore ": {Kind: IgnoreIndex, Finds: true},
	"use for order ": {Kind: UseIndex}, "force for order ": {Kind: ForceIndex}, "ignore for order ": {Kind: IgnoreIndex},
}

// respellIndexHints handles the run of hints, if any, that starts at first.
func (r *reading) respellIndexHints(first int) {
	var names []string
	end := first
	for r.isAny(end, "USE", "FORCE", "IGNORE") && r.isAny(end+1, "INDEX", "KEY") {
		mark := strings.ToLower(r.text(end)) + " "
		finding := r.skip(end+2, "FOR", "JOIN")
		list := r.skip(r.skip(finding, "FOR", "ORDER", "BY"), "FOR", "GROUP", "BY")
		if r.text(list) != "(" {
			break
		}
		if list > finding {
			mark += "for order "
		}
		names = append(names, QuoteName(mark))
		for end = list + 1; end < r.next(list)-1; end++ {
			if r.text(end) != "," {
				names = append(names, QuoteName(r.value(end)))
			}
		}
		end++
	}
	if end > first {
		r.replace(first, end-first, " USE INDEX ("+strings.Join(names, ",")+") ")
	}
}

// IndexHintsOf reads the hints of a table in a tree that [Parse] made. They may be nil.
func IndexHintsOf(tree *ast.IndexHints) (hints []IndexHint) {
	if tree == nil {
		return nil
	}
	for _, name := range tree.Indexes {
		if hint, starts := hintMarks[name.String()]; starts {
			hints = append(hints, hint)
		} else if last := len(hints) - 1; last >= 0 {
			hints[last].Indexes = append(hints[last].Indexes, name.String())
		}
	}
	return hints
}
