package model

// Node is one process.
type Node struct {
	State
	Up, Panicked bool
	// Term is the one that the node believes it leads, or zero.
	Term int

	checkpoint int // the number of the one that it has
}

// Cluster is three nodes and their store.
type Cluster struct {
	Nodes [3]Node
	// Term is the latest that is claimed.
	Term int
	// Checkpoint is the newest.
	Checkpoint  State
	checkpoints int

	// exclusive means that a live leader refuses a second, as in a directory.
	exclusive bool
	// In managed mode, log is all that was acknowledged, and past is what that was
	// at each timestamp.
	log  State
	past map[uint64]State
	// These are what recoveries to the checkpoint have taken out of history.
	discarded map[uint64]bool
	lost      map[TableID]bool
}

// NewCluster returns an empty store whose nodes are down.
func NewCluster(manual, exclusive bool) *Cluster {
	empty := State{Manual: manual}
	return &Cluster{
		Checkpoint: empty, exclusive: exclusive, log: empty,
		past: map[uint64]State{0: empty}, discarded: map[uint64]bool{}, lost: map[TableID]bool{},
	}
}

// Leads reports whether a node holds the latest term.
func (c *Cluster) Leads(i int) bool { return c.Nodes[i].Term != 0 && c.Nodes[i].Term == c.Term }

// confirm makes a fenced leader a follower.
func (c *Cluster) confirm(i int) bool {
	if !c.Leads(i) {
		c.Nodes[i].Term = 0
	}
	return c.Leads(i)
}

func (c *Cluster) record(s State) { c.log, c.past[s.Last] = s, s }

// Change runs one of State's steps on a node. A refused one leaves no trace.
func (c *Cluster) Change(i int, step func(*State) Outcome) Outcome {
	n := &c.Nodes[i]
	if !n.Manual && n.Term == 0 {
		return NotLeader
	}
	next := n.Clone()
	if outcome := step(&next); outcome != OK {
		n.Panicked = outcome == Panicked
		return outcome
	}
	if !n.Manual {
		if !c.confirm(i) {
			return NotLeader
		}
		next.Last = n.Last + 1
		c.record(next)
	}
	n.State = next
	return OK
}

// TakeCheckpoint replaces the newest checkpoint.
func (c *Cluster) TakeCheckpoint(i int) Outcome {
	if !c.confirm(i) {
		return NotLeader
	}
	next := c.Nodes[i].Clone()
	taken, outcome := next.checkpoint()
	if outcome == OK {
		c.checkpoints++
		c.Checkpoint, c.Nodes[i].State, c.Nodes[i].checkpoint = taken, next, c.checkpoints
		c.record(next)
	}
	return outcome
}

// Collect changes nothing that can be seen.
func (c *Cluster) Collect(i int) Outcome {
	if !c.confirm(i) {
		return NotLeader
	}
	return OK
}

// PickUp brings a follower up to date with the store.
func (c *Cluster) PickUp(i int) Outcome {
	n, next, outcome := &c.Nodes[i], c.log, OK
	if c.confirm(i) || n.Manual && n.checkpoint == c.checkpoints {
		return OK
	}
	if n.Manual {
		next, outcome = n.pickUp(c.Checkpoint)
	}
	if outcome == OK {
		n.State, n.checkpoint = next, c.checkpoints
	}
	return outcome
}

// Watch lets a node look at the store, after which it has applied ts. A managed
// follower need not catch up at once, but it never goes back.
func (c *Cluster) Watch(i int, ts uint64) (possible bool) {
	n := &c.Nodes[i]
	if c.confirm(i) || n.Manual {
		return true
	}
	next, found := c.past[ts]
	possible = found && ts >= n.Last
	n.State = next
	return possible
}

func (c *Cluster) claim(i int) Outcome {
	outcome := c.PickUp(i)
	if outcome == OK {
		c.Term++
		c.Nodes[i].Term = c.Term
	}
	return outcome
}

// StepUp makes a node the leader.
func (c *Cluster) StepUp(i int) Outcome {
	if c.confirm(i) {
		return OK
	}
	if outcome := c.claim(i); outcome != OK {
		return outcome
	}
	return c.TakeCheckpoint(i)
}

// StepDown makes a node a follower.
func (c *Cluster) StepDown(i int) Outcome {
	c.Nodes[i].Term = 0
	return OK
}

// Start starts a node that is down.
func (c *Cluster) Start(i int, leader bool) Outcome {
	if leader && c.exclusive && (c.Leads(0) || c.Leads(1) || c.Leads(2)) {
		return InUse
	}
	c.Nodes[i] = Node{Up: true, State: State{Manual: c.Checkpoint.Manual}}
	if leader {
		return c.claim(i)
	}
	return c.PickUp(i)
}

// Discard takes a managed leader that has just started back to the checkpoint. Its
// timestamps go on from ts, which must be new.
func (c *Cluster) Discard(i int, ts uint64) (possible bool) {
	possible = ts > c.log.Last
	c.discardHistory()
	c.Nodes[i].State = c.Checkpoint.Clone()
	c.Nodes[i].Last = ts
	return c.TakeCheckpoint(i) == OK && possible
}

// Stop stops a node, a leader after a last checkpoint.
func (c *Cluster) Stop(i int) Outcome {
	defer c.Crash(i)
	switch n := c.Nodes[i]; {
	case n.Term == 0:
		return OK
	case n.Panicked:
		return Panicked
	case !n.Manual && !c.Leads(i):
		return OK // its successor has every commit
	}
	return c.TakeCheckpoint(i)
}

// Crash stops a node at once.
func (c *Cluster) Crash(i int) { c.Nodes[i] = Node{} }
