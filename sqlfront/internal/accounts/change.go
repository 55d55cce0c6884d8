package accounts

import (
	"bytes"
	"time"

	"github.com/dolthub/go-mysql-server/sql"

	"github.com/layersql/layersql/engine"
	"github.com/layersql/layersql/sqlfront/internal/sqlerr"
)

// changeWait bounds the wait for other account statements, each of which holds
// the lock for one commit.
const changeWait = time.Minute

const cannotUser sqlerr.Code = 1396

// draft is the accounts as a statement is about to leave them.
type draft map[name]record

// change runs one account statement in a transaction of its own.
func (a *Accounts) change(ctx *sql.Context, edit func(draft) error) error {
	if err := a.node.Writable(); err != nil {
		return err
	}
	txn := a.node.Begin()
	defer txn.Rollback()
	if err := txn.LockName(ctx, engine.Name{Database: grantDatabase}, engine.Exclusive, changeWait); err != nil {
		return err
	}
	entries := txn.Catalog().Entries("", entryKind)
	var versions [3]draft
	for i := range versions {
		var err error
		if versions[i], err = decodeRecords(entries); err != nil {
			return err
		}
	}
	stored, before, after := versions[0], versions[1], versions[2]
	a.root.apply(before)
	a.root.apply(after)
	if err := edit(after); err != nil {
		return err
	}
	if root, ok := after[localRoot]; !ok || root.grantOn(Object{}) != globalPrivileges {
		return sqlerr.New(cannotUser, "%s cannot be dropped or renamed, and keeps every privilege", localRoot)
	}
	if err := a.stage(txn, stored, before, after); err != nil {
		return err
	}
	if _, err := txn.Commit(ctx, 0); err != nil {
		return err
	}
	return a.Refresh()
}

// stage writes the difference between before and after, both of which include
// the root override. The override's password never reaches the store.
func (a *Accounts) stage(txn *engine.Txn, stored, before, after draft) error {
	for n, r := range before {
		if _, kept := after[n]; kept {
			continue
		}
		if a.root.covers(r) {
			return errOverridden(n)
		}
		if err := txn.DeleteEntry(n.entryKey()); err != nil {
			return err
		}
	}
	for n, r := range after {
		if old, existed := before[n]; existed && bytes.Equal(old.encode(), r.encode()) {
			continue
		}
		if a.root.covers(r) {
			old, isStored := stored[n]
			if !isStored && n != localRoot {
				return errOverridden(n)
			}
			r.Hash = old.Hash
			if isStored {
				r.Plugin = old.Plugin
			}
		}
		if err := txn.PutEntry(n.entryKey(), r.encode()); err != nil {
			return err
		}
	}
	return nil
}

func errOverridden(n name) error {
	return sqlerr.New(cannotUser, "%s comes from the root password that this node was started with; "+
		"give it a password of its own with ALTER USER first", n)
}
