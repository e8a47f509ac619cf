// Package inorder does work on several cores and yields the results in the order that one core would have given.
//
// The work has two levels. A task, such as a file, is done by one goroutine from start to end. It starts any number of
// jobs, such as batches of the file's rows, and each job gives one result. Start at [Results].
package inorder

import (
	"context"
	"iter"
	"sync"
)

// These say how far the tasks, and the jobs of one task, may get ahead of the caller, for each core.
const (
	tasksAhead = 16
	jobsAhead  = 4
)

// Results calls do on several tasks at once, and yields the results of their jobs: task by task, and within a task in
// the order in which the jobs were started. At most so many jobs as there are cores run at once, and every queue is
// bounded, so memory stays flat.
//
// The sequence ends early if the context does. Once it has ended no job is running and none will start. A call of do
// may still be under way, because it may be stuck on a pipe.
func Results[Task, Result any](ctx context.Context, cores int, tasks []Task, do func(Task, *Jobs[Result])) iter.Seq[Result] {
	return func(yield func(Result) bool) {
		ctx, stop := context.WithCancel(ctx)
		var workers sync.WaitGroup
		defer workers.Wait()
		defer stop()
		toRun := startPool(ctx, cores, &workers)
		for queue := range receiveAll(ctx, startTasks(ctx, toRun, tasks, do)) {
			for job := range receiveAll(ctx, queue) {
				for result := range receiveAll(ctx, job) {
					if result != nil && !yield(*result) {
						return
					}
				}
			}
		}
	}
}

// startPool runs what is sent to it on so many goroutines, until the context ends. A new goroutine for each task or job
// would have to grow its stack each time, which makes many small files take a third longer.
func startPool(ctx context.Context, size int, group *sync.WaitGroup) chan<- func() {
	toRun := make(chan func(), size)
	for range size {
		group.Go(func() {
			for run := range receiveAll(ctx, toRun) {
				run()
			}
		})
	}
	return toRun
}

// startTasks shares the tasks out among one goroutine for each core, and returns the queue of each task in order.
func startTasks[Task, Result any](ctx context.Context, toRun chan<- func(), tasks []Task, do func(Task, *Jobs[Result])) <-chan chan job[Result] {
	cores := cap(toRun)
	queues, unstarted := make(chan chan job[Result], tasksAhead*cores), startPool(ctx, cores, new(sync.WaitGroup))
	go func() {
		defer close(queues)
		for _, task := range tasks {
			jobs := &Jobs[Result]{ctx: ctx, toRun: toRun, queue: make(chan job[Result], jobsAhead*cores)}
			start := func() {
				defer close(jobs.queue)
				do(task, jobs)
			}
			if !send(ctx, queues, jobs.queue) || !send(ctx, unstarted, start) {
				return
			}
		}
	}()
	return queues
}

// Jobs starts the jobs of one task. Only the goroutine that does the task may use it.
type Jobs[Result any] struct {
	ctx   context.Context
	toRun chan<- func()
	queue chan job[Result]
	// lastTurn is closed once every job so far has had its turn. It is nil before the first job.
	lastTurn chan struct{}
}

// job gives one result, and is then closed. A mere marker in the queue gives nil.
type job[Result any] chan *Result

// Steps are the three steps of a job. The first and the last run beside those of other jobs.
type Steps[Result any] struct {
	Prepare func()
	// InTurn waits for the InTurn of the task's previous job, so it may use what they share without a lock.
	InTurn func()
	Finish func() Result
}

// Start starts a job as soon as a core is free. It reports false when no more results are wanted.
func (j *Jobs[Result]) Start(steps Steps[Result]) bool {
	next, previousTurn, ownTurn := make(job[Result], 1), j.lastTurn, make(chan struct{})
	j.lastTurn = ownTurn
	return send(j.ctx, j.queue, next) && send(j.ctx, j.toRun, func() {
		defer close(next)
		steps.Prepare()
		if await(j.ctx, previousTurn) {
			steps.InTurn()
			close(ownTurn)
			next <- new(steps.Finish())
		}
	})
}

// AwaitTurns returns once every job so far has had its turn. It reports false when no more results are wanted.
func (j *Jobs[Result]) AwaitTurns() bool { return await(j.ctx, j.lastTurn) }

// Drain returns once the caller has had all results so far, of this task and those before it. A task calls it before it
// takes much memory, so that only one does at a time.
func (j *Jobs[Result]) Drain() {
	marker := make(job[Result])
	defer close(marker)
	if send(j.ctx, j.queue, marker) {
		send(j.ctx, marker, nil)
	}
}

// send gives up and reports false if the context has ended, or ends first.
func send[V any](ctx context.Context, to chan<- V, value V) bool {
	select {
	case to <- value:
	case <-ctx.Done():
	}
	return ctx.Err() == nil
}

// receiveAll yields a channel's values until it is closed or the context ends.
func receiveAll[V any](ctx context.Context, from <-chan V) iter.Seq[V] {
	return func(yield func(V) bool) {
		for {
			select {
			case value, open := <-from:
				if !open || ctx.Err() != nil || !yield(value) {
					return
				}
			case <-ctx.Done():
				return
			}
		}
	}
}

// await waits for a signal to be closed, unless it is nil. It reports false if the context has ended.
func await(ctx context.Context, signal <-chan struct{}) bool {
	if signal != nil {
		select {
		case <-signal:
		case <-ctx.Done():
		}
	}
	return ctx.Err() == nil
}
