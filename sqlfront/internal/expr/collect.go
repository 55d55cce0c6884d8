package expr

import (
	"cmp"
	"maps"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/layersql/layersql/sqlfront/internal/sqlerr"
	"github.com/layersql/layersql/sqlfront/internal/value"
)

// concatenation is what the groups of one GROUP_CONCAT share.
type concatenation struct {
	AggregateOptions
	text    Eval
	domains []value.Domain // of OrderBy
	binary  bool
	limit   func(env *Env) (int64, error)
}

func bindGroupConcat(b *Builder, a *Aggregate) error {
	collation, strength, err := b.CommonCollation("group_concat", a.Args...)
	if err != nil {
		return err
	}
	parts := make([]*Expr, len(a.Args))
	for i, arg := range a.Args {
		parts[i] = b.AsStringIn(arg, collation)
	}
	c := &concatenation{AggregateOptions: a.AggregateOptions, binary: collation == value.Binary, text: parts[0].Eval}
	if len(parts) > 1 {
		c.text = StrictN(parts, func(_ *Env, values []value.Value) (value.Value, error) {
			var joined []byte
			for _, v := range values {
				joined = append(joined, v.Str()...)
			}
			return value.Bytes(joined), nil
		})
	}
	for _, key := range a.OrderBy {
		c.domains = append(c.domains, value.DomainOf(key.Value.Type))
	}
	length := int64(cmp.Or(b.GroupConcatLength, DefaultSettings.GroupConcatLength))
	c.limit = Once(b, func(env *Env) (int64, error) { return env.limit("group_concat_max_len", length), nil })
	const longestVarchar = 512
	if a.Type = value.StringType(length, collation); length > longestVarchar && a.Type.Base == value.VarChar {
		a.Type = value.Type{Base: value.Text, Length: uint32(a.Type.MaxBytes()), Collation: collation}
	}
	a.Strength, a.New = strength, func() Accumulator { return &pieces{concatenation: c} }
	return nil
}

// piece is one row's part of the result.
type piece struct{ key, text string }

type pieces struct {
	*concatenation
	all  []piece
	size int64 // of the texts and the separators between them
	keys int64 // their size
	kept int64 // size after the last trim
}

func (s *pieces) Add(env *Env) error {
	v, err := s.text(env)
	if v.IsNull() || err != nil {
		return err
	}
	limit, err := s.limit(env)
	if err != nil || s.size > limit && len(s.OrderBy) == 0 {
		return err
	}
	var key []byte
	for i, order := range s.OrderBy {
		part, err := order.Value.Eval(env)
		if err != nil {
			return err
		}
		start := len(key)
		key = s.domains[i].AppendKey(key, part)
		for at := start; order.Descending && at < len(key); at++ {
			key[at] = ^key[at]
		}
	}
	if len(s.all) > 0 {
		s.size += int64(len(s.Separator))
	}
	s.all = append(s.all, piece{string(key), strings.Clone(v.Str())})
	s.size, s.keys = s.size+int64(len(v.Str())), s.keys+int64(len(key))
	if len(s.OrderBy) > 0 && s.size/2 > max(limit, s.kept) {
		s.trim(limit)
	}
	return nil
}

func (s *pieces) sort() {
	slices.SortStableFunc(s.all, func(x, y piece) int { return strings.Compare(x.key, y.key) })
}

// trim drops the pieces that sort after the one in which the result is cut.
func (s *pieces) trim(limit int64) {
	s.sort()
	for last := len(s.all) - 1; last > 0; last-- {
		rest := s.size - int64(len(s.Separator)+len(s.all[last].text))
		if rest <= limit {
			break
		}
		s.size, s.keys = rest, s.keys-int64(len(s.all[last].key))
		s.all = slices.Delete(s.all, last, last+1)
	}
	s.kept = s.size
}

func (s *pieces) Result(env *Env) (value.Value, error) {
	limit, err := s.limit(env)
	if len(s.all) == 0 || err != nil {
		return value.Value{}, err
	}
	s.sort()
	out := make([]byte, 0, min(s.size, limit))
	for i, p := range s.all {
		if i > 0 {
			out = append(out, s.Separator...)
		}
		if out = append(out, p.text...); int64(len(out)) > limit {
			env.Warn(value.CutByGroupConcat, "Row %d was cut by GROUP_CONCAT()", i+1)
			for !s.binary && limit > 0 && !utf8.RuneStart(out[limit]) {
				limit--
			}
			return value.Bytes(out[:limit]), nil
		}
	}
	return value.Bytes(out), nil
}

func (s *pieces) Reset()      { s.all, s.size, s.keys, s.kept = s.all[:0], 0, 0, 0 }
func (s *pieces) Size() int64 { return smallState + s.size + s.keys + 32*int64(len(s.all)) }

// element evaluates an argument as a part of a document, and estimates its size.
func element(env *Env, arg *Expr) (tree any, size int64, err error) {
	v, err := arg.Eval(env)
	if v.IsNull() || err != nil {
		return nil, v.Size(), err
	}
	return env.ToJSON(v, arg.Type), v.Size(), nil
}

func bindJSONArray(_ *Builder, a *Aggregate) error {
	a.Type, a.New = value.JSONType, func() Accumulator { return &jsonArray{arg: a.Args[0]} }
	return nil
}

type jsonArray struct {
	arg      *Expr
	elements []any
	size     int64
}

func (s *jsonArray) Add(env *Env) error {
	tree, size, err := element(env, s.arg)
	s.elements, s.size = append(s.elements, tree), s.size+size
	return err
}

func (s *jsonArray) Result(*Env) (value.Value, error) {
	if s.elements == nil {
		return value.Value{}, nil
	}
	return value.Document(slices.Clip(s.elements)), nil
}

func (s *jsonArray) Reset()      { s.elements, s.size = nil, 0 }
func (s *jsonArray) Size() int64 { return smallState + s.size }

func bindJSONObject(b *Builder, a *Aggregate) error {
	key := b.AsString(a.Args[0])
	a.Type, a.New = value.JSONType, func() Accumulator { return &jsonObject{key: key, arg: a.Args[1]} }
	return nil
}

type jsonObject struct {
	key, arg *Expr
	members  map[string]any
	size     int64
}

func (s *jsonObject) Add(env *Env) error {
	key, err := s.key.Eval(env)
	switch {
	case err != nil:
		return err
	case key.IsNull():
		return sqlerr.New(3158, "JSON documents may not contain NULL member names.")
	case s.key.Type.IsBinary():
		return sqlerr.New(3144, "Cannot create a JSON value from a string with CHARACTER SET 'binary'.")
	case s.members == nil:
		s.members = make(map[string]any)
	}
	tree, size, err := element(env, s.arg)
	s.members[strings.Clone(key.Str())], s.size = tree, s.size+key.Size()+size
	return err
}

func (s *jsonObject) Result(*Env) (value.Value, error) {
	if s.members == nil {
		return value.Value{}, nil
	}
	return value.Document(maps.Clone(s.members)), nil
}

func (s *jsonObject) Reset()      { s.members, s.size = nil, 0 }
func (s *jsonObject) Size() int64 { return smallState + s.size }
