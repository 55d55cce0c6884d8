package catalog

import (
	"github.com/dolthub/go-mysql-server/sql"

	"github.com/layersql/layersql/sqlfront/internal/codec"
	"github.com/layersql/layersql/sqlfront/internal/objects"
)

func (d *database) CreateView(ctx *sql.Context, name, query, statement string) error {
	if err := d.lockObject(ctx, "", name); err != nil {
		return err
	}
	if objects.Views.Has(newest(ctx), d.Name(), name) {
		return sql.ErrExistingView.New(d.Name(), name)
	}
	if _, ok := newest(ctx).Table(d.nameOf(name)); ok {
		return sql.ErrTableAlreadyExists.New(name)
	}
	return objects.Views.Put(txnOf(ctx).Engine(), d.Name(), name, &codec.View{
		Query: codec.Text(query), Statement: codec.Text(statement), SQLMode: sqlMode(ctx),
	})
}

func (d *database) DropView(ctx *sql.Context, name string) error {
	if err := d.lockObject(ctx, "", name); err != nil {
		return err
	}
	if !objects.Views.Has(newest(ctx), d.Name(), name) {
		return sql.ErrViewDoesNotExist.New(d.Name(), name)
	}
	return objects.Views.Delete(txnOf(ctx).Engine(), d.Name(), name)
}

func (d *database) GetViewDefinition(ctx *sql.Context, name string) (sql.ViewDefinition, bool, error) {
	view, found, err := objects.Views.Get(newest(ctx), d.Name(), name)
	if !found || txnOf(ctx).HasTemporary(d.nameOf(name)) {
		return sql.ViewDefinition{}, false, err
	}
	return viewDefinition(view), true, nil
}

func (d *database) AllViews(ctx *sql.Context) ([]sql.ViewDefinition, error) {
	views, err := objects.Views.All(newest(ctx), d.Name())
	return convertAll(views, err, viewDefinition)
}

func viewDefinition(view objects.Named[codec.View]) sql.ViewDefinition {
	v := view.Definition
	return sql.ViewDefinition{Name: view.Name, TextDefinition: string(v.Query), CreateViewStatement: string(v.Statement), SqlMode: v.SQLMode}
}
