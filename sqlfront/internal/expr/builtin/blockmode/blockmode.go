// Package blockmode is AES in the modes that block_encryption_mode names, with MySQL's
// way to make a key of any string.
package blockmode

import (
	"bytes"
	"crypto/aes"
	"crypto/cipher"
	"crypto/subtle"
	"slices"
	"strings"
)

// IVSize is the length of an initialization vector.
const IVSize = aes.BlockSize

type chaining string

const (
	ecb    chaining = "ecb"
	cbc    chaining = "cbc"
	cfb1   chaining = "cfb1"
	cfb8   chaining = "cfb8"
	cfb128 chaining = "cfb128"
	ofb    chaining = "ofb"
)

// Mode is a size of key and a way to chain blocks.
type Mode struct {
	keySize  int // in bytes
	chaining chaining
}

// Default is aes-128-ecb.
var Default = Mode{16, ecb}

var keySizes = map[string]int{"128": 16, "192": 24, "256": 32}

// Parse reads a name such as aes-256-cbc.
func Parse(name string) (Mode, bool) {
	rest, isAES := strings.CutPrefix(strings.ToLower(name), "aes-")
	bits, last, _ := strings.Cut(rest, "-")
	m := Mode{keySizes[bits], chaining(last)}
	return m, isAES && m.keySize > 0 && slices.Contains([]chaining{ecb, cbc, cfb1, cfb8, cfb128, ofb}, m.chaining)
}

// NeedsIV reports whether the mode uses an initialization vector.
func (m Mode) NeedsIV() bool { return m.chaining != ecb }

// block folds the bytes of a key onto the mode's size.
func (m Mode) block(key []byte) cipher.Block {
	folded := make([]byte, m.keySize)
	for i, b := range key {
		folded[i%len(folded)] ^= b
	}
	block, _ := aes.NewCipher(folded) // The size is one of AES's.
	return block
}

// Encrypt returns the ciphertext. ECB and CBC pad it as PKCS #7 says.
func (m Mode) Encrypt(plain, key, iv []byte) []byte {
	block := m.block(key)
	if m.chaining != ecb && m.chaining != cbc {
		return m.stream(block, plain, iv, false)
	}
	padding := aes.BlockSize - len(plain)%aes.BlockSize
	out := slices.Concat(plain, bytes.Repeat([]byte{byte(padding)}, padding))
	if m.chaining == cbc {
		cipher.NewCBCEncrypter(block, iv).CryptBlocks(out, out)
		return out
	}
	for chunk := range slices.Chunk(out, aes.BlockSize) {
		block.Encrypt(chunk, chunk)
	}
	return out
}

// Decrypt reverses Encrypt. It reports false for a wrong length or wrong padding.
func (m Mode) Decrypt(sealed, key, iv []byte) ([]byte, bool) {
	block := m.block(key)
	if m.chaining != ecb && m.chaining != cbc {
		return m.stream(block, sealed, iv, true), true
	}
	if len(sealed) == 0 || len(sealed)%aes.BlockSize != 0 {
		return nil, false
	}
	out := slices.Clone(sealed)
	if m.chaining == cbc {
		cipher.NewCBCDecrypter(block, iv).CryptBlocks(out, out)
	} else {
		for chunk := range slices.Chunk(out, aes.BlockSize) {
			block.Decrypt(chunk, chunk)
		}
	}
	padding := out[len(out)-1]
	if padding == 0 || padding > aes.BlockSize {
		return nil, false
	}
	return bytes.CutSuffix(out, bytes.Repeat([]byte{padding}, int(padding)))
}

// stream runs the modes that feed a register back into the cipher. Of these the standard
// library lacks two, and has deprecated the rest.
func (m Mode) stream(block cipher.Block, in, iv []byte, decrypting bool) []byte {
	out, register := make([]byte, len(in)), slices.Clone(iv)
	sealed := out
	if decrypting {
		sealed = in
	}
	var pad [aes.BlockSize]byte
	if m.chaining == cfb1 {
		for i := range 8 * len(in) {
			block.Encrypt(pad[:], register)
			out[i/8] |= (in[i/8]<<(i%8) ^ pad[0]) & 0x80 >> (i % 8)
			shiftIn(register, sealed[i/8]>>(7-i%8)&1)
		}
		return out
	}
	segment := aes.BlockSize
	if m.chaining == cfb8 {
		segment = 1
	}
	for at := 0; at < len(in); at += segment {
		block.Encrypt(pad[:], register)
		n := subtle.XORBytes(out[at:], in[at:], pad[:segment])
		feedback := sealed[at : at+n]
		if m.chaining == ofb {
			feedback = pad[:]
		}
		kept := copy(register, register[segment:])
		copy(register[kept:], feedback)
	}
	return out
}

func shiftIn(register []byte, bit byte) {
	for i := len(register) - 1; i >= 0; i-- {
		register[i], bit = register[i]<<1|bit, register[i]>>7
	}
}
