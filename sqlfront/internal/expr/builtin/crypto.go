package builtin

import (
	"crypto/md5"
	"crypto/rand"
	"crypto/sha1"
	"crypto/sha256"
	"crypto/sha512"
	"encoding/hex"
	"hash"
	"hash/crc32"
	"unicode"
	"unicode/utf8"

	"github.com/layersql/layersql/sqlfront/internal/expr"
	"github.com/layersql/layersql/sqlfront/internal/expr/builtin/blockmode"
	"github.com/layersql/layersql/sqlfront/internal/sqlerr"
	"github.com/layersql/layersql/sqlfront/internal/value"
)

const mostRandomBytes = 1024

func init() {
	cipherParams := params{bytes, bytes, bytes, asWritten, asWritten, asWritten}
	define(
		function{name: "md5", params: params{bytes}, result: characters(2 * md5.Size), eval: digest(md5.New)},
		function{name: "sha1", aliases: []string{"sha"}, params: params{bytes}, result: characters(2 * sha1.Size), eval: digest(sha1.New)},
		function{name: "sha2", params: params{bytes, integer}, result: sha2Type, eval: sha2},
		function{name: "crc32", params: params{bytes}, result: fixed(value.DigitsType(10, true)), nulls: onlyForNull, eval: checksum},
		function{name: "random_bytes", params: params{integer}, result: fixed(value.BytesType(mostRandomBytes)),
			volatility: expr.Volatile, eval: randomBytes},
		function{name: "aes_encrypt", params: cipherParams, optional: 4, volatility: expr.PerExecution, bind: bindCipher(encrypt),
			takesNulls: true, result: sizedBytes(func(w []int64) int64 { return (w[0]/16 + 1) * 16 })},
		function{name: "aes_decrypt", params: cipherParams, optional: 4, volatility: expr.PerExecution,
			takesNulls: true, bind: bindCipher(blockmode.Mode.Decrypt), result: sizedBytes(func(w []int64) int64 { return w[0] })},
		function{name: "validate_password_strength", params: params{ownText}, result: digits(9),
			volatility: expr.PerExecution, eval: passwordStrength},
	)
}

func digest(newHash func() hash.Hash) body {
	return func(_ *call, _ *expr.Env, v []value.Value) (value.Value, error) {
		h := newHash()
		h.Write(v[0].Bytes())
		return value.String(hex.EncodeToString(h.Sum(nil))), nil
	}
}

// sha2Digests are by their number of bits.
var sha2Digests = map[int64]body{
	0: digest(sha256.New), 224: digest(sha256.New224), 256: digest(sha256.New), 384: digest(sha512.New384), 512: digest(sha512.New),
}

func sha2Type(b *expr.Builder, c *call) value.Type {
	bits, ok := c.literalCount(b, 1)
	if !ok {
		bits = 512
	} else if bits == 0 || sha2Digests[bits] == nil {
		bits = 256
	}
	return value.StringType(bits/4, c.collation)
}

func sha2(c *call, env *expr.Env, v []value.Value) (value.Value, error) {
	if run, ok := sha2Digests[v[1].Int()]; ok {
		return run(c, env, v)
	}
	env.Warn(wrongParameters, "Incorrect parameters in the call to native function 'sha2'")
	return null, nil
}

func checksum(_ *call, _ *expr.Env, v []value.Value) (value.Value, error) {
	return value.Uint(uint64(crc32.ChecksumIEEE(v[0].Bytes()))), nil
}

func randomBytes(_ *call, _ *expr.Env, v []value.Value) (value.Value, error) {
	if v[0].Int() < 1 || v[0].Int() > mostRandomBytes {
		return null, sqlerr.New(sqlerr.NumericOverflow, "length value is out of range in 'random_bytes'")
	}
	out := make([]byte, v[0].Int())
	_, err := rand.Read(out)
	return value.Bytes(out), err
}

func encrypt(mode blockmode.Mode, plain, key, iv []byte) ([]byte, bool) {
	return mode.Encrypt(plain, key, iv), true
}

func bindCipher(run func(mode blockmode.Mode, in, key, iv []byte) ([]byte, bool)) func(*expr.Builder, *call) (body, error) {
	return func(b *expr.Builder, c *call) (body, error) {
		if len(c.args) > 3 {
			return nil, sqlerr.Unsupported("key derivation functions in " + c.name)
		}
		modeOf := perExecution(b, func(env *expr.Env) blockmode.Mode {
			if mode, ok := blockmode.Parse(setting(env, "block_encryption_mode").Str()); ok {
				return mode
			}
			return blockmode.Default
		})
		return func(c *call, env *expr.Env, v []value.Value) (value.Value, error) {
			if v[0].IsNull() || v[1].IsNull() {
				return null, nil
			}
			mode := modeOf(env)
			iv, err := c.initializationVector(env, mode, v[2:])
			if err != nil {
				return null, err
			}
			if out, ok := run(mode, v[0].Bytes(), v[1].Bytes(), iv); ok {
				return value.Bytes(out), nil
			}
			return null, nil
		}, nil
	}
}

func (c *call) initializationVector(env *expr.Env, mode blockmode.Mode, given []value.Value) ([]byte, error) {
	switch {
	case !mode.NeedsIV():
		if len(given) > 0 {
			env.Warn(optionIgnored, "<IV> option ignored")
		}
		return nil, nil
	case len(given) == 0:
		return nil, errArgumentCount(c.name)
	case len(given[0].Bytes()) < blockmode.IVSize:
		const message = "The initialization vector supplied to %s is too short. Must be at least %d bytes long"
		return nil, sqlerr.New(shortIV, message, c.name, blockmode.IVSize)
	}
	return given[0].Bytes()[:blockmode.IVSize], nil
}

func passwordStrength(_ *call, env *expr.Env, v []value.Value) (value.Value, error) {
	const shortest = 4
	var digits, lower, upper, special int64
	for _, c := range v[0].Str() {
		switch {
		case unicode.IsDigit(c):
			digits++
		case unicode.IsLower(c):
			lower++
		case unicode.IsUpper(c):
			upper++
		default:
			special++
		}
	}
	lacks := func(has int64, variable string) bool { return has < setting(env, "validate_password."+variable).Int() }
	switch length := int64(utf8.RuneCountInString(v[0].Str())); {
	case length < shortest:
		return value.Int(0), nil
	case lacks(length, "length"):
		return value.Int(25), nil
	case lacks(digits, "number_count"), lacks(min(lower, upper), "mixed_case_count"), lacks(special, "special_char_count"):
		return value.Int(50), nil
	}
	return value.Int(100), nil
}
