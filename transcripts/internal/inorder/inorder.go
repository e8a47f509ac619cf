// Package inorder does work on several cores and yields the results in the order that one core would have given.
//
// The work has two levels. A task, such as a file, is done by one goroutine from start to end. It starts any number of
// jobs, such as batches of the file's rows, and each job gives one result. Start at [Results].
package inorder

import (
	"context"
	"iter"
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
func Results[Task, Result any](ctx context.Context, cores int, tasks iter.Seq[Task], do func(Task, *Jobs[Result])) iter.Seq[Result] {
	return func(yield func(Result) bool) {
		ctx, stop := context.WithCancel(ctx)
		workers := workers{busyCores: make(chan struct{}, cores), toRun: startPool(cores)}
		defer workers.dismiss()
		defer stop()
		for jobs := range receiveAll(ctx, startTasks(ctx, workers, tasks, do)) {
			for job := range receiveAll(ctx, jobs.queue) {
				if job.finished == nil {
					close(job.reached)
				} else if !await(ctx, job.finished) || !yield(job.result) {
					return
				}
			}
		}
	}
}

// startPool runs what is sent to it on so many goroutines, until it is closed. A new goroutine for each task or job
// would have to grow its stack each time, which makes many small files take a third longer.
func startPool(size int) chan<- func() {
	toRun := make(chan func(), size)
	for range size {
		go func() {
			for run := range toRun {
				run()
			}
		}()
	}
	return toRun
}

// workers run the jobs.
type workers struct {
	// busyCores holds a token for each job that is running. Only the holder of a token may send to toRun.
	busyCores chan struct{}
	toRun     chan<- func()
}

// dismiss takes every core, and so waits for the running jobs.
func (w workers) dismiss() {
	for range cap(w.busyCores) {
		w.busyCores <- struct{}{}
	}
	close(w.toRun)
}

// startTasks shares the tasks out among one goroutine for each core, and returns the jobs of each task in order.
func startTasks[Task, Result any](ctx context.Context, w workers, tasks iter.Seq[Task], do func(Task, *Jobs[Result])) <-chan *Jobs[Result] {
	cores := cap(w.busyCores)
	ordered, unstarted := make(chan *Jobs[Result], tasksAhead*cores), startPool(cores)
	go func() {
		defer close(ordered)
		defer close(unstarted)
		for task := range tasks {
			jobs := &Jobs[Result]{ctx: ctx, workers: w, queue: make(chan *job[Result], jobsAhead*cores)}
			start := func() {
				defer close(jobs.queue)
				if ctx.Err() == nil {
					do(task, jobs)
				}
			}
			if !send(ctx, ordered, jobs) || !send(ctx, unstarted, start) {
				return
			}
		}
	}()
	return ordered
}

// Jobs starts the jobs of one task. Only the goroutine that does the task may use it.
type Jobs[Result any] struct {
	workers
	ctx   context.Context
	queue chan *job[Result]
	// lastTurn is closed once every job so far has had its turn. It is nil before the first job.
	lastTurn chan struct{}
}

// job is a result on its way, which may be read once finished is closed.
type job[Result any] struct {
	result   Result
	finished chan struct{}
	// reached is set instead of finished for a mere marker in the queue. It is closed when the caller gets that far.
	reached chan struct{}
}

// Steps are the three steps of a job. The first and the last run beside those of other jobs.
type Steps[Result any] struct {
	Prepare func()
	// InTurn waits for the InTurn of the task's previous job, so it may use what they share without a lock.
	InTurn func()
	Finish func() Result
}

// Start starts a job as soon as a core is free. It reports false when no more results are wanted.
func (j *Jobs[Result]) Start(steps Steps[Result]) bool {
	next := &job[Result]{finished: make(chan struct{})}
	if !send(j.ctx, j.queue, next) || !send(j.ctx, j.busyCores, struct{}{}) {
		return false
	}
	previousTurn, ownTurn := j.lastTurn, make(chan struct{})
	j.lastTurn = ownTurn
	j.toRun <- func() {
		steps.Prepare()
		if await(j.ctx, previousTurn) {
			steps.InTurn()
			close(ownTurn)
			next.result = steps.Finish()
			close(next.finished)
		}
		<-j.busyCores
	}
	return true
}

// Do is Start for a job that has one step, and leaves its task nothing to do meanwhile. It saves a handover.
func (j *Jobs[Result]) Do(work func() Result) {
	next := &job[Result]{finished: make(chan struct{})}
	if j.AwaitTurns() && send(j.ctx, j.queue, next) && send(j.ctx, j.busyCores, struct{}{}) {
		next.result = work()
		<-j.busyCores
		close(next.finished)
	}
}

// AwaitTurns returns once every job so far has had its turn. It reports false when no more results are wanted.
func (j *Jobs[Result]) AwaitTurns() bool { return await(j.ctx, j.lastTurn) }

// Drain returns once the caller has had all results so far, of this task and those before it. A task calls it before it
// takes much memory, so that only one does at a time.
func (j *Jobs[Result]) Drain() {
	if marker := (&job[Result]{reached: make(chan struct{})}); send(j.ctx, j.queue, marker) {
		await(j.ctx, marker.reached)
	}
}

// send gives up and reports false if the context ends first.
func send[V any](ctx context.Context, to chan<- V, value V) bool {
	select {
	case to <- value:
		return true
	case <-ctx.Done():
		return false
	}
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
