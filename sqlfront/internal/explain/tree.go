package explain

import (
	"encoding/json"
	"fmt"
	"math"
	"strconv"
	"strings"
	"time"

	"github.com/layersql/layersql/sqlfront/internal/expr"
	"github.com/layersql/layersql/sqlfront/internal/plan"
)

// operator is one line of the tree, with the names that version 2 of MySQL's JSON form has.
type operator struct {
	Operation string `json:"operation"`
	Access    string `json:"access_type"`

	Schema      string   `json:"schema_name,omitempty"`
	Table       string   `json:"table_name,omitempty"`
	Alias       string   `json:"alias,omitempty"`
	Index       string   `json:"index_name,omitempty"`
	IndexAccess string   `json:"index_access_type,omitempty"`
	Covering    bool     `json:"covering,omitempty"`
	Ranges      []string `json:"ranges,omitempty"`
	Lookup      string   `json:"lookup_condition,omitempty"`
	References  []string `json:"lookup_references,omitempty"`
	Condition   string   `json:"condition,omitempty"`

	JoinType      string   `json:"join_type,omitempty"`
	JoinAlgorithm string   `json:"join_algorithm,omitempty"`
	GroupItems    []string `json:"group_items,omitempty"`
	Functions     []string `json:"functions,omitempty"`
	SortFields    []string `json:"sort_fields,omitempty"`

	*estimated
	*actual
	Inputs []*operator `json:"inputs,omitempty"`
}

// estimated and actual give the figures of one opening.
type estimated struct {
	Rows float64 `json:"estimated_rows"`
	Cost float64 `json:"estimated_total_cost,omitempty"`
}

type actual struct {
	Loops    int64   `json:"actual_loops"`
	Given    float64 `json:"actual_rows"`
	FirstRow float64 `json:"actual_first_row_ms"`
	LastRow  float64 `json:"actual_last_row_ms"`
}

// treeBuilder shows each subquery and each common table expression where it is first met.
type treeBuilder struct {
	*speller
	subqueriesSeen map[*plan.Subquery]bool
	commonsSeen    map[*plan.Common]bool
}

func (s *Statement) operators() *operator {
	b := treeBuilder{newSpeller(s), map[*plan.Subquery]bool{}, map[*plan.Common]bool{}}
	root := b.build(s.Plan.Root)
	root.Inputs = append(root.Inputs, b.selects(s.Plan.Outputs, "projection")...)
	if s.Verb == Select {
		return root
	}
	preposition := map[Verb]string{Insert: " into ", Replace: " into ", Update: " ", Delete: " from "}[s.Verb]
	text := capitalized(string(s.Verb)) + preposition + strings.Join(s.Targets, ", ")
	return &operator{Operation: text, Access: string(s.Verb) + "_rows", Inputs: []*operator{root}}
}

func (b *treeBuilder) build(node plan.Node) (o *operator) {
	inputs, place := inputsOf(node), "projection"
	switch n := node.(type) {
	case *plan.Project:
		o = b.build(n.Input)
		o.Inputs = append(o.Inputs, b.selects(evaluatedBy(n), place)...)
		return o
	case *plan.Scan, *plan.Filter, *plan.Lookup:
		place = "condition"
	case *plan.Shared:
		if b.commonsSeen[n.Common] {
			inputs = nil
		}
		b.commonsSeen[n.Common] = true
	}
	o = b.describe(node)
	b.measure(o, node)
	o.Inputs = append(mapped(inputs, b.build), b.selects(evaluatedBy(node), place)...)
	return o
}

func (b *treeBuilder) measure(o *operator, node plan.Node) {
	e := node.Estimated()
	if o.estimated = (&estimated{Rows: e.Rows}); !e.IsPenalized() {
		o.Cost = e.Cost + e.Once
	}
	if b.Profile == nil {
		return
	}
	o.actual = &actual{}
	if counts := b.Profile[node]; counts != nil && counts.Loops > 0 {
		loops := float64(counts.Loops)
		each := func(total time.Duration) float64 { return float64(total) / float64(time.Millisecond) / loops }
		o.actual = &actual{counts.Loops, float64(counts.Rows) / loops, each(counts.First), each(counts.Total)}
	}
}

// selects returns the trees of the subqueries in some expressions.
func (b *treeBuilder) selects(expressions []*expr.Expr, place string) (trees []*operator) {
	for _, subquery := range b.subqueries(expressions) {
		if b.subqueriesSeen[subquery] {
			continue
		}
		b.subqueriesSeen[subquery] = true
		runs := "dependent"
		if len(subquery.Key) == 0 && subquery.Cached {
			runs = "run only once"
		} else if subquery.Cached {
			runs = "dependent; cached"
		}
		trees = append(trees, &operator{
			Operation: fmt.Sprintf("Select #%d (subquery in %s; %s)", subquery.Source.Block, place, runs), Access: "subquery",
			Inputs: append([]*operator{b.build(subquery.Rows)}, b.selects(subquery.Source.Outputs, "projection")...),
		})
	}
	return trees
}

func (s *Statement) tree() string {
	var text strings.Builder
	s.operators().print(&text, 0)
	return text.String()
}

func (o *operator) print(text *strings.Builder, depth int) {
	text.WriteString(strings.Repeat("    ", depth) + "-> " + o.Operation)
	switch {
	case o.estimated == nil:
	case o.Cost > 0:
		fmt.Fprintf(text, "  (cost=%s rows=%s)", rounded(o.Cost), rounded(o.Rows))
	case o.Access == fetchedEarly:
		fmt.Fprintf(text, "  (cost=0..0 rows=%s)", rounded(o.Rows))
	default:
		fmt.Fprintf(text, "  (rows=%s)", rounded(o.Rows))
	}
	switch {
	case o.actual == nil:
	case o.Loops > 0:
		fmt.Fprintf(text, " (actual time=%s..%s rows=%s loops=%d)", rounded(o.FirstRow), rounded(o.LastRow), rounded(o.Given), o.Loops)
	default:
		text.WriteString(" (never executed)")
	}
	text.WriteByte('\n')
	for _, input := range o.Inputs {
		input.print(text, depth+1)
	}
}

// rounded prints a figure whole, or with three significant digits if it is small.
func rounded(figure float64) string {
	if figure >= 100 && figure < 1e15 {
		return strconv.FormatFloat(math.Round(figure), 'f', 0, 64)
	}
	return strconv.FormatFloat(figure, 'g', 3, 64)
}

func (s *Statement) json() (string, error) {
	var text strings.Builder
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	err := encoder.Encode(struct {
		Query   string    `json:"query"`
		Plan    *operator `json:"query_plan"`
		Type    Verb      `json:"query_type"`
		Version string    `json:"json_schema_version"`
	}{s.Text, s.operators(), s.Verb, "2.0"})
	return strings.TrimSuffix(text.String(), "\n"), err
}
