package accounts

import (
	"cmp"
	"crypto/sha1"
	"crypto/sha256"
	"crypto/tls"
	"net/netip"
	"slices"
	"strings"

	"github.com/dolthub/go-mysql-server/sql"
	"github.com/dolthub/go-mysql-server/sql/mysql_db"
	"github.com/dolthub/vitess/go/mysql"

	"github.com/layersql/layersql/sqlfront/internal/sqlerr"
)

const (
	accountLocked sqlerr.Code = 3118

	// decoyHash has the form of a hash and matches no password.
	decoyHash = "$A$005$" + "00000000000000000000" + "0000000000000000000000000000000000000000000"
)

// Login is one attempt to log in. For an unknown user it behaves, and takes as
// long, as for a wrong password.
type Login struct {
	accounts *Accounts
	user     string
	peer     netip.Addr
	account  mysql_db.User
}

// Login finds the account for a user who connects from peer.
func (a *Accounts) Login(user string, peer netip.Addr) (*Login, error) {
	if err := a.Refresh(); err != nil {
		return nil, err
	}
	l := &Login{accounts: a, user: user, peer: peer.Unmap().WithZone("")}
	l.account = mysql_db.User{Plugin: CachingSHA2, AuthString: decoyHash}

	reader := a.tables.Reader()
	defer reader.Close()
	candidates := slices.Concat(reader.GetUsersByUsername(user), reader.GetUsersByUsername(""))
	candidates = slices.DeleteFunc(candidates, func(u *mysql_db.User) bool { return !hostMatches(u.Host, l.peer) })
	if len(candidates) > 0 {
		l.account = *slices.MinFunc(candidates, func(a, b *mysql_db.User) int {
			return cmp.Or(specificity(b.Host)-specificity(a.Host), len(b.User)-len(a.User), cmp.Compare(b.Host, a.Host))
		})
	}
	return l, nil
}

// Plugin returns the account's authentication plugin.
func (l *Login) Plugin() string { return l.account.Plugin }

// Password reports whether this is the account's password. If so, later logins
// can prove it by a caching_sha2_password scramble.
func (l *Login) Password(password string) bool {
	if !passwordMatches(l.account.Plugin, l.account.AuthString, password) {
		return false
	}
	if password != "" {
		once := sha256.Sum256([]byte(password))
		l.accounts.mu.Lock()
		defer l.accounts.mu.Unlock()
		l.accounts.proofs[l.account.AuthString] = sha256.Sum256(once[:])
	}
	return true
}

// Scramble reports whether a client's answer to the nonce proves the password.
// For caching_sha2_password, false may only mean that none has been seen yet.
func (l *Login) Scramble(plugin string, nonce, answer []byte) bool {
	if plugin == NativePassword {
		hash, err := mysql.DecodeMysqlNativePasswordHex(cmp.Or(l.account.AuthString, "*"))
		return err == nil && len(answer) == sha1.Size && mysql.VerifyHashedMysqlNativePassword(answer, nonce, hash)
	}
	l.accounts.mu.Lock()
	proof, seen := l.accounts.proofs[l.account.AuthString]
	l.accounts.mu.Unlock()
	return seen && len(answer) == sha256.Size && mysql.VerifyHashedCachingSha2Password(answer, nonce, proof[:])
}

// Admit returns the session's identity, once the password is proved. Secure is nil without TLS.
func (l *Login) Admit(secure *tls.ConnectionState) (sql.Client, error) {
	rule := tlsRule{l.account.SslCipher, l.account.X509Issuer, l.account.X509Subject}
	switch {
	case l.account.Locked:
		return sql.Client{}, sqlerr.New(accountLocked, "Access denied for user %s. Account is locked.", l.claimed())
	case l.account.SslType != "" && (secure == nil || l.account.SslType != anyTLS && !rule.admits(secure)):
		return sql.Client{}, l.Denied(l.account.AuthString != "")
	case l.user == Root.User && l.account.AuthString == "" && !l.peer.IsLoopback():
		return sql.Client{}, l.Denied(false)
	}
	return sql.Client{User: l.account.User, Address: l.account.Host}, nil
}

// Denied returns the error for a failed login.
func (l *Login) Denied(usedPassword bool) error {
	used := "NO"
	if usedPassword {
		used = "YES"
	}
	return sqlerr.New(sqlerr.AccessDenied, "Access denied for user %s (using password: %s)", l.claimed(), used)
}

func (l *Login) claimed() name {
	if l.peer.IsLoopback() {
		return name{l.user, "localhost"}
	}
	return name{l.user, l.peer.String()}
}

// hostMatches compares an account's host with a peer's address. Names other than
// localhost are not resolved.
func hostMatches(host string, peer netip.Addr) bool {
	if network, mask, isNetwork := strings.Cut(host, "/"); isNetwork {
		if prefix, err := netip.ParsePrefix(host); err == nil {
			return prefix.Contains(peer)
		}
		return inNetwork(peer, network, mask)
	}
	return like(host, peer.String()) || peer.IsLoopback() && like(host, "localhost")
}

func inNetwork(peer netip.Addr, network, mask string) bool {
	maskAddr, err := netip.ParseAddr(mask)
	if err != nil || !maskAddr.Is4() || !peer.Is4() {
		return false
	}
	masked := peer.As4()
	for i, bits := range maskAddr.As4() {
		masked[i] &= bits
	}
	return netip.AddrFrom4(masked).String() == network
}

// like matches a pattern in which % stands for any run of bytes and _ for one.
func like(pattern, text string) bool {
	p, t, retryP, retryT := 0, 0, -1, 0
	for t < len(text) {
		switch {
		case p < len(pattern) && pattern[p] == '%':
			p++
			retryP, retryT = p, t
		case p < len(pattern) && (pattern[p] == '_' || pattern[p] == text[t]):
			p, t = p+1, t+1
		case retryP >= 0:
			retryT++
			p, t = retryP, retryT
		default:
			return false
		}
	}
	return strings.Trim(pattern[p:], "%") == ""
}

// specificity ranks hosts as MySQL does: exact ones, networks, then patterns by
// the length of their fixed start.
func specificity(host string) int {
	if wildcard := strings.IndexAny(host, "%_"); wildcard >= 0 {
		return wildcard
	}
	if strings.Contains(host, "/") {
		return maxHostLength + 1
	}
	return maxHostLength + 2
}
