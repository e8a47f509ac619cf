package inorder_test

import (
	"math/rand/v2"
	"runtime"
	"slices"
	"sync/atomic"
	"testing"

	"github.com/rescore/rescore/transcripts/internal/inorder"
)

func dawdle(times int) {
	for range times {
		runtime.Gosched()
	}
}

func giving[T any](result T) inorder.Steps[T] {
	return inorder.Steps[T]{Prepare: func() {}, InTurn: func() {}, Finish: func() T { return result }}
}

func TestResultsAndTurnsComeInOrder(t *testing.T) {
	const tasks, jobsInTask = 60, 25
	var want, numbers []int
	for task := range tasks {
		numbers = append(numbers, task)
		for job := range jobsInTask + 1 {
			want = append(want, task*100+job)
		}
	}
	for cores := 1; cores <= 5; cores++ {
		got := slices.Collect(inorder.Results(t.Context(), cores, numbers, func(task int, jobs *inorder.Jobs[int]) {
			random, turns := rand.New(rand.NewPCG(1, uint64(task))), 0
			for range jobsInTask {
				before, after, own := random.IntN(9), random.IntN(9), 0
				jobs.Start(inorder.Steps[int]{
					Prepare: func() { dawdle(before) },
					InTurn:  func() { own, turns = turns, turns+1 },
					Finish:  func() int { dawdle(after); return task*100 + own },
				})
			}
			jobs.AwaitTurns()
			jobs.Start(giving(task*100 + turns))
		}))
		if !slices.Equal(got, want) {
			t.Errorf("on %d cores the results are %v", cores, got)
		}
	}
}

func TestDrainWaitsForEveryEarlierResult(t *testing.T) {
	var taken atomic.Int64
	tasks := []int64{0, 1, 2, 3, 4, 5}
	for range inorder.Results(t.Context(), 4, tasks, func(task int64, jobs *inorder.Jobs[int64]) {
		if jobs.Drain(); taken.Load() != task {
			t.Errorf("task %d went on after %d results", task, taken.Load())
		}
		jobs.Start(giving(task))
	}) {
		dawdle(20)
		taken.Add(1)
	}
}

func TestNoJobOutlivesTheLoop(t *testing.T) {
	var running atomic.Int64
	steps := inorder.Steps[int]{Prepare: func() {}, InTurn: func() {}, Finish: func() int {
		running.Add(1)
		dawdle(50)
		return int(running.Add(-1))
	}}
	for range inorder.Results(t.Context(), 4, []int{1, 2}, func(_ int, jobs *inorder.Jobs[int]) {
		for jobs.Start(steps) {
			dawdle(1)
		}
	}) {
		break
	}
	if n := running.Load(); n != 0 {
		t.Errorf("%d jobs are still running", n)
	}
}
