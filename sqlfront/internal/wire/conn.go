package wire

import (
	"errors"
	"fmt"
	"net"
	"net/netip"
	"sync"
	"sync/atomic"
	"time"

	"github.com/dolthub/vitess/go/mysql"

	"github.com/layersql/layersql/sqlfront/internal/pipeline"
	"github.com/layersql/layersql/sqlfront/internal/sqlerr"
)

const (
	// flushSize is how much of a result is gathered for one write.
	flushSize = 64 << 10
	// keptBuffer is the largest write buffer that an idle connection keeps.
	keptBuffer = 4 * flushSize

	loginTimeout    = 10 * time.Second
	farewellTimeout = time.Second
)

// conn is one client. Its goroutine owns everything but deadline; others may
// only close socket, kill session, and look into in while they hold reading.
type conn struct {
	server   *Server
	socket   net.Conn
	session  *pipeline.Conn
	deadline atomic.Int64 // see watchdog.go

	stream  net.Conn   // socket, or TLS over it
	reading sync.Mutex // guards in against the watchdog
	in      reader
	out     writer
	broken  error // why the connection must end; from then on nothing is read or written
	quit    bool  // the client has said goodbye

	compression  *compression // nil without it
	peer         netip.Addr
	client       pipeline.Client
	capabilities uint32
	nonce        []byte

	upload        *localFile
	textLayout    layout
	statements    map[uint32]*statement
	lastStatement uint32
	held          int // bytes of long data and cursors, over all statements
}

func newConn(s *Server, socket net.Conn) *conn {
	stream := newStream(socket)
	c := &conn{server: s, socket: socket, stream: stream, in: newReader(stream), statements: make(map[uint32]*statement)}
	if address, ok := socket.RemoteAddr().(*net.TCPAddr); ok {
		c.peer = address.AddrPort().Addr()
	}
	c.client = pipeline.Client{User: "unauthenticated user", Peer: socket.RemoteAddr().String(), Hangup: c.hangUp}
	return c
}

func (c *conn) hangUp() { _ = c.socket.Close() } // it may be closed already

func (c *conn) run() {
	defer func() {
		// The pipeline recovers from its own panics. This keeps one of ours from
		// ending the process; its value could hold a client's data.
		if cause := recover(); cause != nil {
			c.server.options.Logger.Error().Str("panic", fmt.Sprintf("%T", cause)).Msg("internal error; closing a connection")
		}
	}()
	if err := c.handshake(); err != nil {
		c.farewell(err)
		return
	}
	c.startCompression()
	for c.flush(); c.broken == nil && c.session.Err() == nil; c.flush() {
		c.numberFrom(0)
		if packet := c.read(c.session.Settings().MaxPacket, c.session.Settings().IdleTimeout); c.broken == nil {
			c.dispatch(packet)
		}
	}
	if !c.quit {
		c.session.Count(pipeline.ClientAborted)
	}
	c.farewell(c.broken)
}

// read returns the next packet, valid until the next read, or breaks the connection.
func (c *conn) read(limit int, timeout time.Duration) (packet []byte) {
	if c.broken != nil {
		return nil
	}
	c.await(timeout)
	c.reading.Lock()
	packet, c.broken = c.in.next(&c.out.sequence, limit)
	if c.compression != nil {
		c.numberFrom(c.compression.in.sequence)
	}
	c.reading.Unlock()
	if !c.resume() {
		c.broken = errIdle
	}
	return packet
}

// flush sends what has been built. The timeout is for each part of it, so that a
// slow client can read a large value.
func (c *conn) flush() {
	for rest := c.out.buffer; len(rest) > 0 && c.broken == nil; {
		part := rest[:min(len(rest), 16*flushSize)]
		rest = rest[len(part):]
		c.await(c.session.Settings().WriteTimeout)
		c.broken = c.write(part)
		if !c.resume() && c.broken == nil {
			c.broken = net.ErrClosed
		}
	}
	if c.out.buffer = c.out.buffer[:0]; cap(c.out.buffer) > keptBuffer {
		c.out.buffer = nil
	}
}

// farewell tells the client why the connection ends, unless the network is why.
func (c *conn) farewell(cause error) {
	var refusal *sqlerr.Error
	if !errors.As(cause, &refusal) {
		return
	}
	c.out.buffer = c.out.buffer[:0]
	c.writeError(refusal)
	if c.socket.SetDeadline(time.Now().Add(farewellTimeout)) == nil {
		_ = c.write(c.out.buffer) // there is nobody else to tell
	}
}

func (c *conn) can(capability uint32) bool { return c.capabilities&capability != 0 }

// answer writes the error, or OK if there is none.
func (c *conn) answer(err error) {
	if err != nil {
		c.writeError(err)
		return
	}
	c.writeOK(&pipeline.Result{}, 0)
}

func (c *conn) writeError(err error) {
	c.finishUpload()
	refusal := sqlerr.From(err)
	b := appendUint16(append(c.out.begin(), mysql.ErrPacket), uint16(refusal.Num))
	if c.can(mysql.CapabilityClientProtocol41) {
		b = fmt.Appendf(b, "#%-5.5s", refusal.State)
	}
	message := refusal.Message
	if c.session != nil { // A client past max_connections has none.
		message = encode(message, c.session.Settings().Results)
	}
	c.out.end(append(b, message...))
}

func (c *conn) writeOK(r *pipeline.Result, flags uint16) {
	c.finishUpload()
	b := appendCount(appendCount(append(c.out.begin(), mysql.OKPacket), r.Affected), r.InsertID)
	b = appendUint16(appendUint16(b, c.session.Status()|flags), c.session.Warnings())
	if r.Info != "" {
		b = appendCounted(b, r.Info)
	}
	c.out.end(b)
}

// writeEnd ends a list of rows.
func (c *conn) writeEnd(flags uint16) {
	b := append(c.out.begin(), mysql.EOFPacket)
	status, warnings := c.session.Status()|flags, c.session.Warnings()
	if c.can(mysql.CapabilityClientDeprecateEOF) {
		c.out.end(appendUint16(appendUint16(append(b, 0, 0), status), warnings))
	} else {
		c.out.end(appendUint16(appendUint16(b, warnings), status))
	}
}

// writeSeparator ends a list of columns, for the clients that expect it.
func (c *conn) writeSeparator(flags uint16) {
	if !c.can(mysql.CapabilityClientDeprecateEOF) {
		c.writeEnd(flags)
	}
}
