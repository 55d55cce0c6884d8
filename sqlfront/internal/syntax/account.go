package syntax

import (
	"slices"
	"strings"

	ast "github.com/dolthub/vitess/go/vt/sqlparser"
)

// AlterAccount is SET PASSWORD, or ALTER USER, of which the library's grammar has little.
// A nil field is left as it is.
type AlterAccount struct {
	Self       bool // the session's account, not the one named
	User, Host string
	IfExists   bool

	Identified *ast.Authentication
	Locked     *bool
	Require    *ast.TLSOptions
}

func (AlterAccount) command() {}

func (r *reading) isAlterAccount() bool {
	return r.is(0, "SET", "PASSWORD") && r.isAny(2, "=", "FOR", "TO") || r.is(0, "ALTER", "USER")
}

func (r *reading) alterAccount() AlterAccount {
	a, i := AlterAccount{Self: true}, 2
	if r.is(0, "SET") {
		if r.is(i, "FOR") {
			i = r.account(&a, i+1)
		}
		if r.is(i, "=") && r.kind(i+1) == String {
			a.Identified, i = &ast.Authentication{Password: r.value(i + 1)}, i+2
		}
	} else {
		a.IfExists = r.is(i, "IF", "EXISTS")
		i = r.accountOptions(&a, r.account(&a, r.skip(i, "IF", "EXISTS")))
	}
	if r.isAny(i, ",", "TO", "WITH", "PASSWORD", "REQUIRE", "REPLACE", "RETAIN", "DISCARD", "DEFAULT", "COMMENT", "ATTRIBUTE",
		"FAILED_LOGIN_ATTEMPTS", "PASSWORD_LOCK_TIME") || r.is(i, "IDENTIFIED", "BY", "RANDOM") || r.is(i, "BY", "RANDOM") {
		r.refuse("an account change with " + strings.ToUpper(r.text(i)) + " " + r.wordAt(i+1))
	} else if i < len(r.tokens) || r.is(0, "SET") && a.Identified == nil {
		r.unexpected(i)
	}
	return a
}

func (r *reading) wordAt(i int) string {
	if r.kind(i) != Word {
		return "..."
	}
	return strings.ToUpper(r.text(i))
}

// account reads an account's name, and returns the index after it.
func (r *reading) account(a *AlterAccount, i int) int {
	if r.is(i, "CURRENT_USER") || r.is(i, "USER", "(") {
		return r.skip(i+1, "(", ")")
	}
	if !r.isName(i) && r.kind(i) != String {
		r.unexpected(i)
	}
	a.Self, a.User, a.Host = false, r.value(i), "%"
	if r.kind(i+1) != Variable {
		return i + 1
	}
	if a.Host = r.text(i + 1)[1:]; strings.ContainsAny(a.Host, "'\"`") {
		a.Host = Unquote(a.Host, r.mode)
	}
	return i + 2
}

func (r *reading) accountOptions(a *AlterAccount, i int) int {
	for {
		switch {
		case r.is(i, "IDENTIFIED", "BY") && r.kind(i+2) == String:
			a.Identified, i = &ast.Authentication{Password: r.value(i + 2)}, i+3
		case r.is(i, "IDENTIFIED", "WITH") && (r.isName(i+2) || r.kind(i+2) == String):
			a.Identified, i = r.identifiedWith(i + 2)
		case r.is(i, "REQUIRE"):
			a.Require, i = r.requirement(i + 1)
		case r.is(i, "ACCOUNT") && r.isAny(i+1, "LOCK", "UNLOCK"):
			a.Locked, i = new(r.is(i+1, "LOCK")), i+2
		case r.is(i, "PASSWORD", "EXPIRE") && r.isAny(i+2, "NEVER", "DEFAULT"): // none expires
			i += 3
		case r.is(i, "PASSWORD", "HISTORY", "DEFAULT"):
			i += 3
		case r.is(i, "PASSWORD", "REUSE", "INTERVAL", "DEFAULT"), r.is(i, "PASSWORD", "REQUIRE", "CURRENT", "DEFAULT"):
			i += 4
		default:
			return i
		}
	}
}

// identifiedWith reads a plugin's name, and any password or hash after it.
func (r *reading) identifiedWith(i int) (*ast.Authentication, int) {
	given := &ast.Authentication{Plugin: r.value(i)}
	secret, ok := r.literal(i + 2)
	switch {
	case r.is(i+1, "BY") && r.kind(i+2) == String:
		given.Password = secret
	case r.is(i+1, "AS") && ok && (r.kind(i+2) == String || r.kind(i+2) == Hex):
		given.Identity = secret
	default:
		return given, i + 1
	}
	return given, i + 3
}

// requirement reads what follows REQUIRE.
func (r *reading) requirement(i int) (*ast.TLSOptions, int) {
	o := &ast.TLSOptions{SSL: r.is(i, "SSL"), X509: r.is(i, "X509")}
	if r.isAny(i, "NONE", "SSL", "X509") {
		return o, i + 1
	}
	fields := map[string]*string{"CIPHER": &o.Cipher, "ISSUER": &o.Issuer, "SUBJECT": &o.Subject}
	for more := true; more; more = r.is(i, "AND") || fields[r.wordAt(i)] != nil {
		i = r.skip(i, "AND")
		field := fields[r.wordAt(i)]
		if field == nil || r.kind(i+1) != String {
			r.unexpected(i)
			break
		}
		*field, i = r.value(i+1), i+2
	}
	return o, i
}

// respellCreateUser writes hashes as strings, and puts AND between the parts of REQUIRE.
func (r *reading) respellCreateUser(s span) {
	for i := s.first; i < s.end; i++ {
		if hash, ok := r.literal(i); ok && r.kind(i) == Hex && r.is(i-1, "AS") {
			r.replace(i, 1, QuoteText(hash))
		}
		if r.isAny(i, "CIPHER", "ISSUER", "SUBJECT") && r.kind(i-1) == String && r.kind(i+1) == String {
			r.insertBefore(i, " AND ")
		}
	}
}

// holdsPassword reports whether a text is of a kind that may.
func holdsPassword(text string) bool {
	const examined = 4 << 10 // the words come early, and a text may be huge
	text = text[:min(len(text), examined)]
	scanner, previous := NewScanner(text, Mode{}), ""
	for token := scanner.Next(); token.Kind != End; token = scanner.Next() {
		word := strings.ToUpper(text[token.Start:min(token.End, token.Start+len("IDENTIFIED")+1)])
		if word == "IDENTIFIED" || slices.Contains([]string{"SET PASSWORD", "CREATE USER", "ALTER USER"}, previous+" "+word) {
			return true
		}
		previous = word
	}
	return false
}
