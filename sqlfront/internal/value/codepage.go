package value

import (
	"sync"
	"unicode/utf8"

	"github.com/dolthub/go-mysql-server/sql"
	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/japanese"
	"golang.org/x/text/encoding/korean"
	"golang.org/x/text/encoding/simplifiedchinese"
)

// encodings are the character sets that are not Unicode, and that the SQL library lacks.
var encodings = map[sql.CharacterSetID]encoding.Encoding{
	sql.CharacterSet_latin2: charmap.ISO8859_2, sql.CharacterSet_latin5: charmap.ISO8859_9,
	sql.CharacterSet_greek: charmap.ISO8859_7, sql.CharacterSet_hebrew: charmap.ISO8859_8,
	sql.CharacterSet_cp1250: charmap.Windows1250, sql.CharacterSet_cp1251: charmap.Windows1251,
	sql.CharacterSet_cp850: charmap.CodePage850, sql.CharacterSet_cp852: charmap.CodePage852,
	sql.CharacterSet_cp866: charmap.CodePage866, sql.CharacterSet_macroman: charmap.Macintosh,
	sql.CharacterSet_koi8r: charmap.KOI8R, sql.CharacterSet_koi8u: charmap.KOI8U,
	sql.CharacterSet_gbk: simplifiedchinese.GBK, sql.CharacterSet_gb2312: simplifiedchinese.GBK,
	sql.CharacterSet_sjis: japanese.ShiftJIS, sql.CharacterSet_cp932: japanese.ShiftJIS,
	sql.CharacterSet_ujis: japanese.EUCJP, sql.CharacterSet_euckr: korean.EUCKR,
}

// codePage is a character set that is not Unicode. A character's code is one to three bytes, and starts no other.
type codePage struct {
	characters map[string]rune
	codes      map[rune]string
}

const longestCode = 3

var codePages sync.Map // sql.CharacterSetID to *codePage

func codePageOf(id sql.CharacterSetID) *codePage {
	if known, ok := codePages.Load(id); ok {
		return known.(*codePage)
	}
	p := &codePage{characters: make(map[string]rune), codes: make(map[rune]string)}
	for first := range 1 << 8 {
		p.add(id, []byte{byte(first)})
	}
	if id.MaxLength() > 1 {
		p.addLongCodes(id)
	}
	codePages.Store(id, p)
	return p
}

func (p *codePage) addLongCodes(id sql.CharacterSetID) {
	const leastTrail, thirdPlane = 0x40, 0x8F
	for first := utf8.RuneSelf; first < 1<<8; first++ {
		if _, whole := p.characters[string([]byte{byte(first)})]; whole {
			continue
		}
		for second := leastTrail; second < 1<<8; second++ {
			p.add(id, []byte{byte(first), byte(second)})
			if id.MaxLength() == longestCode {
				p.add(id, []byte{thirdPlane, byte(first), byte(second)})
			}
		}
	}
}

// add notes a code if it is one character's. Of two codes for a character, the one that the library writes is written.
func (p *codePage) add(id sql.CharacterSetID, code []byte) {
	var text []byte // It is empty, or has a replacement character, if the code is none.
	if library := encodings[id]; library != nil {
		text, _ = library.NewDecoder().Bytes(code)
	} else if encoder := id.Encoder(); encoder != nil {
		text, _ = encoder.Decode(code)
	}
	r, size := utf8.DecodeRune(text)
	if r == utf8.RuneError && isISO(id) && code[0] < 0xA0 {
		r = rune(code[0]) // The library leaves out the control characters.
	}
	if r == utf8.RuneError || len(text) > size || isExtension(id, code) {
		return
	}
	if standard, differs := standardMeanings[id][r]; differs {
		r = standard
	}
	p.characters[string(code)] = r
	if _, taken := p.codes[r]; taken && encodings[id] != nil {
		code, _ = encodings[id].NewEncoder().Bytes(text) // It has just been decoded.
	}
	p.codes[r] = string(code)
}

func isISO(id sql.CharacterSetID) bool {
	return id == sql.CharacterSet_latin2 || id == sql.CharacterSet_greek || id == sql.CharacterSet_hebrew
}

// isExtension reports whether the library's form of a set has added a code to MySQL's.
func isExtension(id sql.CharacterSetID, code []byte) bool {
	first, last := code[0], code[len(code)-1]
	switch {
	case id.MaxLength() == 1 || first < utf8.RuneSelf:
		return false
	case id == sql.CharacterSet_gb2312:
		return first < 0xA1 || first > 0xF7 || last < 0xA1
	case id == sql.CharacterSet_sjis:
		return first == 0x80 || first == 0x87 || first > 0xEA
	case id == sql.CharacterSet_ujis:
		return first == 0xAD || first > 0xF4
	}
	return first == 0x80
}

// standardMeanings are MySQL's for the codes to which the library gives a later or a vendor's meaning.
var (
	jisMeanings      = map[rune]rune{'～': '〜', '∥': '‖', '－': '−', '￠': '¢', '￡': '£', '￢': '¬'}
	standardMeanings = map[sql.CharacterSetID]map[rune]rune{
		sql.CharacterSet_sjis: jisMeanings, sql.CharacterSet_ujis: jisMeanings,
		sql.CharacterSet_gb2312: {'·': '・', '—': '―'}, sql.CharacterSet_koi8u: {'ў': '╝', 'Ў': '╬', '∙': '•'},
		sql.CharacterSet_greek: {'‘': 'ʽ', '’': 'ʼ'}, sql.CharacterSet_hebrew: {'¯': '‾'},
		sql.CharacterSet_cp866: {'№': 'ⁿ', '¤': '²'},
	}
)

// decode returns the first character of some bytes and its size, which is 0 if there is none.
func (p *codePage) decode(bytes string) (r rune, size int) {
	for size := 1; size <= min(len(bytes), longestCode); size++ {
		if r, ok := p.characters[bytes[:size]]; ok {
			return r, size
		}
	}
	return 0, 0
}
