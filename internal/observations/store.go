// Package observations records what rules cannot compute purely, so that scoring can replay it: how a probe's program
// ended, and what a judge replied. Start reading at [Store], then at [Store.RunProbes] and [Store.RunJudges].
package observations

import (
	"errors"
	"fmt"
	"io"
	"maps"
	"os"
	"path/filepath"
	"sync/atomic"

	"github.com/rescore/rescore/engine"
	"github.com/rescore/rescore/internal/subpath"
	"github.com/rescore/rescore/rules"
)

// Store is a file of observations. It implements [rules.Observations], and is safe for concurrent use.
type Store struct {
	// RevealSecrets leaves credentials in what is asked and stored. Keys are the same either way.
	RevealSecrets bool

	path string
	// current is never changed, only replaced.
	current atomic.Pointer[entries]
}

// Open reads a store. A missing file is an empty store, and is made when there is something to save.
func Open(path string) (*Store, error) {
	stored, err := load(path)
	if err != nil {
		return nil, err
	}
	s := &Store{path: path}
	s.current.Store(&stored)
	return s, nil
}

// Probe returns the recorded end of a probe.
func (s *Store) Probe(request *rules.ProbeRequest) (rules.ProbeResult, bool) {
	found, ok := s.entries()[identity{probeKind, request.Key}]
	return found.probeResult(), ok
}

// Judge returns the recorded reply of a judge.
func (s *Store) Judge(request *rules.JudgeRequest) (rules.JudgeResult, bool) {
	found, ok := s.entries()[identity{judgeKind, request.Key}]
	return found.judgeResult(), ok
}

func (s *Store) entries() entries { return *s.current.Load() }

// add saves observations, in place of any with the same keys.
func (s *Store) add(fresh entries) error {
	return s.update(func(stored entries, w io.Writer) error {
		maps.Copy(stored, fresh)
		return stored.encode(w)
	})
}

// checkWritable goes through a save and abandons it at the last moment, so that no reply is paid for and then lost.
func (s *Store) checkWritable() error {
	errTrial := errors.New("only a trial")
	if err := s.update(func(entries, io.Writer) error { return errTrial }); !errors.Is(err, errTrial) {
		return err
	}
	return nil
}

// update changes the file as it is now, under a lock, so that what another command saved meanwhile stays.
func (s *Store) update(rewrite func(entries, io.Writer) error) error {
	target := subpath.Real(s.path)
	if err := os.MkdirAll(filepath.Dir(target), 0o777); err != nil {
		return fmt.Errorf("cannot write %s: %w", s.path, err)
	}
	held, err := lock(target)
	if err != nil {
		return fmt.Errorf("cannot lock %s: %w", s.path, err)
	}
	defer held.Close()
	stored, err := load(s.path)
	if err != nil {
		return err
	}
	if err = engine.WriteFile(s.path, func(w io.Writer) error { return rewrite(stored, w) }); err == nil {
		s.current.Store(&stored)
	}
	return err
}
