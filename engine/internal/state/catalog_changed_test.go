package state

import (
	"math/rand/v2"
	"slices"
	"strconv"
	"testing"

	"github.com/stretchr/testify/require"
)

// Catalogs branch, as staged ones do, and outgrow their lists of edits.
func TestChangedTablesOfAnyTwoCatalogs(t *testing.T) {
	random, catalogs := rand.New(rand.NewPCG(1, 2)), []*Catalog{{}}
	recent := func(within int) *Catalog { return catalogs[len(catalogs)-1-random.IntN(min(len(catalogs), within))] }
	onlyIn := func(a, b *Catalog) []*Table {
		others := slices.Collect(b.tables.Values())
		return slices.DeleteFunc(slices.Collect(a.tables.Values()), func(t *Table) bool { return slices.Contains(others, t) })
	}
	byKey := func(tables []*Table) map[string]*Table {
		all := map[string]*Table{}
		for _, table := range tables {
			all[table.key] = table
		}
		require.Len(t, all, len(tables))
		return all
	}
	for id := range TableID(4 * maxTableEdits) {
		next := recent(3).successor()
		if table := (&Table{id: id, key: strconv.Itoa(random.IntN(20))}); random.IntN(3) == 0 {
			next.removeTable(table)
		} else {
			next.putTable(table)
		}
		for _, other := range []*Catalog{next, recent(5), recent(len(catalogs))} {
			gone, added := next.ChangedTables(other)
			require.Equal(t, byKey(onlyIn(other, next)), byKey(gone))
			require.Equal(t, byKey(onlyIn(next, other)), byKey(added))
		}
		catalogs = append(catalogs, next)
	}
}
