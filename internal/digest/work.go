// Package digest reduces a run's calls and files to the few facts that show wasted and repeated work.
// Start with [Of].
//
// It sees every run that is scored, so it reads as little as it can. It returns copies of texts, so that a recording
// can be freed.
package digest

import "github.com/rescore/rescore/transcripts"

// Work is a digest of what a run did, from which an audit finds wasted and repeated work.
type Work struct {
	// Calls and Failed count tool calls. They are nil where only the run's files were recorded.
	Calls  *int `json:"calls,omitempty"`
	Failed *int `json:"failed,omitempty"`
	// Loop is the call most often made again, to the same result, with nothing changed in between.
	Loop *Repetition `json:"loop,omitempty"`
	// Retry is the call that most often failed, was tried again and failed again.
	Retry *Repetition `json:"retry,omitempty"`
	// Commands are the first shell commands that did more than look around, without their arguments.
	Commands []string `json:"commands,omitempty"`
	// Scripts are the first programs that the run wrote.
	Scripts []Script `json:"scripts,omitempty"`
}

// Repetition is a call that a run made several times to no avail.
type Repetition struct {
	// Call is the tool's name and the start of its command, path or arguments.
	Call  string `json:"call"`
	Times int    `json:"times"`
	// Position is that of the first of the calls.
	transcripts.Position
}

// Script is a program that a run wrote, into a file or straight into an interpreter.
type Script struct {
	// Name is the file's base name, or says how the program was passed, as in "python -c".
	Name string `json:"name"`
	// Sketch is a fingerprint in hexadecimal. Those of similar programs share many bytes.
	Sketch string `json:"sketch"`
}

// Of returns nil for a run whose calls were not recorded and which left no script.
func Of(run *transcripts.Run) *Work {
	work, calls := &Work{}, run.Calls.Value
	work.addPrograms(calls, run.Files.Value)
	switch {
	case run.Calls.Known:
		work.Calls, work.Failed = new(len(calls)), new(0)
		work.addWaste(calls)
	case work.Scripts == nil:
		return nil
	}
	return work
}
