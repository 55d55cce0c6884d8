package dictionary

import (
	"fmt"
	"slices"
	"strings"

	"github.com/layersql/layersql/sqlfront/internal/codec"
	"github.com/layersql/layersql/sqlfront/internal/syntax"
)

var partitionsTable = perRelation(baseTable, slices.Concat(ofTable,
	columns{
		optional(identifier("PARTITION_NAME")), optional(identifier("SUBPARTITION_NAME")),
		optional(ordinal("PARTITION_ORDINAL_POSITION")), optional(ordinal("SUBPARTITION_ORDINAL_POSITION")),
		optional(varchar("SECONDARY_LOAD", 1)), optional(varchar("PARTITION_METHOD", 13)), optional(varchar("SUBPARTITION_METHOD", 13)),
		optional(varchar("PARTITION_EXPRESSION", 2048)), optional(varchar("SUBPARTITION_EXPRESSION", 2048)),
		optional(longText("PARTITION_DESCRIPTION")),
	},
	sizes, times,
	columns{
		optional(bigint("CHECKSUM")), longText("PARTITION_COMMENT"), optional(varchar("NODEGROUP", 256)),
		optional(varchar("TABLESPACE_NAME", 268)),
	},
), func(s *Source, r *relation) (rows []row, _ error) {
	p := r.Partitioning
	if p == nil {
		measured, err := s.sizesOf(r, 1)
		return []row{slices.Concat(r.identity(), make(row, 10), measured, make(row, len(times)), row{null, empty, empty, null})}, err
	}
	measured, err := s.sizesOf(r, len(p.Partitions))
	method := words{}
	method.addIf(p.Linear, "LINEAR")
	method = append(method, p.Method)
	method.addIf(p.ByColumns(), "COLUMNS")
	for i, each := range p.Partitions {
		rows = append(rows, slices.Concat(
			r.identity(text(each.Name), null, unsigned(i+1), null, text("0"), text(method.String()), null),
			row{textOrNull(partitionOperand(p)), null, textOrNull(boundsOf(&each))},
			measured, make(row, len(times)), row{null, text(each.Comment), text("default"), null},
		))
	}
	return rows, err
})

func partitionOperand(p *codec.Partitioning) string {
	if p.Expression != "" {
		return respelled(p.Expression)
	}
	return syntax.QuoteNames(p.Columns, ",")
}

func boundsOf(p *codec.Partition) string {
	rows := make([]string, len(p.In))
	for i, values := range p.In {
		if rows[i] = joinTexts(values); len(values) > 1 {
			rows[i] = "(" + rows[i] + ")"
		}
	}
	return joinTexts(p.Below) + strings.Join(rows, ",")
}

func joinTexts(texts []codec.Text) string {
	list := make([]string, len(texts))
	for i, each := range texts {
		list[i] = string(each)
	}
	return strings.Join(list, ",")
}

// partitionClause ends SHOW CREATE TABLE.
func partitionClause(p *codec.Partitioning) string {
	if p == nil {
		return ""
	}
	head := words{"\n/*!50100 PARTITION BY"}
	head.addIf(p.Linear, "LINEAR")
	head = append(head, p.Method, "("+partitionOperand(p)+")")
	if p.ByColumns() {
		head = words{"\n/*!50500 PARTITION BY", p.Method, " COLUMNS(" + partitionOperand(p) + ")"}
	}
	if p.Counted {
		return fmt.Sprintf("%s\nPARTITIONS %d */", head, len(p.Partitions))
	}
	list := make([]string, len(p.Partitions))
	for i, each := range p.Partitions {
		w := words{"PARTITION", syntax.QuoteName(each.Name)}
		switch bounds := boundsOf(&each); {
		case bounds == codec.MaxValue && !p.ByColumns():
			w = append(w, "VALUES LESS THAN", bounds)
		case each.Below != nil:
			w = append(w, "VALUES LESS THAN", "("+bounds+")")
		case each.In != nil:
			w = append(w, "VALUES IN", "("+bounds+")")
		}
		w.addIf(each.Comment != "", "COMMENT =", syntax.QuoteText(string(each.Comment)))
		list[i] = w.String() + " ENGINE = InnoDB"
	}
	return fmt.Sprintf("%s\n(%s) */", head, strings.Join(list, ",\n "))
}
