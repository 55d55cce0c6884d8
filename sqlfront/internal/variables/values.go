package variables

import (
	"fmt"
	"maps"
	"strconv"
)

// Values are one connection's variables: the global values as they were when
// it connected, and its own assignments on top.
type Values struct {
	Settings
	globals   *Globals
	inherited map[string]any
	own       map[string]any
}

// NewValues starts a connection's variables from the current global ones.
func (g *Globals) NewValues() *Values {
	v := &Values{globals: g, inherited: g.current.Load().values, own: map[string]any{}}
	for name, decode := range decoders {
		decode(&v.Settings, v.inherited[name])
	}
	return v
}

// Get returns one value. A variable that is only global reads as it is now.
func (v *Values) Get(name string) (any, error) {
	if value, ok := v.own[name]; ok {
		return value, nil
	}
	name, definition, err := lookUp(name)
	if err != nil {
		return nil, err
	}
	if definition.IsGlobalOnly() {
		return v.globals.Get(name)
	}
	if value, ok := v.own[name]; ok {
		return value, nil
	}
	return v.inherited[name], nil
}

// IsAssigned reports whether the connection has set a variable, by its canonical name.
func (v *Values) IsAssigned(name string) bool {
	_, ok := v.own[name]
	return ok
}

// LeaveDatabase forgets what the connection has said of its database's character set.
func (v *Values) LeaveDatabase() {
	delete(v.own, "character_set_database")
	delete(v.own, "collation_database")
}

// All returns a copy of every value.
func (v *Values) All() map[string]any {
	all := maps.Clone(v.inherited)
	for name := range all {
		if value, err := v.Get(name); err == nil {
			all[name] = value
		}
	}
	return all
}

// Store makes an assignment take effect.
func (v *Values) Store(a Assignment) {
	for _, each := range a.withCompanion() {
		v.own[each.Name] = each.Value
		if decode, ok := decoders[each.Name]; ok {
			decode(&v.Settings, each.Value)
		}
	}
	if a.Name != Timestamp {
		v.Revision++
	}
}

// Default returns what SET SESSION name = DEFAULT restores: the global value.
func (v *Values) Default(name string) (any, error) { return v.globals.Get(name) }

// Shown returns a value as SHOW VARIABLES gives it.
func Shown(setting any) string {
	switch setting {
	case nil:
		return ""
	case int8(0):
		return "OFF"
	case int8(1):
		return "ON"
	}
	if number, ok := setting.(float64); ok {
		return strconv.FormatFloat(number, 'f', 6, 64)
	}
	return fmt.Sprint(setting)
}
