package collect

import (
	"cmp"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/rescore/rescore/internal/lazy"
	"github.com/rescore/rescore/internal/lists"
	"github.com/rescore/rescore/internal/shell"
	"github.com/rescore/rescore/internal/wording"
	"github.com/rescore/rescore/transcripts"
	"github.com/rescore/rescore/transcripts/archive"
)

// log is what is kept of a session or a subagent: only what tells which run it may be. Its subagents' work counts as its own.
type log struct {
	files      []archive.ThreadFile
	hash       string
	isSubagent bool
	// hasPrompt is false for a subagent of Codex, whose task is encrypted.
	hasPrompt bool
	skills    transcripts.Maybe[[]string]
	// unfinished is set for a log that stops in the middle of a turn.
	unfinished bool
	// graded is set if it wrote a grading, and organised if it wrote another of the files that describe an evaluation.
	graded, organised bool
	// speaksOfGrading is set by the prompt's words, apart from those of the case's prompt.
	speaksOfGrading bool
	// namedOtherRun and wroteOtherRun are about the folder of a run that is not in the workspace.
	namedOtherRun, wroteOtherRun bool
	// handedOnRun is set if it gave the folder of a run to a subagent.
	handedOnRun bool
	links       map[*run]*link
}

// link is what one log has to do with one run.
type link struct {
	*log
	// hasFolder is set if it was given the run's folder or wrote to it, and inWorkspace if that was not only a twin's.
	hasFolder, inWorkspace bool
	// named is set if the prompt names the folder, or the log began in it. toldToSave is set if the prompt says to save there.
	// Where the prompt is encrypted, making the folder shows as much.
	named, toldToSave bool
	// hasCasePrompt is set if the prompt holds the case's, and isCasePrompt if that could not be by chance.
	hasCasePrompt, isCasePrompt bool
	// wroteIn is the turn in which it first wrote, or tried to write, one of the outputs. It is 0 if it never did.
	wroteIn int
	// readFirst is set if it read or edited an output before it did anything that could have made one, which sets worked.
	readFirst, worked bool
	// sameBytes counts the text that it wrote or answered and that the run's outputs have too.
	sameBytes int
	// differing is an output that it wrote with another text.
	differing string
	// quotes is set if it wrote or answered a line of one of the outputs, which may have been repaired since.
	quotes bool
}

func (g *log) path() string { return g.files[0].Path }

func (g *log) name() string {
	if related := len(g.files) - 1; related > 0 {
		return g.path() + ", with " + wording.Count(related, "related log")
	}
	return g.path()
}

func (g *log) link(r *run) *link {
	if g.links[r] == nil {
		g.links[r] = &link{log: g}
	}
	return g.links[r]
}

// tie returns the link to a run whose folder the log was given or wrote to.
func (g *log) tie(m mention) *link {
	l := g.link(m.run)
	l.hasFolder, l.inWorkspace = true, l.inWorkspace || !m.inTwin
	return l
}

// tracer reads one log.
type tracer struct {
	*log
	runs []*run
}

// trace returns a log's links to the runs whose folder or prompt it has.
func trace(thread archive.Thread, runs []*run) map[*run]*link {
	recording := thread.Run
	t := tracer{runs: runs, log: &log{
		files: thread.Files, hash: recording.Hash, isSubagent: thread.IsSubagent, hasPrompt: recording.Prompt.Known,
		skills: (&transcripts.Run{Skills: recording.Skills}).Clone().Skills, links: map[*run]*link{},
	}}
	_, t.unfinished = recording.Gap(transcripts.FactTurns)
	t.findFolders(recording.Prompt.Value, recording.Dir)
	t.findCasePrompts(wording.Key(recording.Prompt.Value))
	for i := range recording.Calls.Value {
		t.readCall(&recording.Calls.Value[i], recording.Dir)
	}
	for _, file := range recording.Files.Value {
		t.wrote(shell.Resolve(recording.Dir, file.Path), file.Turn)
	}
	maps.DeleteFunc(t.links, func(_ *run, l *link) bool { return !l.hasFolder && !l.isCasePrompt })
	for r, l := range t.links {
		l.compareOutputs(r, recording)
	}
	return t.links
}

var (
	savingWords  = lazy.Regexp(`(?i)(\b(save|write|put|store|place)\b|保存|写入|写到|存到|输出到|放到).*\s*\S*$`)
	gradingWords = lazy.Regexp(`(?i)(^|[^\w/-])(grade|graders?|grading|assertions?|expectations|rubric|verdicts?)\b|/grader\.md|/grading\.json|评分|打分|断言`)
	// onlyCommand is what is left of a prompt that has nothing but a case's, and perhaps a command that loads the skill.
	onlyCommand = lazy.Regexp(`^(?:[/$]\S+)?\s*$`)
)

func (t tracer) findFolders(prompt, dir string) {
	named := mentions(t.runs, prompt, dir)
	t.namedOtherRun = len(named) == 0 && namesAnyRun(prompt)
	for _, m := range append(named, mentions(t.runs, dir, "")...) {
		const reach = 200 // bytes
		l := t.tie(m)
		l.named, l.toldToSave = true, l.toldToSave || savingWords().MatchString(m.before[max(0, len(m.before)-reach):])
	}
}

// findCasePrompts takes the longest out first, since one case's prompt may be a part of another's.
func (t tracer) findCasePrompts(prompt string) {
	const distinctive = 24 // bytes: a shorter prompt may be a part of any text
	held := lists.Where(t.runs, func(r *run) bool { return r.prompt != "" && strings.Contains(prompt, r.prompt) })
	slices.SortFunc(held, func(a, b *run) int { return len(b.prompt) - len(a.prompt) })
	standsOut := map[string]bool{}
	for _, r := range held {
		if strings.Contains(prompt, r.prompt) {
			prompt = strings.ReplaceAll(prompt, r.prompt, " ")
			standsOut[r.prompt] = len(r.prompt) >= distinctive || onlyCommand().MatchString(prompt)
		}
		l := t.link(r)
		l.hasCasePrompt, l.isCasePrompt = true, standsOut[r.prompt]
	}
	t.speaksOfGrading = len(t.links) > 0 && gradingWords().MatchString(prompt)
}

func (t tracer) readCall(call *transcripts.Call, dir string) {
	switch call.Kind {
	case transcripts.KindShell:
		line, _ := shell.Parse(call.Command) // A line that does not parse shows nothing.
		for _, command := range line.Commands {
			t.readCommand(command, call, shell.Resolve(dir, command.Dir))
		}
	case transcripts.KindAgent:
		t.handedOnRun = t.handedOnRun || len(mentions(t.runs, call.Args.String(), dir)) > 0
	case transcripts.KindRead:
		t.read(call, dir, call.Path)
	case transcripts.KindEdit:
		if !strings.Contains(call.Name, "patch") { // A patch may add a file, and names it in its text.
			t.read(call, dir, call.Path)
		}
		t.worked(call.Args.String(), dir)
	case transcripts.KindWrite:
		t.wrote(shell.Resolve(dir, call.Path), call.Turn)
		t.worked(call.Args.String(), dir) // A script may name the folder that it will write to.
	}
}

func (t tracer) readCommand(command shell.Command, call *transcripts.Call, dir string) {
	for _, write := range command.Changes(shell.NoScript).Written {
		t.wrote(shell.Resolve(dir, write.Path), call.Turn)
	}
	switch program, args := command.Program(); {
	case program == "mkdir":
		for _, m := range mentionsIn(t.runs, dir, args...) {
			l := t.tie(m)
			l.toldToSave = l.toldToSave || !t.hasPrompt
		}
	case command.Prints():
		t.read(call, dir, args...)
	case !slices.Contains([]string{"ls", "find", "cd", "tree", "test", "pwd", "echo", "wc", "grep", "rg"}, program):
		t.worked(dir+" "+strings.Join(args, " ")+" "+command.Input, dir)
	}
}

func (t tracer) read(call *transcripts.Call, dir string, files ...string) {
	for _, m := range mentionsIn(t.runs, dir, files...) {
		if l := t.link(m.run); m.isOutput && !l.worked && !call.Failed {
			l.readFirst = true
		}
	}
}

func (t tracer) worked(text, dir string) {
	for _, m := range mentions(t.runs, text, dir) {
		t.link(m.run).worked = true
	}
}

func (t tracer) wrote(file string, turn int) {
	switch name := strings.ToLower(path.Base(file)); {
	case strings.HasPrefix(name, "grading") && strings.HasSuffix(name, ".json"):
		t.graded = true
	case slices.Contains([]string{"eval_metadata.json", "evals.json", "benchmark.json"}, name) && !strings.Contains(file, "/outputs/"):
		t.organised = true
	}
	found := mentions(t.runs, file, "")
	// A path that holds a variable may well be in this workspace.
	if len(found) == 0 && !strings.Contains(file, "$") && namesAnyRun(file) {
		t.wroteOtherRun = true
	}
	for _, m := range found {
		if m.isOutput {
			l := t.tie(m)
			l.worked, l.wroteIn = true, cmp.Or(l.wroteIn, turn, 1)
		}
	}
}

// compareOutputs compares what the log wrote and answered with the files that the run left.
func (l *link) compareOutputs(r *run, recording *transcripts.Run) {
	answer := wording.Key(recording.Answer.Value)
	for _, name := range slices.Sorted(maps.Keys(r.outputs)) {
		left, texts := r.outputs[name], []string{answer}
		if left.size == 0 {
			continue
		}
		for _, file := range recording.Files.Value {
			if file.Text.Known && strings.HasSuffix("/"+wording.Key(shell.Slashed(file.Path)), "/"+name) {
				texts = append(texts, wording.Key(file.Text.Value))
			}
		}
		if slices.ContainsFunc(texts, left.is) {
			l.sameBytes += left.size
		} else if len(texts) > 1 {
			l.differing = cmp.Or(l.differing, name)
		}
		if slices.ContainsFunc(texts, left.isQuotedIn) { // A subagent that may not write leaves that to the log that started it.
			l.quotes, l.worked = true, true
		}
	}
}
