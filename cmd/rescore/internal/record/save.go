package record

import (
	"bytes"
	"cmp"
	"context"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/rescore/rescore/internal/agents"
	"github.com/rescore/rescore/internal/runrecord"
	"github.com/rescore/rescore/internal/secrets"
	"github.com/rescore/rescore/internal/skillfolder"
	"github.com/rescore/rescore/internal/wording"
	"github.com/rescore/rescore/transcripts"
	"github.com/rescore/rescore/transcripts/archive"
)

const answerName, errorsName = "answer.txt", "stderr.txt"

// save puts the run together in a new folder, and then moves that into its place.
func (a *attempt) save(ctx context.Context, folder string) (outcome string, err error) {
	texts, err := a.texts(ctx)
	if err != nil {
		return "", err
	}
	// One masker sees all the texts, so that a credential which one of them names is hidden in the others too.
	var whole transcripts.Run
	for _, text := range texts {
		whole.Files.Value = append(whole.Files.Value, transcripts.File{Text: transcripts.Known(text)})
	}
	masker := secrets.For(&whole, a.plan.options.RevealSecrets)
	for i, message := range a.Record.Messages {
		a.Record.Messages[i] = masker.Mask(message)
	}
	var record bytes.Buffer
	if err := a.Record.Write(&record); err != nil {
		return "", err
	}
	files := []skillfolder.File{{Name: runrecord.FileName, Mode: 0o666, Data: record.Bytes()}}
	for name, text := range texts {
		files = append(files, skillfolder.File{Name: name, Mode: 0o666, Data: []byte(masker.Mask(text))})
	}
	if err := cmp.Or(writeFiles(folder, files), a.saveOutputs(filepath.Join(folder, runrecord.OutputsFolder))); err != nil {
		return "", err
	}
	target := filepath.Join(a.plan.Folder, a.Path)
	return a.outcome(masker), cmp.Or(os.MkdirAll(filepath.Dir(target), 0o777), os.Rename(folder, target))
}

// outcome says how the run ended, with the end of what a failed one printed.
func (a *attempt) outcome(masker *secrets.Masker) string {
	const shownBytes = 300
	if a.Record.Failure() == "" {
		return "done"
	}
	said := strings.TrimSpace(masker.Mask(a.stderr))
	said = said[strings.LastIndexByte(said, '\n')+1:]
	if _, failure := agents.Reply(a.stdout); failure != nil {
		said = masker.Mask(failure.Error())
	}
	return strings.TrimSuffix(a.Record.Failure()+": "+wording.Clip(wording.OneLine(said), shownBytes), ": ")
}

// texts returns the fullest account of the run, by the names of its files, and notes in the record which is which.
func (a *attempt) texts(ctx context.Context) (map[string]string, error) {
	texts := map[string]string{}
	if a.stderr != "" {
		texts[errorsName] = a.stderr
	}
	var logs map[string]string
	if agent := a.plan.agent; agent != nil && a.session != "" {
		logs, a.Record.Refused = agent.Logs(a.session, a.work), agent.Refused(a.stdout, a.stderr)
	}
	switch {
	case logs[agents.LogName] != "":
		a.Record.Log = agents.LogName
		for name, path := range logs {
			data, err := os.ReadFile(path)
			if err != nil {
				return nil, err
			}
			texts[name] = string(data)
		}
	case a.printedRecording(ctx):
		a.Record.Log, texts[agents.LogName] = agents.LogName, a.stdout
	default:
		a.Record.Answer, texts[answerName] = answerName, a.stdout
	}
	return texts, nil
}

// printedRecording reports JSON that holds one run. Other text is an answer, even if it reads like a dialogue or a table.
func (a *attempt) printedRecording(ctx context.Context) bool {
	start := strings.TrimLeft(a.stdout, "\uFEFF \t\r\n")
	isJSON := strings.HasPrefix(start, "{") || strings.HasPrefix(start, "[")
	if !isJSON && a.session == "" { // A wrapper may print a line of its own before an agent's events.
		return false
	}
	reading := archive.Options{Paths: []string{"-"}, Stdin: strings.NewReader(a.stdout), Fields: a.plan.suite.Archive.Fields, Roles: a.plan.suite.Archive.Roles}
	runs := 0
	_, err := archive.Scan(ctx, reading, func(*transcripts.Run) int { return 1 }, func(n int) error {
		runs += n
		return nil
	})
	return err == nil && runs == 1
}

// saveOutputs copies what the run created or changed. A link counts only if it leads to a file in the working folder.
func (a *attempt) saveOutputs(outputs string) error {
	given := map[string][]byte{}
	for _, file := range a.task.files {
		given[file.Name] = file.Data
	}
	if err := cmp.Or(os.MkdirAll(outputs, 0o777), os.MkdirAll(a.work, 0o777)); err != nil { // The agent may have removed its folder.
		return err
	}
	root, err := os.OpenRoot(a.work)
	if err != nil {
		return err
	}
	defer root.Close()
	return fs.WalkDir(root.FS(), ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil {
			return err
		}
		path := filepath.Join(a.work, name)
		isLeftOut := path == a.skillFolder() || entry.Name() == ".git" // A repository could not be committed with the run.
		if entry.IsDir() && isLeftOut {
			return fs.SkipDir
		}
		info, err := root.Stat(name)
		if _, isOurs := a.launch.Files[path]; isOurs || err != nil || !info.Mode().IsRegular() {
			return nil //nolint:nilerr // The error is that of a link that leads outside, or nowhere.
		}
		data, err := root.ReadFile(name)
		old, wasGiven := given[name]
		if isUnchanged := wasGiven && bytes.Equal(old, data); err != nil || isUnchanged {
			return err
		}
		if !a.plan.options.RevealSecrets && utf8.Valid(data) {
			data = []byte(maskTokens(string(data)))
		}
		return writeFiles(outputs, []skillfolder.File{{Name: name, Mode: info.Mode(), Data: data}})
	})
}

// maskTokens masks only what is a credential by its own shape. Probes run these files, and a password that the agent
// made up for a test is part of its work.
func maskTokens(text string) string {
	return slices.DeleteFunc(secrets.Find(text), func(s secrets.Secret) bool { return len(secrets.Find(text[s.Start:s.End])) == 0 }).Mask(text)
}
