// Package history knows which of a store's past moments can be read, and what must
// be kept so that they can.
//
// A moment is a checkpoint and a replay of the log from there. The checkpoints in
// the store form a [Timeline], and one rule makes that enough: the log is whole
// from the oldest of them on. Collection keeps the rule by deleting manifests
// before the log and the packs that they need.
//
// Keeping every checkpoint would keep every page that was ever rewritten. So only
// milestones stay, which are as far apart as a short replay allows, and the log
// serves the moments between them. A [Policy] says how far back that goes.
//
// A pin is apart from all this. It has a manifest of its own, and needs no log.
package history
