package driver

import (
	"context"
	"fmt"
	"path/filepath"
	"strings"
	"sync"

	"github.com/layersql/layersql/sqlfront"
)

const freshStore = "mem://"

// shared holds the nodes that handles have claimed, by canonical store.
var shared = struct {
	sync.Mutex
	nodes map[string]*sharedNode
}{nodes: map[string]*sharedNode{}}

// sharedNode is the one node of a store in this process.
type sharedNode struct {
	store    string
	source   source        // of the first handle, whose options hold
	released chan struct{} // closed once the store is free again
	handles  int           // guarded by shared; at 0 the node is closing

	// turn is a lock that a context can give up on. It guards the fields below, and
	// is held while the node opens or closes.
	turn   chan struct{}
	db     *sqlfront.DB
	closed bool
}

// claim returns the store's node, after waiting for one that is closing.
func claim(s source) (*sharedNode, error) {
	store, err := canonical(s.store)
	if err != nil {
		return nil, err
	}
	shared.Lock()
	defer shared.Unlock()
	n := shared.nodes[store]
	for ; n != nil && n.handles == 0; n = shared.nodes[store] {
		shared.Unlock()
		<-n.released
		shared.Lock()
	}
	if n == nil {
		n = &sharedNode{store: store, source: s, released: make(chan struct{}), turn: make(chan struct{}, 1)}
		if store != freshStore {
			shared.nodes[store] = n
		}
	} else if err := s.agreesWith(n.source); err != nil {
		return nil, err
	}
	n.handles++
	return n, nil
}

// open returns the node, and opens it if no connection has yet. A failure is not
// kept: the next connection tries again.
func (n *sharedNode) open(ctx context.Context) (db *sqlfront.DB, err error) {
	select {
	case n.turn <- struct{}{}:
		defer func() { <-n.turn }()
	case <-ctx.Done():
		return nil, ctx.Err()
	}
	if n.closed {
		return nil, errHandleClosed
	}
	if n.db == nil {
		location := n.store
		if n.source.from != "" {
			location += "?from=" + n.source.from
		}
		n.db, err = sqlfront.Open(ctx, location, n.source.node)
	}
	return n.db, err
}

func (n *sharedNode) release() (err error) {
	shared.Lock()
	n.handles--
	last := n.handles == 0
	shared.Unlock()
	if !last {
		return nil
	}
	n.turn <- struct{}{}
	if n.closed = true; n.db != nil {
		err = n.db.Close()
	}
	<-n.turn

	shared.Lock()
	defer shared.Unlock()
	delete(shared.nodes, n.store)
	close(n.released)
	return err
}

// canonical gives every spelling of a store the same name.
func canonical(store string) (string, error) {
	if scheme, rest, isURL := strings.Cut(store, "://"); isURL {
		return scheme + "://" + strings.TrimRight(rest, "/"), nil
	}
	path, err := filepath.Abs(store)
	if err != nil {
		return "", fmt.Errorf("layersql: %w", err)
	}
	return resolveLinks(path), nil
}

// resolveLinks follows the symbolic links in as much of a path as exists.
func resolveLinks(path string) string {
	if resolved, err := filepath.EvalSymlinks(path); err == nil {
		return resolved
	}
	if parent := filepath.Dir(path); parent != path {
		return filepath.Join(resolveLinks(parent), filepath.Base(path))
	}
	return path
}
