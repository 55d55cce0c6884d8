package write

import (
	"slices"
	"strings"

	"github.com/layersql/layersql/sqlfront/internal/expr"
	"github.com/layersql/layersql/sqlfront/internal/value"
)

// A column of the primary key whose default is UUID() is to LAST_INSERT_UUID() what AUTO_INCREMENT is to LAST_INSERT_ID().

// noteUUID keeps the first UUID that an insert has generated for such a column.
func (s *Insert) noteUUID(w *Writer, t *target, cells []Cell) error {
	for _, part := range t.layout.Indexes[0].Parts {
		f := t.Columns[part.Position].formula
		if f == nil || part.Generated != "" || w.result.UUID != "" || !callsUUID(f.Expr) {
			continue
		}
		generator := f.Expr
		if i := slices.Index(s.Positions, part.Position); i >= 0 && (cells[i].Expr != nil || cells[i].Type != nil) {
			generator = cells[i].Expr
		}
		if generator == nil || !callsUUID(generator) {
			continue
		}
		v, err := t.row.Value(part.Position)
		if err != nil || v.Kind() != value.KindString {
			return err
		}
		if isCall(generator, "uuid_to_bin") {
			x := expr.NewBuilder(expr.DefaultSettings, nil)
			text, err := x.Call("bin_to_uuid", append([]*expr.Expr{x.Literal(v, generator.Type)}, generator.Args[1:]...)...)
			if err == nil {
				v, err = text.Eval(&expr.Env{Params: w.env.Params})
			}
			if err != nil {
				return err
			}
		}
		w.result.UUID = strings.Clone(v.Str())
	}
	return nil
}

func isCall(e *expr.Expr, name string) bool {
	return e.Function != nil && strings.EqualFold(e.Function.Name, name)
}

func callsUUID(e *expr.Expr) bool { return isCall(e, "uuid") || slices.ContainsFunc(e.Args, callsUUID) }
