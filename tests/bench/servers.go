package main

import (
	"database/sql"
	"errors"
	"fmt"
	"os"
	"strconv"
	"strings"
	"syscall"
	"time"

	"github.com/go-sql-driver/mysql"

	"github.com/layersql/layersql/tests/child"
	"github.com/layersql/layersql/tests/internal/mysqld"
	"github.com/layersql/layersql/tests/internal/node"
)

// server is a running contender with a database named test.
type server struct {
	*child.Process
	name, address string
	db            *sql.DB
	startTime     time.Duration
	checkpoints   func() (int, error)
	stop          func() error
	seeds         uint64 // given to its clients so far
}

func (b *bench) startLayersql() (*server, error) { return b.startNode("layersql", b.layersql) }

// startPeer starts MySQL, or the release that takes its place.
func (b *bench) startPeer() (*server, error) {
	if b.release == "" {
		return b.startMySQL()
	}
	b.peer = b.peerName()
	return b.startNode(b.peer, released("layersql"))
}

func (b *bench) startNode(name, binary string) (*server, error) {
	directory, err := os.MkdirTemp("", "layersql")
	if err != nil {
		return nil, err
	}
	start := time.Now()
	n, err := node.Site{Binary: binary, Store: directory}.Start(fmt.Sprintf("--cache-size=%dMiB", b.cacheMiB))
	if err != nil {
		return nil, errors.Join(err, os.RemoveAll(directory))
	}
	s := &server{Process: n.Process, name: name, address: n.Address}
	s.stop = func() error {
		n.Crash()
		return os.RemoveAll(directory)
	}
	s.checkpoints = func() (number int, err error) {
		err = s.db.QueryRow("SELECT checkpoint FROM layersql.status").Scan(&number)
		return number, err
	}
	if err := n.Exec("SELECT 1"); err != nil {
		return nil, errors.Join(err, s.stop())
	}
	s.startTime = time.Since(start)
	return s, s.connect()
}

// startMySQL leaves InnoDB syncing every commit, which is its default. Package
// mysqld turns off the binary log, TLS and the performance schema.
func (b *bench) startMySQL() (*server, error) {
	m, err := mysqld.Start(b.mysqld, fmt.Sprintf("--innodb-buffer-pool-size=%dM", b.cacheMiB))
	if err != nil {
		return nil, err
	}
	s := &server{Process: m.Process, name: "MySQL", address: m.Address, startTime: m.StartTime, stop: m.Stop}
	s.checkpoints = func() (int, error) { return 0, nil }
	admin, err := s.open("")
	if err == nil {
		_, err = admin.Exec("CREATE DATABASE " + node.Database)
		err = errors.Join(err, admin.QueryRow("SELECT CONCAT('MySQL ', VERSION())").Scan(&b.peer), admin.Close())
	}
	if err != nil {
		return nil, errors.Join(err, s.stop())
	}
	return s, s.connect()
}

func (s *server) open(database string) (*sql.DB, error) {
	config := mysql.NewConfig()
	config.User, config.Net, config.Addr, config.DBName = "root", "tcp", s.address, database
	connector, err := mysql.NewConnector(config)
	if err != nil {
		return nil, err
	}
	return sql.OpenDB(connector), nil
}

func (s *server) connect() (err error) {
	if s.db, err = s.open(node.Database); err != nil {
		return errors.Join(err, s.stop())
	}
	limit := fmt.Sprint("max_execution_time = ", queryTimeout.Milliseconds())
	if _, err := s.db.Exec("SET GLOBAL " + limit + ", SESSION " + limit); err != nil {
		return errors.Join(err, s.close())
	}
	return nil
}

func (s *server) close() error { return errors.Join(s.Signal(syscall.SIGCONT), s.db.Close(), s.stop()) }

// pair is layersql and its peer. Each is frozen unless it is its turn, so the work that
// it puts off, such as a checkpoint or a purge, falls into its own runs and no other's.
type pair [2]*server

// withPair runs work on two new servers.
func (b *bench) withPair(work func(pair) error) (err error) {
	var p pair
	for i, start := range []func() (*server, error){b.startLayersql, b.startPeer} {
		if p[i], err = start(); err != nil {
			return err
		}
		defer func() { err = errors.Join(err, p[i].close()) }()
		if err := p[i].Signal(syscall.SIGSTOP); err != nil {
			return err
		}
	}
	return work(p)
}

// each gives both servers a turn that is not measured.
func (p pair) each(work func(*server) error) error {
	for _, s := range p {
		if err := s.turn(func() error { return work(s) }); err != nil {
			return err
		}
	}
	return nil
}

func (s *server) turn(work func() error) error {
	if err := s.Signal(syscall.SIGCONT); err != nil {
		return fmt.Errorf("%s: %w\n%s", s.name, err, s.Output())
	}
	if err := errors.Join(work(), s.Signal(syscall.SIGSTOP)); err != nil {
		return fmt.Errorf("%s: %w", s.name, err)
	}
	return nil
}

// compare measures both servers, and records the result under r's names.
func (b *bench) compare(p pair, r result, work func(*server) (sample, error)) error {
	all, err := b.interleave(
		func() (sample, error) { return p[0].measure(work) },
		func() (sample, error) { return p[1].measure(work) },
	)
	if err != nil {
		return fmt.Errorf("%s: %w", r.name, err)
	}
	r.ours, r.theirs = all[0], all[1]
	b.record(r)
	return nil
}

func (s *server) measure(work func(*server) (sample, error)) (m sample, err error) {
	// This restarts the peak. Without /proc, memory and CPU time are left out.
	_ = os.WriteFile(s.proc("clear_refs"), []byte("5"), 0)
	cpu := s.cpuTime()
	err = s.turn(func() error {
		before, err := s.checkpoints()
		if err != nil {
			return err
		}
		if m, err = work(s); err != nil {
			return err
		}
		after, err := s.checkpoints()
		m.checkpoints = after - before
		return err
	})
	m.cpu, m.memory = s.cpuTime()-cpu, s.peakMemory()
	return m, err
}

func (s *server) proc(file string) string { return fmt.Sprintf("/proc/%d/%s", s.ID(), file) }

// procNumber returns one of the fields that follow a marker in a file of /proc, or 0.
func (s *server) procNumber(file, marker string, field int) int64 {
	text, err := os.ReadFile(s.proc(file))
	_, after, _ := strings.Cut(string(text), marker)
	if fields := strings.Fields(after); err == nil && field < len(fields) {
		if n, err := strconv.ParseInt(fields[field], 10, 64); err == nil {
			return n
		}
	}
	return 0
}

func (s *server) cpuTime() time.Duration {
	const user, system, tick = 11, 12, 10 * time.Millisecond
	return time.Duration(s.procNumber("stat", ")", user)+s.procNumber("stat", ")", system)) * tick
}

func (s *server) peakMemory() int64 { return s.procNumber("status", "VmHWM:", 0) << 10 }

// startup times the first answer: layersql's with a store that it has yet to
// create, and MySQL's with a data directory that is already initialized.
func (b *bench) startup() error {
	if !b.wants("startup") {
		return nil
	}
	timed := func(start func() (*server, error)) func() (sample, error) {
		return func() (sample, error) {
			s, err := start()
			if err != nil {
				return sample{}, err
			}
			m := sample{operations: 1, elapsed: s.startTime, p95: s.startTime, memory: s.peakMemory()}
			return m, s.close()
		}
	}
	all, err := b.interleave(timed(b.startLayersql), timed(b.startPeer))
	if err == nil {
		b.record(result{group: b.otherGroup(), name: "start to first answer", ours: all[0], theirs: all[1]})
	}
	return err
}
