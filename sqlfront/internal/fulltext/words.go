package fulltext

import (
	"iter"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// The words that an index holds are InnoDB's defaults. They are part of the stored format.
const (
	shortestWord = 3
	longestWord  = 84
)

var stopWords = []string{
	"about", "are", "com", "for", "from", "how", "that", "the", "this", "und",
	"was", "what", "when", "where", "who", "will", "with", "www",
}

func separates(r rune) bool {
	if r < utf8.RuneSelf {
		return r != '_' && (r < '0' || r > '9') && (r|0x20 < 'a' || r|0x20 > 'z')
	}
	return !unicode.In(r, unicode.L, unicode.N, unicode.M)
}

// Words returns all the words of a text, in order.
func Words(text string) iter.Seq[string] { return strings.FieldsFuncSeq(text, separates) }

// Indexed reports whether an index holds a word: it is not too short, too long or too common.
func Indexed(word string) bool {
	if length := utf8.RuneCountInString(word); length < shortestWord || length > longestWord {
		return false
	}
	_, common := slices.BinarySearch(stopWords, strings.ToLower(word))
	return !common
}

// Fold appends the form under which a collation takes words for the same. For a prefix it
// appends that with which the forms of the words begin that have the prefix.
type Fold func(dst []byte, word string, prefix bool) []byte
