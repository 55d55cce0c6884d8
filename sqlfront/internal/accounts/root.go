package accounts

import (
	"bytes"
	"fmt"

	"github.com/dolthub/go-mysql-server/sql"

	"github.com/layersql/layersql/engine"
)

// Root is the identity of the host program. That account always exists and
// always has every privilege, so no statement can lock everybody out.
var Root = sql.Client{User: "root", Address: "localhost"}

var (
	localRoot  = name{Root.User, Root.Address}
	remoteRoot = name{Root.User, "%"}
)

func newRoot(n name) record {
	return record{name: n, Plugin: CachingSHA2, Grants: []grant{{Privileges: globalPrivileges.names()}}}
}

// rootOverride is Options.RootPassword. It lies over the stored accounts on this
// node alone, so that a follower or a read-only node can have one too.
type rootOverride struct {
	hash []byte // nil if there is no override
	// replaced holds the hashes that were stored when the node opened. Once an
	// account has another, somebody has changed its password, and that one counts.
	replaced map[name][]byte
}

func newRootOverride(catalog *engine.Catalog, password string) (rootOverride, error) {
	if password == "" {
		return rootOverride{}, nil
	}
	hash, err := hashPassword(CachingSHA2, password)
	if err != nil {
		return rootOverride{}, fmt.Errorf("root password: %w", err)
	}
	stored, err := decodeRecords(catalog.Entries("", entryKind))
	if err != nil {
		return rootOverride{}, fmt.Errorf("loading accounts: %w", err)
	}
	replaced := map[name][]byte{localRoot: stored[localRoot].Hash, remoteRoot: stored[remoteRoot].Hash}
	return rootOverride{hash: []byte(hash), replaced: replaced}, nil
}

// apply turns the stored accounts into those in force on this node.
func (o rootOverride) apply(records map[name]record) {
	if _, ok := records[localRoot]; !ok {
		records[localRoot] = newRoot(localRoot)
	}
	for n, replaced := range o.replaced {
		r, ok := records[n]
		if !ok {
			r = newRoot(n)
		} else if !bytes.Equal(r.Hash, replaced) {
			continue
		}
		r.Plugin, r.Hash = CachingSHA2, o.hash
		records[n] = r
	}
}

// covers reports whether the account's password is the override's.
func (o rootOverride) covers(r record) bool {
	return o.hash != nil && bytes.Equal(r.Hash, o.hash)
}

// RootLacksPassword reports whether any account named root admits an empty
// password.
func (a *Accounts) RootLacksPassword() (bool, error) {
	if err := a.Refresh(); err != nil {
		return false, err
	}
	reader := a.tables.Reader()
	defer reader.Close()
	for _, user := range reader.GetUsersByUsername(Root.User) {
		if user.AuthString == "" && !user.Locked {
			return true, nil
		}
	}
	return false, nil
}
