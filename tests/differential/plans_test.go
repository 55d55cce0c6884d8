package differential

import (
	"runtime"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/layersql/layersql/tests/differential/internal/sqlgen"
)

// plans is the oracle that asks for the plainest plan: no cache, no rewrite, and
// the joins in their written order. Its clients have only sqlgen.Account's grants.
type plans struct {
	admin, planned, plain *client
	schema                *sqlgen.Schema
	seed                  uint64
}

func startPlans(t *testing.T) *plans {
	address := startLayersql(t)
	p := &plans{admin: connect(t, "root", "root", address)}
	p.admin.must("CREATE USER IF NOT EXISTS " + sqlgen.Account)
	p.planned, p.plain = connect(t, "planned", sqlgen.Account, address), connect(t, "plain", sqlgen.Account, address)
	p.plain.usePlanner(false)
	return p
}

func (p *plans) load(schema *sqlgen.Schema, seed uint64) error {
	p.schema, p.seed = schema, seed
	err := p.admin.fill(schema, seed)
	p.admin.must("REVOKE ALL PRIVILEGES, GRANT OPTION FROM "+sqlgen.Account, "GRANT ALL ON "+*database+".* TO "+sqlgen.Account)
	p.planned.enter()
	p.plain.enter()
	return err
}

func (p *plans) compare(s sqlgen.Statement) *difference {
	return compare(p.planned.ask(s), p.plain.ask(s), identical)
}

// check runs the statement, and then others that may share its plan.
func (p *plans) check(s sqlgen.Statement) *difference {
	for n := range 3 {
		variant := s.WithOtherLiterals(n)
		if d := p.compare(variant); d != nil {
			if n > 0 {
				d.got.from = "then, as " + script(variant) + "-- " + d.got.from
			}
			return d
		}
	}
	return nil
}

// A plan decides which rows an expression meets, and so whether it overflows.
func overflowsInOnePlan(s sqlgen.Statement, d *difference, _ bool) bool {
	return overflowsOnOneSide(s, d)
}

func TestPlansAgree(t *testing.T) {
	search{oracle: startPlans(t), draw: (*sqlgen.Schema).Statement, usual: 2000, perSchema: 100, excused: overflowsInOnePlan}.run(t)
}

// splits is the oracle that runs the same plan on one core.
type splits struct{ *plans }

func (p splits) check(s sqlgen.Statement) *difference {
	s.Ordered = true
	return p.compare(s)
}

func TestSplitScansAgree(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(4))
	p := startPlans(t)
	p.planned.must("SET layer_parallel_rows = 1")
	p.plain.must("SET layer_fast_path = 1, layer_parallel_rows = 0")
	search{oracle: splits{p}, draw: (*sqlgen.Schema).Statement, usual: 2000, perSchema: 100}.run(t)
	many := "SELECT 1 FROM performance_schema.global_status WHERE variable_name = 'Layer_parallel_parts' AND variable_value > 100"
	require.Len(t, p.admin.ask(sqlgen.Statement{Text: many}).rows, 1, "hardly any scan was split")
}

// changes gives a statement a plan before its schema or its grants change.
type changes struct{ *plans }

func (c changes) check(s sqlgen.Statement) *difference {
	c.planned.ask(s)
	c.planned.ask(s)
	_ = c.admin.try(s.Change...) // One that is refused must leave the plan right too.
	d := c.compare(s)
	require.NoError(c.admin.t, c.load(c.schema, c.seed))
	return d
}

func TestPlansFollowChanges(t *testing.T) {
	search{oracle: changes{startPlans(t)}, draw: (*sqlgen.Schema).Changing, usual: 200, perSchema: 20, excused: overflowsInOnePlan}.run(t)
}

// partitions is the oracle that a predicate is true, false or NULL for each row.
type partitions struct{ *plans }

func (p partitions) check(s sqlgen.Statement) *difference {
	whole := p.planned.ask(s)
	parts := answer{from: "the parts", columns: whole.columns}
	for _, text := range s.Parts {
		part := p.planned.ask(sqlgen.Statement{Text: text})
		if part.number != 0 {
			return nil // The predicate has no value for some row.
		}
		parts.rows = append(parts.rows, part.rows...)
	}
	slices.Sort(parts.rows)
	return compare(parts, whole, anyType)
}

func TestPlansPartitionRows(t *testing.T) {
	search{oracle: partitions{startPlans(t)}, draw: (*sqlgen.Schema).Partitioned, usual: 2000, perSchema: 100}.run(t)
}
