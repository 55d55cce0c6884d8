package jsonpath

import (
	"slices"
	"strconv"

	"github.com/layersql/layersql/sqlfront/internal/value"
)

// Match is a value that a path selects.
type Match struct {
	Value any
	// Location is the path to it alone, such as $.a[2].
	Location string
}

// Lookup returns the first value that the path selects.
func (p Path) Lookup(document any) (v any, found bool) {
	for i := range p {
		switch l := &p[i]; l.kind {
		case member:
			object, _ := document.(map[string]any)
			if document, found = object[l.key]; !found {
				return nil, false
			}
		case cell:
			array := AsArray(document)
			at := l.first.in(len(array))
			if at < 0 || at >= len(array) {
				return nil, false
			}
			document = array[at]
		default:
			matches := p[i:].Locate(document)
			if len(matches) == 0 {
				return nil, false
			}
			return matches[0].Value, true
		}
	}
	return document, true
}

// Find appends the values that the path selects, each once.
func (p Path) Find(found []any, document any) []any {
	if !p.IsPlural() {
		if v, ok := p.Lookup(document); ok {
			found = append(found, v)
		}
		return found
	}
	// Only ** can reach a value twice, and locations tell such values apart.
	located := slices.ContainsFunc(p, func(l leg) bool { return l.kind == descendant })
	for _, m := range p.matches(document, located) {
		found = append(found, m.Value)
	}
	return found
}

// Locate is Find with the location of each value.
func (p Path) Locate(document any) []Match { return p.matches(document, true) }

func (p Path) matches(document any, located bool) []Match {
	current := []Match{{Value: document, Location: "$"}}
	for _, l := range p {
		step := stepper{}
		if located {
			step.seen = make(map[string]bool)
		}
		for _, m := range current {
			step.follow(l, m)
		}
		current = step.found
	}
	return current
}

// Descendants returns a match and all the values within it, parents first.
func (m Match) Descendants() []Match {
	step := stepper{seen: make(map[string]bool)}
	step.follow(leg{kind: descendant}, m)
	return step.found
}

// stepper collects what one leg selects.
type stepper struct {
	found []Match
	seen  map[string]bool // nil if locations are not wanted
}

func (s *stepper) add(m Match) (isNew bool) {
	if s.seen[m.Location] {
		return false
	}
	if s.seen != nil {
		s.seen[m.Location] = true
	}
	s.found = append(s.found, m)
	return true
}

func (s *stepper) follow(l leg, from Match) {
	if l.kind == descendant && !s.add(from) {
		return
	}
	reach := func(child Match) {
		if l.kind == descendant {
			s.follow(l, child)
		} else {
			s.add(child)
		}
	}
	array, isArray := from.Value.([]any)
	object, _ := from.Value.(map[string]any)
	switch {
	case l.kind == member:
		if v, ok := object[l.key]; ok {
			reach(Match{v, s.memberOf(from, l.key)})
		}
	case l.kind == anyMember || l.kind == descendant && !isArray:
		for _, key := range value.SortedKeys(object) {
			reach(Match{object[key], s.memberOf(from, key)})
		}
	case isArray:
		first, last := 0, len(array)-1
		if l.kind != descendant {
			first, last = max(l.first.in(len(array)), 0), min(l.last.in(len(array)), last)
		}
		for i := first; i <= last; i++ {
			reach(Match{array[i], s.cellOf(from, i)})
		}
	case l.kind != anyCell && l.first.in(1) <= 0 && l.last.in(1) >= 0:
		reach(from) // Any other value counts as an array of one.
	}
}

func (s *stepper) memberOf(parent Match, key string) string {
	if s.seen == nil {
		return ""
	}
	if !isIdentifier(key) {
		key = string(value.AppendJSON(nil, key))
	}
	return parent.Location + "." + key
}

func (s *stepper) cellOf(parent Match, i int) string {
	if s.seen == nil {
		return ""
	}
	return parent.Location + "[" + strconv.Itoa(i) + "]"
}

// AsArray takes any other value as an array of one.
func AsArray(v any) []any {
	if array, ok := v.([]any); ok {
		return array
	}
	return []any{v}
}
