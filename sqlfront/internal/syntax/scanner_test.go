package syntax

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func modeOf(bits uint8) Mode {
	return Mode{bits&1 != 0, bits&2 != 0, bits&4 != 0, bits&8 != 0, bits&16 != 0}
}

type lexeme struct {
	kind Kind
	text string
}

func scanAll(text string, mode Mode) (all []lexeme) {
	scanner := NewScanner(text, mode)
	for t := scanner.Next(); t.Kind != End; t = scanner.Next() {
		all = append(all, lexeme{t.Kind, text[t.Start:t.End]})
	}
	return all
}

var scans = map[string][]lexeme{
	"1 1.5 .5 1e-3 1e 0x1F 0x1G":   {{Integer, "1"}, {Decimal, "1.5"}, {Decimal, ".5"}, {Float, "1e-3"}, {Word, "1e"}, {Hex, "0x1F"}, {Word, "0x1G"}},
	"t.1e3 x'1F' B'01' 0b1":        {{Word, "t"}, {Symbol, "."}, {Word, "1e3"}, {Hex, "x'1F'"}, {Bits, "B'01'"}, {Bits, "0b1"}},
	"'a''\\'' \"b\" `c``\\`":       {{String, `'a''\''`}, {String, `"b"`}, {QuotedName, "`c``\\`"}},
	"@a.b @'c d' @@global.e ?":     {{Variable, "@a.b"}, {Variable, "@'c d'"}, {Variable, "@@global.e"}, {Param, "?"}},
	"<=>->>--1 -- a\n# b\n/**/!=":  {{Symbol, "<=>"}, {Symbol, "->>"}, {Symbol, "-"}, {Symbol, "-"}, {Integer, "1"}, {Symbol, "!="}},
	"/*!80000a*//*!99999b*//*+c*/": {{VersionOpen, "/*!80000"}, {Word, "a"}, {VersionClose, "*/"}, {Hint, "/*+c*/"}},
	"\\ 'a":                        {{Invalid, `\`}, {Invalid, "'a"}},
}

func TestScanner(t *testing.T) {
	for text, want := range scans {
		assert.Equal(t, want, scanAll(text, Mode{}), text)
	}
	assert.Equal(t, []lexeme{{QuotedName, `"a"`}, {String, `'\'`}}, scanAll(`"a" '\'`, Mode{AnsiQuotes: true, NoBackslashEscapes: true}))
}

func TestUnquote(t *testing.T) {
	assert.Equal(t, "a'\n\x00\\%q", Unquote(`'a''\n\0\%\q'`, Mode{}))
	assert.Equal(t, `\n`, Unquote(`'\n'`, Mode{NoBackslashEscapes: true}))
}

func FuzzScanner(f *testing.F) {
	for text := range scans {
		f.Add(text, uint8(0))
	}
	f.Fuzz(func(t *testing.T, text string, bits uint8) {
		mode, end := modeOf(bits), 0
		scanner := NewScanner(text, mode)
		for token := scanner.Next(); token.Kind != End; token = scanner.Next() {
			require.True(t, end <= token.Start && token.Start <= token.End && token.End <= len(text), "tokens lie in order")
			require.True(t, token.End > token.Start || token.Kind == Invalid, "a token is not empty")
			if end = token.End; token.Kind == String || token.Kind == QuotedName {
				require.Less(t, len(Unquote(text[token.Start:end], mode)), end-token.Start)
			}
		}
		for kind, literal := range map[Kind]string{String: QuoteString(text), QuotedName: QuoteName(text)} {
			require.Equal(t, []lexeme{{kind, literal}}, scanAll(literal, Mode{}))
			require.Equal(t, text, Unquote(literal, Mode{}))
		}
	})
}
