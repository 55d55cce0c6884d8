package wire

import (
	"io"
	"net"
	"syscall"
	"unsafe"
)

// directStream reads and writes a socket without telling Go's scheduler of each
// system call. The socket never blocks, and waiting is still the poller's. An
// announced call would wake the runtime's monitor thread, and may pass the
// processor to another thread, which costs about as much as a simple query.
type directStream struct {
	net.Conn
	raw     syscall.RawConn
	in, out transfer
	poller  poller
}

// transfer is a system call in progress.
type transfer struct {
	call    uintptr
	buffer  []byte
	done    int
	err     syscall.Errno
	attempt func(fd uintptr) bool // bound once
}

func newStream(socket net.Conn) net.Conn {
	tcp, ok := socket.(*net.TCPConn)
	if !ok {
		return socket
	}
	raw, err := tcp.SyscallConn()
	if err != nil {
		return socket
	}
	s := &directStream{Conn: socket, raw: raw, in: transfer{call: syscall.SYS_READ}, out: transfer{call: syscall.SYS_WRITE}}
	s.in.attempt, s.out.attempt = s.tryRead, s.out.try
	return s
}

// try reports false if the socket is not ready.
func (t *transfer) try(fd uintptr) bool {
	for {
		n, _, err := syscall.RawSyscall(t.call, fd, uintptr(unsafe.Pointer(&t.buffer[0])), uintptr(len(t.buffer)))
		if t.done, t.err = int(n), err; err != syscall.EINTR {
			return err != syscall.EAGAIN
		}
	}
}

func (s *directStream) tryRead(fd uintptr) bool { return s.in.try(fd) || s.poller.poll(s.in.try, fd) }

func (t *transfer) run(await func(func(uintptr) bool) error, buffer []byte) (int, error) {
	t.buffer = buffer
	err := await(t.attempt)
	switch t.buffer = nil; {
	case err != nil:
		return 0, err
	case t.err != 0:
		return 0, t.err
	case t.done == 0:
		return 0, io.EOF
	}
	return t.done, nil
}

func (s *directStream) Read(p []byte) (int, error) {
	if len(p) == 0 {
		return 0, nil
	}
	return s.in.run(s.raw.Read, p)
}

func (s *directStream) Write(p []byte) (written int, err error) {
	for n := 0; written < len(p) && err == nil; written += n {
		n, err = s.out.run(s.raw.Write, p[written:])
	}
	return written, err
}
