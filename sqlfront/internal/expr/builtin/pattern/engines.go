package pattern

import (
	"regexp"
	"strings"
	"sync"
	"time"

	"github.com/dlclark/regexp2"

	"github.com/layersql/layersql/sqlfront/internal/sqlerr"
	"github.com/layersql/layersql/sqlfront/internal/value"
)

// Regexp is a compiled pattern. It is safe for concurrent use.
type Regexp interface {
	Matches(text string) (bool, error)
	// Find returns up to count matches, or all if it is negative. Each has the offsets of
	// the start and the end of its groups, which are -1 for one that took no part.
	Find(text string, count int) ([][]int, error)
}

// linear is Go's engine. Its word boundaries know only ASCII, and its $ does not match
// before a last newline, so a text for which that matters goes to the other engine.
type linear struct {
	*regexp.Regexp
	hasBoundary, hasEnd bool
	other               func() (Regexp, error)
}

func newLinear(re *regexp.Regexp) linear {
	pattern := re.String()
	return linear{
		Regexp: re, hasBoundary: strings.Contains(strings.ToLower(pattern), `\b`), hasEnd: strings.Contains(pattern, "$"),
		other: sync.OnceValues(func() (Regexp, error) { return compileBacktracking(pattern) }),
	}
}

// standIn returns the engine that must search a text in this one's place, or nil.
func (re linear) standIn(text string) Regexp {
	if re.hasBoundary && !value.IsASCII(text) || re.hasEnd && strings.HasSuffix(text, "\n") {
		other, _ := re.other() // It is nil for the few patterns that only Go's engine reads.
		return other
	}
	return nil
}

func (re linear) Matches(text string) (bool, error) {
	if other := re.standIn(text); other != nil {
		return other.Matches(text)
	}
	return re.MatchString(text), nil
}

func (re linear) Find(text string, count int) ([][]int, error) {
	if other := re.standIn(text); other != nil {
		return other.Find(text, count)
	}
	return re.FindAllStringSubmatchIndex(text, count), nil
}

// backtrackingLimit bounds the search of one text, which could take exponential time.
const backtrackingLimit = time.Second

type backtracking struct{ *regexp2.Regexp }

func compileBacktracking(pattern string) (Regexp, error) {
	re, err := regexp2.Compile(pattern, regexp2.None)
	if err != nil {
		return nil, sqlerr.New(badSyntax, "Syntax error in regular expression: %v", err)
	}
	re.MatchTimeout = backtrackingLimit
	return backtracking{re}, nil
}

func (re backtracking) Matches(text string) (bool, error) {
	matches, err := re.Find(text, 1)
	return len(matches) > 0, err
}

func (re backtracking) Find(text string, count int) (matches [][]int, _ error) {
	var offsets []int // of each character, since this engine counts those
	for at := range text {
		offsets = append(offsets, at)
	}
	offsets = append(offsets, len(text))
	started := time.Now()
	match, err := re.FindStringMatch(text)
	for ; match != nil; match, err = re.FindNextMatch(match) {
		var bounds []int
		for _, group := range match.Groups() {
			if len(group.Captures) == 0 {
				bounds = append(bounds, -1, -1)
			} else {
				bounds = append(bounds, offsets[group.Index], offsets[group.Index+group.Length])
			}
		}
		matches = append(matches, bounds)
		if len(matches) == count {
			break
		}
		if time.Since(started) > backtrackingLimit {
			return nil, errTimedOut()
		}
	}
	if err != nil {
		return nil, errTimedOut()
	}
	return matches, nil
}

func errTimedOut() error {
	return sqlerr.New(timedOut, "Timeout exceeded in regular expression match.")
}
