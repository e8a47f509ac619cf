package formats

// otherAgentFormats are the logs and streams of coding agents other than Claude Code and Codex. They are tried before
// those two, because some of them imitate Claude Code's records.
func otherAgentFormats() []format {
	return []format{
		{name: "gemini-session", matches: isGeminiSession, log: newGeminiSession, detail: fullLog},
		{name: "gemini-stream", matches: isGeminiStream, log: newGeminiStream},
		{name: "gemini-json", matches: isGeminiJSON, row: readGeminiJSON, detail: summaryOnly},
		{name: "copilot-session", matches: isCopilotSession, log: newCopilotSession, detail: fullLog},
		{name: "copilot-stream", matches: isCopilotStream, log: newCopilotStream},
		{name: "opencode-export", matches: isOpenCodeExport, log: newOpenCodeExport, detail: fullLog},
		{name: "opencode-stream", matches: isOpenCodeStream, log: newOpenCodeStream},
		{name: "qwen-session", matches: isQwenSession, log: newQwenSession, detail: fullLog},
		{name: "qwen-stream", matches: isQwenStream, log: newQwenStream},
	}
}
