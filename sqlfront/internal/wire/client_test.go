package wire

import (
	"context"
	"net"
	"slices"
	"sync/atomic"
	"testing"

	"github.com/dolthub/vitess/go/mysql"
	"github.com/rs/zerolog"
	"github.com/stretchr/testify/require"

	"github.com/layersql/layersql/engine"
	"github.com/layersql/layersql/sqlfront/internal/accounts"
	"github.com/layersql/layersql/sqlfront/internal/pipeline"
)

// fixture is a server with a table app.t that holds the ids 1, 2 and 3.
type fixture struct {
	net.Listener
	server *Server
	writes atomic.Int64 // to all of its sockets
}

func newFixture(t testing.TB) *fixture {
	node, err := engine.Open(context.Background(), "mem://", engine.DefaultOptions())
	require.NoError(t, err)
	db, err := pipeline.Open(node, pipeline.Options{})
	require.NoError(t, err)
	f := &fixture{}
	f.Listener, err = net.Listen("tcp", "127.0.0.1:0")
	require.NoError(t, err)
	f.server = Serve(db, f, Options{Logger: zerolog.New(failingLog{t})})
	t.Cleanup(func() {
		require.NoError(t, f.server.Close())
		db.Close()
		require.NoError(t, node.Close())
	})
	f.login(t).run("CREATE DATABASE app", "CREATE TABLE app.t (id INT PRIMARY KEY)", "INSERT INTO app.t VALUES (1), (2), (3)")
	return f
}

// failingLog fails the test, since a server logs only what went wrong.
type failingLog struct{ t testing.TB }

func (l failingLog) Write(line []byte) (int, error) {
	l.t.Errorf("%s", line)
	return len(line), nil
}

func (f *fixture) Accept() (net.Conn, error) {
	socket, err := f.Listener.Accept()
	if err != nil {
		return nil, err
	}
	return countingConn{socket.(*net.TCPConn), &f.writes}, nil
}

type countingConn struct {
	*net.TCPConn
	writes *atomic.Int64
}

func (c countingConn) Write(b []byte) (int, error) {
	c.writes.Add(1)
	return c.TCPConn.Write(b)
}

// client speaks the protocol by hand, for the commands that drivers hide.
type client struct {
	t      testing.TB
	socket net.Conn
	in     reader
	out    writer
}

func (f *fixture) dial(t testing.TB) *client {
	socket, err := net.Dial("tcp", f.Addr().String())
	require.NoError(t, err)
	t.Cleanup(func() { _ = socket.Close() }) // the test may have closed it
	c := &client{t: t, socket: socket, in: newReader(socket)}
	require.EqualValues(t, protocolVersion, c.read()[0])
	return c
}

func handshakeResponse(user string) []byte {
	header := appendUint32(nil, serverCapabilities&^(mysql.CapabilityClientConnectWithDB|capabilityZlib|capabilityZstd))
	return slices.Concat(header, make([]byte, 28), []byte(user+"\x00\x00"+accounts.CachingSHA2+"\x00"))
}

func (f *fixture) login(t testing.TB) *client {
	c := f.dial(t)
	c.write(handshakeResponse("root"))
	c.expect(0)
	return c
}

func (c *client) write(payload []byte) {
	c.out.packet(payload...)
	_, err := c.socket.Write(c.out.buffer)
	require.NoError(c.t, err)
	c.out.buffer = c.out.buffer[:0]
}

func (c *client) send(command byte, body ...[]byte) {
	c.out.sequence = 0
	c.write(append([]byte{command}, slices.Concat(body...)...))
}

func (c *client) read() []byte {
	packet, err := c.in.next(&c.out.sequence, maxHeld)
	require.NoError(c.t, err)
	return slices.Clone(packet)
}

// expect reads an error with this number, or OK for 0, and returns OK's status.
func (c *client) expect(number int) (status uint64) {
	c.t.Helper()
	d := decoder{rest: c.read()}
	if d.uint(1) == mysql.ErrPacket {
		require.EqualValues(c.t, number, d.uint(2), "%s", d.rest)
		return 0
	}
	require.Zero(c.t, number, "the command succeeded")
	d.bytes(2) // two small counts
	return d.uint(2)
}

func (c *client) run(statements ...string) (status uint64) {
	c.t.Helper()
	for _, text := range statements {
		c.send(mysql.ComQuery, []byte(text))
		status = c.expect(0)
	}
	return status
}

// rows reads up to the end of a list, and returns the status there.
func (c *client) rows() (rows []string, status uint64) {
	c.t.Helper()
	for {
		packet := c.read()
		require.NotEqualValues(c.t, mysql.ErrPacket, packet[0], "%s", packet)
		if packet[0] == mysql.EOFPacket {
			return rows, (&decoder{rest: packet[3:]}).uint(2)
		}
		rows = append(rows, string(packet))
	}
}

// result reads a result of one column, and returns its rows.
func (c *client) result() []string {
	c.t.Helper()
	packets, _ := c.rows()
	return packets[2:]
}

// ask returns one short value.
func (c *client) ask(text string) string {
	c.t.Helper()
	c.send(mysql.ComQuery, []byte(text))
	return c.result()[0][1:]
}

// prepare returns the statement's id, as commands spell it.
func (c *client) prepare(text string) []byte {
	c.send(mysql.ComPrepare, []byte(text))
	d := decoder{rest: c.read()}
	require.Zero(c.t, d.uint(1), "%s", d.rest)
	id := d.bytes(4)
	for range d.uint(2) + d.uint(2) {
		c.read()
	}
	return id
}
