package formats

// otherAgentFormats are the logs and streams of coding agents other than Claude Code and Codex. They are tried before
// those two, because some of them imitate Claude Code's records.
func otherAgentFormats() []format {
	return []format{
		{name: "gemini-session", matches: isGeminiSession, log: newGeminiSession},
	}
}
