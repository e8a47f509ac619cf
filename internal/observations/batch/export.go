// Package batch writes judges' requests and reads their replies: as plain JSON lines, and in the forms of OpenAI's and Anthropic's batch APIs.
// Start with [Write] and [Read].
package batch

import (
	"bufio"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/rescore/rescore/rules"
)

// defaultMaxTokens is for Anthropic, which requires a limit.
const defaultMaxTokens = 4096

// Options say how requests are written.
type Options struct {
	// Format is "jsonl", "openai" or "anthropic". The last two require a Model.
	Format, Model string
	// MaxTokens limits a reply in those two, unless it is 0.
	MaxTokens int
}

// Validate reports options that no provider would take.
func (o Options) Validate() error {
	if o.Format != "jsonl" && o.Model == "" {
		return fmt.Errorf("the %s format names a model in each request: give --model", o.Format)
	}
	if o.MaxTokens < 0 {
		return errors.New("the limit on a reply's tokens cannot be negative")
	}
	return nil
}

type plainRequest struct {
	ID     string     `json:"id"`
	Judge  string     `json:"judge"`
	Run    string     `json:"run"`
	Model  string     `json:"model,omitempty"`
	Scale  [2]float64 `json:"scale"`
	Prompt string     `json:"prompt"`
}

type batchRequest struct {
	ID     string `json:"custom_id"`
	Method string `json:"method,omitempty"`
	URL    string `json:"url,omitempty"`
	Body   *chat  `json:"body,omitempty"`
	Params *chat  `json:"params,omitempty"`
}

type chat struct {
	Model               string    `json:"model"`
	MaxTokens           int       `json:"max_tokens,omitempty"`
	MaxCompletionTokens int       `json:"max_completion_tokens,omitempty"`
	Messages            []message `json:"messages"`
}

type message struct {
	Role    string `json:"role"`
	Content string `json:"content"`
}

// Write writes requests in the order given, each with its key as its id. The options must be valid.
func Write(w io.Writer, requests []*rules.JudgeRequest, options Options) (err error) {
	buffer := bufio.NewWriter(w)
	encoder := json.NewEncoder(buffer)
	encoder.SetEscapeHTML(false)
	whole := []batchRequest{}
	for _, request := range requests {
		id, prompt := request.Key, Prompt(request)
		body := &chat{Model: options.Model, Messages: []message{{"user", prompt}}}
		switch options.Format {
		case "anthropic":
			body.MaxTokens = cmp.Or(options.MaxTokens, defaultMaxTokens)
			whole = append(whole, batchRequest{ID: id, Params: body})
		case "openai":
			body.MaxCompletionTokens = options.MaxTokens
			err = encoder.Encode(batchRequest{ID: id, Method: "POST", URL: "/v1/chat/completions", Body: body})
		default:
			err = encoder.Encode(plainRequest{id, request.Name, request.Run, options.Model, [2]float64{request.Low, request.High}, prompt})
		}
	}
	if options.Format == "anthropic" { // it takes one body, not lines
		encoder.SetIndent("", "  ")
		err = encoder.Encode(map[string][]batchRequest{"requests": whole})
	}
	return cmp.Or(err, buffer.Flush()) // the encoder and the buffer keep their first error
}

// Prompt is the text that a model receives: the request, and then the form of the reply. The reason comes first so that the score can follow from it.
func Prompt(request *rules.JudgeRequest) string {
	return fmt.Sprintf("%s\n\nReply with one JSON object and nothing else, in this form:\n"+
		`{"reason": "<one or two sentences>", "score": <a number from %g to %g>}`,
		strings.TrimRight(request.Prompt, "\n"), request.Low, request.High)
}
