package sqlgen

import (
	"iter"
	"math/rand/v2"
	"slices"
	"strings"
)

// choices records the numbers that were drawn for one part of a statement, with a
// branch for each part inside it. Generators are written so that zero is the simplest
// choice, and a missing choice is zero. So an edited record, played again, still
// gives a valid statement, and mostly a shorter one.
type choices struct {
	numbers  []int
	branches []*choices
}

// simpler yields edited copies, the boldest first.
func (c *choices) simpler() iter.Seq[*choices] {
	return func(yield func(*choices) bool) {
		edits := slices.Concat([]*choices{{}}, c.branches)
		for _, branch := range c.branches {
			edits = append(edits, branch.branches...)
		}
		for i := range c.branches {
			edits = append(edits, &choices{c.numbers, slices.Delete(slices.Clone(c.branches), i, i+1)})
		}
		for i, number := range c.numbers {
			for _, smaller := range []int{0, number - 1} {
				if number > 0 {
					edits = append(edits, &choices{replaced(c.numbers, i, smaller), c.branches})
				}
			}
		}
		for _, edit := range edits {
			if !yield(edit) {
				return
			}
		}
		for i, branch := range c.branches {
			for edit := range branch.simpler() {
				if !yield(&choices{c.numbers, replaced(c.branches, i, edit)}) {
					return
				}
			}
		}
	}
}

func replaced[T any](all []T, i int, with T) []T {
	return slices.Replace(slices.Clone(all), i, i+1, with)
}

// dice draws numbers, at random or from an earlier record, and records them.
type dice struct {
	random        *rand.Rand // nil when script is played
	script, drawn *choices
}

func randomDice(random *rand.Rand) dice { return dice{random, &choices{}, &choices{}} }

// below returns a number from 0 to n-1.
func (d *dice) below(n int) (number int) {
	if d.random != nil {
		number = d.random.IntN(n)
	} else if next := len(d.drawn.numbers); next < len(d.script.numbers) {
		number = d.script.numbers[next] % n
	}
	d.drawn.numbers = append(d.drawn.numbers, number)
	return number
}

// branch gives a part its own record, until end is called.
func (d *dice) branch() (end func()) {
	script, drawn := d.script, d.drawn
	d.script, d.drawn = &choices{}, &choices{}
	if next := len(drawn.branches); next < len(script.branches) {
		d.script = script.branches[next]
	}
	drawn.branches = append(drawn.branches, d.drawn)
	return func() { d.script, d.drawn = script, drawn }
}

func (d *dice) between(least, most int) int { return least + d.below(most-least+1) }
func (d *dice) chance(percent int) bool     { return d.below(100) >= 100-percent }

// oneOf picks from a list with semicolons.
func (d *dice) oneOf(texts string) string { return pick(d, list(texts)) }

// maybe returns the result of part, or nothing.
func (d *dice) maybe(percent int, part func() string) string {
	defer d.branch()()
	if d.chance(percent) {
		return part()
	}
	return ""
}

// several joins from least to most results of part with commas.
func (d *dice) several(least, most int, part func() string) string {
	parts := make([]string, d.between(least, most))
	for i := range parts {
		end := d.branch()
		parts[i] = part()
		end()
	}
	return commas(parts)
}

type roller interface{ below(n int) int }

func pick[T any](d roller, from []T) T { return from[d.below(len(from))] }

// sample returns at most n different elements.
func sample[T any](d roller, from []T, n int) (picked []T) {
	for from = slices.Clone(from); len(picked) < n && len(from) > 0; {
		i := d.below(len(from))
		picked = append(picked, from[i])
		from = slices.Delete(from, i, i+1)
	}
	return picked
}

func filter[T any](all []T, keep func(T) bool) []T {
	return slices.DeleteFunc(slices.Clone(all), func(element T) bool { return !keep(element) })
}

func list(texts string) []string   { return strings.Split(texts, ";") }
func commas(parts []string) string { return strings.Join(parts, ", ") }
