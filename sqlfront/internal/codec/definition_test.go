package codec

import (
	"slices"
	"testing"

	"github.com/stretchr/testify/require"
)

const storedTable = "\x01" + `{"columns":[{"name":"id","slot":0,"type":{"name":"bigint"},"auto_increment":true},` +
	`{"name":"tag","slot":2,"type":{"name":"varbinary","length":4,"collation":"binary"},"nullable":true,"default":{"bytes":"J/8n"},"initial":"/w=="}],` +
	`"indexes":[{"name":"PRIMARY","kind":"primary","tree":0,"parts":[{"slot":0}]},{"name":"tag","kind":"unique","tree":3,"parts":[{"slot":2,"prefix":2}]}],` +
	`"checks":[{"name":"c","expression":"(id != 0)","enforced":true}],` +
	`"foreign_keys":[{"name":"f","slots":[0],"parent_database":"d","parent_table":"p","parent_columns":["id"],"on_delete":"CASCADE"}],` +
	`"collation":"utf8mb4_0900_ai_ci","slots":3,"trees":4}`

func TestDefinitionKeepsItsStoredForm(t *testing.T) {
	table, err := Unmarshal[Table]([]byte(storedTable))
	require.NoError(t, err)
	require.Equal(t, Text("'\xff'"), table.Columns[1].Default)
	again, err := Marshal(table.Clone())
	require.NoError(t, err)
	require.Equal(t, storedTable, string(again))
}

func TestBadDefinitionsAreRefused(t *testing.T) {
	for stored, want := range map[string]error{
		"": ErrMalformed, "\x01{": ErrMalformed, "\x01{}": ErrMalformed, "\x02" + storedTable[1:]: ErrNewerFormat,
		"\x01" + `{"indexes":[{"kind":"primary","parts":[{"slot":7}]}]}`: ErrMalformed,
	} {
		_, err := Unmarshal[Table]([]byte(stored))
		require.ErrorIs(t, err, want, "%q", stored)
	}
	_, err := New(Type{Name: "quaternion"})
	require.ErrorIs(t, err, ErrNewerFormat)
}

func TestTypesComeBackAsDescribed(t *testing.T) {
	for _, s := range slices.Concat(keyed, unkeyed) {
		require.Equal(t, s.Type, TypeFor(codecOf(t, s.Type).ValueType()))
	}
}

func TestHolds(t *testing.T) {
	text := func(name string, length int64, collation string) Type {
		return Type{Name: name, Length: length, Collation: collation}
	}
	for _, c := range []struct {
		old, now Type
		want     bool
	}{
		{Type{Name: "int"}, Type{Name: "bigint"}, true},
		{Type{Name: "bigint"}, Type{Name: "int"}, false},
		{Type{Name: "int unsigned"}, Type{Name: "bigint"}, true},
		{Type{Name: "int unsigned"}, Type{Name: "int"}, false},
		{Type{Name: "int"}, Type{Name: "bigint unsigned"}, false},
		{text("varchar", 5, "a"), text("varchar", 9, "a"), true},
		{text("varchar", 9, "a"), text("varchar", 5, "a"), false},
		{text("varchar", 5, "a"), text("varchar", 5, "b"), false},
		{text("binary", 5, "binary"), text("binary", 6, "binary"), false},
		{Type{Name: "decimal", Length: 5, Scale: 1}, Type{Name: "decimal", Length: 9, Scale: 2}, false},
		{Type{Name: "datetime"}, Type{Name: "datetime", Scale: 3}, true},
		{Type{Name: "enum", Members: []Text{"a"}}, Type{Name: "enum", Members: []Text{"a", "b"}}, true},
		{Type{Name: "enum", Members: []Text{"a"}}, Type{Name: "enum", Members: []Text{"b", "a"}}, false},
	} {
		require.Equal(t, c.want, c.now.Holds(c.old), "%v to %v", c.old, c.now)
	}
}
