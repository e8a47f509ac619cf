package names

import (
	"slices"
	"strings"

	"github.com/rescore/rescore/internal/arms"
	"github.com/rescore/rescore/internal/iterations"
	"github.com/rescore/rescore/internal/lazy"
)

// Outputs is the folder of a run's files.
const Outputs = "outputs"

var (
	modelWords = []string{"claude", "opus", "sonnet", "haiku", "gpt", "codex", "gemini", "qwen", "llama", "deepseek", "glm", "kimi", "grok", "mistral"}
	modelSizes = []string{"mini", "nano", "pro", "flash", "lite", "max", "turbo", "high", "medium", "low", "preview"}
	// armWords join the words for a baseline in the names that people give to arms.
	armWords = []string{"with", "has", "skill", "skills", "plugin", "new", "after", "on", "treatment", "candidate", "original", "improved", "有技能", "有skill", "带技能", "使用skill", "使用技能", "实验组", "新版"}
	copyName = lazy.Regexp(`(?i)^(.+?)[-_. ]+(?:(?:copy|bak|backup|old|orig|副本)[-_ ]?(?:\d*|\(\d+\))|\(\d+\))$`)
)

// HasRole reports a name that is an arm's, a repeat's, a case's or an iteration's wherever it lies.
func HasRole(name string) bool {
	return IsArm(name) || Repeat(name) != "" || IsEval(name) || iterations.IsNumbered(name)
}

// IsLogs reports a folder in which a harness keeps the recordings of a run, or those of all its runs.
func IsLogs(name string) bool { return IsOneOf(name, "logs", "agent", "transcripts", "sessions") }

// IsSorting reports a folder that sorts the files of a workspace by what they are, and says nothing of their runs.
func IsSorting(name string) bool {
	return IsLogs(name) || IsOneOf(name, GradingWords...) ||
		IsOneOf(name, Outputs, "responses", "answers", "results", "runs", "timing", "timings", "trajectories", "grader", "judge")
}

// IsInputs reports a folder of what the runs of a case were given.
func IsInputs(name string) bool {
	return IsOneOf(name, "inputs", "input", "files", "fixtures", "fixture")
}

// IsMaterial reports a folder of things that a run was given or made.
func IsMaterial(name string) bool {
	return IsInputs(name) || IsOneOf(name, Outputs, "evals", "subagents") || strings.HasPrefix(name, ".")
}

// IsComparison reports a folder of the copies that were made for a blind comparison.
func IsComparison(name string) bool {
	return IsOneOf(name, "blind", "comparison", "comparisons", "blind_comparison", "blind-comparison")
}

// IsClutter reports what tools leave in a folder, an unfinished recording included.
func IsClutter(name string) bool {
	return slices.Contains([]string{".git", "node_modules", "__pycache__", "__MACOSX", ".venv", ".DS_Store"}, name) ||
		strings.HasPrefix(name, "._") || strings.HasPrefix(name, ".recording-")
}

// IsModel reports a name such as "opus" or "gpt-5.1-mini", and not one such as "claude-md-audit".
func IsModel(name string) bool {
	named := false
	for word := range strings.FieldsFuncSeq(name, isSeparator) {
		letters := strings.TrimRight(word, digits)
		isVersion := word[0] <= '9' || letters != word && len(letters) == 1
		switch {
		case IsOneOf(letters, modelWords...):
			named = true
		case !isVersion && !IsOneOf(word, modelSizes...):
			return false
		}
	}
	return named
}

// HintsAtArm reports a name that is made only of words for arms, such as "vanilla", "has_skill" or "no-plugin".
func HintsAtArm(name string) bool {
	return !slices.ContainsFunc(Words(name), func(word string) bool { return !arms.HintsAtBaseline(word) && !IsOneOf(word, armWords...) })
}

// IsControl reports a name that is enough to mark the folders beside it as arms.
func IsControl(name string) bool {
	return IsOneOf(name, "vanilla", "noskill", "without", "control", "对照组", "基线", "无技能", "无skill", "不带技能", "不使用skill", "不使用技能")
}

// Original returns what a name such as "eval-1 copy" or "run-2.bak" is a copy of, or "".
func Original(name string) string {
	if parts := copyName().FindStringSubmatch(name); parts != nil {
		return parts[1]
	}
	return ""
}
