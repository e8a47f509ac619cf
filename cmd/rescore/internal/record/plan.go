// Package record runs a suite's cases through a command of the user's, and keeps each run in a folder that can be read
// with no guess. Start at [NewPlan], which works out what is missing and changes nothing, and then [Plan.Record].
//
// inputs.go reads what a run is given, iteration.go chooses where runs go, run.go makes one, and save.go keeps it.
package record

import (
	"cmp"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/rescore/rescore/internal/agents"
	"github.com/rescore/rescore/internal/lists"
	"github.com/rescore/rescore/internal/runrecord"
	"github.com/rescore/rescore/internal/secrets"
	"github.com/rescore/rescore/internal/skillfolder"
	"github.com/rescore/rescore/internal/wording"
	"github.com/rescore/rescore/rules"
)

// Options say what to record.
type Options struct {
	Command []string
	Repeats int
	// Arms and Cases, if not empty, keep only those with these names.
	Arms, Cases []string
	// OldSkill, if set, is the folder of the skill that the baseline gets.
	OldSkill string
	Workers  int
	// Timeout limits a run, with all its turns.
	Timeout       time.Duration
	RevealSecrets bool
}

// Plan is the runs that an iteration lacks.
type Plan struct {
	// Folder is the iteration's, and Last that of the latest one that exists, which may be the same or "".
	Folder, Last string
	// Why says what has changed since Last, where Folder is a new iteration.
	Why string
	// Missing are the runs to record, and Present counts the wanted ones that exist.
	Missing []*Run
	Present int
	// Launch is an example of what really runs.
	Launch agents.Launch

	options Options
	suite   *rules.Suite
	// skill is the name of the skill under test.
	skill string
	// command has absolute paths. agent is nil unless the command is an agent that has skills.
	command []string
	agent   *agents.Agent
}

// Run is one attempt at a case, in one arm.
type Run struct {
	// Path leads to its folder from the iteration's.
	Path   string
	Record runrecord.Record

	task *task
	arm  *arm
}

// NewPlan checks all that can be checked before any run is paid for.
func NewPlan(suite *rules.Suite, options Options) (*Plan, error) {
	if suite.SkillPath == "" {
		return nil, errors.New("the suite has no skill_path, so there is no skill to record; add it, or start with `rescore init SKILL-FOLDER`")
	}
	p := &Plan{options: options, suite: suite, skill: cmp.Or(suite.Skill, skillfolder.Name(suite.SkillPath))}
	if !filepath.IsLocal(p.skill) || strings.ContainsAny(p.skill, `/\`) {
		return nil, fmt.Errorf("the skill's name %q cannot be the name of a folder; set `skill` in the suite", p.skill)
	}
	if agent := agents.Known(options.Command[0]); agent != nil && agent.Work != nil {
		p.agent = agent
	}
	arms, armsErr := p.readArms()
	tasks, tasksErr := p.readTasks()
	if err := errors.Join(agents.Find(options.Command), armsErr, tasksErr); err != nil {
		return nil, err
	}
	var given []string
	for _, task := range tasks {
		given = append(given, lists.Map(task.files, func(file skillfolder.File) string { return file.Name })...)
	}
	p.command = agents.Anchor(options.Command, given...)
	var err error
	if p.Launch, err = p.launch(arms[0], "RUN"); err != nil {
		return nil, err
	}
	wanted := p.wanted(tasks, arms)
	if len(wanted) == 0 {
		return nil, errors.New("these cases only test triggering, so they have no baseline to record")
	}
	return p, p.chooseIteration(wanted)
}

// wanted lists the runs with the first repeat of every case first, so that an interrupted iteration can still be compared.
func (p *Plan) wanted(tasks []*task, arms []*arm) (runs []*Run) {
	command := maskCommand(p.options.Command, secrets.For(nil, p.options.RevealSecrets))
	for repeat := 1; repeat <= p.options.Repeats; repeat++ {
		for _, task := range tasks {
			for _, arm := range arms {
				if task.TriggerOnly && arm.isBaseline {
					continue
				}
				runs = append(runs, &Run{
					Path: filepath.Join(folderName(task.ID), folderName(arm.name), "run-"+strconv.Itoa(repeat)), task: task, arm: arm,
					Record: runrecord.Record{
						Case: task.ID, Arm: arm.name, Repeat: repeat, CaseHash: task.hash, Skill: p.skill, SkillHash: arm.hash, Command: command,
					},
				})
			}
		}
	}
	return runs
}

// maskCommand masks each argument beside the one before it, which may be the flag that names it.
func maskCommand(command []string, masker *secrets.Masker) []string {
	masked := slices.Clone(command)
	for i := 1; i < len(command); i++ {
		before := strings.Join(masked[:i], " ") + " "
		if masked[i] = masker.Mask(command[i]); masked[i] == command[i] {
			masked[i] = strings.TrimPrefix(masker.Mask(before+command[i]), masker.Mask(before))
		}
	}
	return masked
}

// choose keeps the items that are named, or all of them if none is.
func choose[T any](items []T, names []string, kind string, nameOf func(T) string) ([]T, error) {
	all := lists.Map(items, nameOf)
	for _, name := range names {
		if !slices.Contains(all, name) {
			return nil, fmt.Errorf("there is no %s %q; the choices are %s", kind, name, wording.FirstFew(all, 20))
		}
	}
	return lists.Where(items, func(item T) bool { return len(names) == 0 || slices.Contains(names, nameOf(item)) }), nil
}
