package differential

import (
	"flag"
	"fmt"
	"iter"
	"math/rand/v2"
	"strings"
	"testing"
	"time"

	"github.com/layersql/layersql/tests/differential/internal/sqlgen"
)

var (
	firstSeed  = flag.Uint64("seed", 1, "the seed of the first schema; each later one has the next")
	statements = flag.Int("statements", 0, "how many random statements each test tries (default: a few seconds' worth)")
	tolerance  = flag.Int("differences", 5, "how many differences to report before giving up")
	shrinkTime = flag.Duration("shrink", 10*time.Second, "how long to look for a smaller case of each difference")
)

// oracle knows what a statement's answer must be.
type oracle interface {
	// load replaces the database. The seed chooses among settings that must not matter.
	load(schema *sqlgen.Schema, seed uint64) error
	// check returns nil if the answer is right.
	check(s sqlgen.Statement) *difference
}

// search tries random statements against an oracle.
type search struct {
	oracle
	draw      func(*sqlgen.Schema, *rand.Rand) sqlgen.Statement
	usual     int // the number of statements, unless the flag gives one
	perSchema int
	// excused, if set, accepts a difference. It counts only those outside a shrink.
	excused func(s sqlgen.Statement, d *difference, count bool) bool
}

// run returns how many statements it has tried.
func (r search) run(t *testing.T) (tried int) {
	wanted, found := r.usual, 0
	if *statements > 0 {
		wanted = *statements
	}
	reported := map[string]bool{}
	for seed := *firstSeed; tried < wanted && found < *tolerance; seed++ {
		schema, random := sqlgen.NewSchema(seed), rand.New(rand.NewPCG(seed, 1))
		err := r.load(schema, seed)
		for i := 0; i < r.perSchema && err == nil; i++ {
			s := r.draw(schema, random)
			tried++
			if d := r.unexcused(s, true); d != nil && !reported[d.symptom()] {
				reported[d.symptom()] = true
				found++
				t.Errorf("seed %d: the answers differ in %s\n%s", seed, d.aspect, r.shrink(schema, seed, s, d))
				if err = r.load(schema, seed); d.aspect == inRows {
					break // The same fault would show in other rows.
				}
			}
		}
		if err != nil {
			found++
			t.Errorf("seed %d: %v", seed, err)
		}
	}
	t.Logf("from seed %d: %d statements, %d differences", *firstSeed, tried, found)
	return tried
}

func (r search) unexcused(s sqlgen.Statement, count bool) *difference {
	d := r.check(s)
	if d != nil && r.excused != nil && r.excused(s, d, count) {
		return nil
	}
	return d
}

// shrink returns a short script that shows a difference like d.
func (r search) shrink(schema *sqlgen.Schema, seed uint64, s sqlgen.Statement, d *difference) string {
	fails := func(s sqlgen.Statement) bool {
		other := r.unexcused(s, false)
		if !d.resembles(other) {
			return false
		}
		d = other
		return true
	}
	seen := map[string]bool{}
	s = simplest(s, sqlgen.Statement.Simpler, func(current, candidate sqlgen.Statement) bool {
		text := script(candidate)
		if len(text) >= len(script(current)) || seen[text] {
			return false
		}
		seen[text] = true
		return fails(candidate)
	})
	schema = simplest(schema, (*sqlgen.Schema).Simpler, func(_, candidate *sqlgen.Schema) bool {
		return r.load(candidate, seed) == nil && fails(s)
	})
	return strings.Join(schema.SQL(), ";\n") + ";\n" + script(s) + d.String()
}

// simplest takes simpler forms for as long as one is better, within half the time for a
// shrink. After each step it goes on from the same place among the new form's candidates.
func simplest[T any](current T, simpler func(T) iter.Seq[T], better func(current, candidate T) bool) T {
	deadline := time.Now().Add(*shrinkTime / 2)
	for start := 0; ; {
		place, improved := 0, false
		for candidate := range simpler(current) {
			if time.Now().After(deadline) {
				return current
			}
			if improved = place >= start && better(current, candidate); improved {
				current = candidate
				break
			}
			place++
		}
		switch {
		case improved:
			start = place
		case start == 0:
			return current
		default:
			start = 0
		}
	}
}

// script writes a statement with all that belongs to it.
func script(s sqlgen.Statement) string {
	text := s.Text + ";\n"
	if s.Prepared {
		text = fmt.Sprintf("%s; -- prepared, with %#v\n", s.Template, s.Parameters)
	}
	if len(s.Change) > 0 {
		text += strings.Join(s.Change, ";\n") + ";\n" + text
	}
	for _, part := range s.Parts {
		text += part + ";\n"
	}
	return text
}
