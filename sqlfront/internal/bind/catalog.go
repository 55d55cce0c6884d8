package bind

import (
	"github.com/dolthub/go-mysql-server/sql"

	"github.com/layersql/layersql/engine"
	"github.com/layersql/layersql/sqlfront/internal/codec"
	"github.com/layersql/layersql/sqlfront/internal/expr"
	"github.com/layersql/layersql/sqlfront/internal/logical"
	"github.com/layersql/layersql/sqlfront/internal/result"
	"github.com/layersql/layersql/sqlfront/internal/rowstore"
	"github.com/layersql/layersql/sqlfront/internal/value"
)

// Catalog is all that the binder asks about the world.
type Catalog interface {
	// Source finds what a name stands for, as a read with this lock sees it. It fails if there is nothing.
	Source(name engine.Name, lock rowstore.Lock) (Source, error)
	// Past finds the table that had a name at a point in history. The builder made the point, which reads no column.
	Past(name engine.Name, point *expr.Expr, builder *expr.Builder) (rowstore.Table, error)
	// Authorize fails unless the account has a privilege.
	Authorize(Privilege) error
	// UserVariable returns the type of the value that @name has now.
	UserVariable(name string) value.Type
	// SystemVariable returns the type of @@name. The scope is "global", "session" or empty.
	SystemVariable(name, scope string) (value.Type, error)
}

// Source is a table, a view or a virtual table: exactly one is set.
type Source struct {
	Table   *rowstore.Table
	View    *codec.View
	Virtual *Virtual
}

// Virtual is a table that is computed when it is read, such as those of information_schema.
type Virtual struct {
	Name    engine.Name
	Columns []VirtualColumn
	// IsView says that MySQL has a view for it, whose columns name the results that show them.
	IsView bool
	// Rows serves every connection. It finds the session in the environment.
	Rows ListFunc
}

// NewVirtual returns a virtual table with the columns of a result.
func NewVirtual(name engine.Name, columns []result.Column, rows ListFunc) *Virtual {
	v := &Virtual{Name: name, Rows: rows}
	for _, c := range columns {
		v.Columns = append(v.Columns, VirtualColumn{Name: c.Name, Type: c.Type, Nullable: c.Nullable})
	}
	return v
}

// VirtualColumn is one column of a Virtual.
type VirtualColumn struct {
	Name     string
	Type     value.Type
	Nullable bool
}

// Privilege is one right that a statement needs.
type Privilege struct {
	Type sql.PrivilegeType
	On   engine.Name // a table or a view, or for EXECUTE a function
	// View is the outermost view through which the statement reaches On, if there is one.
	View engine.Name
	// AsDefiner says that Definer needs it, not the session. That is the clause as the parser spells it.
	AsDefiner bool
	Definer   string
}

// Dependency is a name, and what it stood for when the statement was bound.
type Dependency struct {
	Name engine.Name
	Source
	Lock  rowstore.Lock
	Alias string
	// Direct says that the statement's own text names it, and not a view.
	Direct bool
	// Written says that the statement changes its rows, or locks them for update.
	Written bool
}

// UserVariable is a user variable, and the type for which the statement was bound.
type UserVariable struct {
	Name string
	Type value.Type
}

// Variables resolves the variables of the stored program that a statement is part of.
type Variables interface {
	// Resolve returns a variable's place among the parameters. The qualifier is empty, or such as NEW.
	Resolve(qualifier, name string) (index int, ok bool)
}

// ListFunc returns a computed table's rows. It may leave out those that fail one of the equalities.
type ListFunc func(env *expr.Env, wanted []logical.Equality) ([][]value.Value, error)

func (list ListFunc) each(env *expr.Env, wanted []logical.Equality, emit func([]value.Value) error) error {
	rows, err := list(env, wanted)
	for i := 0; i < len(rows) && err == nil; i++ {
		err = emit(rows[i])
	}
	return err
}
