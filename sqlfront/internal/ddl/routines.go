package ddl

import (
	"cmp"

	"github.com/dolthub/go-mysql-server/sql"
	ast "github.com/dolthub/vitess/go/vt/sqlparser"

	"github.com/layersql/layersql/engine"
	"github.com/layersql/layersql/sqlfront/internal/accounts"
	"github.com/layersql/layersql/sqlfront/internal/codec"
	"github.com/layersql/layersql/sqlfront/internal/objects"
	"github.com/layersql/layersql/sqlfront/internal/routine"
	"github.com/layersql/layersql/sqlfront/internal/sqlerr"
	"github.com/layersql/layersql/sqlfront/internal/syntax"
)

// lockProgram keeps other DDL off the name of a stored program.
func (r *run) lockProgram(kind syntax.ProgramKind, name engine.Name) error {
	return r.Txn.LockName(r.ctx, objects.ProgramLock(kind, name))
}

// claimProgram is lockProgram for a name that is to be defined.
func (r *run) claimProgram(kind syntax.ProgramKind, name engine.Name) error {
	if err := checkName(name.Table, wrongRoutineName, "routine"); err != nil {
		return err
	}
	if err := r.lockProgram(kind, name); err != nil {
		return err
	}
	if _, ok := r.catalog().Database(name.Database); !ok {
		return errNoDatabase(name.Database)
	}
	return nil
}

func (r *run) programName(database, name string) (engine.Name, error) {
	return r.nameOf(ast.TableName{DbQualifier: ast.NewTableIdent(database), Name: ast.NewTableIdent(name)})
}

// excuse turns a fault into a note, if the statement said IF EXISTS or IF NOT EXISTS.
func (r *run) excuse(lenient bool, fault error) error {
	if !lenient {
		return fault
	}
	r.note(fault)
	return nil
}

// compile refuses a routine or an event whose body could never run.
func (r *run) compile(name engine.Name) error {
	_, err := routine.Compile(r.statement.Program, name.String(), r.Settings.Collation)
	return err
}

func (r *run) createRoutine(s *ast.DDL) error {
	kind, given := r.statement.Program.Kind, s.ProcedureSpec.ProcName
	name, err := r.programName(given.Qualifier.String(), given.Name.String())
	if err != nil {
		return err
	}
	if err := r.require(engine.Name{Database: name.Database}, sql.PrivilegeType_CreateRoutine); err != nil {
		return err
	}
	text, err := r.Accounts.Sign(r.ctx, r.statement)
	if err = cmp.Or(err, r.compile(name)); err != nil {
		return err
	}
	if err := r.claimProgram(kind, name); err != nil {
		return err
	}
	if objects.Routines(kind).Has(r.catalog(), name.Database, name.Table) {
		return r.excuse(r.statement.IfNotExists, sqlerr.New(routineExists, "%s %s already exists", kind, name.Table))
	}
	now := r.Env.Now.UTC()
	return objects.Routines(kind).Put(r.Txn.Engine(), name.Database, name.Table, &codec.Procedure{
		Statement: codec.Text(text), SQLMode: r.variable("sql_mode"), Created: now, Modified: now,
	})
}

// lockRoutine returns a routine that the session may change. A missing one is error 1305.
func (r *run) lockRoutine(kind syntax.ProgramKind, given syntax.TableName) (engine.Name, *codec.Procedure, error) {
	name, err := r.programName(given.Database, given.Name)
	if err == nil {
		err = r.Accounts.RequireOn(r.ctx, accounts.Routine(kind, name), sql.PrivilegeType_AlterRoutine)
	}
	if err == nil {
		err = r.lockProgram(kind, name)
	}
	if err != nil {
		return name, nil, err
	}
	stored, found, err := objects.Routines(kind).Get(r.catalog(), name.Database, name.Table)
	if !found && err == nil {
		return name, nil, sqlerr.New(sqlerr.NoSuchRoutine, "%s %s does not exist", kind, name)
	}
	name.Table = stored.Name
	return name, stored.Definition, err
}

func (r *run) dropRoutine(s syntax.DropRoutine) error {
	name, _, err := r.lockRoutine(s.Kind, s.Name)
	if err != nil {
		return r.excuse(s.IfExists && sqlerr.Is(err, sqlerr.NoSuchRoutine), err)
	}
	return objects.Routines(s.Kind).Delete(r.Txn.Engine(), name.Database, name.Table)
}

func (r *run) alterRoutine(s syntax.AlterRoutine) error {
	name, definition, err := r.lockRoutine(s.Kind, s.Name)
	if err != nil {
		return err
	}
	stored, err := objects.Parse(definition.Statement, definition.SQLMode)
	if err != nil {
		return err
	}
	program := stored.Program
	traits := program.Traits
	traits.DataAccess = cmp.Or(s.Traits.DataAccess, traits.DataAccess)
	traits.Security = cmp.Or(s.Traits.Security, traits.Security)
	traits.Comment = cmp.Or(s.Traits.Comment, traits.Comment)
	if definer, _ := accounts.DefinerOf(stored.AST); traits.Security == "DEFINER" && program.Traits.Security == "INVOKER" {
		// Otherwise ALTER ROUTINE would be enough to run a body as another account.
		if _, err := r.Accounts.DefinerFor(r.ctx, definer.Quoted()); err != nil {
			return err
		}
	}
	definition.Statement = codec.Text(stored.Text[:program.SignatureEnd] + "\n" + traits.String() + stored.Text[program.BodyStart:])
	definition.Modified = r.Env.Now.UTC()
	return objects.Routines(s.Kind).Put(r.Txn.Engine(), name.Database, name.Table, definition)
}
