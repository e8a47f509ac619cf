package inorder

import "sync/atomic"

// barrier makes a call once some jobs have finished, and all those of the barrier before it. Whoever is last makes the
// call, because a goroutine of its own would wait a long time for a core.
type barrier struct {
	// awaited counts the unfinished jobs, the barrier before, and the task until it has set then and next.
	awaited atomic.Int32
	then    func()
	next    *barrier
}

func newBarrier(awaited int32) *barrier {
	b := new(barrier)
	b.awaited.Store(awaited)
	return b
}

// arrive reports that one of the awaited has come.
func (b *barrier) arrive() {
	for ; b.awaited.Add(-1) == 0; b = b.next {
		b.then()
	}
}
