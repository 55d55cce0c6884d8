package dictionary

import (
	"cmp"
	"slices"
	"strings"

	"github.com/layersql/layersql/sqlfront/internal/codec"
	"github.com/layersql/layersql/sqlfront/internal/objects"
	"github.com/layersql/layersql/sqlfront/internal/value"
)

var statisticsColumns = slices.Concat(ofTable, columns{
	integer("NON_UNIQUE"), identifier("INDEX_SCHEMA"), optional(identifier("INDEX_NAME")), ordinal("SEQ_IN_INDEX"),
	optional(identifier("COLUMN_NAME")), optional(varchar("COLLATION", 1)), optional(bigint("CARDINALITY")), optional(bigint("SUB_PART")),
	optional(varchar("PACKED", 10)), varchar("NULLABLE", 3), varchar("INDEX_TYPE", 11), varchar("COMMENT", 8),
	varchar("INDEX_COMMENT", 2048), varchar("IS_VISIBLE", 3), optional(longText("EXPRESSION")),
})

// information_schema lists a table's indexes by name, and SHOW INDEX in the table's order.
var (
	statisticsTable = perRelation(baseTable, statisticsColumns, func(s *Source, r *relation) ([]row, error) {
		return s.indexParts(r, r.indexesByName())
	})
	indexesInOrder = perRelation(baseTable, statisticsColumns, func(s *Source, r *relation) ([]row, error) {
		return s.indexParts(r, r.Indexes)
	})
)

func (r *relation) indexesByName() []codec.Index {
	return slices.SortedFunc(slices.Values(r.Indexes), func(a, b codec.Index) int {
		return strings.Compare(strings.ToLower(a.Name), strings.ToLower(b.Name))
	})
}

func (s *Source) indexParts(r *relation, indexes []codec.Index) (rows []row, _ error) {
	for _, x := range indexes {
		kind := map[codec.IndexKind]string{codec.FullText: "FULLTEXT", codec.Spatial: "SPATIAL"}[x.Kind]
		distinct, err := s.cardinalities(r, &x)
		if err != nil {
			return nil, err
		}
		for i, p := range x.Parts {
			c := &r.Columns[r.ColumnAt(p.Slot)]
			name, expression, order, prefix := text(c.Name), null, either(p.Descending, "D", "A"), null
			if c.Functional {
				name, expression = null, text(escaped(bare(c.Generated)))
			}
			switch {
			case x.Kind == codec.FullText:
				order = null
			case x.Kind == codec.Spatial:
				prefix = value.Int(boundingBoxSize)
			case p.Prefix > 0:
				prefix = value.Int(int64(p.Prefix))
			}
			rows = append(rows, r.identity(
				value.Bool(!x.IsUnique()), text(r.name.Database), text(x.Name), unsigned(i+1), name, order, value.Int(distinct[i]), prefix,
				null, either(c.Nullable, "YES", ""), text(cmp.Or(kind, "BTREE")), empty, text(x.Comment), yesOrNo(!x.Invisible), expression,
			))
		}
	}
	return rows, nil
}

// boundingBoxSize is what MySQL reports as the prefix of a spatial index.
const boundingBoxSize = 32

// ofConstraint are the columns that start the tables of constraints, and relation.constraint their values.
var ofConstraint = columns{identifier("CONSTRAINT_CATALOG"), identifier("CONSTRAINT_SCHEMA"), optional(identifier("CONSTRAINT_NAME"))}

func (r *relation) constraint(name string, more ...value.Value) row {
	return append(row{catalog, text(r.name.Database), text(name)}, more...)
}

var tableConstraintsTable = perRelation(baseTable, slices.Concat(ofConstraint, columns{
	identifier("TABLE_SCHEMA"), identifier("TABLE_NAME"), varchar("CONSTRAINT_TYPE", 11), varchar("ENFORCED", 3),
}), func(_ *Source, r *relation) (rows []row, _ error) {
	add := func(name string, kind value.Value, enforced bool) {
		rows = append(rows, r.constraint(name, text(r.name.Database), text(r.name.Table), kind, yesOrNo(enforced)))
	}
	for _, x := range r.indexesByName() {
		if x.IsUnique() && len(x.Parts) > 0 {
			add(x.Name, either(x.Kind == codec.Primary, "PRIMARY KEY", "UNIQUE"), true)
		}
	}
	for _, key := range r.ForeignKeys {
		add(key.Name, text("FOREIGN KEY"), true)
	}
	for _, c := range r.Checks {
		add(c.Name, text("CHECK"), c.Enforced)
	}
	return rows, nil
})

var constraintsExtensionsTable = perRelation(baseTable, slices.Concat(ofConstraint, columns{identifier("TABLE_NAME")}, attributes),
	func(_ *Source, r *relation) (rows []row, _ error) {
		for _, x := range r.indexesByName() {
			if len(x.Parts) > 0 {
				rows = append(rows, r.constraint(x.Name, text(r.name.Table), null, null))
			}
		}
		return rows, nil
	})

var checkConstraintsTable = perRelation(baseTable, slices.Concat(ofConstraint, columns{longText("CHECK_CLAUSE")}),
	func(_ *Source, r *relation) (rows []row, _ error) {
		for _, c := range r.Checks {
			rows = append(rows, r.constraint(c.Name, text(escaped(c.Expression))))
		}
		return rows, nil
	})

var keyColumnUsageTable = perRelation(baseTable, slices.Concat(ofConstraint, ofTable, columns{
	optional(identifier("COLUMN_NAME")), ordinal("ORDINAL_POSITION"), optional(ordinal("POSITION_IN_UNIQUE_CONSTRAINT")),
	optional(identifier("REFERENCED_TABLE_SCHEMA")), optional(identifier("REFERENCED_TABLE_NAME")),
	optional(identifier("REFERENCED_COLUMN_NAME")),
}), func(_ *Source, r *relation) (rows []row, _ error) {
	for _, x := range r.indexesByName() {
		for i, p := range x.Parts {
			if c := &r.Columns[r.ColumnAt(p.Slot)]; x.IsUnique() && !c.Functional {
				rows = append(rows, r.constraint(x.Name, r.identity(text(c.Name), unsigned(i+1), null, null, null, null)...))
			}
		}
	}
	for _, reference := range objects.References(r.name, r.Table) {
		key := reference.Key
		for i, name := range reference.Columns {
			rows = append(rows, r.constraint(key.Name, r.identity(
				text(name), unsigned(i+1), unsigned(i+1), text(key.ParentDatabase), text(key.ParentTable), text(key.ParentColumns[i]),
			)...))
		}
	}
	return rows, nil
})

var referentialConstraintsTable = perRelation(baseTable, slices.Concat(ofConstraint, columns{
	identifier("UNIQUE_CONSTRAINT_CATALOG"), identifier("UNIQUE_CONSTRAINT_SCHEMA"), optional(identifier("UNIQUE_CONSTRAINT_NAME")),
	varchar("MATCH_OPTION", 7), varchar("UPDATE_RULE", 11), varchar("DELETE_RULE", 11),
	identifier("TABLE_NAME"), identifier("REFERENCED_TABLE_NAME"),
}), func(s *Source, r *relation) (rows []row, _ error) {
	for _, key := range r.ForeignKeys {
		index, err := s.parentIndex(&key)
		if err != nil {
			return nil, err
		}
		rows = append(rows, r.constraint(key.Name, catalog, text(key.ParentDatabase), textOrNull(index), text("NONE"),
			text(cmp.Or(key.OnUpdate, "NO ACTION")), text(cmp.Or(key.OnDelete, "NO ACTION")), text(r.name.Table), text(key.ParentTable)))
	}
	return rows, nil
})

// parentIndex names the index that a foreign key searches, if that exists and is unique.
func (s *Source) parentIndex(key *codec.ForeignKey) (string, error) {
	stored, found := s.Catalog.Table(objects.Parent(key))
	if !found {
		return "", nil
	}
	parent, err := codec.Unmarshal[codec.Table](stored.Definition())
	if err != nil {
		return "", err
	}
	var slots []codec.Slot
	for _, name := range key.ParentColumns {
		if position := parent.ColumnNamed(name); position >= 0 {
			slots = append(slots, parent.Columns[position].Slot)
		}
	}
	if i := parent.IndexLeadingWith(slots); i >= 0 && parent.Indexes[i].Kind != codec.Plain {
		return parent.Indexes[i].Name, nil
	}
	return "", nil
}
