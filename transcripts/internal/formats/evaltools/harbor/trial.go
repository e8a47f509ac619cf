package harbor

import (
	"cmp"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/rescore/rescore/transcripts"
	"github.com/rescore/rescore/transcripts/internal/formats/chat"
	"github.com/rescore/rescore/transcripts/internal/formats/kin"
	"github.com/rescore/rescore/transcripts/internal/formats/meter"
	"github.com/rescore/rescore/transcripts/internal/formats/pick"
	"github.com/rescore/rescore/transcripts/internal/formats/reader"
	"github.com/rescore/rescore/transcripts/internal/jsonindex"
	"github.com/rescore/rescore/transcripts/internal/storage"
)

// Trial returns the format of a trial's result.json. Agents are the formats in which its agent may have left a log.
func Trial(agents []reader.Format) reader.Format {
	read := func(d *chat.Draft, v jsonindex.Value) *transcripts.Run { return readHarborTrial(d, v, agents) }
	return reader.Format{Name: "harbor-trial", Matches: isHarborTrial, Row: chat.Rows(read)}
}

// A trial of Harbor's is a folder with result.json and agent/trajectory.json. For a task of several steps, it has a
// steps/NAME/agent/trajectory.json for each instead. One that crashed may have only the config.json that it began with.
const (
	trialConfig    = "config.json"
	trialResult    = "result.json"
	trajectoryFile = "trajectory.json"
	agentFolder    = "agent"
	stepsFolder    = "steps"
)

// TrialFile returns the file that stands for a folder that is one trial.
func TrialFile(fsys *storage.FS, dir string, names []string) string {
	record := cmp.Or(entryCalled(dir, names, trialResult), entryCalled(dir, names, trialConfig))
	if record == "" || entryCalled(dir, names, agentFolder)+entryCalled(dir, names, stepsFolder) == "" {
		return ""
	}
	text, _ := fsys.ReadText(record)
	trial := jsonindex.Parse(text)
	// A trajectory is read even beside a result.json that is damaged, but many programs write a config.json.
	isSure, hasSteps := record == entryCalled(dir, names, trialResult) || isTrialConfig(trial), trial.Get("step_results").First().Exists()
	if trajectory := trajectoryIn(fsys, dir); trajectory != "" && !hasSteps && isSure {
		return trajectory
	}
	if isHarborTrial(trial) {
		return record
	}
	return ""
}

// trajectoryIn returns the trajectory of a trial or of one of its steps, or "".
func trajectoryIn(fsys *storage.FS, dir string) string {
	dir = filepath.Join(dir, agentFolder)
	return entryCalled(dir, fileNames(fsys, dir), trajectoryFile)
}

func fileNames(fsys *storage.FS, dir string) []string {
	entries, _ := fsys.ReadDir(dir)
	names := make([]string, len(entries))
	for i, entry := range entries {
		names[i] = entry.Name()
	}
	return names
}

// entryCalled returns the path of the entry with this name, whatever its letter case or compression, or "".
func entryCalled(dir string, names []string, want string) string {
	if i := slices.IndexFunc(names, func(name string) bool { return strings.EqualFold(kin.Unpacked(name), want) }); i >= 0 {
		return filepath.Join(dir, names[i])
	}
	return ""
}

// stepsTrialIsRead reports whether a trajectory is that of one step of a trial whose result is read.
func stepsTrialIsRead(k *kin.Files, path string) bool {
	steps := filepath.Dir(filepath.Dir(filepath.Dir(path)))
	return filepath.Base(steps) == stepsFolder && k.Reads(filepath.Join(filepath.Dir(steps), trialResult))
}

func isHarborTrial(v jsonindex.Value) bool {
	return v.Has("task_name", "verifier_result") || v.Has("task_name", "trial_name") || isTrialConfig(v)
}

func isTrialConfig(v jsonindex.Value) bool { return v.Has("trial_name") && v.Get("task").IsObject() }

// readHarborTrial reads a trial of several steps, or one that left no trajectory. Passing over the latter would leave
// out the crashes.
func readHarborTrial(d *chat.Draft, v jsonindex.Value, agents []reader.Format) *transcripts.Run {
	if steps := slices.Collect(v.Get("step_results").Items()); len(steps) > 0 {
		return newTrajectory(d).readSteps(v, steps)
	}
	if dir := filepath.Dir(d.In.Path); d.In.Kin != nil && slices.Contains([]string{trialResult, trialConfig}, filepath.Base(d.In.Path)) {
		hasResult := isTrialConfig(v) && entryCalled(dir, fileNames(d.In.FS, dir), trialResult) != ""
		if d.BelongsElsewhere = hasResult || d.In.Kin.Reads(filepath.Join(dir, agentFolder, trajectoryFile)); d.BelongsElsewhere {
			return nil
		}
		readAgentLog(d.Draft, filepath.Join(dir, agentFolder), agents)
	}
	trial(d, filepath.Dir(d.In.Path), v)
	noted := agentSpend(d.Run.Model, v)
	if !d.Run.Tokens.Total.Known {
		noted.tokens.SetTokens(&d.Run)
	}
	if !d.Run.Cost.Known {
		d.Run.Cost = noted.cost
	}
	return new(d.Run)
}

// readSteps reads the steps of a trial as the turns of one run.
func (t *trajectory) readSteps(result jsonindex.Value, steps []jsonindex.Value) *transcripts.Run {
	inputs, sessions := make([]*reader.Input, len(steps)), make([]jsonindex.Value, len(steps))
	for i, step := range steps {
		if name := step.Get("step_name").Text(); t.In.Kin != nil && filepath.IsLocal(name) {
			inputs[i], sessions[i] = t.load(trajectoryIn(t.In.FS, filepath.Join(filepath.Dir(t.In.Path), stepsFolder, name)))
		}
	}
	var total spend
	var seconds transcripts.Maybe[float64]
	failed, unlogged, unmetered := false, false, false
	for i, step := range steps {
		failed = agentFailed(t.Draft, step) || failed
		if taken := executionSeconds(step); taken.Known {
			seconds = transcripts.Known(seconds.Value + taken.Value)
		}
		var spent spend
		ran := step.Any("agent_result", "agent_execution").IsSet() // It did not in a step that failed to start.
		switch {
		case i+1 < len(steps) && resumes(sessions[i+1], sessions[i]):
			continue
		case isATIF(sessions[i]):
			t.Run.Format, spent = atifFormat, t.session(inputs[i], sessions[i])
		case ran:
			unlogged = true
		}
		spent = spent.or(agentSpend(cmp.Or(t.Run.Model, result.At("agent_info", "model_info", "name").Text()), step))
		unmetered = unmetered || ran && spent.tokens.Sum().Total() == 0
		total.add(spent)
	}
	if t.Run.Seconds = seconds; !seconds.Known {
		t.Run.Seconds = t.clock.Seconds()
	}
	trial(t.Draft, filepath.Dir(t.In.Path), result)
	setSpend(t.Draft, total.or(agentSpend(t.Run.Model, result)))
	t.Run.Failed.Value = t.Run.Failed.Value || failed
	if unmetered && total.tokens.Sum().Total() > 0 {
		t.Run.AddGap(reader.SpendingFacts, "A step of the trial has no usage, so the tokens are too low.")
	}
	if t.Len() == 0 {
		t.NoDialogue = true
		return t.Finish()
	}
	if unlogged {
		t.Run.AddGap(transcripts.FactTurns|transcripts.FactStart|reader.CallFacts|transcripts.FactSteps, "A step of the trial left no trajectory.")
	}
	return t.finish()
}

// resumes reports whether a trajectory tells an earlier one again and goes on, as when an agent resumes its session.
// Steps that are marked as copies do not count, since they are skipped.
func resumes(later, earlier jsonindex.Value) bool {
	before, after := slices.Collect(earlier.Get("steps").Items()), slices.Collect(later.Get("steps").Items())
	return len(before) > 0 && len(after) > len(before) && slices.EqualFunc(before, after[:len(before)], func(a, b jsonindex.Value) bool {
		return a.Get("message").Raw() == b.Get("message").Raw() && a.Get("timestamp").Text() == b.Get("timestamp").Text() &&
			!b.Get("is_copied_context").IsTrue()
	})
}

// trial takes a run's labels, score and time from the result.json of the trial in a folder, or its labels from config.json.
func trial(d *chat.Draft, dir string, result jsonindex.Value) {
	task := result.Get("task")
	d.Run.Case = cmp.Or(result.Get("task_name").Or(task.Get("name")).Text(), path.Base(strings.ReplaceAll(task.Get("path").Text(), `\`, "/")))
	if isTrialConfig(result) {
		crashed := d.Run.Failed.Value || entryCalled(dir, fileNames(d.In.FS, dir), "exception.txt") != ""
		d.Run.Failed = pick.Maybe(crashed, crashed)
		d.Run.AddGap(transcripts.AllFacts, "The trial has no result.json: it crashed, or is still running.")
	} else if agentFailed(d, result) {
		d.Run.Failed = transcripts.Known(true)
	}
	if name := result.Get("trial_name").Text(); strings.Contains(name, "__") {
		d.Run.Repeat = name[strings.LastIndex(name, "__")+2:]
	}
	d.SetModel(result.At("agent_info", "model_info", "name"))
	if seconds := executionSeconds(result); seconds.Known {
		d.Run.Seconds = seconds
	}

	rewards := result.At("verifier_result", "rewards")
	var values []jsonindex.Value
	for _, value := range rewards.Members() {
		values = append(values, value)
	}
	switch {
	case rewards.Has("reward"):
		d.Run.Score = pick.Maybe(rewards.Get("reward").Float())
	case len(values) == 1:
		d.Run.Score = pick.Maybe(values[0].Float())
	case len(values) > 1:
		d.Note("The verifier gave several rewards and none is called `reward`, so the score is unknown.")
	}
}

// agentFailed reports whether a trial or one of its steps ended in an error. An error of the verifier's is only noted.
func agentFailed(d *chat.Draft, result jsonindex.Value) bool {
	exception := result.Get("exception_info")
	if pick.StartsWith(exception.Get("exception_type").Text(), "Verifier", "RewardFile", "AddTestsDir", "DownloadVerifierDir") {
		d.Note("The verifier ended in an error, after the agent had finished.")
		return false
	}
	return exception.IsSet()
}

// executionSeconds returns how long the agent ran in a trial or in one of its steps.
func executionSeconds(result jsonindex.Value) transcripts.Maybe[float64] {
	from, to := pick.Millis(result.At("agent_execution", "started_at")), pick.Millis(result.At("agent_execution", "finished_at"))
	if from == 0 || to < from {
		return transcripts.Maybe[float64]{}
	}
	return transcripts.Known(float64(to-from) / 1000)
}

// agentSpend reads what Harbor noted of the agent's use in a trial or in one of its steps.
func agentSpend(model string, result jsonindex.Value) spend {
	agent := result.Get("agent_result")
	s := spend{cost: pick.Maybe(agent.Get("cost_usd").Float())}
	if spent := meter.FromCounts(agent.Get("n_input_tokens"), agent.Get("n_output_tokens")); spent.Total() > 0 {
		spent.Cached, spent.HasCached = agent.Get("n_cache_tokens").Count()
		s.tokens.Add(model, spent)
	}
	return s
}
