package workspace

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/rescore/rescore/transcripts"
	"github.com/rescore/rescore/transcripts/internal/jsonindex"
	"github.com/rescore/rescore/transcripts/internal/workspace/names"
)

// Stored results and reviews know a run by its hash, and earlier releases hashed other files of a run than this one
// does. This file works out the hash that they gave. Nothing else depends on it.

// setFormerHash gives a run the hash of an earlier release, where that is not its present one. A run has room for two
// hashes, so if both releases differ it keeps the second's as its own. A large output must count by its content, though.
func (s *Source) setFormerHash(run *transcripts.Run, now *hashed, outputs []output, scratch *jsonindex.Index) {
	d, second := s.run, *now
	if d.record != nil {
		return
	}
	var firstOutputs [][2]string
	firstOutputs, second.outputs = formerOutputs(d, outputs)
	second.hasOutputs = d.outputs != nil || len(second.outputs) > 0
	former := second
	if d.isFolder || d.recording != nil {
		former = asFirstHashed(d, cmp.Or(run.FormerHash, now.recording), firstOutputs)
	}
	switch {
	case second.equals(now):
	case former.equals(&second), slices.ContainsFunc(outputs, func(o output) bool { return o.isTooLarge }):
		former, s.formerIsSecond = second, true
	default:
		run.Hash = second.sum(scratch)
	}
	if !former.equals(now) {
		if hash := former.sum(scratch); hash != run.Hash {
			run.FormerHash = hash
		}
	}
}

// formerOutputs lists the outputs as the first and the second release hashed them. Both left out links and any
// metrics.json, kept clutter, and knew a large file by its size.
func formerOutputs(d *draft, outputs []output) (first, second [][2]string) {
	for i := range outputs {
		o, content := &outputs[i], outputs[i].hashed
		if o.isTooLarge {
			content = strconv.Itoa(o.Size.Value)
		}
		switch isInOutputs := d.outputs != nil && d.outputs.contains(o.from.folder); {
		case o.isRefused, isInOutputs && o.Path == names.Metrics:
		case isInOutputs:
			first, second = append(first, [2]string{d.outputs.pathTo(o.from), content}), append(second, [2]string{o.Path, content})
		case !strings.Contains(o.Path, "/"+names.Outputs+"/"): // Neither read the outputs of single turns.
			second = append(second, [2]string{o.Path, content})
		}
	}
	return first, second
}

func asFirstHashed(d *draft, recording string, outputs [][2]string) hashed {
	h := hashed{hasOutputs: d.isFolder && d.outputs != nil && d.outputs.parent == d.dir}
	if d.narrative != d.recording { // If the first release knew a chat's speakers, its hash has not changed at all.
		h.recording = recording
	}
	if h.hasOutputs {
		h.outputs = outputs
	}
	for s := range d.sheets {
		if wasReadFirst(d, s.file) {
			h.sideFiles = append(h.sideFiles, s.file.text)
		}
	}
	return h
}

// wasReadFirst reports a grading or a timing in one of the few places where the first release looked.
func wasReadFirst(d *draft, part *file) bool {
	arm := d.dir
	if d.place.Repeat != "" {
		arm = arm.parent
	}
	hasUsualName := names.IsOneOf(part.name, names.Grading, names.Timing)
	switch {
	case !d.isFolder:
		return false
	case part.folder == d.dir:
		return hasUsualName
	case d.dir.file(names.Grading) != nil, arm != d.dir && len(arm.folders) > 1:
		return false
	case part.folder == arm:
		return hasUsualName
	}
	return part.folder == arm.parent && strings.EqualFold(part.name, "grading_"+arm.name+".json")
}

// addPromptToFormerHash must come before the run is given the prompt of its case.
func (s *Source) addPromptToFormerHash(run *transcripts.Run) {
	eval := s.Place.Eval
	wasRead := eval.metadata == nil || strings.EqualFold(eval.metadata.name, names.Metadata) || eval.entry.Has("prompt")
	wasNeeded := !run.Prompt.Known
	switch {
	case s.formerIsSecond:
		wasRead = true
	case s.run != nil && s.run.recording != nil && s.run.recording == s.run.narrative:
		wasNeeded = true
	}
	switch {
	case wasRead && wasNeeded && run.FormerHash != "":
		run.FormerHash = hashWithPrompt(run.FormerHash, eval.Prompt)
	case !wasRead && !run.Prompt.Known:
		run.FormerHash = cmp.Or(run.FormerHash, run.Hash)
	}
}
