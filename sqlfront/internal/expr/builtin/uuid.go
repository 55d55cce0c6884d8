package builtin

import (
	"crypto/rand"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/google/uuid"

	"github.com/layersql/layersql/sqlfront/internal/expr"
	"github.com/layersql/layersql/sqlfront/internal/sqlerr"
	"github.com/layersql/layersql/sqlfront/internal/value"
)

const (
	uuidSize   = 16
	uuidLength = 36
)

func init() {
	define(
		function{name: "uuid", result: systemName(uuidLength), volatility: expr.Volatile, eval: newUUID},
		function{name: "uuid_short", result: unsigned, nulls: never, volatility: expr.Volatile, eval: newShortUUID},
		function{name: "is_uuid", params: params{ownText}, result: boolean, eval: isUUID},
		function{name: "uuid_to_bin", params: params{ownText, float}, optional: 1, takesNulls: true,
			result: fixed(value.BytesType(uuidSize)), eval: uuidToBin},
		function{name: "bin_to_uuid", params: params{bytes, float}, optional: 1, takesNulls: true,
			result: characters(uuidLength), eval: binToUUID},
	)
}

// randomNode keeps the machine's network address out of UUIDs, and those of two processes on it apart.
var randomNode = sync.OnceValue(func() (node [6]byte) {
	_, _ = rand.Read(node[:]) // It never fails.
	node[0] |= 1              // The multicast bit marks a node as random.
	return node
})

// newUUID makes one of version 1, whose start tells the time.
func newUUID(*call, *expr.Env, []value.Value) (value.Value, error) {
	id, err := uuid.NewUUID()
	node := randomNode()
	copy(id[uuidSize-len(node):], node[:])
	return value.String(id.String()), err
}

var (
	processStart = uint64(time.Now().Unix())
	shortUUIDs   atomic.Uint64
)

func newShortUUID(_ *call, env *expr.Env, _ []value.Value) (value.Value, error) {
	return value.Uint(setting(env, "server_id").Uint()<<56 + processStart<<24 + shortUUIDs.Add(1)), nil
}

// parseUUID takes 32 digits, with or without dashes, and with dashes also in braces.
func parseUUID(s string) (uuid.UUID, bool) {
	if len(s) == uuidLength+2 && s[0] == '{' && s[len(s)-1] == '}' {
		s = s[1 : len(s)-1]
	}
	id, err := uuid.Parse(s)
	return id, err == nil && len(s) <= uuidLength
}

func isUUID(_ *call, _ *expr.Env, v []value.Value) (value.Value, error) {
	_, ok := parseUUID(v[0].Str())
	return value.Bool(ok), nil
}

// swapsTime reports whether the binary form starts with the time's high part, and so sorts by time.
func swapsTime(v []value.Value) bool { return len(v) > 1 && v[1].Float() != 0 }

func uuidToBin(c *call, _ *expr.Env, v []value.Value) (value.Value, error) {
	if v[0].IsNull() {
		return null, nil
	}
	id, ok := parseUUID(v[0].Str())
	if !ok {
		return null, sqlerr.New(value.WrongForFunction, wrongValueFormat, "string", v[0].Str(), c.name)
	}
	if swapsTime(v) {
		return value.Bytes(slices.Concat(id[6:8], id[4:6], id[:4], id[8:])), nil
	}
	return value.Bytes(id[:]), nil
}

func binToUUID(c *call, _ *expr.Env, v []value.Value) (value.Value, error) {
	id := v[0].Bytes()
	switch {
	case v[0].IsNull():
		return null, nil
	case len(id) != uuidSize:
		return null, sqlerr.New(value.WrongForFunction, wrongValueFormat, "string", id, c.name)
	case swapsTime(v):
		id = slices.Concat(id[4:8], id[2:4], id[:2], id[8:])
	}
	return value.String(uuid.UUID(id).String()), nil
}
