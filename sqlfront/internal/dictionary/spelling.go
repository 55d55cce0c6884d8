package dictionary

import (
	"cmp"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/layersql/layersql/sqlfront/internal/codec"
	"github.com/layersql/layersql/sqlfront/internal/syntax"
)

// respelled returns the text of a bound expression as MySQL shows it in a definition.
func respelled(stored codec.Text) string {
	text := string(stored)
	s := speller{text: text, scanner: syntax.NewScanner(text, syntax.Mode{})}
	return s.group().text
}

// escaped is respelled for SHOW COLUMNS and information_schema, which escape it once more.
func escaped(text codec.Text) string {
	return strings.NewReplacer(`\`, `\\`, `'`, `\'`).Replace(respelled(text))
}

type speller struct {
	text    string
	scanner syntax.Scanner
	at      int // the end of the last token
}

// phrase is a token, or a group with its parentheses.
type phrase struct {
	gap, text string // gap is the blanks before it
	kind      syntax.Kind
	// connective is "and" or "or" for a group whose parts are joined by that alone.
	connective string
}

// group reads up to a closing parenthesis or the end of the text.
func (s *speller) group() phrase {
	var phrases []phrase
	for {
		token := s.scanner.Next()
		p := phrase{gap: s.text[s.at:token.Start], text: s.text[token.Start:token.End], kind: token.Kind}
		s.at = token.End
		previous := phrase{text: "("}
		if len(phrases) > 0 {
			previous = phrases[len(phrases)-1]
		}
		switch {
		case p.kind == syntax.End || p.text == ")":
			return phraseOf(phrases)
		case p.text == "(":
			inner := s.group()
			p.text, p.connective = "("+inner.text+")", inner.connective
			if inner.text == "0" && (previous.text == "now" || previous.text == "curtime") {
				p.text = "()"
			}
		default:
			p.text = spellToken(p, previous)
		}
		phrases = append(phrases, p)
	}
}

// synonyms are the functions that MySQL shows under another name.
var synonyms = map[string]string{
	"current_timestamp": "now", "localtime": "now", "localtimestamp": "now", "current_date": "curdate", "current_time": "curtime",
	"ucase": "upper", "lcase": "lower", "ceil": "ceiling", "power": "pow",
}

func spellToken(p, previous phrase) string {
	switch p.kind {
	case syntax.Word:
		if p.text != "NULL" || previous.text == "is" || previous.text == "not" {
			word := strings.ToLower(p.text)
			return cmp.Or(synonyms[word], word)
		}
	case syntax.String:
		typed := strings.HasPrefix(previous.text, "_") || slices.Contains([]string{"date", "time", "timestamp"}, previous.text)
		if !typed && utf8.ValidString(p.text) {
			return "_utf8mb4" + p.text
		}
	case syntax.Integer, syntax.Decimal:
		if previous.text == "-" && p.gap == "" {
			return "(" + p.text + ")"
		}
	}
	return p.text
}

// phraseOf writes a chain of AND or of OR without inner parentheses, and NOT of a column as a comparison.
func phraseOf(phrases []phrase) (whole phrase) {
	if len(phrases) == 2 && phrases[0].text == "not" && strings.HasPrefix(phrases[1].text, "(`") && strings.Count(phrases[1].text, "`") == 2 {
		if name := phrases[1].text[1 : len(phrases[1].text)-1]; strings.HasSuffix(name, "`") {
			return phrase{text: "0 = " + name}
		}
	}
	if len(phrases) == 2 && phrases[0].text == "not" && phrases[1].kind == syntax.QuotedName {
		return phrase{text: "0 = " + phrases[1].text}
	}
	if len(phrases) == 3 && (phrases[1].text == "and" || phrases[1].text == "or") {
		whole.connective = phrases[1].text
	}
	var text strings.Builder
	for _, p := range phrases {
		if p.connective != "" && p.connective == whole.connective {
			p.text = p.text[1 : len(p.text)-1]
		}
		text.WriteString(p.gap + p.text)
	}
	whole.text = text.String()
	return whole
}
