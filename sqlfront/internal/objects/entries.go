package objects

import (
	"fmt"

	"github.com/layersql/layersql/engine"
	"github.com/layersql/layersql/sqlfront/internal/codec"
)

// Kind is one namespace of a database's entries. Its value is stored.
type Kind[D codec.Definition] string

// The kinds of entry.
const (
	Views      Kind[codec.View]      = "view"
	Procedures Kind[codec.Procedure] = "procedure"
	Functions  Kind[codec.Procedure] = "function"
	Events     Kind[codec.Event]     = "event"
)

// Named is a definition with its name as it was written.
type Named[D codec.Definition] struct {
	Name       string
	Definition *D
}

func (k Kind[D]) key(database, name string) engine.EntryKey {
	return engine.EntryKey{Database: database, Kind: string(k), Name: name}
}

// Has reports whether a name is in use.
func (k Kind[D]) Has(c *engine.Catalog, database, name string) bool {
	_, ok := c.Entry(k.key(database, name))
	return ok
}

// Get finds one definition.
func (k Kind[D]) Get(c *engine.Catalog, database, name string) (_ Named[D], found bool, err error) {
	if !k.Has(c, database, name) {
		return Named[D]{}, false, nil
	}
	for _, entry := range c.Entries(database, string(k)) {
		if SameName(entry.Key.Name, name) {
			named, err := k.decode(entry)
			return named, err == nil, err
		}
	}
	return Named[D]{}, false, nil
}

// Names returns those of a database's definitions, in order.
func (k Kind[D]) Names(c *engine.Catalog, database string) (names []string) {
	for _, entry := range c.Entries(database, string(k)) {
		names = append(names, entry.Key.Name)
	}
	return names
}

// All returns a database's definitions in order of name.
func (k Kind[D]) All(c *engine.Catalog, database string) ([]Named[D], error) {
	entries := c.Entries(database, string(k))
	all := make([]Named[D], len(entries))
	for i, entry := range entries {
		var err error
		if all[i], err = k.decode(entry); err != nil {
			return nil, err
		}
	}
	return all, nil
}

func (k Kind[D]) decode(entry engine.Entry) (Named[D], error) {
	definition, err := codec.Unmarshal[D](entry.Value)
	if err != nil {
		err = fmt.Errorf("%s %s.%s: %w", string(k), entry.Key.Database, entry.Key.Name, err)
	}
	return Named[D]{entry.Key.Name, definition}, err
}

// Put stages a definition under a locked name.
func (k Kind[D]) Put(txn *engine.Txn, database, name string, definition *D) error {
	stored, err := codec.Marshal(definition)
	if err != nil {
		return err
	}
	return txn.PutEntry(k.key(database, name), stored)
}

// Delete stages the removal of a locked name.
func (k Kind[D]) Delete(txn *engine.Txn, database, name string) error {
	return txn.DeleteEntry(k.key(database, name))
}

// SameName reports whether the engine takes two names for the same.
func SameName(a, b string) bool {
	return engine.Name{Table: a}.Folded() == engine.Name{Table: b}.Folded()
}
