package jsonpath

import (
	"maps"
	"slices"
)

// The functions here take a path that is not plural. Each returns a new document, which
// shares with the old one all that it did not change.

// update puts f's result in place of the value that the path selects, if there is one.
func (p Path) update(document any, f func(old any) any) any {
	if len(p) == 0 {
		return f(document)
	}
	old, found := p[:1].Lookup(document)
	if !found {
		return document
	}
	changed := p[1:].update(old, f)
	if p[0].kind == member {
		return withMember(document.(map[string]any), p[0].key, changed)
	}
	array, isArray := document.([]any)
	if !isArray {
		return changed
	}
	array = slices.Clone(array)
	array[p[0].first.in(len(array))] = changed
	return array
}

func withMember(object map[string]any, key string, v any) map[string]any {
	changed := make(map[string]any, len(object)+1)
	maps.Copy(changed, object)
	changed[key] = v
	return changed
}

func withCell(array []any, at position, v any) []any {
	i := min(max(at.in(len(array)), 0), len(array))
	return slices.Concat(array[:i], []any{v}, array[i:])
}

// Replace changes a value that is there.
func (p Path) Replace(document, v any) any { return p.update(document, func(any) any { return v }) }

// Insert adds a value that is not there, if its parent is.
func (p Path) Insert(document, v any) any {
	if _, found := p.Lookup(document); found {
		return document
	}
	last := p[len(p)-1]
	return p[:len(p)-1].update(document, func(parent any) any {
		if last.kind == cell {
			return withCell(AsArray(parent), last.first, v)
		}
		if object, ok := parent.(map[string]any); ok {
			return withMember(object, last.key, v)
		}
		return parent
	})
}

// Set replaces or inserts.
func (p Path) Set(document, v any) any {
	if _, found := p.Lookup(document); found {
		return p.Replace(document, v)
	}
	return p.Insert(document, v)
}

// ArrayAppend adds a last cell to the array that the path selects.
func (p Path) ArrayAppend(document, v any) any {
	return p.update(document, func(old any) any { return slices.Concat(AsArray(old), []any{v}) })
}

// ArrayInsert adds a cell at the place with which the path ends.
func (p Path) ArrayInsert(document, v any) any {
	return p[:len(p)-1].update(document, func(parent any) any {
		if array, ok := parent.([]any); ok {
			return withCell(array, p[len(p)-1].first, v)
		}
		return parent
	})
}

// Remove takes out a member or a cell. The path must not be empty.
func (p Path) Remove(document any) any {
	last := p[len(p)-1]
	if parent, _ := p[:len(p)-1].Lookup(document); len(p) > 1 && last.kind == cell && last.first.in(1) == 0 {
		if _, isArray := parent.([]any); !isArray {
			return p[:len(p)-1].Remove(document) // What is no array is its own only cell.
		}
	}
	return p[:len(p)-1].update(document, func(parent any) any {
		if object, ok := parent.(map[string]any); ok && last.kind == member {
			object = maps.Clone(object)
			delete(object, last.key)
			return object
		}
		array, _ := parent.([]any)
		if at := last.first.in(len(array)); last.kind == cell && at >= 0 && at < len(array) {
			return slices.Concat(array[:at], array[at+1:])
		}
		return parent
	})
}
