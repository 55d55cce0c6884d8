// Package pattern compiles MySQL's regular expressions, whose dialect is ICU's, to
// Go's, which run in linear time. Those that need backtracking get an engine that does it, and a time limit.
package pattern

import (
	"errors"
	"regexp"
	"regexp/syntax"
	"strings"

	"github.com/layersql/layersql/sqlfront/internal/sqlerr"
)

const (
	illegalArgument  sqlerr.Code = 3685
	outOfBounds      sqlerr.Code = 3686
	badSyntax        sqlerr.Code = 3688
	badEscape        sqlerr.Code = 3689
	mismatchedParens sqlerr.Code = 3691
	badInterval      sqlerr.Code = 3692
	reversedInterval sqlerr.Code = 3693
	unclosedBracket  sqlerr.Code = 3696
	reversedRange    sqlerr.Code = 3697
	timedOut         sqlerr.Code = 3699
	badGroupName     sqlerr.Code = 3887
)

// OutOfBounds returns the error for a position or a group that does not exist.
func OutOfBounds() error {
	return sqlerr.New(outOfBounds, "Index out of bounds in regular expression search.")
}

// unicodeClasses gives the classes that ICU reads as Unicode and Go as ASCII, each
// as it is written inside brackets.
var unicodeClasses = map[string]string{
	`\w`: `\p{L}\p{M}\p{Nd}\p{Pc}`, `\d`: `\p{Nd}`, `\s`: `\t\n\v\f\r\p{Z}`, `\h`: `\t\p{Zs}`,
	`\p{Lower}`: `\p{Ll}`, `\p{Upper}`: `\p{Lu}`, `\p{Alpha}`: `\p{L}`, `\p{Alnum}`: `\p{L}\p{Nd}`, `\p{Digit}`: `\p{Nd}`,
	"[:alpha:]": `\p{L}`, "[:alnum:]": `\p{L}\p{Nd}`, "[:upper:]": `\p{Lu}`, "[:lower:]": `\p{Ll}`, "[:digit:]": `\p{Nd}`,
	"[:space:]": `\t\n\v\f\r\p{Z}`, "[:blank:]": `\t\p{Zs}`, "[:punct:]": `\p{P}`,
}

// token returns the escape, named class or byte that a pattern starts with.
func token(pattern string) string {
	const codePoint = len(`\u0000`)
	switch {
	case strings.HasPrefix(pattern, `\u`) && len(pattern) >= codePoint:
		return pattern[:codePoint]
	case strings.HasPrefix(pattern, `\p{`) && strings.Contains(pattern, "}"):
		return pattern[:strings.IndexByte(pattern, '}')+1]
	case strings.HasPrefix(pattern, `\Q`):
		if end := strings.Index(pattern, `\E`); end >= 0 {
			return pattern[:end+2]
		}
		return pattern
	case pattern[0] == '\\':
		return pattern[:min(2, len(pattern))]
	case strings.HasPrefix(pattern, "[:"):
		if end := strings.Index(pattern, ":]"); end > 1 {
			return pattern[:end+2]
		}
	}
	return pattern[:1]
}

// translate turns a pattern of ICU into one of Go.
func translate(pattern string) string {
	var out strings.Builder
	for inBrackets := false; pattern != ""; {
		next := token(pattern)
		pattern = pattern[len(next):]
		members, isClass := unicodeClasses[next]
		others, isComplement := unicodeClasses[strings.ToLower(next)]
		switch {
		case isClass && inBrackets:
			next = members
		case isClass:
			next = "[" + members + "]"
		case isComplement && next[0] == '\\' && !inBrackets:
			next = "[^" + others + "]"
		case strings.HasPrefix(next, `\u`) && len(next) > 2:
			next = `\x{` + next[2:] + `}`
		case next == `\R`:
			next = `(?:\r\n|[\n-\r\x{85}\x{2028}\x{2029}])`
		case next == `\Z`:
			next = `\z`
		case next == "[" || next == "]":
			inBrackets = next == "["
		}
		out.WriteString(next)
	}
	return out.String()
}

// These match the part of a pattern that Go's parser has stopped at.
var (
	backtracks = regexp.MustCompile(`^(\(\?(<?[=!>]|[a-z-]*x|#)|\\[1-9k])`)
	possessive = regexp.MustCompile(`^([*+?]|\{.*\})\+`)
)

// Compile compiles a pattern with the options of a match type. Unless they say
// otherwise, foldsCase decides whether case matters.
func Compile(pattern, options string, foldsCase bool) (Regexp, error) {
	flags := ""
	for _, option := range options {
		switch option {
		case 'c', 'i':
			foldsCase = option == 'i'
		case 'm':
			flags += "(?m)"
		case 'n':
			flags += "(?s)"
		case 'u':
		default:
			return nil, sqlerr.New(sqlerr.WrongArguments, "Incorrect arguments to the regular expression's match type")
		}
	}
	if foldsCase {
		flags += "(?i)"
	}
	if pattern == "" {
		return nil, sqlerr.New(illegalArgument, "Illegal argument to a regular expression.")
	}
	translated := flags + translate(pattern)
	compiled, err := regexp.Compile(translated)
	fault, refused := errors.AsType[*syntax.Error](err)
	switch {
	case !refused:
		return newLinear(compiled), err
	case backtracks.MatchString(fault.Expr):
		return compileBacktracking(translated)
	}
	return nil, explain(fault)
}

func explain(fault *syntax.Error) error {
	if possessive.MatchString(fault.Expr) {
		return sqlerr.Unsupported("possessive quantifiers in regular expressions")
	}
	switch fault.Code {
	case syntax.ErrMissingParen, syntax.ErrUnexpectedParen:
		return sqlerr.New(mismatchedParens, "Mismatched parenthesis in regular expression.")
	case syntax.ErrMissingBracket:
		return sqlerr.New(unclosedBracket, "The regular expression contains an unclosed bracket expression.")
	case syntax.ErrInvalidCharRange:
		return sqlerr.New(reversedRange, "The regular expression contains an [x-y] character range where x comes after y.")
	case syntax.ErrTrailingBackslash:
		return sqlerr.New(badEscape, "Unrecognized escape sequence in regular expression.")
	case syntax.ErrInvalidRepeatSize:
		if least, most, _ := strings.Cut(strings.Trim(fault.Expr, "{}"), ","); most != "" && len(least) >= len(most) {
			return sqlerr.New(reversedInterval, "The maximum is less than the minimum in a {min,max} interval.")
		}
		return sqlerr.New(badInterval, "Incorrect description of a {min,max} interval: the largest count is 1000.")
	}
	return sqlerr.New(badSyntax, "Syntax error in regular expression: %s", fault.Code)
}

// Expand appends the replacement for a match in text. In it $n is a group, and a backslash quotes.
func Expand(dst []byte, replacement, text string, match []int) ([]byte, error) {
	for replacement != "" {
		c := replacement[0]
		replacement = replacement[1:]
		switch {
		case c == '\\' && replacement != "":
			dst, replacement = append(dst, replacement[0]), replacement[1:]
		case c == '$':
			group, digits := groupNumber(replacement, len(match)/2)
			if digits == 0 {
				return nil, sqlerr.New(badGroupName, "A capture group has an invalid name.")
			}
			if 2*group >= len(match) {
				return nil, OutOfBounds()
			}
			if start, end := match[2*group], match[2*group+1]; start >= 0 {
				dst = append(dst, text[start:end]...)
			}
			replacement = replacement[digits:]
		case c != '\\':
			dst = append(dst, c)
		}
	}
	return dst, nil
}

// groupNumber reads one digit, and more while they name one of the groups.
func groupNumber(text string, groups int) (group, digits int) {
	for ; digits < len(text) && text[digits] >= '0' && text[digits] <= '9'; digits++ {
		longer := group*10 + int(text[digits]-'0')
		if digits > 0 && longer >= groups {
			break
		}
		group = longer
	}
	return group, digits
}
