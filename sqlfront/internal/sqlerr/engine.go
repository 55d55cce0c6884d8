package sqlerr

import "github.com/layersql/layersql/engine"

// engineKinds numbers the engine's kinds of error. MySQL's wording, where clients
// look for it, comes before the engine's.
var engineKinds = map[engine.Kind]struct {
	code    Code
	wording string
}{
	engine.NotLeader:         {code: OptionPrevents},
	engine.EpochRule:         {code: EpochRule},
	engine.TimestampRule:     {code: TimestampRule},
	engine.CheckpointRefused: {code: CheckpointRefused},
	engine.Panicked:          {code: Panicked},
	engine.OutcomeUnknown:    {code: OutcomeUnknown},
	engine.Damaged:           {code: Damaged},
	engine.WrongMode:         {code: WrongMode},
	engine.SnapshotTooOld:    {code: SnapshotTooOld},
	engine.OutsideHistory:    {code: OutsideHistory},
	engine.TooLarge:          {code: TableFull},
	engine.Deadlock:          {Deadlock, "Deadlock found when trying to get lock; try restarting transaction"},
	engine.Aborted:           {Deadlock, "The transaction was rolled back; try restarting transaction"},
	engine.Timeout:           {LockWaitTimeout, "Lock wait timeout exceeded; try restarting transaction"},
	engine.WouldWait:         {LockNoWait, "Statement aborted because lock(s) could not be acquired immediately and NOWAIT is set"},
	engine.TableChanged:      {TableChanged, "Table definition has changed, please retry transaction"},
	engine.Replan:            {TableChanged, "Table definition has changed, please retry transaction"},
	engine.Exists:            {code: TableExists},
	engine.NotFound:          {code: NoSuchTable},
	engine.UnknownXID:        {UnknownXID, "XAER_NOTA: Unknown XID"},
	engine.DuplicateXID:      {DuplicateXID, "XAER_DUPID: The XID already exists"},
	engine.Unavailable:       {code: StorageFailure},
	engine.InUse:             {code: StorageFailure},
	engine.Invalid:           {code: WrongArguments},
	engine.Closed:            {1053, "Server shutdown in progress"},
}

func fromEngine(err *engine.Error) *Error {
	known, ok := engineKinds[err.Kind]
	switch {
	case !ok:
		return New(Unknown, "%s", err.Error())
	case known.wording == "":
		return New(known.code, "%s", err.Error())
	}
	return New(known.code, "%s (%s)", known.wording, err.Error())
}
