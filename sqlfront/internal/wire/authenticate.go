package wire

import (
	"bytes"
	"crypto/rand"
	"crypto/rsa"
	"crypto/sha1"
	"crypto/x509"
	"encoding/pem"

	"github.com/dolthub/go-mysql-server/sql"
	"github.com/dolthub/vitess/go/mysql"

	"github.com/layersql/layersql/sqlfront/internal/accounts"
)

const (
	passwordKeyBits = 2048
	// wantsPublicKey is what a client without TLS sends in place of its password.
	wantsPublicKey = 2
)

// authenticate checks a client's proof of its password.
//
// Every account can log in by caching_sha2_password, since its full exchange
// yields the password itself, and MySQL 9 clients have no other method. An
// account made with mysql_native_password also serves clients that have only that.
func (c *conn) authenticate(given credentials) (sql.Client, error) {
	login, err := c.server.db.Accounts().Login(given.user, c.peer)
	if err != nil {
		return sql.Client{}, err
	}
	plugin, answer := given.plugin, given.answer
	usable := plugin == accounts.CachingSHA2 || plugin == accounts.NativePassword && login.Plugin() == plugin
	// Any other method's empty answer is no password. MariaDB's library sends one when
	// its threads race to load a plugin, and then waits to be told which to use.
	native := plugin == accounts.NativePassword || plugin == "" || !c.can(mysql.CapabilityClientPluginAuth)
	if passwordless := native && isEmpty(answer) && login.Password(""); !usable && !passwordless {
		if !c.can(mysql.CapabilityClientPluginAuth) {
			return sql.Client{}, errOldClient
		}
		plugin = login.Plugin()
		b := append(append(append(c.out.begin(), mysql.AuthSwitchRequestPacket), plugin...), 0)
		c.out.end(append(append(b, c.nonce...), 0))
		answer = c.exchange()
	}

	var proved bool
	usedPassword := !isEmpty(answer)
	switch {
	case !usedPassword:
		proved = login.Password("")
	case plugin == accounts.NativePassword:
		proved = login.Scramble(plugin, c.nonce, answer)
	case login.Scramble(plugin, c.nonce, answer):
		proved = true
		c.out.packet(mysql.AuthMoreDataPacket, mysql.CachingSha2FastAuth)
		c.flush()
	default:
		password, ok := c.requestPassword()
		proved = ok && password != "" && login.Password(password)
	}
	switch {
	case c.broken != nil:
		return sql.Client{}, c.broken
	case !proved:
		return sql.Client{}, login.Denied(usedPassword)
	}
	return login.Admit(c.tlsState())
}

func isEmpty(answer []byte) bool { return len(answer) == 0 || len(answer) == 1 && answer[0] == 0 }

// requestPassword runs the full exchange of caching_sha2_password. The password
// arrives plain inside TLS, and otherwise encrypted with the server's RSA key.
func (c *conn) requestPassword() (password string, ok bool) {
	c.out.packet(mysql.AuthMoreDataPacket, mysql.CachingSha2FullAuth)
	reply := c.exchange()
	if !c.overTLS() {
		if len(reply) != 1 || reply[0] != wantsPublicKey {
			return "", false
		}
		var err error
		if reply, err = c.requestEncrypted(); err != nil {
			return "", false
		}
	}
	return string(bytes.TrimSuffix(reply, []byte{0})), true
}

func (c *conn) requestEncrypted() ([]byte, error) {
	key, err := c.server.passwordKey()
	if err != nil {
		return nil, err
	}
	public, err := x509.MarshalPKIXPublicKey(&key.PublicKey)
	if err != nil {
		return nil, err
	}
	text := pem.EncodeToMemory(&pem.Block{Type: "PUBLIC KEY", Bytes: public})
	c.out.end(append(append(c.out.begin(), mysql.AuthMoreDataPacket), text...))
	plain, err := rsa.DecryptOAEP(sha1.New(), nil, key, c.exchange(), nil)
	for i := range plain {
		plain[i] ^= c.nonce[i%len(c.nonce)]
	}
	return plain, err
}

func newPasswordKey() (*rsa.PrivateKey, error) { return rsa.GenerateKey(rand.Reader, passwordKeyBits) }
