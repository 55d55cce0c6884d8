package variables

import (
	"maps"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/dolthub/go-mysql-server/sql"
)

// Globals are one instance's global values. Reads take no lock.
type Globals struct {
	// Follows, unless nil, reports whether the node is a follower. One shows read_only
	// and super_read_only as on, which is how proxies and drivers find the writer.
	Follows func() bool

	writing sync.Mutex
	current atomic.Pointer[generation]
}

var followersFlags = []string{"read_only", "super_read_only"}

// generation is an immutable set of global values.
type generation struct {
	values map[string]any
	limits Limits
}

// Limits are the global values that statements consult, decoded.
type Limits struct {
	Connections        int64
	PreparedStatements int64
	QueryMemory        int64
	SortSpace          int64
	ReadOnly           bool // only administrators write
	SuperReadOnly      bool // nobody writes
	RunEvents          bool
	LocalFiles         bool // LOAD DATA LOCAL
}

// NewGlobals returns every variable at its default.
func NewGlobals() *Globals {
	g := &Globals{}
	g.publish(known().defaults)
	return g
}

func (g *Globals) publish(values map[string]any) {
	g.current.Store(&generation{values: values, limits: Limits{
		Connections:        integer(values["max_connections"]),
		PreparedStatements: integer(values["max_prepared_stmt_count"]),
		QueryMemory:        integer(values[QueryMemory]),
		SortSpace:          integer(values[SortSpace]),
		ReadOnly:           integer(values["read_only"]) != 0,
		SuperReadOnly:      integer(values["super_read_only"]) != 0,
		RunEvents:          values["event_scheduler"] == "ON",
		LocalFiles:         integer(values["local_infile"]) != 0,
	}})
}

// Store makes a checked SET GLOBAL take effect.
func (g *Globals) Store(a Assignment) {
	g.writing.Lock()
	defer g.writing.Unlock()
	values := maps.Clone(g.current.Load().values)
	for _, each := range a.withCompanion() {
		values[each.Name] = each.Value
	}
	g.publish(values)
}

// Limits returns the current limits. The caller must not change them.
func (g *Globals) Limits() *Limits { return &g.current.Load().limits }

// Get returns one value.
func (g *Globals) Get(name string) (any, error) {
	name, definition, err := lookUp(name)
	if err != nil {
		return nil, err
	}
	if definition.ValueFunction != nil {
		return definition.ValueFunction()
	}
	if slices.Contains(followersFlags, name) && g.Follows != nil && g.Follows() {
		return int8(1), nil
	}
	return g.current.Load().values[name], nil
}

// All returns a copy of the values that have a global scope.
func (g *Globals) All() map[string]any {
	all := maps.Clone(g.current.Load().values)
	maps.DeleteFunc(all, func(name string, _ any) bool { return known().definitions[name].Scope.IsSessionOnly() })
	for _, name := range followersFlags {
		all[name], _ = g.Get(name) // The name is known.
	}
	return all
}

// Configure sets a value on the host program's behalf, even one that SQL may only read.
func (g *Globals) Configure(name string, value any) error {
	name, definition, err := lookUp(name)
	if err != nil {
		return err
	}
	if value, _, err = definition.Type.Convert(sql.NewEmptyContext(), value); err != nil {
		return err
	}
	g.Store(Assignment{Name: name, Value: readable(definition, value)})
	return nil
}

// Default returns the value that SET GLOBAL name = DEFAULT restores.
func Default(name string) (any, error) {
	name, _, err := lookUp(name)
	return known().defaults[name], err
}
