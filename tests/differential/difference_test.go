package differential

import (
	"fmt"
	"slices"
	"strings"
)

// aspect is a way in which two answers can differ.
type aspect string

const (
	inError    aspect = "error"
	inRows     aspect = "rows"
	inTypes    aspect = "column types"
	inWarnings aspect = "warnings"
)

// difference is the answer under test, beside the one that it should equal.
type difference struct {
	aspect    aspect
	got, want answer
}

// compare returns nil if the answers agree. sameType judges one column.
func compare(got, want answer, sameType func(got, want column) bool) *difference {
	switch {
	case got.number != want.number:
		return &difference{inError, got, want}
	case !slices.Equal(got.rows, want.rows):
		return &difference{inRows, got, want}
	case !slices.EqualFunc(got.columns, want.columns, sameType),
		slices.ContainsFunc(got.columns, func(c column) bool { return c.hasNull && !c.nullable }):
		return &difference{inTypes, got, want}
	case !slices.Equal(got.warnings, want.warnings):
		return &difference{inWarnings, got, want}
	}
	return nil
}

func identical(got, want column) bool { return got.String() == want.String() }
func anyType(_, _ column) bool        { return true }

// sameFamily is for results that MySQL may store on the way, which changes the
// width of their types and whether they are nullable.
func sameFamily(got, want column) bool {
	family := func(c column) string {
		for _, name := range []string{"INT", "CHAR", "TEXT", "ENUM"} {
			if strings.HasSuffix(c.typeName, name) {
				return map[bool]string{true: "integer", false: "string"}[name == "INT"]
			}
		}
		return c.typeName
	}
	return family(got) == family(want) && got.scale == want.scale
}

// resembles reports whether a simpler case still shows the same fault.
func (d *difference) resembles(other *difference) bool {
	return other != nil && d.aspect == other.aspect && d.got.number == other.got.number && d.want.number == other.want.number
}

// symptom is the same for differences that are likely to have one cause.
func (d *difference) symptom() string {
	switch d.aspect {
	case inError:
		return fmt.Sprint(d.got.number, d.want.number)
	case inTypes:
		for i, c := range d.got.columns {
			if i < len(d.want.columns) && !identical(c, d.want.columns[i]) {
				return fmt.Sprint(c, d.want.columns[i])
			}
		}
	}
	return d.String()
}

func (d *difference) String() string {
	return fmt.Sprintf("-- %s: %s\n-- %s: %s", d.got.from, d.describe(d.got, d.want), d.want.from, d.describe(d.want, d.got))
}

func (d *difference) describe(a, other answer) string {
	switch {
	case a.number != 0 && d.aspect == inError:
		return fmt.Sprintf("error %d: %.200s", a.number, a.message)
	case d.aspect == inTypes:
		return fmt.Sprint(a.columns)
	case d.aspect == inWarnings:
		return fmt.Sprint("warnings ", a.warnings)
	}
	// These are the rows that other lacks, or all if they differ only in order.
	own := slices.Clone(a.rows)
	for _, row := range other.rows {
		if i := slices.Index(own, row); i >= 0 {
			own = slices.Delete(own, i, i+1)
		}
	}
	if len(own) == 0 && len(a.rows) == len(other.rows) {
		own = a.rows
	}
	return fmt.Sprintf("%d rows: %.600s", len(a.rows), strings.Join(own[:min(len(own), 6)], "; "))
}
