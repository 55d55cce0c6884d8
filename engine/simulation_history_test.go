package engine_test

import (
	"slices"
	"strconv"

	"github.com/layersql/layersql/engine"
)

// excuses reports whether err is what a read gets from a manifest that was collected
// with its packs, and that a late write has brought back.
func (s *simulation) excuses(err error) bool {
	return s.resurrects && engine.KindOf(err) == engine.Damaged
}

// readPast checks that a moment holds the deeds that were acknowledged up to it, and no later one.
func (s *simulation) readPast(n *engine.Node) {
	last := n.Status().LastTimestamp
	ts := max(last-min(engine.Timestamp(s.random.IntN(40)), last), s.opening)
	point := engine.AtTimestamp(ts)
	if pins := n.Pins(); len(pins) > 0 && s.chance(3) {
		pin := oneOf(s, pins...)
		point, ts = engine.AtPin(pin.Name), pin.Timestamp
	}
	c, err := contentsAt(n, point)
	if s.excuses(err) || s.outcome("read "+point.String(), err) != done {
		return
	}
	if err := s.reconcile(c); err != nil {
		s.fail("read %s: %v", point, err)
	}
	for number, d := range s.deeds {
		_, found := c.Tables["receipts"].Rows[number]
		if d.at != 0 && (found && d.at > ts || !found && d.at <= ts && !s.discarding) {
			s.fail("deed %d has the timestamp %d, but whether %d shows it is %v", number, d.at, ts, found)
		}
	}
}

func (s *simulation) pin(n *engine.Node) {
	if pins := n.Pins(); len(pins) > 1 {
		s.outcome("unpin", n.Unpin(background, pins[0].Name))
	} else {
		s.outcome("pin", errorOf(n.Pin(background, "pin"+strconv.Itoa(s.tick))))
	}
}

// restore makes a table again from the moment of its creation.
func (s *simulation) restore(n *engine.Node) {
	made := slices.DeleteFunc(slices.Clone(s.deeds), func(d *deed) bool { return d.creates == "" || d.at == 0 })
	if len(made) == 0 {
		return
	}
	source, name := oneOf(s, made[max(len(made)-3, 0):]...), "staged"+strconv.Itoa(len(s.deeds))
	s.do(n, &deed{creates: name, value: source.value}, func(txn *engine.Txn) error {
		err := restore(source.creates, engine.AtTimestamp(source.at), name)(txn)
		if s.excuses(err) {
			return errNoTable
		}
		return err
	})
}
