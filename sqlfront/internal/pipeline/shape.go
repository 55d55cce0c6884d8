package pipeline

import (
	"strconv"

	"github.com/layersql/layersql/sqlfront/internal/bind/scalar"
	"github.com/layersql/layersql/sqlfront/internal/expr"
	"github.com/layersql/layersql/sqlfront/internal/keyrange"
	"github.com/layersql/layersql/sqlfront/internal/syntax"
	"github.com/layersql/layersql/sqlfront/internal/value"
)

// scratch is the memory that a connection uses again for each request.
type scratch struct {
	shape  syntax.Shape
	args   []Argument
	params []value.Value
	key    []byte
	rows   literalRows
	ranges keyrange.Scratch
	env    expr.Env

	candidate candidate
	taken     bool // candidate, params and key are in use
}

// release lets go of a request's values.
func (s *scratch) release() {
	const idle = 256
	s.shape.Release()
	s.ranges.Shrink()
	clear(s.rows.cells)
	clear(s.args)
	clear(s.params)
	s.args, s.params, s.env.Params = s.args[:0], s.params[:0], nil
	s.candidate, s.taken = candidate{}, false
	if cap(s.args) > idle || cap(s.params) > idle || cap(s.key) > 16*idle {
		s.args, s.params, s.key = nil, nil, nil
	}
}

// lift returns a text as its shape and its literals. It reports false if the text must be parsed as it stands.
func (c *Conn) lift(text string) (q *candidate, ok bool) {
	shape, mode := &c.scratch.shape, c.mode()
	if !c.Settings().FastPath || !shape.Lift(text, mode) {
		return q, false
	}
	for _, literal := range shape.Literals {
		var arg Argument // One plan serves rows of any types.
		if shape.Rows == 0 {
			var err error
			if arg, err = c.literalArgument(literal, mode); err != nil {
				return q, false
			}
		}
		c.scratch.args = append(c.scratch.args, arg)
	}
	q = c.findShape(shape.Text, c.scratch.args)
	if shape.Rows > 0 {
		q.rows = c.scratch.rows.of(shape, mode, c.Settings().Collation)
	}
	if len(q.cached) > 0 {
		q.parsed = q.cached[0].Parsed
		return q, true
	}
	// Where the grammar takes no placeholder, the shape does not parse.
	parsed, _, err := syntax.Parse(string(shape.Text), mode)
	q.parsed = parsed
	return q, err == nil && parsed.Params == len(q.args) && hasPlan(parsed)
}

func (c *Conn) literalArgument(literal syntax.Literal, mode syntax.Mode) (Argument, error) {
	switch literal.Kind {
	case syntax.Word:
		return Argument{}, nil
	case syntax.String:
		return stringArgument(value.String(syntax.Unquote(literal.Text, mode)), c.Settings().Collation), nil
	case syntax.Integer:
		if n, err := strconv.ParseInt(literal.Text, 10, 64); err == nil {
			return Argument{Value: value.Int(n), Type: value.BigIntType}, nil
		}
	}
	v, err := scalar.Number(literal.Text)
	return c.Argument(v), err
}
