//go:build producers

package producers

import "slices"

const ledgerFile = "ledger.json"

// ledger is what the stand-in served to each process of the agent.
type ledger []process

type process struct {
	Prompt string
	Served []reply
}

// truth is what a recording should say.
type truth struct {
	prompts []string
	// replies are the visible messages of the main agent.
	replies []string
	calls   []call
	skills  []string
	// files maps a path under the project to its text.
	files   map[string]string
	tokens  usage
	byModel map[string]int
	cost    float64
	// steps leaves out the summaries.
	steps, summaries int
	failed, killed   bool
}

func (l ledger) truth(r recording, price func(reply) float64) truth {
	want := truth{files: map[string]string{}, byModel: map[string]int{}}
	for i, p := range l {
		if r.processes != nil && !slices.Contains(r.processes, i+1) {
			continue
		}
		if p.Prompt != "" {
			want.prompts = append(want.prompts, p.Prompt)
		}
		for _, served := range p.Served {
			if served.Role == byMain {
				want.failed = served.Status != 0
			}
			want.killed = want.killed || served.Kill
			if served.Role == byChore || served.Status != 0 || served.Kill {
				continue
			}
			want.add(served)
			if price != nil {
				want.cost += price(served)
			}
		}
	}
	if r.amend != nil {
		r.amend(&want)
	}
	return want
}

func (w *truth) add(served reply) {
	w.tokens.Input += served.Usage.Input
	w.tokens.Cached += served.Usage.Cached
	w.tokens.Written += served.Usage.Written
	w.tokens.Output += served.Usage.Output
	w.byModel[served.Model] += served.Usage.Input + served.Usage.Output
	if served.Role == bySummariser {
		w.summaries++
		return
	}
	w.steps++
	if served.Role == byMain && served.Text != "" {
		w.replies = append(w.replies, served.Text)
	}
	w.addCalls(served.Calls, served.Role == bySubagent)
}

func (w *truth) addCalls(calls []call, subagent bool) {
	for _, c := range calls {
		if c.Runs != nil {
			w.addCalls(c.Runs, subagent)
			continue
		}
		c.Subagent = subagent
		w.calls = append(w.calls, c)
		if c.Skill != "" && !slices.Contains(w.skills, c.Skill) {
			w.skills = append(w.skills, c.Skill)
		}
		if c.File != "" {
			w.files[c.File] = c.Text
		}
	}
}

func (w *truth) answer() string {
	if len(w.replies) == 0 {
		return ""
	}
	return w.replies[len(w.replies)-1]
}
