package wire

import (
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/tls"
	"crypto/x509"
	"crypto/x509/pkix"
	"errors"
	"fmt"
	"net"
	"os"
	"time"
)

// TLSConfig loads a certificate and its key from PEM files. With neither, it makes
// a self-signed one, which hides traffic but proves nothing about the server. Clients
// are asked for certificates only if there is a file of the authorities that sign them.
func TLSConfig(certificateFile, keyFile, authorityFile string) (*tls.Config, error) {
	var certificate tls.Certificate
	var err error
	switch {
	case certificateFile == "" && keyFile == "":
		certificate, err = selfSigned()
	case certificateFile == "" || keyFile == "":
		err = errors.New("a certificate and its key go together")
	default:
		certificate, err = tls.LoadX509KeyPair(certificateFile, keyFile)
	}
	if err != nil {
		return nil, fmt.Errorf("tls-cert and tls-key: %w", err)
	}
	config := &tls.Config{Certificates: []tls.Certificate{certificate}, MinVersion: tls.VersionTLS12}
	if authorityFile == "" {
		return config, nil
	}
	authorities, err := os.ReadFile(authorityFile)
	if err != nil {
		return nil, fmt.Errorf("tls-ca: %w", err)
	}
	config.ClientAuth, config.ClientCAs = tls.VerifyClientCertIfGiven, x509.NewCertPool()
	if !config.ClientCAs.AppendCertsFromPEM(authorities) {
		return nil, fmt.Errorf("tls-ca: %s holds no PEM certificate", authorityFile)
	}
	return config, nil
}

func selfSigned() (tls.Certificate, error) {
	key, err := ecdsa.GenerateKey(elliptic.P256(), rand.Reader)
	if err != nil {
		return tls.Certificate{}, err
	}
	template := &x509.Certificate{
		Subject:     pkix.Name{CommonName: "layersql"},
		DNSNames:    []string{"localhost"},
		IPAddresses: []net.IP{net.IPv4(127, 0, 0, 1), net.IPv6loopback},
		NotBefore:   time.Now().AddDate(0, 0, -1),
		NotAfter:    time.Now().AddDate(10, 0, 0),
		KeyUsage:    x509.KeyUsageDigitalSignature,
		ExtKeyUsage: []x509.ExtKeyUsage{x509.ExtKeyUsageServerAuth},
	}
	der, err := x509.CreateCertificate(rand.Reader, template, template, &key.PublicKey, key)
	return tls.Certificate{Certificate: [][]byte{der}, PrivateKey: key}, err
}
