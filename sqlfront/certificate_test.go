package sqlfront_test

import (
	"crypto/ed25519"
	"crypto/rand"
	"crypto/tls"
	"crypto/x509"
	"crypto/x509/pkix"
	"encoding/pem"
	"testing"
	"time"

	"github.com/go-sql-driver/mysql"
	"github.com/stretchr/testify/require"

	"github.com/layersql/layersql/sqlfront"
)

// clientCertificate registers a TLS configuration whose certificate signs itself, and returns that as PEM.
func clientCertificate(t *testing.T, name string) string {
	public, private, err := ed25519.GenerateKey(rand.Reader)
	require.NoError(t, err)
	template := &x509.Certificate{
		Subject: pkix.Name{Organization: []string{"Shop"}, CommonName: name}, NotAfter: time.Now().Add(time.Hour),
	}
	der, err := x509.CreateCertificate(rand.Reader, template, template, public, private)
	require.NoError(t, err)
	certificates := []tls.Certificate{{Certificate: [][]byte{der}, PrivateKey: private}}
	require.NoError(t, mysql.RegisterTLSConfig(name, &tls.Config{Certificates: certificates, InsecureSkipVerify: true}))
	return string(pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: der}))
}

func TestAccountsThatRequireACertificate(t *testing.T) {
	authorities := writeFile(t, clientCertificate(t, "till")+clientCertificate(t, "office"), t.TempDir(), "ca.pem")
	clientCertificate(t, "stranger")
	n := start(t, "mem://", func(_ *sqlfront.Options, s *sqlfront.ServeOptions) { s.TLSCA = authorities })
	n.run("CREATE USER anyone REQUIRE X509", "CREATE USER till REQUIRE SUBJECT '/O=Shop/CN=till'",
		"CREATE USER office", "ALTER USER office REQUIRE ISSUER '/O=Shop/CN=office'", "CREATE USER odd REQUIRE CIPHER 'none'")
	for _, user := range []string{"anyone", "till", "office", "odd"} {
		for _, presented := range []string{"false", "skip-verify", "stranger", "till", "office"} {
			if user == presented || user == "anyone" && (presented == "till" || presented == "office") {
				n.login(user, "?tls="+presented)
			} else {
				n.refusesLogin(1045, user, "?tls="+presented)
			}
		}
	}
}
