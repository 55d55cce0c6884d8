package builtin

import (
	"compress/zlib"
	"encoding/binary"
	"io"
	"strings"

	"github.com/layersql/layersql/sqlfront/internal/expr"
	"github.com/layersql/layersql/sqlfront/internal/value"
)

// A compressed string is its length in four bytes, of which 30 bits count, and then a zlib stream.
const (
	lengthSize = 4
	lengthMask = 1<<30 - 1
)

func init() {
	define(
		function{name: "compress", params: params{bytes}, eval: compress,
			result: sizedBytes(func(w []int64) int64 { return w[0] + w[0]/1000 + 32 })},
		function{name: "uncompress", params: params{bytes}, result: fixed(value.BytesType(anyLength)), eval: uncompress},
		function{name: "uncompressed_length", params: params{bytes}, result: digits(9), nulls: onlyForNull, eval: uncompressedLength},
	)
}

func compress(_ *call, _ *expr.Env, v []value.Value) (value.Value, error) {
	if v[0].Str() == "" {
		return value.String(""), nil
	}
	var out strings.Builder
	out.Write(binary.LittleEndian.AppendUint32(nil, uint32(len(v[0].Str()))))
	w, _ := zlib.NewWriterLevel(&out, zlib.BestCompression) // The level is valid, and stored columns have its bytes.
	if _, err := w.Write(v[0].Bytes()); err != nil {
		return null, err
	}
	err := w.Close()
	if strings.HasSuffix(out.String(), " ") {
		out.WriteByte('.') // A CHAR column would drop the space.
	}
	return value.String(out.String()), err
}

func warnCorrupt(env *expr.Env) { env.Warn(corruptZlibData, "ZLIB: Input data corrupted") }

// declaredLength warns, and reports false, if a string is too short to be compressed.
func declaredLength(env *expr.Env, compressed []byte) (int64, bool) {
	if len(compressed) == 0 {
		return 0, true
	}
	if len(compressed) <= lengthSize {
		warnCorrupt(env)
		return 0, false
	}
	return int64(binary.LittleEndian.Uint32(compressed) & lengthMask), true
}

func uncompressedLength(_ *call, env *expr.Env, v []value.Value) (value.Value, error) {
	length, _ := declaredLength(env, v[0].Bytes())
	return value.Int(length), nil
}

func uncompress(_ *call, env *expr.Env, v []value.Value) (value.Value, error) {
	length, ok := declaredLength(env, v[0].Bytes())
	switch limit := packetLimit(env); {
	case !ok:
		return null, nil
	case v[0].Str() == "":
		return value.String(""), nil
	case length > limit:
		const message = "Uncompressed data size too large; the maximum size is %d (probably, length of uncompressed data was corrupted)"
		env.Warn(uncompressedTooBig, message, limit)
		return null, nil
	}
	if r, err := zlib.NewReader(strings.NewReader(v[0].Str()[lengthSize:])); err == nil {
		if out, err := io.ReadAll(io.LimitReader(r, length+1)); err == nil && int64(len(out)) <= length {
			return value.Bytes(out), nil
		}
	}
	warnCorrupt(env)
	return null, nil
}
