package lock

import (
	"encoding/binary"

	"github.com/layersql/layersql/epoch"
)

// Resource names what is locked. Its bytes are stored with prepared transactions.
type Resource []byte

const (
	tableTag = 't'
	keyTag   = 'k'
	nameTag  = 'n'
	rangeTag = 'r'
	idEnd    = 1 + 8
	treeEnd  = idEnd + 4
)

// Table names a whole table, reusing r's memory.
func (r Resource) Table(id epoch.TableID) Resource {
	return binary.BigEndian.AppendUint64(append(r[:0], tableTag), uint64(id))
}

// Key names a key of one of a table's trees, reusing r's memory.
func (r Resource) Key(id epoch.TableID, tree uint32, key []byte) Resource {
	r = binary.BigEndian.AppendUint64(append(r[:0], keyTag), uint64(id))
	return append(binary.BigEndian.AppendUint32(r, tree), key...)
}

func (r Resource) isKey() bool { return len(r) > treeEnd && r[0] == keyTag }

// rangeResource names a span of a tree: the tree, the length of lo, lo and hi.
func rangeResource(tree string, s span) Resource {
	r := binary.AppendUvarint(append(Resource{rangeTag}, tree[1:]...), uint64(len(s.lo)))
	return append(append(r, s.lo...), s.hi...)
}

func (r Resource) asRange() (tree []byte, s span, ok bool) {
	if len(r) <= treeEnd || r[0] != rangeTag {
		return nil, span{}, false
	}
	length, n := binary.Uvarint(r[treeEnd:])
	if n <= 0 || length > uint64(len(r)-treeEnd-n) {
		return nil, span{}, false
	}
	bounds := string(r[treeEnd+n:])
	return append([]byte{keyTag}, r[1:treeEnd]...), span{bounds[:length], bounds[length:]}, true
}

// Name names a table's or a database's name, reusing r's memory.
func (r Resource) Name(name epoch.Name) Resource {
	name = name.Folded()
	r = append(append(r[:0], nameTag), name.Database...)
	return append(append(r, 0), name.Table...)
}

// Retarget makes r name the same thing in the table that ids gives for its own.
func (r Resource) Retarget(ids map[epoch.TableID]epoch.TableID) {
	if len(r) < idEnd || r[0] == nameTag {
		return
	}
	if id, ok := ids[epoch.TableID(binary.BigEndian.Uint64(r[1:]))]; ok {
		binary.BigEndian.PutUint64(r[1:], uint64(id))
	}
}
