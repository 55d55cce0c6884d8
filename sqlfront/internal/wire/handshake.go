package wire

import (
	"bytes"
	"crypto/tls"
	"io"
	"net"

	"github.com/dolthub/go-mysql-server/sql"
	"github.com/dolthub/vitess/go/mysql"

	"github.com/layersql/layersql/sqlfront/internal/accounts"
	"github.com/layersql/layersql/sqlfront/internal/variables"
)

const (
	protocolVersion = 10
	// tlsRequestSize is that of the fixed start of a handshake response, which a
	// client sends alone to ask for TLS.
	tlsRequestSize = 32
)

// credentials are what a client sends to log in.
type credentials struct {
	user, database, plugin string
	answer                 []byte
	collation              uint16
}

func (c *conn) handshake() (err error) {
	if c.nonce, err = mysql.NewSalt(); err != nil {
		return err
	}
	offered := uint32(serverCapabilities)
	if c.server.options.TLS != nil {
		offered |= mysql.CapabilityClientSSL
	}
	c.writeGreeting(offered)
	response := c.exchange()
	d := decoder{rest: response}
	c.capabilities = uint32(d.uint(4)) & offered
	if c.broken == nil && c.can(mysql.CapabilityClientSSL) && len(response) == tlsRequestSize {
		c.startTLS()
		response = c.exchange()
	}
	switch {
	case c.broken != nil:
		return c.broken
	case !c.can(mysql.CapabilityClientProtocol41):
		return errOldClient
	case c.server.options.RequireTLS && !c.overTLS():
		return errNeedsTLS
	}
	login, err := decodeResponse(response, c.capabilities)
	if err != nil {
		return err
	}
	c.client.FoundRows = c.can(mysql.CapabilityClientFoundRows)
	c.client.MultiStatements = c.can(mysql.CapabilityClientMultiStatements)
	if c.can(mysql.CapabilityClientLocalFiles) {
		c.client.LocalFile = c.requestFile
	}
	return c.logIn(login)
}

// exchange sends what is pending and reads the reply of a client that is logging in.
func (c *conn) exchange() []byte {
	c.flush()
	return c.read(maxLoginPacket, loginTimeout)
}

func (c *conn) writeGreeting(capabilities uint32) {
	b := append(append(append(c.out.begin(), protocolVersion), variables.Version...), 0)
	b = append(append(appendUint32(b, c.session.ID()), c.nonce[:8]...), 0)
	b = append(appendUint16(b, uint16(capabilities)), byte(sql.Collation_utf8mb4_0900_ai_ci))
	b = appendUint16(appendUint16(b, c.session.Status()), uint16(capabilities>>16))
	b = append(append(b, byte(len(c.nonce)+1)), make([]byte, 10)...)
	b = append(append(b, c.nonce[8:]...), 0)
	c.out.end(append(append(b, accounts.CachingSHA2...), 0))
}

// startTLS hands TLS whatever the reader has already taken of its first message.
func (c *conn) startTLS() {
	c.reading.Lock()
	defer c.reading.Unlock()
	early := bytes.NewReader(c.in.buffered())
	c.stream = tls.Server(prefixedConn{c.socket, io.MultiReader(early, c.socket)}, c.server.options.TLS)
	c.in = newReader(c.stream)
}

// tlsState returns nil without TLS.
func (c *conn) tlsState() *tls.ConnectionState {
	if secure, ok := c.stream.(*tls.Conn); ok {
		return new(secure.ConnectionState())
	}
	return nil
}

func (c *conn) overTLS() bool { return c.tlsState() != nil }

type prefixedConn struct {
	net.Conn
	source io.Reader
}

func (p prefixedConn) Read(b []byte) (int, error) { return p.source.Read(b) }

func decodeResponse(packet []byte, capabilities uint32) (credentials, error) {
	d := decoder{rest: packet}
	d.bytes(8) // capabilities, and the largest packet that the client takes
	login := credentials{collation: uint16(d.uint(1)), plugin: accounts.NativePassword}
	d.bytes(23)
	login.user = d.terminated()
	if capabilities&mysql.CapabilityClientPluginAuthLenencClientData != 0 {
		login.answer = d.counted()
	} else {
		login.answer = d.bytes(d.uint(1))
	}
	if capabilities&mysql.CapabilityClientConnectWithDB != 0 {
		login.database = d.terminated()
	}
	if capabilities&mysql.CapabilityClientPluginAuth != 0 {
		login.plugin = d.terminated()
	}
	if d.short {
		return credentials{}, errBadHandshake
	}
	return login, nil
}

func decodeChangeUser(body []byte) (credentials, error) {
	d := decoder{rest: body}
	login := credentials{user: d.terminated(), plugin: accounts.NativePassword}
	login.answer = d.bytes(d.uint(1))
	login.database = d.terminated()
	if len(d.rest) > 0 {
		login.collation = uint16(d.uint(2))
	}
	if len(d.rest) > 0 {
		login.plugin = d.terminated()
	}
	if d.short {
		return credentials{}, errMalformed
	}
	return login, nil
}

// logIn makes the session the user's, and answers OK.
func (c *conn) logIn(login credentials) error {
	identity, err := c.authenticate(login)
	if err != nil {
		return err
	}
	c.client.User, c.client.Host = identity.User, identity.Address
	if secure := c.tlsState(); secure != nil {
		c.client.Cipher = tls.CipherSuiteName(secure.CipherSuite)
	}
	c.client.Compressed = c.can(capabilityZlib | capabilityZstd)
	c.session.SetClient(c.client)
	if login.collation != 0 {
		if err := c.session.SetCollation(sql.CollationID(login.collation)); err != nil {
			return err
		}
	}
	if login.database != "" {
		if err := c.use(login.database); err != nil {
			return err
		}
	}
	c.answer(nil)
	return nil
}
