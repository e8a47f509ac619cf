package observations

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"sync"
	"time"

	"github.com/rescore/rescore/internal/secrets"
	"github.com/rescore/rescore/rules"
)

// Pass scores the archive once with the given observations. It reports complete as false when some run may have been
// left out: the archive had problems, or a filter was applied.
type Pass func(ctx context.Context, observations rules.Observations) (complete bool, err error)

// request is an observation that a rule reached. Its entry has no result yet, and names the first of the runs that share it.
type request struct {
	entry
	known bool
	// probe is set for a probe that is not known, and judge for every judge, with its credentials masked.
	probe *rules.ProbeRequest
	judge *rules.JudgeRequest
}

// session is one command's work on a store. It answers the rules of a pass from the store, and notes their requests.
type session struct {
	store *Store
	// forgetsProbes has every probe count as missing until this session has saved it, so that an old result leads rules
	// to nothing that the new one would not.
	forgetsProbes bool
	// keepsToFirstRuns ignores the judges of runs that appear or change after the first pass. A judge may write its own
	// logs among them, and would then never finish.
	keepsToFirstRuns bool

	passes    int
	complete  bool
	tried     map[identity]bool
	saved     entries
	mutex     sync.Mutex
	reached   map[identity]*request // in the last pass
	firstRuns map[[2]string]bool    // by id and hash
}

func (s *Store) newSession() *session {
	return &session{store: s, tried: map[identity]bool{}, saved: entries{}, firstRuns: map[[2]string]bool{}}
}

// score leaves the requests of the pass before, if this one does not finish.
func (s *session) score(ctx context.Context, pass Pass) (err error) {
	before := s.reached
	s.passes, s.reached = s.passes+1, map[identity]*request{}
	s.complete, err = pass(ctx, s)
	if err = cmp.Or(err, ctx.Err()); err != nil {
		s.reached = before
	}
	return err
}

func (s *session) Probe(asked *rules.ProbeRequest) (rules.ProbeResult, bool) {
	result, known := s.store.Probe(asked)
	r := &request{entry: entry{Kind: probeKind, Key: asked.Key, Name: asked.Name, Run: secrets.For(nil, s.store.RevealSecrets).MaskName(asked.Run)}}
	if r.known = known && (!s.forgetsProbes || s.saved[r.identity()] != nil); !r.known {
		r.probe = new(*asked)
	}
	s.note(r)
	return result, r.known
}

func (s *session) Judge(asked *rules.JudgeRequest) (rules.JudgeResult, bool) {
	result, known := s.store.Judge(asked)
	if !s.keepsToFirstRuns || s.isAmongFirstRuns([2]string{asked.Run, asked.Recording.Hash}) {
		masker, masked := secrets.For(asked.Recording, s.store.RevealSecrets), *asked
		masked.Prompt, masked.Run, masked.Recording = masker.Mask(asked.Prompt), masker.MaskName(asked.Run), nil
		s.note(&request{entry: entry{Kind: judgeKind, Key: asked.Key, Name: asked.Name, Run: masked.Run}, known: known, judge: &masked})
	}
	return result, known
}

func (s *session) isAmongFirstRuns(run [2]string) bool {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	if s.passes == 1 {
		s.firstRuns[run] = true
	}
	return s.firstRuns[run]
}

// note keeps, of the requests that share a key, the first by name and run, whichever came first in time.
func (s *session) note(r *request) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	if other := s.reached[r.identity()]; other == nil || r.compare(&other.entry) < 0 {
		s.reached[r.identity()] = r
	}
}

// requests returns those of a kind that the last pass reached, in order: all, or only those that are not known.
func (s *session) requests(of kind, withKnown bool) []*request {
	all := slices.DeleteFunc(slices.Collect(maps.Values(s.reached)), func(r *request) bool { return r.Kind != of || r.known && !withKnown })
	slices.SortFunc(all, func(a, b *request) int { return a.compare(&b.entry) })
	return all
}

// reused counts the requests of a kind that were known without being tried.
func (s *session) reused(of kind) (count int) {
	for id, r := range s.reached {
		if id.kind == of && r.known && !s.tried[id] {
			count++
		}
	}
	return count
}

// obtainer gets the results of some requests, and sends the entry of each one that it gets.
type obtainer func(ctx context.Context, requests []*request, results chan<- *entry) error

// fill tries each request once. It scores again after each round, since one result may lead rules to another request.
func (s *session) fill(ctx context.Context, pass Pass, of kind, withKnown bool, obtain obtainer) error {
	for {
		if err := s.score(ctx, pass); err != nil {
			return err
		}
		untried := slices.DeleteFunc(s.requests(of, withKnown), func(r *request) bool { return s.tried[r.identity()] })
		for _, r := range untried {
			s.tried[r.identity()] = true
		}
		if len(untried) == 0 {
			return nil
		}
		savedBefore := len(s.saved)
		if err := s.round(ctx, untried, obtain); err != nil || len(s.saved) == savedBefore {
			return err
		}
	}
}

// round saves results as they arrive. Each save rewrites the file, so the next waits a while, and takes all that came meanwhile.
func (s *session) round(ctx context.Context, requests []*request, obtain obtainer) error {
	const restsPerSave, longestRest = 4, time.Second
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	var obtainErr, saveErr error
	results := make(chan *entry, len(requests))
	go func() {
		defer close(results)
		defer stop()
		obtainErr = obtain(ctx, requests, results)
	}()
	var rested time.Time
	for first := range results {
		select {
		case <-time.After(time.Until(rested)):
		case <-ctx.Done(): // little more will come
		}
		started, fresh := time.Now(), entries{first.identity(): first}
		for range len(results) {
			next := <-results
			fresh[next.identity()] = next
		}
		if err := s.store.add(fresh); err != nil {
			saveErr = err
			stop()
		} else {
			maps.Copy(s.saved, fresh)
		}
		rested = time.Now().Add(min(restsPerSave*time.Since(started), longestRest))
	}
	return cmp.Or(saveErr, obtainErr)
}
