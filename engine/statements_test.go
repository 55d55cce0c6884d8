package engine_test

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strconv"

	"github.com/layersql/layersql/engine"
)

// The tests' tables map numbers to numbers. An index is a second tree with the same
// pairs, so that a fault which parts a table's trees shows.
const (
	database = "db"

	rowTree   engine.TreeID = 0
	indexTree engine.TreeID = 1
)

var errNoTable = errors.New("no such table")

// A statement is a part of a transaction. None waits for a lock.
type statement func(*engine.Txn) error

func named(table string) engine.Name { return engine.Name{Database: database, Table: table} }

func encodeKey(key int) []byte { return binary.BigEndian.AppendUint32(nil, uint32(key)) }

// encodeValue varies the length, so that some values are stored out of line.
func encodeValue(value int) []byte {
	data := binary.AppendVarint(make([]byte, 0, 80), int64(value))
	return data[:len(data)+[]int{0, 3, 9, 70}[value&3]]
}

func decodeValue(data []byte) int {
	value, _ := binary.Varint(data)
	return int(value)
}

func treesOf(indexed bool) []engine.TreeID {
	if indexed {
		return []engine.TreeID{rowTree, indexTree}
	}
	return []engine.TreeID{rowTree}
}

// transact runs statements and then end, and leaves nothing open.
func transact(n *engine.Node, statements []statement, end statement) error {
	txn := n.Begin()
	defer txn.Rollback()
	err := n.Writable()
	for _, s := range append(slices.Clip(statements), end) {
		if err == nil {
			err = s(txn)
		}
	}
	return err
}

func run(n *engine.Node, statements ...statement) error { return transact(n, statements, commitAt(0)) }

func commitAt(at engine.Timestamp) statement {
	return func(txn *engine.Txn) error { return errorOf(txn.Commit(background, at)) }
}

func prepareAt(xid string, at engine.Timestamp) statement {
	return func(txn *engine.Txn) error { return errorOf(txn.Prepare(background, engine.XID{Global: xid}, at)) }
}

func prepare(n *engine.Node, xid string, statements ...statement) error {
	return transact(n, statements, prepareAt(xid, 0))
}

func decide(n *engine.Node, xid string, commit bool, at engine.Timestamp) error {
	if commit {
		return errorOf(n.CommitPrepared(background, engine.XID{Global: xid}, at))
	}
	return errorOf(n.RollbackPrepared(background, engine.XID{Global: xid}, at))
}

func on(name string, mode engine.LockMode, do func(*engine.Txn, *engine.Table) error) statement {
	return func(txn *engine.Txn) error {
		table, ok := txn.Catalog().Table(named(name))
		if !ok {
			return errNoTable
		}
		if err := txn.LockTable(background, table, mode, 0); err != nil {
			return err
		}
		return do(txn, table)
	}
}

// put sets a row or, for the value 0, deletes it.
func put(name string, key, value int) statement {
	return on(name, engine.IntentExclusive, func(txn *engine.Txn, table *engine.Table) error {
		k := encodeKey(key)
		_, err := txn.LockKey(background, table, rowTree, k, engine.Exclusive, 0)
		if err == nil {
			err = txn.LockNewKey(background, table, rowTree, k, true, 0)
		}
		for _, tree := range table.Trees() {
			if err == nil && value == 0 {
				err = txn.Delete(table, tree, k)
			} else if err == nil {
				err = txn.Put(table, tree, k, encodeValue(value))
			}
		}
		return err
	})
}

// search locks the rows from lo up to hi, and the gaps between them. Nothing may commit meanwhile.
func search(name string, lo, hi int, reverse bool) statement {
	return on(name, engine.IntentExclusive, func(txn *engine.Txn, table *engine.Table) error {
		r, err := txn.ReadLatest(table, rowTree, engine.Now)
		if err != nil {
			return err
		}
		rest := engine.KeyRange{Lo: encodeKey(lo), Hi: encodeKey(hi), Reverse: reverse}
		c := r.Cursor(rest.Lo, rest.Hi, reverse)
		for c.Next() {
			if _, err := txn.LockRange(background, table, rowTree, rest, c.Key(), engine.Exclusive, 0); err != nil {
				return err
			}
			if reverse {
				rest.Hi = c.Key()
			} else {
				rest.Lo = []byte(string(c.Key()) + "\x00")
			}
		}
		if c.Err() != nil {
			return c.Err()
		}
		return errorOf(txn.LockRange(background, table, rowTree, rest, nil, engine.Exclusive, 0))
	})
}

// update locks a row, and replaces its newest value, which is 0 if it has none.
func update(name string, key int, change func(int) int) statement {
	return on(name, engine.IntentExclusive, func(txn *engine.Txn, table *engine.Table) error {
		if _, err := txn.LockKey(background, table, rowTree, encodeKey(key), engine.Exclusive, 0); err != nil {
			return err
		}
		r, err := txn.ReadLatest(table, rowTree, engine.Now)
		if err != nil {
			return err
		}
		old, _, err := r.Get(encodeKey(key))
		if err != nil {
			return err
		}
		return put(name, key, change(decodeValue(old)))(txn)
	})
}

// fill sets the keys from 0 up to count.
func fill(name string, count, value int) statement {
	return func(txn *engine.Txn) (err error) {
		for key := 0; key < count && err == nil; key++ {
			err = put(name, key, value)(txn)
		}
		return err
	}
}

func create(name string, definition int, indexed bool) statement {
	return func(txn *engine.Txn) error {
		return errorOf(txn.CreateTable(named(name), []byte(strconv.Itoa(definition)), treesOf(indexed)))
	}
}

func drop(name string) statement { return on(name, engine.Exclusive, (*engine.Txn).DropTable) }

func rename(from, to string) statement {
	return on(from, engine.Exclusive, func(txn *engine.Txn, table *engine.Table) error {
		return errorOf(txn.RenameTable(table, named(to)))
	})
}

// setEntry deletes the entry for the value 0.
func setEntry(name string, value int) statement {
	return func(txn *engine.Txn) error {
		key := engine.EntryKey{Kind: "setting", Name: name}
		if value == 0 {
			return txn.DeleteEntry(key)
		}
		return txn.PutEntry(key, encodeValue(value))
	}
}

// rebuilding says what an alter does with the trees that the table has.
type rebuilding int

const (
	keepTrees rebuilding = iota
	copyTrees
	emptyTrees
)

func alter(name string, definition int, indexed bool, how rebuilding) statement {
	return on(name, engine.Exclusive, func(txn *engine.Txn, table *engine.Table) error {
		a := engine.Alteration{Definition: []byte(strconv.Itoa(definition)), Trees: treesOf(indexed), Built: map[engine.TreeID]*engine.Builder{}}
		rows, err := txn.ReadLatest(table, rowTree, engine.Now)
		for _, tree := range a.Trees {
			if err != nil || how == keepTrees && slices.Contains(table.Trees(), tree) {
				continue
			}
			if a.Built[tree], err = txn.NewBuilder(); err == nil && how != emptyTrees {
				err = scan(rows.Cursor(nil, nil, true), a.Built[tree].Add)
			}
		}
		if err != nil {
			return err
		}
		return errorOf(txn.AlterTable(table, a))
	})
}

func scan(c *engine.Cursor, visit func(key, value []byte) error) error {
	for c.Next() {
		if err := visit(c.Key(), c.Value()); err != nil {
			return err
		}
	}
	return c.Err()
}

// readRows reads a table from the snapshot, through its handle. It reads the index
// backwards, and fails unless that holds the same.
func readRows(txn *engine.Txn, table *engine.Table) (map[int]int, error) {
	if _, err := engine.OpenHandle(txn, table, func(*engine.Table) (*int, error) { return new(int), nil }); err != nil {
		return nil, err
	}
	var rows map[int]int
	for _, tree := range table.Trees() {
		r, err := txn.Read(table, tree, engine.Now)
		if err != nil {
			return nil, err
		}
		pairs, reverse := map[int]int{}, tree == indexTree
		var previous []byte
		if err = scan(r.Cursor(nil, nil, reverse), func(key, value []byte) error {
			if order := bytes.Compare(previous, key); previous != nil && (order == 0 || order > 0 != reverse) {
				return fmt.Errorf("tree %d of %s is out of order at key %x", tree, table.Name(), key)
			}
			previous, pairs[int(binary.BigEndian.Uint32(key))] = key, decodeValue(value)
			return nil
		}); err != nil {
			return nil, err
		}
		if rows != nil && !maps.Equal(rows, pairs) {
			return nil, fmt.Errorf("%s has the rows %v, but its index has %v", table.Name(), rows, pairs)
		}
		rows = pairs
	}
	return rows, nil
}

// contents is all that a snapshot holds.
type contents struct {
	Tables  map[string]tableContents
	Entries map[string]int
}

type tableContents struct {
	ID         engine.TableID
	Definition int
	Indexed    bool
	Rows       map[int]int
}

func (c contents) equal(other contents) bool {
	return maps.Equal(c.Entries, other.Entries) && maps.EqualFunc(c.Tables, other.Tables, func(a, b tableContents) bool {
		return a.ID == b.ID && a.Definition == b.Definition && a.Indexed == b.Indexed && maps.Equal(a.Rows, b.Rows)
	})
}

func readContents(txn *engine.Txn) (contents, error) {
	c, catalog := contents{map[string]tableContents{}, map[string]int{}}, txn.Snapshot()
	for _, e := range catalog.Entries("", "setting") {
		c.Entries[e.Key.Name] = decodeValue(e.Value)
	}
	for _, table := range catalog.Tables(database) {
		rows, err := readRows(txn, table)
		if err != nil {
			return c, err
		}
		definition, _ := strconv.Atoi(string(table.Definition()))
		c.Tables[table.Name().Table] = tableContents{table.ID(), definition, len(table.Trees()) > 1, rows}
	}
	return c, txn.Err()
}

func contentsOf(n *engine.Node) (contents, error) {
	txn := n.Begin()
	defer txn.Rollback()
	return readContents(txn)
}
