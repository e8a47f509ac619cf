package harbor

import (
	"cmp"
	"maps"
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

// TrialFile returns the file that stands for a folder that is one trial, or "". Names are those of the folder's entries.
func TrialFile(fsys *storage.FS, dir string, names []string) string {
	if !slices.ContainsFunc(names, func(name string) bool { return isCalled(name, agentFolder) || isCalled(name, stepsFolder) }) {
		return ""
	}
	result := entryCalled(fsys, dir, trialResult)
	record := cmp.Or(result, entryCalled(fsys, dir, trialConfig))
	text, _ := fsys.ReadText(record)
	trial := jsonindex.Parse(text)
	// A trajectory is read even beside a result.json that is damaged, but many programs write a config.json.
	isSure, hasSteps := result != "" || isTrialConfig(trial), trial.Get("step_results").First().Exists()
	if trajectory := entryCalled(fsys, filepath.Join(dir, agentFolder), trajectoryFile); trajectory != "" && !hasSteps && isSure {
		return trajectory
	}
	if isHarborTrial(trial) {
		return record
	}
	return ""
}

// entryCalled returns the path of the entry of a folder that has this name, or "".
func entryCalled(fsys *storage.FS, dir, want string) string {
	entries, _ := fsys.ReadDir(dir)
	for _, entry := range entries {
		if isCalled(entry.Name(), want) {
			return filepath.Join(dir, entry.Name())
		}
	}
	return ""
}

// isCalled compares names, whatever their letter case or compression.
func isCalled(name, want string) bool { return strings.EqualFold(kin.Unpacked(name), want) }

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
	if steps := v.Get("step_results").List(); len(steps) > 0 {
		return newTrajectory(d).readSteps(v, steps)
	}
	if dir := filepath.Dir(d.In.Path); d.In.Kin != nil && slices.Contains([]string{trialResult, trialConfig}, filepath.Base(d.In.Path)) {
		hasResult := isTrialConfig(v) && entryCalled(d.In.FS, dir, trialResult) != ""
		if d.BelongsElsewhere = hasResult || d.In.Kin.Reads(filepath.Join(dir, agentFolder, trajectoryFile)); d.BelongsElsewhere {
			return nil
		}
		readAgentLog(d.Draft, filepath.Join(dir, agentFolder), agents)
	}
	trial(d, filepath.Dir(d.In.Path), v)
	return new(d.Run)
}

// readSteps reads the steps of a trial as the turns of one run.
func (t *trajectory) readSteps(result jsonindex.Value, steps []jsonindex.Value) *transcripts.Run {
	inputs, sessions := make([]*reader.Input, len(steps)), make([]jsonindex.Value, len(steps))
	for i, step := range steps {
		if name := step.Get("step_name").Text(); t.In.Kin != nil && filepath.IsLocal(name) {
			inputs[i], sessions[i] = t.load(entryCalled(t.In.FS, filepath.Join(filepath.Dir(t.In.Path), stepsFolder, name, agentFolder), trajectoryFile))
		}
	}
	var total reader.Bill
	var seconds transcripts.Maybe[float64]
	failed, unlogged, charged := false, false, 0
	for i, step := range steps {
		failed = agentFailed(t.Draft, step) || failed
		if taken := executionSeconds(step); taken.Known {
			seconds = transcripts.Known(seconds.Value + taken.Value)
		}
		var spent reader.Bill
		switch {
		case i+1 < len(steps) && resumes(sessions[i+1], sessions[i]):
			continue
		case isATIF(sessions[i]):
			t.Run.Format, spent = atifFormat, t.session(inputs[i], sessions[i])
		case step.Any("agent_result", "agent_execution").IsSet():
			unlogged = true
		default: // The step failed to start.
			continue
		}
		spent = filledIn(spent, agentSpend(cmp.Or(t.Run.Model, result.At("agent_info", "model_info", "name").Text()), step))
		total.Add(spent.Tokens, spent.Cost)
		charged, total.Unpriced = charged+1, total.Unpriced || spent.Unpriced
	}
	if t.Run.Seconds = seconds; !seconds.Known {
		t.Run.Seconds = t.clock.Seconds()
	}
	total.ChargeAtLeast(&t.Run, charged)
	trial(t.Draft, filepath.Dir(t.In.Path), result)
	t.Run.Failed.Value = t.Run.Failed.Value || failed
	if t.Len() == 0 {
		return new(t.Run)
	}
	if unlogged {
		t.Run.AddGap(transcripts.FactTurns|transcripts.FactStart|reader.CallFacts|transcripts.FactSteps, "A step of the trial left no trajectory.")
	}
	return t.finish()
}

// resumes reports whether a trajectory tells an earlier one again and goes on, as when an agent resumes its session.
// Steps that are marked as copies do not count, since they are skipped.
func resumes(later, earlier jsonindex.Value) bool {
	before, after := earlier.Get("steps").List(), later.Get("steps").List()
	return len(before) > 0 && len(after) > len(before) && slices.EqualFunc(before, after[:len(before)], func(a, b jsonindex.Value) bool {
		return a.Get("message").Raw() == b.Get("message").Raw() && a.Get("timestamp").Text() == b.Get("timestamp").Text() &&
			!b.Get("is_copied_context").IsTrue()
	})
}

// trial takes a run's labels, score and time from the result.json of the trial in a folder, or its labels from config.json.
// The tokens and the cost that Harbor noted there serve only where the run has none.
func trial(d *chat.Draft, dir string, result jsonindex.Value) {
	task := result.Get("task")
	d.Run.Case = cmp.Or(result.Get("task_name").Or(task.Get("name")).Text(), path.Base(strings.ReplaceAll(task.Get("path").Text(), `\`, "/")))
	if isTrialConfig(result) {
		crashed := d.Run.Failed.Value || entryCalled(d.In.FS, dir, "exception.txt") != ""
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
	noted := agentSpend(d.Run.Model, result)
	if !d.Run.Tokens.Total.Known && noted.Tokens != nil {
		noted.Tokens.SetTokens(&d.Run)
	}
	if !d.Run.Cost.Known {
		d.Run.Cost = noted.Cost
	}

	rewards := maps.Collect(result.At("verifier_result", "rewards").Members())
	for name, reward := range rewards {
		if name == "reward" || len(rewards) == 1 {
			d.Run.Score = pick.Maybe(reward.Float())
		}
	}
	if len(rewards) > 1 && !rewards["reward"].Exists() {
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
func agentSpend(model string, result jsonindex.Value) reader.Bill {
	agent := result.Get("agent_result")
	bill := reader.Bill{Cost: pick.Maybe(agent.Get("cost_usd").Float())}
	if spent := meter.FromCounts(agent.Get("n_input_tokens"), agent.Get("n_output_tokens")); spent.Total() > 0 {
		spent.Cached, spent.HasCached = agent.Get("n_cache_tokens").Count()
		bill.Tokens.Add(model, spent)
	}
	return bill
}
