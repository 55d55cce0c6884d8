package dictionary

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/dolthub/go-mysql-server/sql"

	"github.com/layersql/layersql/sqlfront/internal/codec"
	"github.com/layersql/layersql/sqlfront/internal/objects"
	"github.com/layersql/layersql/sqlfront/internal/syntax"
	"github.com/layersql/layersql/sqlfront/internal/value"
)

// words is a piece of a definition under construction.
type words []string

func (w *words) addIf(applies bool, clause ...string) {
	if applies {
		*w = append(*w, clause...)
	}
}

func (w words) String() string { return strings.Join(w, " ") }

// createTable writes SHOW CREATE TABLE so that it restores, here and in MySQL.
func (s *Source) createTable(r *relation) string {
	var elements []string
	for i := range r.Columns {
		if c := &r.Columns[i]; !c.Functional {
			elements = append(elements, s.columnDefinition(c, r.Collation))
		}
	}
	for i := range r.Indexes {
		if x := &r.Indexes[i]; len(x.Parts) > 0 {
			elements = append(elements, indexDefinition(r.Table, x))
		}
	}
	for _, key := range objects.References(r.name, r.Table) {
		elements = append(elements, key.Definition())
	}
	for _, c := range r.Checks {
		w := words{"CONSTRAINT", syntax.QuoteName(c.Name), "CHECK", "(" + respelled(c.Expression) + ")"}
		w.addIf(!c.Enforced, "/*!80016 NOT ENFORCED */")
		elements = append(elements, w.String())
	}
	head := words{"CREATE"}
	head.addIf(r.temporary, "TEMPORARY")
	return fmt.Sprintf("%s TABLE %s (\n  %s\n) %s%s",
		head, syntax.QuoteName(r.name.Table), strings.Join(elements, ",\n  "), tableOptions(r), partitionClause(r.Partitioning))
}

func (s *Source) columnDefinition(c *codec.Column, tableCollation string) string {
	t := typeOf(c)
	w := words{syntax.QuoteName(c.Name), t.String()}
	if id := t.Collation; hasCollation(t) {
		differs := id.Name() != tableCollation
		w.addIf(differs, "CHARACTER SET", id.CharacterSet().Name())
		w.addIf(differs || id != id.CharacterSet().DefaultCollation() && id != sql.Collation_utf8mb4_0900_ai_ci, "COLLATE", id.Name())
	}
	w.addIf(c.Generated != "", "GENERATED ALWAYS AS", "("+respelled(bare(c.Generated))+")", storageOf(c))
	w.addIf(!c.Nullable, "NOT NULL")
	w.addIf(c.Nullable && c.Type.Name == "timestamp", "NULL")
	if c.Type.SRID != nil {
		w = append(w, fmt.Sprintf("/*!80003 SRID %d */", *c.Type.SRID))
	}
	given := s.defaultClause(c)
	w.addIf(given != "", "DEFAULT", given)
	w.addIf(c.OnUpdate != "", "ON UPDATE", strings.ToUpper(string(c.OnUpdate)))
	w.addIf(c.AutoIncrement, "AUTO_INCREMENT")
	w.addIf(c.Invisible, "/*!80023 INVISIBLE */")
	w.addIf(c.Comment != "", "COMMENT", syntax.QuoteText(string(c.Comment)))
	return w.String()
}

func storageOf(c *codec.Column) string {
	if c.Virtual {
		return "VIRTUAL"
	}
	return "STORED"
}

func (s *Source) defaultClause(c *codec.Column) string {
	literal, isLiteral := s.literalDefault(c)
	switch {
	case isLiteral && c.Type.Name == "bit":
		return literal
	case isLiteral && typeOf(c).Base == value.Text: // MySQL takes it only as an expression.
		return "(" + respelled(c.Default) + ")"
	case isLiteral && !utf8.ValidString(literal):
		return fmt.Sprintf("0x%X", literal)
	case isLiteral:
		return syntax.QuoteText(literal)
	case codec.IsComputed(c.Default) && bare(c.Default) != c.Default:
		return "(" + respelled(bare(c.Default)) + ")"
	case codec.IsComputed(c.Default):
		return string(c.Default)
	case c.Nullable && c.Generated == "" && typeOf(c).Base != value.Text:
		return "NULL"
	}
	return ""
}

var indexWords = map[codec.IndexKind]string{
	codec.Unique: "UNIQUE KEY", codec.Plain: "KEY", codec.FullText: "FULLTEXT KEY", codec.Spatial: "SPATIAL KEY",
	codec.MultiValued: "KEY",
}

func indexDefinition(t *codec.Table, x *codec.Index) string {
	parts := make([]string, len(x.Parts))
	for i, p := range x.Parts {
		c := &t.Columns[t.ColumnAt(p.Slot)]
		parts[i] = syntax.QuoteName(c.Name)
		if c.Functional {
			parts[i] = "(" + respelled(bare(c.Generated)) + ")"
		}
		if p.Prefix > 0 {
			parts[i] += fmt.Sprintf("(%d)", p.Prefix)
		}
		if p.Descending {
			parts[i] += " DESC"
		}
	}
	w := words{indexWords[x.Kind], syntax.QuoteName(x.Name)}
	if x.Kind == codec.Primary {
		w = words{"PRIMARY KEY"}
	}
	w = append(w, "("+strings.Join(parts, ",")+")")
	w.addIf(x.Comment != "", "COMMENT", syntax.QuoteText(string(x.Comment)))
	w.addIf(x.Invisible, "/*!80000 INVISIBLE */")
	return w.String()
}

func tableOptions(r *relation) words {
	w := words{"ENGINE=" + engineOf(r.Table)}
	next, counts := r.nextAutoIncrement()
	w.addIf(counts && next > 1, "AUTO_INCREMENT="+strconv.FormatUint(next, 10))
	if id, err := sql.ParseCollation("", r.Collation, false); err == nil {
		w = append(w, "DEFAULT CHARSET="+id.CharacterSet().Name())
		w.addIf(!isImplied(id), "COLLATE="+id.Name())
	}
	for _, option := range r.Options {
		w = append(w, option.Name+"="+option.Value)
	}
	w.addIf(r.Comment != "", "COMMENT="+syntax.QuoteText(string(r.Comment)))
	return w
}

func engineOf(t *codec.Table) string { return cmp.Or(t.Engine, codec.DefaultEngine) }

// isImplied reports whether a collation follows from its character set in every version of MySQL.
func isImplied(id sql.CollationID) bool {
	return id.CharacterSet() != sql.CharacterSet_utf8mb4 && id == id.CharacterSet().DefaultCollation()
}
