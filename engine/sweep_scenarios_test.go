package engine_test

import (
	"github.com/stretchr/testify/require"

	"github.com/layersql/layersql/engine"
	"github.com/layersql/layersql/engine/internal/faultstore"
	"github.com/layersql/layersql/layered"
)

// A scenario is one call that the sweep makes fail.
type scenario struct {
	name   string
	manual bool
	// changes means that it changes what a restart would find.
	changes bool
	// setUp, unless nil, replaces the usual scene, in which the node leads.
	setUp func(*scene)
	act   func(*scene) error
}

func (c scenario) stage(t tester, form faultstore.Form, p *trap) *scene {
	s := &scene{site: newSite(t, form), trap: p}
	s.options.Manual, s.layout = c.manual, layered.Layout{PageSize: 256, PackSize: 1024}
	if c.setUp != nil {
		c.setUp(s)
	} else {
		s.node = s.furnish(p.plan)
	}
	return s
}

func running(statements ...statement) func(*scene) error {
	return func(s *scene) error { return run(s.node, statements...) }
}

func checkpointing(s *scene) error { return errorOf(s.node.Checkpoint(background)) }
func steppingUp(s *scene) error    { return s.node.StepUp(background) }
func closing(s *scene) error       { return s.node.Close() }

func collecting(s *scene) error {
	s.pass(s.options.Retain)
	return errorOf(s.node.Collect(background))
}

func recovering(s *scene) (err error) {
	s.node, err = s.open(engine.Leader, s.trap.plan)
	return err
}

func afterACrash(s *scene) { s.furnish(nil).Crash() }

func behindALiveLeader(s *scene) {
	s.node = s.start(engine.Follower, s.trap.plan)
	s.rival = s.furnish(nil)
}

func justCheckpointed(s *scene) {
	s.node = s.furnish(s.trap.plan)
	s.checkpoint(s.node)
	s.node.Evict()
}

// furnished is the last timestamp of furnish.
const furnished = 9

// withAPast has a table that is only in history, part of it in the log.
func withAPast(s *scene) {
	s.node = s.furnish(s.trap.plan)
	require.EqualValues(s.t, furnished, s.node.Status().LastTimestamp)
	require.NoError(s.t, errorOf(s.node.Pin(background, "old")))
	s.commit(s.node, rename("u", "w"), alter("w", 1, true, emptyTrees), fill("w", 2, 6))
	s.checkpoint(s.node)
	s.node.Evict()
}

func crashedWithAPast(s *scene) {
	withAPast(s)
	s.node.Crash()
	s.node = nil
}

var scenarios = []scenario{
	{name: "commit", changes: true, act: running(put("t", 3, 8), put("u", 0, 0))},
	{name: "first commit after a checkpoint", changes: true, setUp: justCheckpointed,
		act: running(update("t", 3, func(old int) int { return old + 1 }))},
	{name: "create", changes: true, act: running(create("new", 0, true), put("new", 1, 1), setEntry("e", 2))},
	{name: "drop", changes: true, act: running(drop("u"))},
	{name: "rebuild", changes: true, setUp: justCheckpointed, act: running(alter("u", 1, true, copyTrees), rename("u", "v"))},
	{name: "large commit", changes: true, setUp: func(s *scene) {
		s.large = 2000
		justCheckpointed(s)
	}, act: running(fill("u", 40, 9), put("t", 3, 8))},
	{name: "publish", changes: true, act: func(s *scene) error { return errorOf(s.node.Publish(background, named("staged"), 2)) }},
	{name: "prepare", changes: true, act: func(s *scene) error { return prepare(s.node, "y", put("t", 4, 9)) }},
	{name: "commit prepared", changes: true, act: func(s *scene) error { return decide(s.node, "x", true, 0) }},
	{name: "roll back prepared", changes: true, act: func(s *scene) error { return decide(s.node, "x", false, 0) }},
	{name: "pin", changes: true, act: func(s *scene) error { return errorOf(s.node.Pin(background, "p")) }},
	{name: "unpin", changes: true, setUp: withAPast, act: func(s *scene) error { return s.node.Unpin(background, "old") }},
	{name: "restore", changes: true, setUp: withAPast, act: running(restore("t", engine.AtTimestamp(furnished-1), "again"))},
	{name: "restore from a pin", changes: true, setUp: withAPast, act: running(restore("u", engine.AtPin("old"), "u"))},
	{name: "collection around a pin", setUp: withAPast, act: collecting},
	{name: "branch's source", setUp: crashedWithAPast, act: func(s *scene) error { return branching(s, s.trap.plan, nil) }},
	{name: "branch's target", setUp: crashedWithAPast, act: func(s *scene) error { return branching(s, nil, s.trap.plan) }},
	{name: "checkpoint", act: checkpointing},
	{name: "clean stop", act: closing},
	{name: "collection", setUp: justCheckpointed, act: collecting},
	{name: "step-up", setUp: behindALiveLeader, act: steppingUp},
	{name: "recovery", setUp: afterACrash, act: recovering},
	{name: "recovery to the checkpoint", changes: true, setUp: afterACrash, act: func(s *scene) error {
		s.options.RecoverToCheckpoint = true
		defer func() { s.options.RecoverToCheckpoint = false }()
		return recovering(s)
	}},
	{name: "backup's source", setUp: afterACrash, act: func(s *scene) error { return backingUp(s, s.trap.plan, nil) }},
	{name: "backup's target", setUp: afterACrash, act: func(s *scene) error { return backingUp(s, nil, s.trap.plan) }},

	{name: "manual checkpoint", manual: true, changes: true, act: checkpointing},
	{name: "manual clean stop", manual: true, changes: true, act: closing},
	{name: "manual collection", manual: true, setUp: justCheckpointed, act: collecting},
	{name: "manual recovery", manual: true, setUp: afterACrash, act: recovering},
	{name: "manual step-up", manual: true, changes: true, act: steppingUp, setUp: func(s *scene) {
		s.furnish(nil).Crash()
		s.node = s.start(engine.Follower, s.trap.plan)
		s.commit(s.node, put("t", 5, 13))
	}},
}

// backingUp checks that the copy is whole, or else does not open as if it were.
func backingUp(s *scene, source, target faultstore.Plan) error {
	backup := newSite(s.t, s.disk.Form())
	s.recheck = func(outcome error) {
		backup.disk.Deliver()
		if err := backup.verify(); err != nil {
			require.Error(s.t, outcome, "the backup does not verify: %v", err)
			return
		}
		require.Equal(s.t, s.durable(), imageOf(s.t, backup.start(engine.Leader, nil)))
	}
	return errorOf(engine.BackupOn(background, s.disk.Connect(source), backup.disk.Connect(target), s.environment()))
}

// branching is backingUp for a branch of a past moment.
func branching(s *scene, source, target faultstore.Plan) error {
	branch, at := newSite(s.t, s.disk.Form()), engine.AtTimestamp(furnished-1)
	s.recheck = func(outcome error) {
		branch.disk.Deliver()
		if err := branch.verify(); err != nil {
			require.Error(s.t, outcome, "the branch does not verify: %v", err)
			return
		}
		require.Equal(s.t, must(contentsAt(s.start(engine.Follower, nil), at)), must(contentsOf(branch.start(engine.Leader, nil))))
	}
	return errorOf(engine.CopyOn(background, s.disk.Connect(source), branch.disk.Connect(target), at, true, s.environment()))
}
