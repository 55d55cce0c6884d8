package state

import (
	"fmt"

	"github.com/layersql/layersql/engine/internal/record"
	"github.com/layersql/layersql/engine/internal/term"
	"github.com/layersql/layersql/epoch"
	"github.com/layersql/layersql/prepare"
)

// Timestamp and the other names and numbers are as package engine has them.
type (
	Timestamp = prepare.Timestamp
	XID       = prepare.XID
	Epoch     = epoch.Epoch
	TableID   = epoch.TableID
	Name      = epoch.Name
	Term      = term.Term
	TreeID    = record.TreeID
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
