package syntax

import (
	"bytes"
	"strings"
)

// maxDigest is the length at which a digest is cut short.
const maxDigest = 2048

// Digest returns the first statement of a text without its comments and literals, so that all which
// differ only in those give the same. A list of literals, or of such lists, is shown by its first item and "...".
func Digest(text string, mode Mode) string {
	var memory [256]byte
	digest, scanner := memory[:0], NewScanner(text, mode)
	previous := ""
	for t := scanner.Next(); t.Kind != End; t = scanner.Next() {
		token := text[t.Start:t.End]
		if token == ";" {
			break
		}
		if t.Kind == Hint || t.Kind == VersionOpen || t.Kind == VersionClose {
			continue
		}
		if isLiteral(t.Kind) || startsItem(previous) && strings.EqualFold(token, "NULL") {
			digest, token = withoutSign(digest), "?"
		}
		if len(digest)+len(token) > maxDigest {
			return string(digest) + " ..."
		}
		if len(digest) > 0 && isSpaced(digest[len(digest)-1], token) {
			digest = append(digest, ' ')
		}
		digest, previous = shortenList(append(digest, token...)), token
	}
	return string(digest)
}

func isLiteral(kind Kind) bool {
	return kind != Word && kind != QuotedName && kind != Symbol && kind != Variable
}

func startsItem(previous string) bool { return previous == "(" || previous == "," }

func isSpaced(last byte, token string) bool {
	return last != '(' && last != '.' && token != ")" && token != "," && token != "."
}

// withoutSign drops a final minus that has no operand before it.
func withoutSign(digest []byte) []byte {
	before, signed := bytes.CutSuffix(digest, []byte("-"))
	if before = bytes.TrimRight(before, " "); signed && len(before) > 0 && strings.IndexByte("(,=<>", before[len(before)-1]) >= 0 {
		return before
	}
	return digest
}

var listItems = []string{"?", "(?)", "(?, ...)"}

// shortenList drops the last item of a digest if it repeats the one before.
func shortenList(digest []byte) []byte {
	for _, item := range listItems {
		before, found := bytes.CutSuffix(digest, []byte(item))
		switch {
		case !found:
		case bytes.HasSuffix(before, []byte(item+", ..., ")):
			return before[:len(before)-len(", ")]
		case bytes.HasSuffix(before, []byte(item+", ")):
			return append(before, "..."...)
		}
	}
	return digest
}
