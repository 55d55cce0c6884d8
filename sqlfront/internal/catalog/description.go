package catalog

import (
	"slices"

	"github.com/dolthub/go-mysql-server/sql"

	"github.com/layersql/layersql/engine"
	"github.com/layersql/layersql/sqlfront/internal/codec"
	"github.com/layersql/layersql/sqlfront/internal/rowstore"
)

// description is a definition in the library's terms. It is kept with the table's
// handle and shared by all connections, so nothing in it may be changed.
type description struct {
	name      engine.Name
	schema    sql.PrimaryKeySchema
	collation sql.CollationID
	indexes   []sql.Index
	checks    []sql.CheckDefinition
}

func describe(stored rowstore.Table) (*description, error) {
	if known, ok := stored.Description.Load().(*description); ok && known.name == stored.Name() {
		return known, nil
	}
	collation, err := sql.ParseCollation("", stored.Definition.Collation, false)
	if err != nil {
		return nil, err
	}
	d := &description{name: stored.Name(), collation: collation}
	schema, key := make(sql.Schema, len(stored.Columns)), []int{}
	for i, column := range stored.Columns {
		schema[i] = describeColumn(d.name, column)
	}
	for _, part := range stored.Indexes[0].Parts {
		schema[part.Position].PrimaryKey, key = true, append(key, part.Position)
	}
	d.schema = sql.PrimaryKeySchema{Schema: schema, PkOrdinals: key}
	for _, x := range stored.Indexes {
		if len(x.Parts) > 0 {
			d.indexes = append(d.indexes, &index{d.name, stored.Layout, x})
		}
	}
	for _, check := range stored.Definition.Checks {
		d.checks = append(d.checks, sql.CheckDefinition{Name: check.Name, CheckExpression: string(check.Expression), Enforced: check.Enforced})
	}
	d.checks = slices.Clip(d.checks)
	stored.Description.Store(d)
	return d, nil
}

func describeColumn(table engine.Name, c rowstore.Column) *sql.Column {
	return &sql.Column{
		Name: c.Name, Source: table.Table, DatabaseSource: table.Database, Type: c.Codec.Type(),
		Nullable: c.Nullable, AutoIncrement: c.AutoIncrement, Virtual: c.Virtual, HiddenSystem: c.Functional,
		Default: unresolved(c.Default), OnUpdate: unresolved(c.OnUpdate), Generated: unresolved(c.Generated),
		Comment: string(c.Comment), Extra: c.Type.Bounds().String(),
	}
}

// unresolved leaves an expression for each statement to bind for itself.
func unresolved(text codec.Text) *sql.ColumnDefaultValue {
	if text == "" {
		return nil
	}
	return sql.NewUnresolvedColumnDefaultValue(string(text))
}
