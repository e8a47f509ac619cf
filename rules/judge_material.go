package rules

import (
	"cmp"
	"fmt"
	"path"
	"regexp"
	"strings"
	"sync"

	"github.com/rescore/rescore/internal/lazy"
	"github.com/rescore/rescore/internal/lists"
	"github.com/rescore/rescore/rules/internal/lang"
	"github.com/rescore/rescore/rules/internal/vocabulary"
	"github.com/rescore/rescore/transcripts"
)

// mostMaterialBytes is roughly what the usual models can read at once. Larger material is refused rather than cut,
// because the part that was cut could be the part that decides.
const mostMaterialBytes = 600 << 10

// fileText reads a file as a rule would, so that a document is shown as its text.
var fileText = sync.OnceValue(func() *lang.Program {
	program, _ := lang.Compile("artifact.text", &lang.Scope{Root: vocabulary.Root(), Each: lang.AnyScope, Let: func(string) *lang.Let { return nil }})
	return program
})

// composeMaterial returns what the built-in judge is shown of a run: the request, the answer and the files. It is unknown
// where a judge would have nothing to go by.
func (j *scoring) composeMaterial() lang.Value {
	run := j.Run
	if !run.Answer.Known && !run.Files.Known {
		return &lang.Unknown{Why: "the recording keeps neither an answer nor files, so there is nothing to show a judge"}
	}
	if why, partial := run.Gap(transcripts.FactStart | transcripts.FactTurns | transcripts.FactFiles); partial {
		return &lang.Unknown{Why: "a judge would see only part of the run: " + why}
	}
	page := materialPage{arm: run.Arm}
	// The case's prompt comes first because a harness adds to it, such as where the skill is.
	if request := cmp.Or(j.Case.Prompt, run.Prompt.Value); request != "" {
		page.add("request", "", skillPathLine().ReplaceAllString(request, ""))
	}
	if turns := run.Turns.Value; len(turns) > 1 {
		page.add("reply", "", turns[0].Reply)
		for _, turn := range turns[1 : len(turns)-1] {
			page.add("request", "", turn.User)
			page.add("reply", "", turn.Reply)
		}
		page.add("request", "", turns[len(turns)-1].User)
	}
	if run.Answer.Known {
		page.add("answer", "", run.Answer.Value)
	}
	page.addFiles(j)
	if page.Len() > mostMaterialBytes {
		return &lang.Unknown{Why: fmt.Sprintf("the answer and the files come to more than %d KiB, which is too much to show a judge; "+
			"under `judges`, write a prompt that holds only the part that matters", mostMaterialBytes>>10)}
	}
	return page.String()
}

func (p *materialPage) addFiles(j *scoring) {
	items, _ := j.Items(string(EachArtifact)).([]lang.Value)
	names := shownPaths(j.Run.Files.Value)
	defer func() { j.Item = nil }()
	for i, item := range items {
		j.Item = item.(lang.Record)
		content := j.machine.Run(fileText())
		if partial, ok := content.(*lang.Unknown); ok {
			content = partial.Seen // the text of a document marks what could not be read
		}
		text, readable := content.(string)
		switch {
		case !readable:
			text = "(This file was produced, but its content cannot be shown as text.)"
		case text != "" && strings.TrimSpace(text) == strings.TrimSpace(j.Run.Answer.Value):
			text = "(This file holds the answer above.)"
		}
		if p.add("file", names[i], text); p.Len() > mostMaterialBytes {
			return
		}
	}
}

// shownPaths leaves out the folders that absolute paths share: those tell where the run was made, not what it made.
func shownPaths(files []transcripts.File) []string {
	paths := lists.Map(files, func(file transcripts.File) string { return strings.ReplaceAll(file.Path, `\`, "/") })
	shared := sharedFolder(lists.Where(paths, func(p string) bool { return path.IsAbs(p) || strings.Contains(p, ":/") }))
	return lists.Map(paths, func(p string) string { return strings.TrimPrefix(p, shared) })
}

// materialPage collects the parts of the material, each between tags that its own text cannot close.
type materialPage struct {
	strings.Builder
	// arm is the name that is hidden from the judge.
	arm string
}

func (p *materialPage) add(kind, filePath, text string) {
	const wordStart, wordEnd, separator = `(^|[^A-Za-z0-9])`, `($|[^A-Za-z0-9])`, `([/\\])`
	before, after := separator, separator // An arm such as "baseline" is also an ordinary word, so in text it is hidden only as a folder.
	if strings.Contains(p.arm, "_") || strings.Contains(p.arm, "-skill") {
		before, after = wordStart, wordEnd
	}
	attribute := ""
	if filePath != "" {
		attribute = fmt.Sprintf(" path=%q", p.hide(filePath, wordStart, wordEnd))
	}
	text = strings.ReplaceAll(p.hide(strings.TrimSpace(text), before, after), "</run_", `<\/run_`)
	fmt.Fprintf(p, "<run_%s%s>\n%s\n</run_%[1]s>\n\n", kind, attribute, text)
}

// skillPathLine is the line by which skill-creator tells only one arm where the skill is.
var skillPathLine = lazy.Regexp(`(?im)^[-* \t]*skill path[ \t]*:.*\n?`)

// hide replaces the arm's name where it stands between two patterns. Few texts hold it, and the others cost no search for those.
func (p *materialPage) hide(text, before, after string) string {
	name := strings.ToValidUTF8(p.arm, "\uFFFD")
	if name == "" || name == transcripts.DefaultArm || !strings.Contains(text, name) {
		return text
	}
	// Two matches cannot share the separator between them, so a name that is repeated at once needs a second pass.
	const masked = "${1}…${2}"
	pattern := regexp.MustCompile(before + regexp.QuoteMeta(name) + after)
	return pattern.ReplaceAllString(pattern.ReplaceAllString(text, masked), masked)
}
