package value

import (
	"maps"
	"slices"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"

	"github.com/dolthub/go-mysql-server/sql"

	"github.com/layersql/layersql/sqlfront/internal/value/ducet"
)

// The library gives each character one weight. That orders single characters rightly, but
// in the Unicode collations a character may weigh as several, like ß, or as none, like a
// combining accent. Here those are added, in terms of the library's weights. All of it is
// a stored format.

// tailoring is how a language departs from Unicode's expansions.
type tailoring struct {
	letters    string // are its own, and do not expand
	expansions map[rune]string
}

const ashes = "æǣǽ"

var (
	phonebook    = tailoring{expansions: map[rune]string{'ä': "ae", 'ö': "oe", 'ü': "ue", 'ß': "ss"}}
	scandinavian = tailoring{letters: ashes + "œ", expansions: map[rune]string{'þ': "th"}}
	serboCroat   = tailoring{letters: "ǆǉǌ"}

	tailorings = map[string]tailoring{
		"german2": phonebook, "de": phonebook, "is": {letters: ashes}, "turkish": {letters: "ĳ"}, "tr": {letters: "ĳ"},
		"sv": scandinavian, "da": scandinavian, "nb": scandinavian, "nn": scandinavian,
		"croatian": serboCroat, "hr": serboCroat, "bs": serboCroat, "sr": serboCroat,
	}
)

// unicodeVersion returns the version of Unicode's algorithm that a collation follows, or 0.
func unicodeVersion(id sql.CollationID) ducet.Version {
	switch name := id.Name(); {
	case !IsUnicode(id.CharacterSet()), strings.HasSuffix(name, "_bin"), strings.Contains(name, "_general_"), strings.Contains(name, "_tolower_"):
		return 0
	case strings.Contains(name, "_0900_"):
		return ducet.Version900
	case strings.Contains(name, "_520_"):
		return ducet.Version520
	}
	return ducet.Version400
}

// expand gives the collator its collation's expansions, ignorable characters and levels, if it has any.
func (c *Collator) expand() {
	version, name := unicodeVersion(c.ID), c.ID.Name()
	if version == 0 && c.ID != sql.Collation_latin1_german2_ci {
		return
	}
	if language, _, sensitive := strings.Cut(name, "_as_c"); sensitive {
		first, err := ParseCollation("", language+"_ai_ci")
		if err != nil {
			return
		}
		if c.ID == sql.Collation_utf8mb4_0900_as_cs {
			c.levels = append(c.levels, tieBreaker(sql.Collation_utf8mb4_0900_as_ci))
		}
		c.levels = append([]*Collator{CollatorOf(first)}, append(c.levels, tieBreaker(c.ID))...)
		return
	}
	if version != 0 {
		c.ignore()
	}
	c.expansions = sync.OnceValue(func() map[int32][]int32 { return c.findExpansions(version, tailorings[strings.Split(name, "_")[1]]) })
}

// tieBreaker returns the collator that orders by accents, or by case, the strings whose letters are the same.
func tieBreaker(id sql.CollationID) *Collator {
	c := newCollator(id)
	c.ignore()
	return c
}

// ignorable is the weight by which LIKE knows the characters that have none.
const ignorable = notPlain + 1

// ignore marks the characters that weigh as NUL does. Under PAD SPACE the library puts the spaces among them.
func (c *Collator) ignore() {
	library, none := c.sorter, c.sorter(0)
	c.sorter = func(r rune) int32 {
		if weight := library(r); weight != none || unicode.Is(unicode.Zs, r) {
			return weight
		}
		return ignorable
	}
	for r := range c.ascii {
		if c.ascii[r] = c.sorter(rune(r)); c.ascii[r] == ignorable {
			c.plain[r] = notPlain
		}
	}
}

func (c *Collator) findExpansions(version ducet.Version, language tailoring) map[int32][]int32 {
	spelled := maps.Collect(ducet.Expansions(version))
	maps.Copy(spelled, language.expansions)
	if version == ducet.Version400 {
		language.letters += ashes
	}
	// An older or tailored order may make one of these characters equal to a letter, which then stays one.
	letters := map[int32]bool{ignorable: true}
	for _, weight := range c.ascii {
		letters[weight] = true
	}
	for _, r := range language.letters {
		letters[c.sorter(r)] = true
	}
	for _, parts := range spelled {
		for _, r := range parts {
			letters[c.sorter(r)] = letters[c.sorter(r)] || spelled[r] == ""
		}
	}
	for r := range language.expansions {
		delete(letters, c.sorter(r))
	}
	expansions := make(map[int32][]int32)
	for _, r := range slices.Sorted(maps.Keys(spelled)) {
		weight := c.sorter(r)
		if letters[weight] || expansions[weight] != nil || !canEncode(r, c.ID.CharacterSet()) {
			continue
		}
		for _, part := range spelled[r] {
			expansions[weight] = append(expansions[weight], c.sorter(part))
		}
	}
	return expansions
}

// weights reads a string's weights in turn.
type weights struct {
	collator *Collator
	text     string
	pending  []int32
}

func (w *weights) next() (weight int32, ok bool) {
	for len(w.pending) == 0 {
		if w.text == "" {
			return 0, false
		}
		c, isASCII := w.collator, w.text[0] < utf8.RuneSelf
		weight, size := c.Next(w.text)
		if w.text = w.text[size:]; weight == ignorable {
			continue
		}
		if isASCII || c.expansions == nil {
			return weight, true
		}
		if w.pending = c.expansions()[weight]; w.pending == nil {
			return weight, true
		}
	}
	weight, w.pending = w.pending[0], w.pending[1:]
	return weight, true
}
