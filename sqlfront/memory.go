package sqlfront

import (
	"fmt"

	"github.com/KimMachineGun/automemlimit/memlimit"
)

const (
	defaultMemory = 1 << 30
	leastMemory   = 16 << 20
)

// containerLimit returns the memory that the process's control group allows, or 0.
func containerLimit() int64 {
	limit, err := memlimit.FromCgroup()
	if err != nil {
		return 0 // There is no control group, or it sets no limit.
	}
	return int64(limit)
}

// memory returns the budget for plans, queries and transactions.
func (o *Options) memory() (int64, error) {
	switch limit := containerLimit(); {
	case o.Memory == 0 && limit > 0:
		return max(min(defaultMemory, limit/2), leastMemory), nil
	case o.Memory == 0:
		return defaultMemory, nil
	case o.Memory < leastMemory:
		return 0, fmt.Errorf("memory must be at least %s", new(sizeValue(leastMemory)))
	}
	return o.Memory, nil
}

// heapLimit returns the size below which the collector should keep the heap of a process that has only this node, or 0.
func (o *Options) heapLimit() int64 {
	if o.Memory > 0 {
		return o.Memory + o.CacheSize
	}
	const margin = 10 // a tenth, for what is not heap
	limit := containerLimit()
	return limit - limit/margin
}
