package faultstore

import (
	"context"
	"sync"

	"github.com/layersql/layersql/engine/internal/store"
)

// Form is the kind of store that a Disk appears to be.
type Form string

// The forms.
const (
	Files   Form = "files"
	Objects Form = "objects"
)

// Forms lists both forms.
var Forms = []Form{Files, Objects}

// Disk is the storage that connections share.
type Disk struct {
	form   Form
	memory *store.Memory
	direct *store.MemoryConn

	mu   sync.Mutex
	late []func(context.Context, store.Store) error
}

// NewDisk returns an empty Disk.
func NewDisk(form Form) *Disk {
	memory := store.NewMemory()
	return &Disk{form: form, memory: memory, direct: memory.Connect()}
}

// Form returns the form that the disk was made with.
func (d *Disk) Form() Form { return d.form }

// Direct returns a connection without faults, for a test to look at objects or
// change them. It must not be closed.
func (d *Disk) Direct() store.Store { return d.direct }

// Connect opens a connection that follows plan, which may be nil.
func (d *Disk) Connect(plan Plan) store.Store {
	c := &conn{disk: d, plan: plan, inner: d.memory.Connect()}
	if d.form == Files {
		return fileSystem{c}
	}
	return c
}

// Limit leaves only so many bytes free, as another program could. A negative room
// lifts the limit.
func (d *Disk) Limit(room int64) { d.memory.Limit(room) }

// Deliver lets every late write take effect, even if its connection has ended.
func (d *Disk) Deliver() {
	d.mu.Lock()
	late := d.late
	d.late = nil
	d.mu.Unlock()
	for _, write := range late {
		// It may find its name taken, and nobody is left to be told.
		_ = write(context.Background(), d.direct)
	}
}

// Clone returns a Disk with a durable copy of every object.
func (d *Disk) Clone() (*Disk, error) {
	ctx, clone := context.Background(), NewDisk(d.form)
	objects, err := d.direct.List(ctx, "")
	if err != nil {
		return nil, err
	}
	for _, o := range objects {
		data, err := d.direct.Get(ctx, o.Name)
		if err == nil {
			err = clone.direct.Create(ctx, o.Name, data)
		}
		if err != nil {
			return nil, err
		}
	}
	return clone, nil
}

func (d *Disk) postpone(write func(context.Context, store.Store) error) {
	d.mu.Lock()
	defer d.mu.Unlock()
	d.late = append(d.late, write)
}
