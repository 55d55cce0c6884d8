package state

import (
	"fmt"

	"github.com/layersql/layersql/engine/internal/record"
	"github.com/layersql/layersql/engine/internal/term"
	"github.com/layersql/layersql/epoch"
	"github.com/layersql/layersql/prepare"
)

type (
	// Timestamp orders commits.
	Timestamp = prepare.Timestamp
	// XID names a prepared transaction.
	XID = prepare.XID
	// Epoch orders schema changes.
	Epoch = epoch.Epoch
	// TableID identifies a table across renames.
	TableID = epoch.TableID
	// Name is a table's name, with its database.
	Name = epoch.Name
	// Term numbers a leader's reign.
	Term = term.Term
	// TreeID identifies one of a table's trees.
	TreeID = record.TreeID
)

// Rule is what a [Refusal] is about.
type Rule uint8

// The rules. Package engine has a kind of error for each.
const (
	EpochRule Rule = iota
	TimestampRule
	CheckpointRefused
	Damaged
	WrongMode
	Exists
	NotFound
	UnknownXID
	DuplicateXID
)

// Refusal says why there is no next state.
type Refusal struct {
	Rule  Rule
	Cause error
}

func (r *Refusal) Error() string { return r.Cause.Error() }

func refusef(rule Rule, format string, operands ...any) error {
	return &Refusal{rule, fmt.Errorf(format, operands...)}
}
