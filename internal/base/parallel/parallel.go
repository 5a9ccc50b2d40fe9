// Package parallel spreads loops over a bounded number of goroutines.
package parallel

import (
	"sync"
	"sync/atomic"
)

// Pool bounds the work of a whole run. Its loops may nest: the caller always works too, so none waits for a place.
type Pool struct {
	taken chan struct{} // one for each goroutine at work, beyond the first
}

// NewPool returns a pool that keeps at most jobs goroutines busy.
func NewPool(jobs int) *Pool { return &Pool{make(chan struct{}, max(jobs, 1)-1)} }

var idle = make(chan func())

// start runs work on a goroutine that has worked before, if one is idle. A new one would have to grow its stack again.
func start(work func()) {
	select {
	case idle <- work:
	default:
		go func(next func()) {
			for ; ; next = <-idle {
				next()
			}
		}(work)
	}
}

// Each calls do for every item and waits. A panic in any call is raised again in the caller.
func Each[T any](p *Pool, items []T, do func(int, T)) {
	if len(items) > 1 {
		share(p, items, do)
	} else if len(items) == 1 {
		do(0, items[0])
	}
}

// Both runs two jobs, side by side if the pool has room.
func Both(p *Pool, first, second func()) {
	share(p, []func(){first, second}, func(_ int, job func()) { job() })
}

func share[T any](p *Pool, items []T, do func(int, T)) {
	var (
		next, working atomic.Int64
		helpers       sync.WaitGroup
		failure       atomic.Pointer[any]
	)
	var work func()
	work = func() {
		defer func() {
			if cause := recover(); cause != nil {
				failure.CompareAndSwap(nil, &cause)
			}
			// The last to finish keeps its place for the caller, who has given its own up if it finished earlier.
			if working.Add(-1) > 0 {
				<-p.taken
			}
		}()
		for i := int(next.Add(1)) - 1; i < len(items); i = int(next.Add(1)) - 1 {
			if i+1 < len(items) {
				select {
				case p.taken <- struct{}{}:
					working.Add(1)
					helpers.Add(1)
					start(func() {
						defer helpers.Done()
						work()
					})
				default:
				}
			}
			do(i, items[i])
		}
	}
	working.Add(1)
	work()
	helpers.Wait()
	if cause := failure.Load(); cause != nil {
		panic(*cause)
	}
}
