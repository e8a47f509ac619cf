package formats

// claudeJSON is the output of `claude -p --output-format json`, which is a stream's final event alone.
const claudeJSON = "claude-json"

// claudeAndCodexFormats are the logs and streams of Claude Code and Codex.
func claudeAndCodexFormats() []format {
	return []format{
		{name: "claude-session", matches: isClaudeSession, log: newClaudeSession, detail: fullLog},
		{name: "claude-session", whole: skipClaudeSideFile},
		{name: claudeJSON, matches: isClaudeResult, log: newClaudeStream, detail: summaryOnly},
		{name: "claude-stream", matches: isClaudeStream, log: newClaudeStream},
		{name: "codex-exec", matches: isCodexExec, log: newCodexExec},
		{name: "codex-rollout", matches: isCodexRollout, log: newCodexRollout, detail: fullLog},
	}
}
