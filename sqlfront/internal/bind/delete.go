package bind

import (
	"slices"

	"github.com/dolthub/go-mysql-server/sql"
	ast "github.com/dolthub/vitess/go/vt/sqlparser"

	"github.com/layersql/layersql/sqlfront/internal/sqlerr"
	"github.com/layersql/layersql/sqlfront/internal/write"
)

func (b *binder) delete(n *ast.Delete, ignore bool) error {
	clauses := search{n.With, n.TableExprs, n.Where, n.OrderBy, n.Limit, sql.PrivilegeType_Delete}
	if only, ok := n.TableExprs[0].(*ast.AliasedTableExpr); ok && len(n.Partitions) > 0 {
		chosen := *only
		chosen.Partitions, clauses.from = n.Partitions, ast.TableExprs{&chosen}
	}
	if err := b.searchedTables(clauses); err != nil {
		return err
	}
	sources, err := b.deletedSources(n.Targets)
	if err != nil {
		return err
	}
	statement := &write.Delete{Options: write.Options{Ignore: ignore}, Joined: b.isJoined()}
	b.Change.Statement = statement
	var targets []*base
	for _, s := range sources {
		bases := basesOf(s)
		if len(bases) == 0 {
			return errNotWritable(s, "DELETE")
		}
		if isJoin(s) {
			return errDeleteFromJoin(s)
		}
		target, err := b.target(bases[0], sql.PrivilegeType_Delete)
		if err != nil {
			return err
		}
		targets, statement.Targets = append(targets, bases[0]), append(statement.Targets, target)
	}
	return b.finishSearch(clauses, targets, nil)
}

func errDeleteFromJoin(view *source) error {
	return sqlerr.New(deleteFromJoin, "Can not delete from join view '%s.%s'", view.name.Database, view.name.Table)
}

// deletedSources finds the tables that a DELETE lists, which without a list are all.
func (b *binder) deletedSources(names ast.TableNames) (sources []*source, _ error) {
	all := b.scope.from.sources
	if len(names) == 0 {
		return all, nil
	}
	for _, name := range names {
		i := slices.IndexFunc(all, func(s *source) bool { return s.is(name) })
		if i < 0 {
			return nil, sqlerr.New(unknownTarget, "Unknown table '%s' in MULTI DELETE", name.Name.String())
		}
		// Of two tables with one name, a bare name means that of the current database.
		if local := (ast.TableName{Name: name.Name, DbQualifier: ast.NewTableIdent(b.Database)}); name.DbQualifier.IsEmpty() {
			i = max(i, slices.IndexFunc(all, func(s *source) bool { return s.is(local) }))
		}
		if slices.Contains(sources, all[i]) {
			return nil, errDuplicateAlias(name.Name.String())
		}
		sources = append(sources, all[i])
	}
	return sources, nil
}
