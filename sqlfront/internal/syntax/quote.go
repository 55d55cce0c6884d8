package syntax

import (
	"regexp"
	"strings"
)

// Unquote returns the value of a String or QuotedName token. It allocates only
// if the token holds an escape.
func Unquote(literal string, mode Mode) string {
	quote, body := literal[0], literal[1:len(literal)-1]
	escapes := !mode.quotesName(quote) && !mode.NoBackslashEscapes
	if strings.IndexByte(body, quote) < 0 && (!escapes || strings.IndexByte(body, '\\') < 0) {
		return body
	}
	var value strings.Builder
	value.Grow(len(body))
	for i := 0; i < len(body); i++ {
		c := body[i]
		if c == quote {
			i++
		} else if c == '\\' && escapes {
			i++
			c = body[i]
			if n := strings.IndexByte("0bnrtZ", c); n >= 0 {
				c = "\x00\b\n\r\t\x1a"[n]
			} else if c == '%' || c == '_' {
				value.WriteByte('\\') // These escapes are left for LIKE.
			}
		}
		value.WriteByte(c)
	}
	return value.String()
}

var stringEscaper = strings.NewReplacer(`\`, `\\`, `'`, `''`)

// QuoteString returns value as a literal for the default mode.
func QuoteString(value string) string { return "'" + stringEscaper.Replace(value) + "'" }

// QuoteName returns name in backticks.
func QuoteName(name string) string { return "`" + strings.ReplaceAll(name, "`", "``") + "`" }

var textEscaper = strings.NewReplacer(`\`, `\\`, `'`, `''`, "\x00", `\0`, "\n", `\n`, "\r", `\r`)

// QuoteText returns value as a literal that stays on one line, as SHOW CREATE writes it.
func QuoteText(value string) string { return "'" + textEscaper.Replace(value) + "'" }

// QuoteNames returns a list of names, each in backticks.
func QuoteNames(names []string, separator string) string {
	quoted := make([]string, len(names))
	for i, name := range names {
		quoted[i] = QuoteName(name)
	}
	return strings.Join(quoted, separator)
}

var bareName = regexp.MustCompile(`^[A-Za-z][A-Za-z0-9_]*$`)

// Requote respells the backticks in a definition: as double quotes if the mode has ANSI_QUOTES, and
// unless always is set, as nothing around a name that needs none.
func Requote(definition string, mode Mode, always bool) string {
	var text strings.Builder
	scanner, at := NewScanner(definition, Mode{}), 0
	for token := scanner.Next(); token.Kind != End && token.Kind != Invalid; token = scanner.Next() {
		start := token.Start
		if token.Kind == Variable { // the host of an account
			start++
		}
		if !strings.HasPrefix(definition[start:token.End], "`") {
			continue
		}
		switch name := Unquote(definition[start:token.End], Mode{}); {
		case !always && bareName.MatchString(name) && !reserved[strings.ToUpper(name)]:
			text.WriteString(definition[at:start] + name)
			at = token.End
		case mode.AnsiQuotes:
			text.WriteString(definition[at:start] + `"` + strings.ReplaceAll(name, `"`, `""`) + `"`)
			at = token.End
		}
	}
	return text.String() + definition[at:]
}
