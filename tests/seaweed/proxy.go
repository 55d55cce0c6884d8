package seaweed

import (
	"errors"
	"io"
	"log"
	"maps"
	"net"
	"net/http"
	"net/http/httputil"
	"net/url"
	"sync"
	"time"

	"github.com/layersql/layersql/tests/child"
)

// Proxy stands between one or more nodes and a Server.
type Proxy struct {
	address string
	forward *httputil.ReverseProxy

	mu       sync.Mutex
	server   *http.Server // nil during an outage
	delay    time.Duration
	requests map[string]int64
	paths    []string // nil until TakePaths is first called
}

// NewProxy starts a proxy for the server on a free loopback port.
func (s *Server) NewProxy() (*Proxy, error) {
	target, err := url.Parse(s.Endpoint)
	if err != nil {
		return nil, err
	}
	port, err := child.FreePort()
	if err != nil {
		return nil, err
	}
	p := &Proxy{address: net.JoinHostPort("127.0.0.1", port), requests: map[string]int64{}}
	p.forward = &httputil.ReverseProxy{
		Rewrite: func(r *httputil.ProxyRequest) {
			r.SetURL(target)
			r.Out.Host = r.In.Host // which the signature covers
		},
		Transport: &http.Transport{MaxIdleConnsPerHost: 64, DisableCompression: true},
		ErrorLog:  log.New(io.Discard, "", 0),
	}
	return p, p.Restore()
}

// Endpoint returns the URL to give to nodes.
func (p *Proxy) Endpoint() string { return "http://" + p.address }

// ServeHTTP forwards one request.
func (p *Proxy) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	kind := r.Method
	if r.URL.Query().Has("list-type") {
		kind = "LIST"
	}
	p.mu.Lock()
	p.requests[kind]++
	if p.paths != nil {
		p.paths = append(p.paths, r.URL.Path)
	}
	delay := p.delay
	p.mu.Unlock()
	time.Sleep(delay)
	p.forward.ServeHTTP(w, r)
}

// Delay adds a pause to each later request.
func (p *Proxy) Delay(d time.Duration) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.delay = d
}

// TakeRequests returns how many of GET, PUT, LIST and DELETE came since it was
// last called.
func (p *Proxy) TakeRequests() map[string]int64 {
	p.mu.Lock()
	defer p.mu.Unlock()
	taken := maps.Clone(p.requests)
	clear(p.requests)
	return taken
}

// TakePaths returns the paths of the requests since it was last called.
func (p *Proxy) TakePaths() (taken []string) {
	p.mu.Lock()
	defer p.mu.Unlock()
	taken, p.paths = p.paths, []string{}
	return taken
}

// Close begins an outage: it cuts every connection, even in the middle of a
// request, and refuses new ones.
func (p *Proxy) Close() error {
	p.mu.Lock()
	server := p.server
	p.server = nil
	p.mu.Unlock()
	if server == nil {
		return nil
	}
	return server.Close()
}

// Restore ends an outage.
func (p *Proxy) Restore() error {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.server != nil {
		return errors.New("the proxy is running")
	}
	listener, err := net.Listen("tcp", p.address)
	if err != nil {
		return err
	}
	server := &http.Server{Handler: p, ErrorLog: p.forward.ErrorLog}
	p.server = server
	go func() { _ = server.Serve(listener) }()
	return nil
}
