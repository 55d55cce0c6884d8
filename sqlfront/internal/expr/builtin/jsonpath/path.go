// Package jsonpath has MySQL's JSON paths, and what finds and changes the parts of a
// document by them. Documents are the trees of [value.Document], and are never changed in place.
package jsonpath

import (
	"math"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/layersql/layersql/sqlfront/internal/sqlerr"
	"github.com/layersql/layersql/sqlfront/internal/value"
)

const invalidPath sqlerr.Code = 3143

// Path is a compiled path. The empty one is $.
type Path []leg

type legKind uint8

const (
	member     legKind = iota // .key
	anyMember                 // .*
	cell                      // [n]
	cells                     // [m to n]
	anyCell                   // [*]
	descendant                // **
)

// leg is one step of a path.
type leg struct {
	kind        legKind
	key         string
	first, last position
}

// position counts an array's cells from 0, or if it is negative from -1 at the end.
type position int

func (p position) in(length int) int {
	if p < 0 {
		return length + int(p)
	}
	return int(p)
}

// IsPlural reports whether the path has a wildcard or a range, and so may select several values.
func (p Path) IsPlural() bool {
	return slices.ContainsFunc(p, func(l leg) bool { return l.kind != member && l.kind != cell })
}

// EndsInCell reports whether the last step is one cell of an array.
func (p Path) EndsInCell() bool { return len(p) > 0 && p[len(p)-1].kind == cell }

// Compile reads a path, or returns error 3143.
func Compile(text string) (Path, error) {
	s := scanner{rest: strings.TrimLeftFunc(text, unicode.IsSpace)}
	ok := strings.HasPrefix(s.rest, "$")
	s.rest = s.rest[min(1, len(s.rest)):]
	var path Path
	for ok && !s.atEnd() {
		var l leg
		l, ok = s.leg()
		path = append(path, l)
	}
	if !ok || len(path) > 0 && path[len(path)-1].kind == descendant {
		at := len(text) - len(s.rest)
		return nil, sqlerr.New(invalidPath, "Invalid JSON path expression. The error is around character position %d.", at)
	}
	if len(path) > value.MaxJSONDepth {
		return nil, value.ErrJSONTooDeep()
	}
	return path, nil
}

type scanner struct{ rest string }

func (s *scanner) atEnd() bool {
	s.rest = strings.TrimLeftFunc(s.rest, unicode.IsSpace)
	return s.rest == ""
}

func (s *scanner) accept(token string) (found bool) {
	s.rest, found = strings.CutPrefix(strings.TrimLeftFunc(s.rest, unicode.IsSpace), token)
	return found
}

func (s *scanner) leg() (leg, bool) {
	switch {
	case s.accept("**"):
		return leg{kind: descendant}, !strings.HasPrefix(s.rest, "*")
	case s.accept("."):
		if s.accept("*") {
			return leg{kind: anyMember}, true
		}
		key, ok := s.key()
		return leg{kind: member, key: key}, ok
	case s.accept("["):
		l, ok := s.cells()
		return l, ok && s.accept("]")
	}
	return leg{}, false
}

func (s *scanner) key() (string, bool) {
	if !strings.HasPrefix(s.rest, `"`) {
		end := strings.IndexFunc(s.rest+".", func(r rune) bool { return unicode.IsSpace(r) || strings.ContainsRune(".[*", r) })
		key := s.rest[:end]
		s.rest = s.rest[end:]
		if strings.Contains(key, `\`) {
			key, _ = unquote(`"` + key + `"`) // A bad escape leaves nothing, which is no identifier.
		}
		return key, isIdentifier(key)
	}
	end := 1
	for ; end < len(s.rest) && s.rest[end] != '"'; end++ {
		if s.rest[end] == '\\' {
			end++
		}
	}
	quoted := s.rest[:min(end+1, len(s.rest))]
	s.rest = s.rest[len(quoted):]
	return unquote(quoted)
}

func unquote(quoted string) (string, bool) {
	parsed, err := value.ParseJSON(quoted)
	if err != nil {
		return "", false
	}
	text, ok := parsed.Document().(string)
	return text, ok
}

// isIdentifier reports whether a key needs no quotes, by the rule of ECMAScript.
func isIdentifier(key string) bool {
	for i, r := range key {
		starts := unicode.IsLetter(r) || r == '$' || r == '_'
		if !starts && (i == 0 || !unicode.In(r, unicode.Nd, unicode.Mn, unicode.Mc, unicode.Pc)) {
			return false
		}
	}
	return key != ""
}

func (s *scanner) cells() (leg, bool) {
	if s.accept("*") {
		return leg{kind: anyCell, last: -1}, true
	}
	first, ok := s.position()
	if !ok || !s.accept("to") {
		return leg{kind: cell, first: first, last: first}, ok
	}
	last, ok := s.position()
	backwards := (first < 0) == (last < 0) && last < first
	return leg{kind: cells, first: first, last: last}, ok && !backwards
}

func (s *scanner) position() (position, bool) {
	if !s.accept("last") {
		return s.number()
	}
	if !s.accept("-") {
		return -1, true
	}
	back, ok := s.number()
	return -1 - back, ok
}

func (s *scanner) number() (position, bool) {
	s.rest = strings.TrimLeftFunc(s.rest, unicode.IsSpace)
	after := strings.TrimLeft(s.rest, "0123456789")
	n, err := strconv.ParseUint(s.rest[:len(s.rest)-len(after)], 10, 32)
	if err == nil {
		s.rest = after
	}
	return position(min(n, math.MaxInt32)), err == nil
}
