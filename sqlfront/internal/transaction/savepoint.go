package transaction

import (
	"slices"
	"strings"

	"github.com/layersql/layersql/sqlfront/internal/rowstore"
	"github.com/layersql/layersql/sqlfront/internal/sqlerr"
)

type savepoint struct {
	name string
	mark rowstore.Savepoint
}

// Savepoints are those of a transaction, or of one run of a trigger or a function, which sees no others.
type Savepoints []savepoint

// SwapSavepoints puts other savepoints in the place of the present ones, which it returns.
func (s *State) SwapSavepoints(others Savepoints) (present Savepoints) {
	present, s.savepoints = s.savepoints, others
	return present
}

// Savepoint is SAVEPOINT. Under autocommit it is gone as soon as it is set.
func (s *State) Savepoint(name string) error {
	if err := s.maySave(); err != nil || (s.depth == 0 && !s.explicit && s.values.Autocommit) {
		return err
	}
	s.setMode(s.currentMode())
	s.open = true
	s.savepoints = slices.DeleteFunc(s.savepoints, func(p savepoint) bool { return strings.EqualFold(p.name, name) })
	s.savepoints = append(s.savepoints, savepoint{name: name, mark: s.txn.Savepoint()})
	return nil
}

// RollbackTo is ROLLBACK TO SAVEPOINT. The savepoint and all locks stay.
func (s *State) RollbackTo(name string) error {
	i, err := s.findSavepoint(name)
	if err == nil {
		s.txn.RollbackTo(s.savepoints[i].mark)
		s.savepoints = s.savepoints[:i+1]
	}
	return err
}

// Release is RELEASE SAVEPOINT, which also drops every later one.
func (s *State) Release(name string) error {
	i, err := s.findSavepoint(name)
	if err == nil {
		s.savepoints = s.savepoints[:i]
	}
	return err
}

func (s *State) findSavepoint(name string) (int, error) {
	if err := s.maySave(); err != nil {
		return 0, err
	}
	i := slices.IndexFunc(s.savepoints, func(p savepoint) bool { return strings.EqualFold(p.name, name) })
	if i < 0 {
		return 0, sqlerr.New(sqlerr.NoSuchRoutine, "SAVEPOINT %s does not exist", name)
	}
	return i, nil
}

func (s *State) maySave() error {
	if s.branch.state > activeBranch {
		return s.branch.wrongState()
	}
	return nil
}
