package pipeline

// PlanBytes returns what the plan cache takes itself to hold.
func (db *DB) PlanBytes() int64 { return db.plans.Size() }

// PlanCacheSize is the most that it may hold.
const PlanCacheSize = planCacheSize
