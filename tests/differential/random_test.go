package differential

import (
	"errors"
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/layersql/layersql/tests/differential/internal/sqlgen"
)

// pair is the oracle that asks MySQL.
type pair struct {
	ours, theirs *client
	schema       *sqlgen.Schema
	refused      int // by both
}

func startPair(t *testing.T) *pair {
	return &pair{ours: connect(t, "layersql", "root", startLayersql(t)), theirs: connectMySQL(t, startMySQL(t))}
}

// usePlanner chooses between layersql's best plan and its plainest.
func (c *client) usePlanner(on bool) { c.must(fmt.Sprint("SET layer_fast_path = ", on)) }

// fill replaces layersql's database. For some seeds the rows are then in pages, and not in ingest.
func (c *client) fill(schema *sqlgen.Schema, seed uint64) error {
	c.reset()
	err := c.try(schema.SQL()...)
	if seed%3 == 0 {
		c.must("CALL layer_checkpoint()")
	}
	return err
}

func (p *pair) load(schema *sqlgen.Schema, seed uint64) error {
	p.schema = schema
	p.ours.usePlanner(seed%7 != 0)
	p.theirs.reset()
	return errors.Join(p.theirs.try(schema.SQL()...), p.ours.fill(schema, seed))
}

func (p *pair) check(s sqlgen.Statement) *difference {
	ours, theirs := p.ours.ask(s), p.theirs.ask(s)
	if theirs.number != 0 && ours.number != 0 {
		p.refused++
	}
	return compare(ours, theirs, typeRule(s))
}

func typeRule(s sqlgen.Statement) func(got, want column) bool {
	if s.Direct {
		return identical
	}
	return sameFamily
}

func TestRandom(t *testing.T) {
	p := startPair(t)
	used := map[string]int{}
	excused := func(s sqlgen.Statement, d *difference, count bool) bool {
		name := p.excuseFor(s, d)
		if name != "" && count {
			used[name]++
		}
		return name != ""
	}
	tried := search{oracle: p, draw: (*sqlgen.Schema).StatementForMySQL, usual: 5000, perSchema: 200, excused: excused}.run(t)
	t.Logf("%d refused by both; listed differences: %v", p.refused, used)
	if !t.Failed() {
		assert.Less(t, p.refused, tried/10, "too many statements test only an error")
	}
	for _, e := range excuses {
		assert.LessOrEqual(t, used[e.name], e.allowance(tried), "%q excuses too much", e.name)
	}
}
