package record

import (
	"time"

	"github.com/layersql/layersql/engine/internal/coding"
	"github.com/layersql/layersql/engine/internal/term"
	"github.com/layersql/layersql/prepare"
)

// Pin is a moment that is kept by name. A manifest of its own holds that moment,
// so it needs no checkpoint and no log.
type Pin struct {
	Name      string
	Timestamp prepare.Timestamp
	Created   time.Time
	// Manifest is a term and a serial number in it.
	Manifest term.Checkpoint
}

// WritePin encodes a pin.
func WritePin(w *coding.Writer, p Pin) {
	w.Text(p.Name)
	w.Uint(uint64(p.Timestamp))
	w.Time(p.Created)
	w.Uint(uint64(p.Manifest.Term))
	w.Uint(p.Manifest.Number)
}

// ReadPin decodes a pin.
func ReadPin(r *coding.Reader) Pin {
	return Pin{
		Name: r.Text(), Timestamp: prepare.Timestamp(r.Uint()), Created: r.Time(),
		Manifest: term.Checkpoint{Term: term.Term(r.Uint()), Number: r.Uint()},
	}
}
