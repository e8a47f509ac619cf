package formats

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/rescore/rescore/transcripts"
	"github.com/rescore/rescore/transcripts/internal/storage"
	"github.com/rescore/rescore/transcripts/internal/tape"
)

// harborTrialFile returns the file that stands for a folder that is one trial of Harbor's.
func harborTrialFile(fsys *storage.FS, dir string, names []string) string {
	result, agent := entryCalled(dir, names, "result.json"), entryCalled(dir, names, "agent")
	if result == "" || agent == "" {
		return ""
	}
	if trajectory := entryCalled(agent, entryNames(fsys, agent), "trajectory.json"); trajectory != "" {
		return trajectory
	}
	if text, _ := fsys.ReadText(result); isHarborTrial(tape.Parse(text)) {
		return result
	}
	return ""
}

// entryCalled returns the path of the entry with this name, whatever its letter case or compression, or "".
func entryCalled(dir string, names []string, want string) string {
	if i := slices.IndexFunc(names, func(name string) bool { return strings.EqualFold(Unpacked(name), want) }); i >= 0 {
		return filepath.Join(dir, names[i])
	}
	return ""
}

// entryNames lists a folder. One that cannot be read is taken as empty.
func entryNames(fsys *storage.FS, dir string) []string {
	entries, _ := fsys.ReadDir(dir)
	names := make([]string, len(entries))
	for i, entry := range entries {
		names[i] = entry.Name()
	}
	return names
}

func isHarborTrial(v tape.Value) bool {
	return v.Has("task_name") && (v.Has("verifier_result") || v.Has("trial_name"))
}

// readHarborTrial reads a trial that left no trajectory. Passing over those would leave out the crashes.
func readHarborTrial(d *draft, v tape.Value) *transcripts.Run {
	d.trial(v)
	return d.withoutDialogue()
}

// trial takes what Harbor recorded about a run from its result.json.
func (d *draft) trial(result tape.Value) {
	d.Run.Case, d.Run.Failed = result.Get("task_name").Text(), known(result.Get("exception_info").IsSet())
	if name := result.Get("trial_name").Text(); strings.Contains(name, "__") {
		d.Run.Repeat = name[strings.LastIndex(name, "__")+2:]
	}
	d.Run.Score = maybe(result.At("verifier_result", "rewards", "reward").Float())
	d.setModel(result.At("agent_info", "model_info", "name"))
	execution := result.Get("agent_execution")
	if from, to := millis(execution.Get("started_at")), millis(execution.Get("finished_at")); from != 0 && to >= from {
		d.Run.Seconds = known(float64(to-from) / 1000)
	}
	agent := result.Get("agent_result")
	if spent := tokensFrom(agent.Get("n_input_tokens"), agent.Get("n_output_tokens")); !d.Run.Tokens.Total.Known && spent.total() > 0 {
		spent.cached, spent.hasCached = agent.Get("n_cache_tokens").Count()
		d.Run.Tokens = spent.usage()
	}
	if !d.Run.Cost.Known {
		d.Run.Cost = maybe(agent.Get("cost_usd").Float())
	}
}
