package traces

import (
	"cmp"
	"slices"
	"strings"

	"github.com/rescore/rescore/transcripts/internal/formats/meter"
	"github.com/rescore/rescore/transcripts/internal/formats/pick"
	"github.com/rescore/rescore/transcripts/internal/formats/reader"
	"github.com/rescore/rescore/transcripts/internal/jsonindex"
)

// These are the names under which instrumentations record each fact. The first that a span has counts.
var (
	// LangSmith's kind comes first, because it gives a prompt template the operation "chat".
	kindNames = []string{"langsmith.span.kind", "openinference.span.kind", "gen_ai.operation.name", "llm.request.type",
		"traceloop.span.kind", "ai.operationId", "span.type"}
	modelNames  = []string{"gen_ai.response.model", "llm.model_name", "gen_ai.request.model", "ai.model.id"}
	finishNames = []string{"gen_ai.response.finish_reasons", "gen_ai.completion.0.finish_reason", "llm.finish_reason",
		"ai.response.finishReason", "stop_reason", "gen_ai.choice/finish_reason"}
	costNames = []string{"llm.cost.total", "gen_ai.usage.cost", "operation.cost", "cost_usd", "langsmith.usage_metadata.total_cost"}

	inputNames = []string{inputMessages, "ai.prompt.messages", "gen_ai.prompt", "llm.input_messages", "gcp.vertex.agent.llm_request",
		"input.value", "user_prompt"}
	outputNames = []string{outputMessages, "gen_ai.completion", "llm.output_messages", "gcp.vertex.agent.llm_response", "output.value"}
	// These hold the very text of an answer, which may be JSON.
	answerNames = []string{claudeAnswer, "ai.response.text", "ai.response.object", "final_result", "response.model_output"}

	inputTokenNames = []string{"gen_ai.usage.input_tokens", "gen_ai.usage.prompt_tokens", "llm.token_count.prompt",
		"langsmith.usage_metadata.input_tokens"}
	outputTokenNames = []string{"gen_ai.usage.output_tokens", "gen_ai.usage.completion_tokens", "llm.token_count.completion",
		"langsmith.usage_metadata.output_tokens", "output_tokens"}
	cachedNames = []string{"gen_ai.usage.cache_read.input_tokens", "gen_ai.usage.cache_read_input_tokens", "gen_ai.usage.input_tokens.cached",
		"gen_ai.usage.details.cache_read_tokens", "llm.token_count.prompt_details.cache_read", "ai.usage.cachedInputTokens",
		"ai.usage.inputTokenDetails.cacheReadTokens", "langsmith.usage_metadata.input_token_details.cache_read", "cache_read_tokens"}
	writtenNames = []string{"gen_ai.usage.cache_creation.input_tokens", "gen_ai.usage.cache_creation_input_tokens",
		"gen_ai.usage.cache_write.input_tokens", "gen_ai.usage.cache_write_input_tokens", "gen_ai.usage.details.cache_write_tokens",
		"llm.token_count.prompt_details.cache_write", "ai.usage.inputTokenDetails.cacheWriteTokens",
		"langsmith.usage_metadata.input_token_details.cache_creation", "cache_creation_tokens"}
	totalNames     = []string{"gen_ai.usage.total_tokens", "llm.token_count.total", "llm.usage.total_tokens", "ai.usage.totalTokens"}
	reasoningNames = []string{"gen_ai.usage.reasoning.output_tokens", "gen_ai.usage.reasoning_tokens",
		"llm.token_count.completion_details.reasoning", "ai.usage.reasoningTokens"}

	toolNames     = []string{"gen_ai.tool.name", "tool.name", "ai.toolCall.name", "tool_name", "traceloop.entity.name", "langsmith.trace.name"}
	callIDNames   = []string{"gen_ai.tool.call.id", "tool.id", "tool_call.id", "ai.toolCall.id"}
	argumentNames = []string{"gen_ai.tool.call.arguments", "gcp.vertex.agent.tool_call_args", "ai.toolCall.args", "tool_arguments",
		"input.value", "traceloop.entity.input", "gen_ai.prompt", "gen_ai.tool.message/body"}
	resultNames = []string{"gen_ai.tool.call.result", "gcp.vertex.agent.tool_response", "ai.toolCall.result", "tool_response",
		"output.value", "traceloop.entity.output", "gen_ai.completion", "gen_ai.choice/body", "tool.output/output"}
)

const (
	inputMessages, outputMessages = "gen_ai.input.messages", "gen_ai.output.messages"
	usageMetadata, claudeAnswer   = "langsmith.usage_metadata", "assistant_response"
)

// thoroughMarks tell the instrumentations whose responses are known to show every call. Any other's may not: OpenLLMetry's
// for JavaScript keep only the text of some responses, and openai_agents drops the calls of hosted tools. A mark is the
// start of a span's scope or name, or one of its attributes, since some exporters leave the scope out.
var thoroughMarks = []string{
	"ai.operationId", "gen_ai@", // Vercel's AI SDK
	"openinference.", "openinference.span.kind", "langsmith.span.kind",
	"pydantic-ai@", "model_request_parameters",
	"gcp.vertex.agent", "gcp.vertex.agent.llm_response", "strands.", "strands-agents@",
	"opentelemetry.instrumentation.openai_v2", // This scope is for Chat Completions alone.
}

// isThorough reports a span of one of those or of Claude Code, if it has all its attributes.
func (s *span) isThorough() bool {
	hasMark := func(mark string) bool {
		return strings.HasPrefix(s.scope+"@", mark) || strings.HasPrefix(s.name, mark) || s.attribute(mark).IsSet()
	}
	isWhole := pick.Count(s.source.Any("droppedAttributesCount", "dropped_attributes_count")) == 0
	return isWhole && (s.isClaudeCodes() || slices.ContainsFunc(thoroughMarks, hasMark))
}

func (s *span) isClaudeCodes() bool { return strings.HasPrefix(s.name, "claude_code.") }

type spanKind uint8

const (
	otherSpan spanKind = iota
	// modelSpan is a request to a model, or a wrapper round one.
	modelSpan
	toolSpan
	agentSpan
	// graderSpan scores the work, and guardSpan checks it as it goes.
	graderSpan
	guardSpan
)

func (s *span) classify() spanKind {
	declared := strings.ToLower(s.attribute(kindNames...).Or(s.source.Get("span_kind")).Text())
	switch declared[strings.LastIndex(declared, ".")+1:] {
	case "llm", "chat", "completion", "text_completion", "generate_content", "dogenerate", "dostream", "llm_request":
		if s.attribute("llm_request.context").Text() == "standalone" && isAside(s.attributes) { // It would be a run of its own.
			return otherSpan
		}
		return modelSpan
	case "tool", "execute_tool", "toolcall":
		if s.toolName() == "(merged tools)" { // ADK sums up parallel calls in a span beside theirs.
			return otherSpan
		}
		return toolSpan
	case "agent", "invoke_agent", "interaction":
		return agentSpan
	case "evaluator":
		return graderSpan
	case "guardrail":
		return guardSpan
	case "", "unknown", "internal", "client":
		if s.attribute("gen_ai.tool.name", "ai.toolCall.name").IsSet() {
			return toolSpan
		}
		if s.attribute(outputMessages, "gen_ai.completion.0.role", "gen_ai.usage.output_tokens", "gen_ai.usage.completion_tokens").IsSet() {
			return modelSpan
		}
	}
	return otherSpan
}

// isAside reports a request that Claude Code makes outside its main thread, as for a session's title or a subagent.
func isAside(attributes map[string]jsonindex.Value) bool {
	source := attributes["query_source"].Or(attributes["query_source_safe"])
	return source.IsSet() && !pick.StartsWith(source.Text(), "sdk", "repl_main_thread")
}

// isWork reports the span of a model, a tool or an agent.
func (s *span) isWork() bool { return s.kind == modelSpan || s.kind == toolSpan || s.kind == agentSpan }

// number reads a number, which some exporters write as a string.
func (s *span) number(names ...string) jsonindex.Value {
	v := s.attribute(names...)
	return jsonindex.Parse(v.Text()).Or(v)
}

func (s *span) tokens() meter.Tokens {
	uncached := s.number("input_tokens") // Claude Code's count, which leaves out the cache.
	input, output := s.number(inputTokenNames...), s.number(outputTokenNames...)
	if !input.Or(output).IsSet() {
		return meter.Tokens{}
	}
	t := meter.FromCounts(input.Or(uncached), output).WithCache(s.number(cachedNames...), s.number(writtenNames...))
	t.Recorded = true
	t, _ = t.Reconciled(pick.Count(s.number(totalNames...)), pick.Count(s.number(reasoningNames...)))
	// The conventions count the cache as input, but some instruments pass on Anthropic's count, which does not.
	if t.Cached+t.Written > t.Input || !input.IsSet() {
		return t.PlusCache()
	}
	return t
}

// input returns the messages that a model or an agent was sent, where the span has them.
func (s *span) input() []message {
	messages := s.messages(inputNames, reader.UserRole)
	// OpenLLMetry gives the items of a request to the Responses API as the text of one message.
	if len(messages) == 1 && jsonindex.Parse(messages[0].text).First().Has("role", "content") {
		return messagesIn(jsonindex.Parse(messages[0].text), reader.UserRole)
	}
	return messages
}

// output returns what a model or an agent gave back. With the capture of content off, a response is an empty shell.
func (s *span) output() []message {
	own := message{role: reader.AssistantRole, text: visibleText(s.attribute(answerNames...))}
	own.addCalls(pick.Decoded(s.attribute("ai.response.toolCalls")))
	if messages := s.messages(outputNames, reader.AssistantRole); hasContent(messages) || own.isEmpty() {
		return messages
	}
	return []message{own}
}

// lastReply returns the reply with which a span round the work ended, where it records one.
func (s *span) lastReply() string {
	if reply := last(slices.DeleteFunc(s.output(), message.isEmpty)); reply.role == reader.AssistantRole {
		return strings.TrimSpace(reply.text)
	}
	return ""
}

func (s *span) toolName() string {
	return cmp.Or(s.attribute(toolNames...).Text(), strings.TrimPrefix(s.name, "execute_tool "))
}

// toolCall returns the call that a tool's span records, and its result.
func (s *span) toolCall() (call, result toolUse) {
	call = toolUse{id: s.attribute(callIDNames...).Text(), name: s.toolName(), value: s.attribute(argumentNames...).Or(s.claudeArguments())}
	if wrapper := pick.Decoded(s.attribute("traceloop.entity.input")); wrapper.Get("args").Len() <= 1 {
		call.value = wrapper.Get("inputs").Or(wrapper.Get("args").First()).Or(wrapper.Get("kwargs")).Or(call.value)
	}
	result.value = s.attribute(resultNames...).Or(s.source.Get("status").Any("message", "description"))
	result.value = jsonindex.Parse(s.attribute("ai.toolCall.result").Text()).Or(result.value) // It is JSON even for a text.
	// LangChain's tools return a message. It has the tool's name, where the span may have only its class.
	if messages := messagesIn(result.value, reader.AssistantRole); len(messages) == 1 && len(messages[0].results) == 1 && messages[0].role == reader.ToolRole {
		result = *messages[0].results[0]
		call.id, call.name = cmp.Or(call.id, result.id), cmp.Or(result.name, call.name)
	}
	return call, result
}

// claudeArguments returns those that Claude Code records for a call, unless it cut them short.
func (s *span) claudeArguments() jsonindex.Value {
	input := s.attribute("tool_input", "tool_result/tool_input").Text()
	if _, arguments, found := strings.Cut(input, "{"); found && !pick.Contains(input, "…[", "...[", "[TRUNCATED") {
		return jsonindex.Parse("{" + arguments)
	}
	for name, argument := range map[string]string{"full_command": "command", "skill_name": "skill"} {
		if v := s.attribute(name); v.IsSet() {
			return jsonindex.Parse(`{"` + argument + `":` + v.Raw() + "}")
		}
	}
	return jsonindex.Value{}
}
