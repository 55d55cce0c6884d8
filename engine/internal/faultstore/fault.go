package faultstore

import (
	"errors"
	"fmt"

	"github.com/layersql/layersql/engine/internal/store"
)

// Call is a method of a store or of a file.
type Call string

// The calls that a Plan is asked about.
const (
	Create     Call = "create"
	Put        Call = "put"
	Delete     Call = "delete"
	CreateFile Call = "create file"
	Write      Call = "write"
	Sync       Call = "sync"
	Read       Call = "read" // Get, ReadAt, OpenFile and Size
	List       Call = "list"
)

// Op is an operation that is about to run.
type Op struct {
	Call Call
	Name string
}

func (o Op) String() string { return string(o.Call) + " " + o.Name }

// A Plan chooses each operation's fault. One that does not suit the operation
// counts as None. It is called on the goroutine that made the operation.
type Plan func(Op) Fault

// Fault is what goes wrong with an operation.
type Fault string

// The faults.
const (
	None Fault = ""
	// FailBefore has no effect, but its error does not promise that.
	FailBefore Fault = "fail before"
	// FailAfter takes effect and then reports failure.
	FailAfter Fault = "fail after"
	// Late reports failure, and takes effect at the next Disk.Deliver.
	Late Fault = "late"
	// NoSpace refuses a write, and says that nothing was written.
	NoSpace Fault = "no space"
	// TearHead makes only the first half of a write durable, and fails.
	TearHead Fault = "tear, keeping the head"
	// TearTail does the same with the second half.
	TearTail Fault = "tear, keeping the tail"
	// LoseSync fails a sync and drops the writes that it was for. As on Linux, the
	// next sync succeeds.
	LoseSync Fault = "lose sync"
	// PowerOff ends the connection before the operation, and loses what it had not synced.
	PowerOff Fault = "power off"
	// Kill ends the connection after the operation. What it wrote stays visible.
	Kill Fault = "kill"
)

// Faults lists every fault.
var Faults = []Fault{FailBefore, FailAfter, Late, NoSpace, TearHead, TearTail, LoseSync, PowerOff, Kill}

// Suits reports whether the fault can happen to a call.
func (f Fault) Suits(c Call) bool {
	switch f {
	case FailBefore, PowerOff:
		return true
	case FailAfter, Kill:
		return c != Read && c != List
	case Late:
		return c == Create || c == Put || c == Delete
	case NoSpace:
		return c == Create || c == Put || c == CreateFile || c == Write
	case TearHead, TearTail:
		return c == Write
	case LoseSync:
		return c == Sync
	default:
		return false
	}
}

// ErrInjected is wrapped by every error that a fault causes.
var ErrInjected = errors.New("injected fault")

func (f Fault) errorFor(op Op) error {
	err := fmt.Errorf("%s: %w (%s)", op, ErrInjected, f)
	switch {
	case op.Call == Sync:
		return fmt.Errorf("%w: %w", store.ErrSync, err)
	case f == NoSpace:
		return fmt.Errorf("%w: %w: %w", store.ErrFull, store.ErrNotWritten, err)
	default:
		return err
	}
}
