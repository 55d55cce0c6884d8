package syntax

import (
	"strconv"

	ast "github.com/dolthub/vitess/go/vt/sqlparser"

	"github.com/layersql/layersql/sqlfront/internal/sqlerr"
)

const tableFunctionAlias sqlerr.Code = 3667

// jsonColumn is what the parser cannot take in a column of JSON_TABLE: a character set, a
// collation, or ERROR beside another response. The parser gets a key to it in place of the path.
type jsonColumn struct {
	path, charset, collation   string
	errorOnEmpty, errorOnError bool
}

// respellJSONTable handles the JSON_TABLE at i.
func (r *reading) respellJSONTable(i int) {
	if r.text(i+1) != "(" {
		return
	}
	arguments, columns := r.inside(i+1), map[string]jsonColumn{}
	r.respellJSONColumns(span{r.find(arguments, ","), arguments.end}, columns)
	r.repairs = append(r.repairs, func(tree ast.Statement) {
		Visit(tree, func(node any) {
			if n, ok := node.(*ast.JSONTableColDef); ok {
				if c, hidden := columns[n.Opts.Path]; hidden {
					n.Type.Charset, n.Type.Collate = c.charset, c.collation
					n.Opts.Path, n.Opts.ErrorOnEmpty, n.Opts.ErrorOnError = c.path, c.errorOnEmpty, c.errorOnError
				}
			}
		})
	})
	if after := arguments.end + 1; !r.is(after, "AS") && (!r.isName(after) && r.kind(after) != String || r.isReserved(after)) {
		r.fail(sqlerr.New(tableFunctionAlias, "Every table function must have an alias"))
	}
}

// respellJSONColumns handles the COLUMNS clause that s ends in.
func (r *reading) respellJSONColumns(s span, columns map[string]jsonColumn) {
	list := r.find(s, "COLUMNS") + 1
	if list >= s.end {
		return
	}
	for _, item := range r.items(r.inside(list)) {
		if r.text(item.end-1) == ")" {
			r.respellJSONColumns(item, columns)
			continue
		}
		path := r.find(span{item.first + 1, item.end}, "PATH") + 1
		if path >= item.end || r.kind(path) != String {
			continue
		}
		key := "column " + strconv.Itoa(path)
		r.replace(path, 1, QuoteString(key))
		columns[key] = r.takeJSONColumn(item, path)
	}
}

func (r *reading) takeJSONColumn(item span, path int) jsonColumn {
	c := jsonColumn{path: r.value(path)}
	for i := item.first + 2; i < item.end; i++ {
		words := 3
		switch {
		case i < path && r.is(i, "CHARACTER", "SET"):
			c.charset = r.value(i + 2)
		case i < path && r.is(i, "CHARSET"):
			c.charset, words = r.value(i+1), 2
		case i < path && r.is(i, "COLLATE"):
			c.collation, words = r.value(i+1), 2
		case i > path && r.is(i, "ERROR", "ON", "EMPTY"):
			c.errorOnEmpty = true
		case i > path && r.is(i, "ERROR", "ON", "ERROR"):
			c.errorOnError = true
		default:
			continue
		}
		r.remove(i, words)
		i += words - 1
	}
	return c
}
