package rules

import (
	"cmp"
	"slices"

	"github.com/rescore/rescore/rules/internal/suitefile"
	"github.com/rescore/rescore/transcripts/archive"
)

// Suite is a loaded and compiled suite. It is safe for concurrent use; its fields are for reading.
type Suite struct {
	// Dir is the folder of the suite file, or "." for a built-in pack.
	Dir string
	// Files are the paths of the suite file and of all that it refers to.
	Files []string
	// Skill is the skill under test, or empty.
	Skill string
	// SkillPath is the skill's folder, usable from the working folder, or empty.
	SkillPath string
	Arms      Arms
	// Archive holds the suite's runs, layout, fields and roles.
	Archive archive.Options
	// Rules are the enabled ones, included ones first.
	Rules []Rule
	Cases []Case

	written  *suitefile.Suite
	compiler *compiler
	rules    []*compiledRule
	cases    caseIndex
	reach    reach
	prices   priceList
}

// Options override what a suite says. The zero value overrides nothing.
type Options struct {
	Skill, Layout string
	Arms          Arms
	// Include names further suite files or packs, which the suite's own keys override.
	Include []string
	// Only, if not empty, keeps just the rules with these names, or in these groups.
	Only []string
}

// Mistake is something wrong in a suite or an expression, with its File, Line, Column and Message.
type Mistake = suitefile.Mistake

// Mistakes is the error that lists all that is wrong in a suite, in reading order.
type Mistakes = suitefile.Mistakes

// Packs returns the names of the built-in suites, such as "builtin:conversation".
func Packs() []string { return suitefile.Packs() }

// Load reads a suite file, the rescore.yaml in a folder, or a built-in pack. With an empty path it returns a suite that
// has no rules of its own. All the mistakes in a suite come together, as [Mistakes].
func Load(path string, options Options) (*Suite, error) {
	options.Include = append(slices.Clip(options.Include), path)
	return load(options, func(*suitefile.Suite) error { return nil })
}

// Parse is [Load] for a suite that is held in memory. The name stands for its file, which need not exist: mistakes cite
// it, and the paths in the text are relative to its folder.
func Parse(name, text string, options Options) (*Suite, error) {
	return load(options, func(written *suitefile.Suite) error { return written.AddText(name, text) })
}

// load merges the included files, each over those before it, and compiles them with what finish adds.
func load(options Options, finish func(*suitefile.Suite) error) (*Suite, error) {
	written := suitefile.New()
	for _, name := range options.Include {
		if name == "" {
			continue
		}
		if err := written.Add(name); err != nil {
			return nil, err
		}
	}
	if err := finish(written); err != nil {
		return nil, err
	}
	if options.Layout != "" {
		if err := archive.CheckLayout(options.Layout); err != nil {
			return nil, err
		}
	}
	written.Skill, written.Layout = cmp.Or(options.Skill, written.Skill), cmp.Or(options.Layout, written.Layout)
	suite := &Suite{
		Dir: written.Dir, Skill: written.Skill, SkillPath: written.SkillPath,
		written: written, cases: indexCases(written.Cases), prices: newPriceList(written.Prices),
		Arms:    Arms{Candidate: cmp.Or(options.Arms.Candidate, written.Candidate), Baseline: cmp.Or(options.Arms.Baseline, written.Baseline)},
		Archive: archive.Options{Paths: written.Runs, Layout: written.Layout, Fields: written.Fields, Roles: written.Roles},
	}
	for _, c := range written.Cases {
		suite.Cases = append(suite.Cases, c.CaseInfo)
	}
	suite.compiler = newCompiler(written, written.Vars)
	suite.rules = suite.compiler.compileAll(suite.cases)
	if err := slices.Concat(written.Mistakes, written.Slips(), suite.compiler.mistakes).Err(); err != nil {
		return nil, err
	}
	if err := suite.keepOnly(options.Only); err != nil {
		return nil, err
	}
	for _, rule := range suite.rules {
		suite.Rules = append(suite.Rules, rule.Rule)
	}
	suite.reach = indexReach(suite.rules)
	suite.Files = slices.Concat(written.Files, suite.compiler.files)
	suite.Archive.Ignore = suite.Files
	return suite, nil
}
