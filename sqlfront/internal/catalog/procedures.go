package catalog

import (
	"github.com/dolthub/go-mysql-server/sql"

	"github.com/layersql/layersql/sqlfront/internal/codec"
	"github.com/layersql/layersql/sqlfront/internal/objects"
)

const procedureLock = "\x00procedure "

func (d *database) SaveStoredProcedure(ctx *sql.Context, p sql.StoredProcedureDetails) error {
	if err := d.lockObject(ctx, procedureLock, p.Name); err != nil {
		return err
	}
	if objects.Procedures.Has(newest(ctx), d.Name(), p.Name) {
		return sql.ErrStoredProcedureAlreadyExists.New(p.Name)
	}
	return objects.Procedures.Put(txnOf(ctx).Engine(), d.Name(), p.Name, &codec.Procedure{
		Statement: codec.Text(p.CreateStatement), SQLMode: sqlMode(ctx), Created: p.CreatedAt.UTC(), Modified: p.ModifiedAt.UTC(),
	})
}

func (d *database) DropStoredProcedure(ctx *sql.Context, name string) error {
	if err := d.lockObject(ctx, procedureLock, name); err != nil {
		return err
	}
	if !objects.Procedures.Has(newest(ctx), d.Name(), name) {
		return sql.ErrStoredProcedureDoesNotExist.New(name)
	}
	return objects.Procedures.Delete(txnOf(ctx).Engine(), d.Name(), name)
}

func (d *database) GetStoredProcedure(ctx *sql.Context, name string) (sql.StoredProcedureDetails, bool, error) {
	procedure, found, err := objects.Procedures.Get(newest(ctx), d.Name(), name)
	if !found {
		return sql.StoredProcedureDetails{}, false, err
	}
	return procedureDetails(procedure), true, nil
}

func (d *database) GetStoredProcedures(ctx *sql.Context) ([]sql.StoredProcedureDetails, error) {
	procedures, err := objects.Procedures.All(newest(ctx), d.Name())
	return convertAll(procedures, err, procedureDetails)
}

func procedureDetails(procedure objects.Named[codec.Procedure]) sql.StoredProcedureDetails {
	p := procedure.Definition
	return sql.StoredProcedureDetails{
		Name: procedure.Name, CreateStatement: string(p.Statement), SqlMode: p.SQLMode, CreatedAt: p.Created, ModifiedAt: p.Modified,
	}
}
