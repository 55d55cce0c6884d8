package accounts

import (
	"cmp"
	"crypto/tls"
	"crypto/x509/pkix"
	"fmt"
	"strings"

	ast "github.com/dolthub/vitess/go/vt/sqlparser"

	"github.com/layersql/layersql/sqlfront/internal/syntax"
)

// tlsRule is what a REQUIRE clause asks beyond TLS itself. A rule with no field set is REQUIRE X509.
type tlsRule struct {
	Cipher  string `json:"cipher,omitempty"`
	Issuer  string `json:"issuer,omitempty"`
	Subject string `json:"subject,omitempty"`
}

// require applies a REQUIRE clause. NONE is the zero value.
func (r *record) require(o ast.TLSOptions) {
	r.RequireTLS, r.TLSRule = o != ast.TLSOptions{}, nil
	if rule := (tlsRule{o.Cipher, o.Issuer, o.Subject}); o.X509 || rule != (tlsRule{}) {
		r.TLSRule = &rule
	}
}

// anyTLS is the sslType of REQUIRE SSL.
const anyTLS = "ANY"

// sslType is the column of that name in mysql.user.
func (r *record) sslType() string {
	switch {
	case !r.RequireTLS:
		return ""
	case r.TLSRule == nil:
		return anyTLS
	case *r.TLSRule == tlsRule{}:
		return "X509"
	}
	return "SPECIFIED"
}

// requireClause returns what follows REQUIRE.
func (r *record) requireClause() string {
	switch r.sslType() {
	case "":
		return "NONE"
	case anyTLS:
		return "SSL"
	}
	var parts []string
	for _, part := range [][2]string{{"SUBJECT", r.TLSRule.Subject}, {"ISSUER", r.TLSRule.Issuer}, {"CIPHER", r.TLSRule.Cipher}} {
		if part[1] != "" {
			parts = append(parts, part[0]+" "+syntax.QuoteText(part[1]))
		}
	}
	return cmp.Or(strings.Join(parts, " "), "X509")
}

// admits reports whether a connection meets the rule.
func (rule tlsRule) admits(connection *tls.ConnectionState) bool {
	if rule.Cipher != "" && rule.Cipher != tls.CipherSuiteName(connection.CipherSuite) {
		return false
	}
	if rule.Cipher != "" && rule.Issuer == "" && rule.Subject == "" {
		return true
	}
	if len(connection.VerifiedChains) == 0 {
		return false
	}
	client := connection.VerifiedChains[0][0]
	return (rule.Issuer == "" || rule.Issuer == oneLine(client.Issuer)) && (rule.Subject == "" || rule.Subject == oneLine(client.Subject))
}

// attributeNames are OpenSSL's, by object identifier.
var attributeNames = map[string]string{
	"2.5.4.3": "CN", "2.5.4.5": "serialNumber", "2.5.4.6": "C", "2.5.4.7": "L", "2.5.4.8": "ST", "2.5.4.10": "O", "2.5.4.11": "OU",
	"1.2.840.113549.1.9.1": "emailAddress", "0.9.2342.19200300.100.1.25": "DC",
}

// oneLine spells a name as REQUIRE does, as in /O=Shop/CN=till. A slash in a value is escaped, so that it cannot pass for two.
func oneLine(n pkix.Name) string {
	var line strings.Builder
	for _, attribute := range n.Names {
		id := attribute.Type.String()
		line.WriteString("/" + cmp.Or(attributeNames[id], id) + "=" + strings.ReplaceAll(fmt.Sprint(attribute.Value), "/", `\/`))
	}
	return line.String()
}
