// Package layered is one ordered map in two layers: ingest, which holds recent
// commits in memory, over stable, which holds the last checkpoint in a store.
//
// Every [Tree] is immutable. A commit makes the next one with an [Editor], and a
// snapshot is simply an older one, so a reader takes no lock and blocks nobody.
//
// # Stable
//
// Stable is a copy-on-write B+tree, named by a [Root]. Its pages are compressed,
// checksummed, written in large packs, and read through a bounded [Cache]. Large
// values are stored out of line. A leaf that changes a little gets a delta rather
// than a rewrite; readers see the two merged.
//
// A scan reads ahead. From a distant [Source] it does so in parallel, as does
// [Tree.Prefetch] for lookups. Cursors remember long runs of deletes, and jump them.
//
// # Checkpoints
//
// A checkpoint takes three steps, and commits go on between them:
//
//	frozen := tree.Freeze()              // commits go on from frozen
//	root, err := frozen.Drain(w, ts, nil) // then close w and record root
//	tree = newest.Rebase(root, ts)
//
// A Drain changes nothing in memory, so after a failure it can just be run again.
// A [Builder] makes a Root from pairs in any order, without going through ingest,
// and [Tree.Merge] does the same for many changes to a tree.
//
// # Caveats
//
// The package never deletes a pack. The caller does, once no Root that it keeps
// and no Tree in use lists the pack in [Root.Packs].
//
// Keys and values that it returns point into shared memory and must not be
// changed. Keys are compared as bytes, and can be up to 1 MiB long; values up to
// 2 GiB. A value is always held whole in memory while it is read or written.
//
// Stored bytes that have changed give a [*DamageError], never a wrong answer.
package layered
