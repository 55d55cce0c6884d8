package exec

import (
	"github.com/layersql/layersql/sqlfront/internal/expr"
	"github.com/layersql/layersql/sqlfront/internal/logical"
	"github.com/layersql/layersql/sqlfront/internal/value"
)

// keyMaker turns the values of some expressions into bytes that compare as they do.
type keyMaker struct {
	env     *expr.Env
	parts   []keyPart
	key     []byte
	hasNull bool // one part of the last key is NULL
}

type keyPart struct {
	eval       expr.Eval
	domain     value.Domain
	descending bool
}

// newKeyMaker compares each expression as its own type does, unless there are domains.
func newKeyMaker(env *expr.Env, keys []logical.SortKey, domains ...value.Domain) keyMaker {
	m := keyMaker{env: env, parts: make([]keyPart, len(keys))}
	for i, key := range keys {
		m.parts[i] = keyPart{key.Value.Eval, value.DomainOf(key.Value.Type), key.Descending}
		if len(domains) > 0 {
			m.parts[i].domain = domains[i]
		}
	}
	return m
}

// make returns the key of the current row, which is good until the next call.
func (m *keyMaker) make() ([]byte, error) {
	m.key, m.hasNull = m.key[:0], false
	for i := range m.parts {
		v, err := m.parts[i].eval(m.env)
		if err != nil {
			return nil, err
		}
		m.add(&m.parts[i], v)
	}
	return m.key, nil
}

// of is make for values that have been computed.
func (m *keyMaker) of(values []value.Value) []byte {
	m.key, m.hasNull = m.key[:0], false
	for i, v := range values {
		m.add(&m.parts[i], v)
	}
	return m.key
}

func (m *keyMaker) add(part *keyPart, v value.Value) {
	start := len(m.key)
	m.key, m.hasNull = part.domain.AppendKey(m.key, v), m.hasNull || v.IsNull()
	for at := start; part.descending && at < len(m.key); at++ {
		m.key[at] = ^m.key[at]
	}
}
