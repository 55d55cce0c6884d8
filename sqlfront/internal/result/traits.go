package result

import (
	"slices"

	"github.com/layersql/layersql/sqlfront/internal/codec"
)

// Traits are what a table's definition says of a column beside its type.
type Traits uint16

// The traits, with the values of the protocol's flags.
const (
	PrimaryKey    Traits = 1 << 1 // part of it, or of the unique key that stands for it
	UniqueKey     Traits = 1 << 2 // the only part of one
	MultipleKey   Traits = 1 << 3 // the first part of any other key
	AutoIncrement Traits = 1 << 9
	NoDefault     Traits = 1 << 12 // a row must give it a value
	OnUpdateNow   Traits = 1 << 13
	PartOfKey     Traits = 1 << 14
)

// TraitsOf returns those of the column at a position.
func TraitsOf(table *codec.Table, position int) (traits Traits) {
	c := &table.Columns[position]
	if c.AutoIncrement {
		traits |= AutoIncrement
	} else if !c.Nullable && c.Default == "" && c.Generated == "" {
		traits |= NoDefault
	}
	if c.OnUpdate != "" {
		traits |= OnUpdateNow
	}
	primary := primaryIndex(table)
	for i, x := range table.Indexes {
		part := slices.IndexFunc(x.Parts, func(p codec.Part) bool { return p.Slot == c.Slot })
		switch {
		case part < 0:
			continue
		case i == primary:
			traits |= PrimaryKey
		case part > 0:
		case x.Kind == codec.Unique && len(x.Parts) == 1:
			traits |= UniqueKey
		default:
			traits |= MultipleKey
		}
		traits |= PartOfKey
	}
	return traits
}

// primaryIndex returns the position of the primary key, or else of the first unique key that could be it, or -1.
func primaryIndex(table *codec.Table) int {
	if !table.Keyless() {
		return 0
	}
	return slices.IndexFunc(table.Indexes, func(x codec.Index) bool {
		return x.Kind == codec.Unique && !slices.ContainsFunc(x.Parts, func(p codec.Part) bool {
			c := &table.Columns[table.ColumnAt(p.Slot)]
			return c.Nullable || c.Virtual || p.Prefix > 0
		})
	})
}
