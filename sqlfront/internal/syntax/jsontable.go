package syntax

import "github.com/layersql/layersql/sqlfront/internal/sqlerr"

// ErrorResponse is the DEFAULT that stands for ERROR before ON EMPTY or ON ERROR, since the parser
// cannot mix the two in one column of JSON_TABLE. No real default is like it, for it is not JSON.
const ErrorResponse = "<error>"

const tableFunctionAlias sqlerr.Code = 3667

// respellJSONTable handles the JSON_TABLE at i.
func (r *reading) respellJSONTable(i int) {
	if r.text(i+1) != "(" {
		return
	}
	arguments := r.inside(i + 1)
	for at := r.find(arguments, ","); at < arguments.end; at++ {
		if r.is(at, "ERROR", "ON") && !r.is(at-1, "ON") {
			r.replace(at, 1, "DEFAULT "+QuoteString(ErrorResponse))
		}
	}
	if after := arguments.end + 1; !r.is(after, "AS") && (!r.isName(after) && r.kind(after) != String || r.isReserved(after)) {
		r.fail(sqlerr.New(tableFunctionAlias, "Every table function must have an alias"))
	}
}
