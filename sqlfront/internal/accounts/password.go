package accounts

import (
	"crypto/sha1"
	"crypto/subtle"
	"fmt"
	"regexp"

	"github.com/dolthub/vitess/go/mysql"

	"github.com/layersql/layersql/sqlfront/internal/sqlerr"
)

// The authentication plugins, by their names in SQL and on the wire.
const (
	CachingSHA2    = string(mysql.CachingSha2Password)
	NativePassword = string(mysql.MysqlNativePassword)
)

// maxPasswordLength is MySQL's. Hashing takes time quadratic in the length.
const maxPasswordLength = 256

const (
	pluginNotLoaded sqlerr.Code = 1524
	invalidPassword sqlerr.Code = 1819
	malformedHash   sqlerr.Code = 1827
)

var hashForms = map[string]*regexp.Regexp{
	CachingSHA2:    regexp.MustCompile(`(?s)^\$A\$[0-9A-F]{3}\$[\x00-\x7f]{20}[./0-9A-Za-z]{43}$`),
	NativePassword: regexp.MustCompile(`^\*[0-9A-F]{40}$`),
}

// hashPassword returns what mysql.user shows as the authentication string. It is
// empty for an empty password.
func hashPassword(plugin, password string) (string, error) {
	if len(password) > maxPasswordLength {
		return "", sqlerr.New(invalidPassword, "A password may have at most %d bytes", maxPasswordLength)
	}
	if password == "" {
		return "", nil
	}
	if plugin == NativePassword {
		once := sha1.Sum([]byte(password))
		return fmt.Sprintf("*%X", sha1.Sum(once[:])), nil
	}
	salt, err := mysql.NewSalt()
	if err != nil {
		return "", err
	}
	hash, err := mysql.SerializeCachingSha2PasswordAuthString(password, salt, mysql.DefaultCachingSha2PasswordHashIterations)
	return string(hash), err
}

// checkHash vets what IDENTIFIED WITH plugin AS 'hash' would store.
func checkHash(plugin, hash string) error {
	form, known := hashForms[plugin]
	if !known {
		return sqlerr.New(pluginNotLoaded, "Plugin '%s' is not loaded", plugin)
	}
	if hash != "" && !form.MatchString(hash) {
		return sqlerr.New(malformedHash, "The password hash doesn't have the expected format.")
	}
	return nil
}

func passwordMatches(plugin, hash, password string) bool {
	if hash == "" || password == "" || len(password) > maxPasswordLength {
		return hash == "" && password == ""
	}
	var computed []byte
	if plugin == NativePassword {
		text, _ := hashPassword(plugin, password) // the length is checked above
		computed = []byte(text)
	} else if _, rounds, salt, _, err := mysql.DeserializeCachingSha2PasswordAuthString([]byte(hash)); err == nil {
		computed, _ = mysql.SerializeCachingSha2PasswordAuthString(password, salt, rounds) // nil matches nothing
	}
	return subtle.ConstantTimeCompare(computed, []byte(hash)) == 1
}
