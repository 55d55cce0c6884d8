package sqlfront

import (
	"errors"
	"fmt"
	"net"
	"net/http"
	"sync"
	"time"

	"github.com/layersql/layersql/sqlfront/internal/logs"
	"github.com/layersql/layersql/sqlfront/internal/metrics"
	"github.com/layersql/layersql/sqlfront/internal/wire"
)

// httpTimeout bounds each step of an HTTP exchange, and the wait for the next.
const httpTimeout = 30 * time.Second

// Server serves a DB over the network.
type Server struct {
	db        *DB
	listeners listeners
	sql       *wire.Server
	http      *http.Server // may be nil
	serving   sync.WaitGroup
}

// Serve starts to serve the DB to MySQL clients, and returns once the ports are
// open. Off loopback it is refused while root has no password.
func (db *DB) Serve(o ServeOptions) (*Server, error) {
	secure, err := o.tlsConfig()
	if err != nil {
		return nil, err
	}
	if err := db.permitAddress(o.Listen); err != nil {
		return nil, err
	}
	l, err := o.listen()
	if err != nil {
		return nil, err
	}
	s := &Server{db: db, listeners: l}
	routes := db.Handler()
	if o.Pprof {
		routes = metrics.WithProfiles(routes)
	}
	if err := s.start(wire.Options{TLS: secure, RequireTLS: o.TLS == TLSRequired, Logger: db.options.Logger}, routes); err != nil {
		return nil, errors.Join(err, l.close())
	}
	line := db.options.Logger.Info().Stringer("listen", s.Addr()).Stringer("role", db.node.Role())
	if l.http != nil {
		line.Stringer("http", s.HTTPAddr())
	}
	line.Msg("serving")
	return s, nil
}

// permitAddress keeps an open root account off the network.
func (db *DB) permitAddress(listen string) error {
	address, err := resolve("listen", listen)
	if err != nil || address.IP.IsLoopback() {
		return err
	}
	open, err := db.pipeline.Accounts().RootLacksPassword()
	if open {
		return fmt.Errorf("listen %s is not a loopback address, and root has no password: "+
			"set LAYERSQL_ROOT_PASSWORD, or Options.RootPassword in Go", listen)
	}
	return err
}

func (s *Server) start(o wire.Options, routes http.Handler) error {
	db, address := s.db, s.Addr().(*net.TCPAddr)
	if err := db.pipeline.Globals().Configure("port", int64(address.Port)); err != nil {
		return err
	}
	db.mu.Lock()
	defer db.mu.Unlock()
	if db.servers == nil {
		return errClosed
	}
	db.servers[s] = struct{}{}
	s.sql = wire.Serve(db.pipeline, s.listeners.sql, o)
	if s.listeners.http != nil {
		s.http = &http.Server{
			Handler: routes, ErrorLog: logs.Standard(o.Logger), ReadTimeout: httpTimeout, WriteTimeout: httpTimeout,
		}
		s.serving.Go(func() {
			if err := s.http.Serve(s.listeners.http); !errors.Is(err, http.ErrServerClosed) {
				o.Logger.Error().Err(err).Msg("HTTP is no longer served")
			}
		})
	}
	return nil
}

// Addr returns the address for MySQL clients.
func (s *Server) Addr() net.Addr { return s.listeners.sql.Addr() }

// HTTPAddr returns the address for HTTP, or nil if there is none.
func (s *Server) HTTPAddr() net.Addr {
	if s.listeners.http == nil {
		return nil
	}
	return s.listeners.http.Addr()
}

// Close closes the ports and ends the server's connections, whose transactions
// are rolled back. The DB stays open.
func (s *Server) Close() (err error) {
	if s.http != nil {
		err = s.http.Close()
		s.serving.Wait()
	}
	err = errors.Join(err, s.sql.Close())
	s.db.mu.Lock()
	defer s.db.mu.Unlock()
	delete(s.db.servers, s)
	return err
}
