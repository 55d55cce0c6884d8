package explain

import (
	"math"
	"slices"
	"strings"

	"github.com/layersql/layersql/sqlfront/internal/plan"
	"github.com/layersql/layersql/sqlfront/internal/result"
	"github.com/layersql/layersql/sqlfront/internal/syntax"
	"github.com/layersql/layersql/sqlfront/internal/value"
)

// tableColumns are those of the traditional form.
var tableColumns = []result.Column{
	{Name: "id", Type: value.DigitsType(4, true)},
	{Name: "select_type", Type: value.StringType(19, value.DefaultCollation)},
	textColumn("table", 64),
	textColumn("partitions", 1<<20),
	textColumn("type", 16),
	textColumn("possible_keys", 4096),
	textColumn("key", 4096),
	textColumn("key_len", 4096),
	textColumn("ref", 1024),
	{Name: "rows", Type: value.DigitsType(11, true), Nullable: true},
	{Name: "filtered", Type: value.Type{Base: value.Double, Length: 5, Scale: 2}, Nullable: true},
	textColumn("Extra", 255),
}

// textColumns has the one column of the other forms.
var textColumns = []result.Column{{Name: "EXPLAIN", Type: value.StringType(78, value.DefaultCollation)}}

func textColumn(name string, length int64) result.Column {
	return result.Column{Name: name, Type: value.StringType(length, value.DefaultCollation), Nullable: true}
}

// In returns the answer of EXPLAIN in a format.
func (s *Statement) In(format syntax.ExplainFormat) (_ result.Table, err error) {
	var text string
	switch format {
	case syntax.Traditional:
		return s.traditional(), nil
	case syntax.Tree:
		text = s.tree()
	case syntax.JSON:
		text, err = s.json()
	}
	return result.Table{Columns: textColumns, Rows: [][]value.Value{{value.String(text)}}}, err
}

func (s *Statement) traditional() result.Table {
	l := lister{speller: newSpeller(s), subqueriesSeen: map[*plan.Subquery]bool{}, commonsSeen: map[*plan.Common]bool{}}
	top := l.block(1, "SIMPLE", s.Plan.Query)
	if len(top.branches)+len(top.inner) > 0 {
		top.selectType = "PRIMARY"
	}
	rows, written := result.Table{Columns: tableColumns}, strings.ToUpper(string(s.Verb))
	if s.Verb.adds() {
		rows.Add((&table{name: s.Targets[0], access: tableScan}).row(top.id, written)...)
		if len(top.tables)+len(top.branches) == 0 {
			top.addInnerRows(&rows)
			return rows
		}
	}
	top.addRows(&rows)
	for i, t := range top.tables {
		if !s.Verb.adds() && slices.Contains(s.Targets, t.name) {
			rows.Rows[i] = t.row(top.id, written)
		}
	}
	return rows
}

func (b *block) addRows(rows *result.Table) {
	for _, t := range b.tables {
		rows.Add(t.row(b.id, b.selectType)...)
	}
	if len(b.tables) == 0 {
		rows.Add((&table{extra: []string{"No tables used"}}).row(b.id, b.selectType)...)
	}
	b.addInnerRows(rows)
}

// addInnerRows lists the last inner block first, as MySQL does.
func (b *block) addInnerRows(rows *result.Table) {
	slices.SortStableFunc(b.inner, func(x, y *block) int { return y.id - x.id })
	for _, other := range slices.Concat(b.inner, b.branches) {
		other.addRows(rows)
	}
}

func (t *table) row(id int, selectType string) []value.Value {
	var rows, filtered value.Value
	if t.estimated {
		rows, filtered = value.Uint(uint64(min(max(math.Round(t.examined), 1), math.MaxInt64))), value.Float(100)
		if t.examined > 0 {
			filtered = value.Float(math.Round(1e4*t.kept/t.examined) / 100)
		}
	}
	list := func(items []string) value.Value { return textOrNull(strings.Join(items, ",")) }
	return []value.Value{
		value.Uint(uint64(id)), value.String(selectType), textOrNull(t.name), {}, textOrNull(string(t.access)),
		list(t.possible), list(t.keys), list(t.lengths), list(t.refs), rows, filtered, textOrNull(strings.Join(t.extra, "; ")),
	}
}

func textOrNull(text string) value.Value {
	if text == "" {
		return value.Value{}
	}
	return value.String(text)
}
