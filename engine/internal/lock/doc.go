// Package lock grants transactions their locks on tables, keys, ranges of keys
// and names.
//
// Requests queue in order of arrival, except that an owner that already holds a
// resource goes first. A request that would close a cycle of waits fails at
// once; no other is ever chosen as the victim.
//
// # Ranges
//
// A range locks, in its mode, each key that the tree has in it, and keeps others
// from adding one. Two ranges conflict only on a key that the tree has, as InnoDB's
// gap locks never do. The manager cannot see the tree, so a search locks step by
// step and names the key at which each step ends:
//
//	request         waits for others'
//	key             locks on the key, and ranges that contain it
//	key alone       locks on the key
//	new key         ranges that contain it, in any mode; if it is unique, locks on the key too
//	step of a range new keys within the step, and what a request for its last key waits for
//
// The steps join up, so a range of any length takes the memory of one lock. A new
// key counts as an exclusive lock on it, though it is only an item in its owner's list.
//
// # Revocation
//
// When a node changes role, or its rows change behind its transactions' backs,
// it revokes every lock but those of prepared transactions. An owner learns of
// that from Revoked, and must not commit.
package lock
