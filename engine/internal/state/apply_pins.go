package state

import (
	"slices"

	"github.com/layersql/layersql/engine/internal/record"
)

// FindPin looks a pin up by name.
func (s *State) FindPin(name string) (record.Pin, bool) {
	for _, pin := range s.Pins {
		if pin.Name == name {
			return pin, true
		}
	}
	return record.Pin{}, false
}

func (d *Draft) addPin(pin record.Pin) error {
	if _, taken := d.FindPin(pin.Name); taken {
		return refusef(Exists, "pin %q exists", pin.Name)
	}
	d.Pins = append(slices.Clip(d.Pins), pin)
	return nil
}

func (d *Draft) removePin(name string) error {
	if _, found := d.FindPin(name); !found {
		return refusef(NotFound, "there is no pin %q", name)
	}
	d.Pins = slices.DeleteFunc(slices.Clone(d.Pins), func(pin record.Pin) bool { return pin.Name == name })
	return nil
}
