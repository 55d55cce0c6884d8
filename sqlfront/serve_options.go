package sqlfront

import (
	"crypto/tls"
	"errors"
	"flag"
	"fmt"
	"net"

	"github.com/layersql/layersql/sqlfront/internal/wire"
)

// TLSMode says whether clients may or must use TLS.
type TLSMode string

// The modes. The zero value means TLSOn.
const (
	TLSOn       TLSMode = "on"
	TLSOff      TLSMode = "off"
	TLSRequired TLSMode = "required"
)

// ServeOptions configure [DB.Serve].
type ServeOptions struct {
	// Listen is the address for MySQL clients, as host:port. Port 0 picks a free one.
	Listen string
	// HTTP is the address for [DB.Handler]. Empty serves no HTTP.
	HTTP string
	// Pprof adds Go's profiles to HTTP, under /debug/pprof/.
	Pprof bool
	TLS   TLSMode
	// TLSCert and TLSKey name PEM files. Without them the server makes a
	// self-signed certificate.
	TLSCert, TLSKey string
	// TLSCA names a PEM file of the authorities that sign clients' certificates.
	TLSCA string
}

// DefaultServeOptions returns options that serve MySQL's port on loopback.
func DefaultServeOptions() ServeOptions { return ServeOptions{Listen: "127.0.0.1:3306", TLS: TLSOn} }

// Flags returns flags that write to o, and have its values as their defaults.
func (o *ServeOptions) Flags() *flag.FlagSet {
	set := newFlagSet()
	set.StringVar(&o.Listen, "listen", o.Listen, "`address` for MySQL clients")
	set.StringVar(&o.HTTP, "http", o.HTTP, "`address` for /metrics, /healthz and /leader")
	set.BoolVar(&o.Pprof, "pprof", o.Pprof, "add Go's profiles to --http, under /debug/pprof/")
	set.StringVar((*string)(&o.TLS), "tls", string(o.TLS), "TLS `mode`: on, off or required")
	set.StringVar(&o.TLSCert, "tls-cert", o.TLSCert, "PEM `file` of the certificate chain; without one it is self-signed")
	set.StringVar(&o.TLSKey, "tls-key", o.TLSKey, "PEM `file` of the certificate's key")
	set.StringVar(&o.TLSCA, "tls-ca", o.TLSCA, "PEM `file` of the authorities that sign clients' certificates")
	return set
}

// Check finds a busy port or a bad certificate without a DB. Call it before
// [Open], which may depose a leader.
func (o ServeOptions) Check() error {
	if _, err := o.tlsConfig(); err != nil {
		return err
	}
	l, err := o.listen()
	if err != nil {
		return err
	}
	return l.close()
}

func (o ServeOptions) tlsConfig() (*tls.Config, error) {
	switch o.TLS {
	case "", TLSOn, TLSRequired:
		return wire.TLSConfig(o.TLSCert, o.TLSKey, o.TLSCA)
	case TLSOff:
		if o.TLSCert != "" || o.TLSKey != "" {
			return nil, errors.New("tls is off, so tls-cert and tls-key would have no effect")
		}
		if o.TLSCA != "" {
			return nil, errors.New("tls is off, so tls-ca would have no effect")
		}
		return nil, nil
	}
	return nil, fmt.Errorf("tls %q is none of on, off, required", o.TLS)
}

type listeners struct {
	sql  net.Listener
	http net.Listener // may be nil
}

func (o ServeOptions) listen() (l listeners, err error) {
	if o.Pprof && o.HTTP == "" {
		return l, errors.New("pprof needs an http address to serve its profiles on")
	}
	if l.sql, err = listenOn("listen", o.Listen); err != nil || o.HTTP == "" {
		return l, err
	}
	if l.http, err = listenOn("http", o.HTTP); err != nil {
		return listeners{}, errors.Join(err, l.sql.Close())
	}
	return l, nil
}

func resolve(option, address string) (*net.TCPAddr, error) {
	// To package net, an empty address or port means any.
	if _, port, err := net.SplitHostPort(address); err != nil || port == "" {
		return nil, fmt.Errorf("%s %q is not an address such as 127.0.0.1:3306", option, address)
	}
	resolved, err := net.ResolveTCPAddr("tcp", address)
	if err != nil {
		return nil, fmt.Errorf("%s %s: %w", option, address, err)
	}
	return resolved, nil
}

func listenOn(option, address string) (net.Listener, error) {
	resolved, err := resolve(option, address)
	if err != nil {
		return nil, err
	}
	listener, err := net.Listen("tcp", resolved.String())
	if failure, ok := errors.AsType[*net.OpError](err); ok {
		return nil, fmt.Errorf("%s %s: %w", option, address, failure.Err)
	}
	return listener, err
}

func (l listeners) close() error {
	if l.http == nil {
		return l.sql.Close()
	}
	return errors.Join(l.sql.Close(), l.http.Close())
}
