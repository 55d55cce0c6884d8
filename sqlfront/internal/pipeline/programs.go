package pipeline

import (
	"fmt"
	"sync"
	"sync/atomic"

	"github.com/dolthub/go-mysql-server/sql"

	"github.com/layersql/layersql/engine"
	"github.com/layersql/layersql/sqlfront/internal/accounts"
	"github.com/layersql/layersql/sqlfront/internal/bind"
	"github.com/layersql/layersql/sqlfront/internal/codec"
	"github.com/layersql/layersql/sqlfront/internal/objects"
	"github.com/layersql/layersql/sqlfront/internal/routine"
	"github.com/layersql/layersql/sqlfront/internal/sqlerr"
	"github.com/layersql/layersql/sqlfront/internal/syntax"
	"github.com/layersql/layersql/sqlfront/internal/value"
)

// program is a compiled stored program, with how it is to run. All connections share it.
type program struct {
	*routine.Program
	kind      syntax.ProgramKind
	name      engine.Name
	qualified string // the name as messages give it
	sqlMode   string
	definer   accounts.Definer
	asDefiner bool
}

func newProgram(compiled *routine.Program, parsed *syntax.Statement, name engine.Name, sqlMode string) *program {
	p := &program{Program: compiled, kind: parsed.Program.Kind, name: name, qualified: name.Database + "." + name.Table, sqlMode: sqlMode}
	p.definer, p.asDefiner = accounts.DefinerOf(parsed.AST)
	return p
}

// storedRoutine is a procedure or a function.
type storedRoutine struct {
	*program
	function *bind.Function // nil for a procedure

	source codec.Procedure
	// version is that of the links of a catalog in which it is known to be current.
	version atomic.Uint64
}

// keptRoutines bounds the compiled routines of a node.
const keptRoutines = 4096

// routines keeps a node's compiled procedures and functions.
type routines struct {
	mu   sync.RWMutex
	kept map[routineName]*storedRoutine
}

type routineName struct {
	kind syntax.ProgramKind
	name engine.Name // folded
}

func (r *routines) get(name routineName) *storedRoutine {
	r.mu.RLock()
	defer r.mu.RUnlock()
	return r.kept[name]
}

func (r *routines) put(name routineName, compiled *storedRoutine) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.kept == nil || len(r.kept) >= keptRoutines {
		r.kept = map[routineName]*storedRoutine{}
	}
	r.kept[name] = compiled
}

// findRoutine returns a procedure or a function as the newest catalog has it. The caller checks the privilege.
func (c *Conn) findRoutine(kind syntax.ProgramKind, name engine.Name) (*storedRoutine, error) {
	catalog := c.programCatalog()
	links, err := c.db.links.Of(catalog)
	if err != nil {
		return nil, err
	}
	key := routineName{kind, name.Folded()}
	r := c.db.routines.get(key)
	if r != nil && r.version.Load() == links.Version() {
		return r, nil
	}
	stored, found, err := objects.Routines(kind).Get(catalog, name.Database, name.Table)
	if err != nil {
		return nil, err
	}
	if !found {
		return nil, sqlerr.New(sqlerr.NoSuchRoutine, "%s %s.%s does not exist", kind, name.Database, name.Table)
	}
	if r == nil || r.source != *stored.Definition {
		if r, err = compileRoutine(catalog, engine.Name{Database: name.Database, Table: stored.Name}, stored.Definition); err != nil {
			return nil, err
		}
		c.db.routines.put(key, r)
	}
	r.version.Store(links.Version())
	return r, nil
}

func compileRoutine(catalog *engine.Catalog, name engine.Name, source *codec.Procedure) (*storedRoutine, error) {
	parsed, err := objects.Parse(source.Statement, source.SQLMode)
	if err != nil {
		return nil, fmt.Errorf("routine %s: %w", name, err)
	}
	database, collation, err := homeOf(catalog, name)
	if err != nil {
		return nil, err
	}
	name.Database = database
	compiled, err := routine.Compile(parsed.Program, name.Table, collation)
	if err != nil {
		return nil, err
	}
	r := &storedRoutine{program: newProgram(compiled, parsed, name, source.SQLMode), source: *source}
	if r.kind == syntax.Function {
		params, returns := compiled.Signature()
		traits := parsed.Program.Traits
		r.function = &bind.Function{
			Name: name, Params: len(params), Returns: returns, Call: r.callAsFunction,
			Steady: traits.Deterministic && traits.DataAccess != "MODIFIES SQL DATA",
		}
	}
	return r, nil
}

// homeOf returns a program's database as it was spelled when it was made, and the collation of the program's variables.
func homeOf(catalog *engine.Catalog, name engine.Name) (string, sql.CollationID, error) {
	database, found := catalog.Database(name.Database)
	if !found {
		return name.Database, value.DefaultCollation, nil
	}
	collation, err := objects.CollationOf(database)
	return database.Name, collation, err
}

// findFunction is how the binder finds a stored function.
func (c *Conn) findFunction(name engine.Name) (*bind.Function, error) {
	r, err := c.findRoutine(syntax.Function, name)
	if err != nil {
		return nil, err
	}
	return r.function, nil
}

// functionsCurrent reports whether the functions that a plan calls are still those of their names.
func (c *Conn) functionsCurrent(s *bind.Statement) bool {
	for _, f := range s.Functions {
		if now, _ := c.findFunction(f.Name); now != f { // Binding anew meets any error again.
			return false
		}
	}
	return true
}

// runEvent compiles and runs the body of an event.
func (c *Conn) runEvent(name engine.Name, body, sqlMode string) error {
	parsed, err := objects.Parse(codec.Text("CREATE PROCEDURE body() SQL SECURITY INVOKER "+body), sqlMode)
	if err != nil {
		return err
	}
	_, collation, err := homeOf(c.programCatalog(), name)
	if err != nil {
		return err
	}
	compiled, err := routine.Compile(parsed.Program, name.Table, collation)
	if err == nil {
		_, err = c.runProgram(newProgram(compiled, parsed, name, sqlMode), nil)
	}
	return err
}
