package exec

// account is the part of the statement's budget that one structure holds.
type account struct {
	run  *Run
	held int64
}

// charge records that the structure has grown. It fails past the whole budget.
func (a *account) charge(bytes int) error {
	a.held += int64(bytes)
	return a.run.Budget.Charge(int64(bytes))
}

func (a *account) release() {
	if a.held > 0 {
		a.run.Budget.Release(a.held)
		a.held = 0
	}
}
