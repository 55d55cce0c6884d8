package dictionary

import (
	"github.com/dolthub/go-mysql-server/sql"

	"github.com/layersql/layersql/sqlfront/internal/value"
)

// characterSetsTable lists the sets that a column can have.
var characterSetsTable = &table{columns{
	identifier("CHARACTER_SET_NAME"), identifier("DEFAULT_COLLATE_NAME"), varchar("DESCRIPTION", 2048), ordinal("MAXLEN"),
}, func(*Source, filter) (rows []row, _ error) {
	all := sql.NewCharacterSetsIterator()
	for set, ok := all.Next(); ok; set, ok = all.Next() {
		if value.IsConvertible(set.ID) {
			rows = append(rows, row{text(set.Name), text(set.DefaultCollation.Name()), text(set.Description), unsigned(int(set.MaxLength))})
		}
	}
	return rows, nil
}}
