//go:build producers

package producers

import (
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"os"
	"slices"
	"sync"
	"testing"
	"time"
)

// api is the protocol of a model's provider.
type api struct {
	// model returns the model that a request asks for a response. It returns "" for any other request, having answered it.
	model func(w http.ResponseWriter, r *http.Request, body string) string
	// respond writes a response, whose id is unique. It first clears the counts of served.Usage that the protocol lacks.
	respond func(w http.ResponseWriter, r *http.Request, body, id string, served *reply)
}

// object is a JSON object in a response.
type object = map[string]any

// requestsDir keeps the bodies of the requests, for whoever writes a scenario.
const requestsDir = stageDir + "/requests"

// standIn plays the model.
type standIn struct {
	t      *testing.T
	api    api
	asides []reply

	mu sync.Mutex
	// script holds the replies that are yet to be served.
	script   []reply
	ledger   ledger
	requests int
	kill     func()
}

func (s *standIn) begin(prompt string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.ledger = append(s.ledger, process{Prompt: prompt})
}

func (s *standIn) onKill(kill func()) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.kill = kill
}

func (s *standIn) hasReplies() bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	return len(s.script) > 0
}

func (s *standIn) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	data, err := io.ReadAll(r.Body)
	if err != nil {
		return // The agent has gone.
	}
	body := string(data)
	model := s.api.model(w, r, body)
	if model == "" {
		return
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	s.requests++
	n := s.requests
	if err := os.WriteFile(fmt.Sprintf("%s/%02d.json", requestsDir, n), data, 0o644); err != nil {
		s.t.Error(err)
	}
	served, ok := s.choose(body)
	if !ok {
		s.t.Errorf("the script has no reply to request %d, which ends: %s", n, body[max(0, len(body)-300):])
		served.Status = http.StatusBadRequest
	}
	served.Model = model
	switch {
	case served.Kill:
		// Claude Code saves its log a moment after the events. Killed at once on a fast machine, it leaves none to compare.
		time.Sleep(time.Second)
		s.kill()
		s.mu.Unlock()
		<-r.Context().Done()
		s.mu.Lock()
	case served.Status != 0:
		w.Header().Set("Content-Type", "application/json")
		w.WriteHeader(served.Status)
		writeJSON(w, object{"type": "error", "error": object{"type": "invalid_request_error", "code": served.Status, "message": "The stand-in refuses."}})
	default:
		if served.Usage == (usage{}) {
			served.Usage = usage{Input: 1000 + 100*n, Cached: 300 + n, Written: 50 + n, Output: 20 + n, Reasoning: 5}
		}
		served.Calls = slices.Clone(served.Calls)
		for i := range served.Calls {
			served.Calls[i].ID = fmt.Sprintf("call_%d_%d", n, i)
		}
		s.api.respond(w, r, body, fmt.Sprintf("response_%d", n), &served)
	}
	current := &s.ledger[len(s.ledger)-1]
	current.Served = append(current.Served, served)
}

func (s *standIn) choose(body string) (reply, bool) {
	accepts := func(r reply) bool { return r.When == nil || r.When(body) }
	if i := slices.IndexFunc(s.asides, accepts); i >= 0 {
		return s.asides[i], true
	}
	i := slices.IndexFunc(s.script, accepts)
	if i < 0 {
		return reply{}, false
	}
	chosen := s.script[i]
	s.script = slices.Concat(s.script[:i], s.script[i+1:])
	return chosen, true
}

// writeJSON ignores errors, since an agent that has hung up shows that in its recording.
func writeJSON(w http.ResponseWriter, value any) {
	w.Header().Set("Content-Type", "application/json")
	_ = json.NewEncoder(w).Encode(value)
}

// writeEvent writes a server-sent event, whose name may be empty.
func writeEvent(w http.ResponseWriter, name string, value any) {
	w.Header().Set("Content-Type", "text/event-stream")
	if name != "" {
		fmt.Fprintf(w, "event: %s\n", name)
	}
	data, _ := json.Marshal(value)
	fmt.Fprintf(w, "data: %s\n\n", data)
}

// pieces splits a text in two, as streaming does.
func pieces(text string) []string {
	runes := []rune(text)
	return slices.DeleteFunc([]string{string(runes[:len(runes)/2]), string(runes[len(runes)/2:])}, func(s string) bool { return s == "" })
}
