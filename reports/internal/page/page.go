// Package page builds the review page: one HTML file that needs no server and no network.
//
// Start at [Page.Add], which lays out each run as it is scored, and [Page.Write]. The overview is rendered here, from
// the templates in assets. Runs travel as JSON, which the scripts show one at a time; assets/main.js is their start.
package page

import (
	"cmp"
	"encoding/json"
	"io"
	"slices"
	"strings"
	"sync"

	"github.com/rescore/rescore/engine"
	"github.com/rescore/rescore/engine/analysis"
	"github.com/rescore/rescore/rules"
	"github.com/rescore/rescore/transcripts"
)

// Page gathers conversations while runs are scored.
type Page struct {
	budget Budget
	// Each conversation is offered in up to three lengths, since the room that is left is known only at the end.
	uncut, trimmed, abridged queue
	attachments              queue

	mu       sync.Mutex
	recorded map[key]recorded
}

// recorded is what a run's listing needs from its recording, and the results do not keep.
type recorded struct {
	reviewID, content string
	incomplete        transcripts.Facts
}

// New returns an empty page.
func New(budget Budget) *Page {
	return &Page{
		budget: budget, recorded: map[key]recorded{},
		uncut: queue{room: 2 * budget.Full}, trimmed: queue{room: budget.Full}, abridged: queue{room: budget.Abridged},
		attachments: queue{room: budget.Attachments},
	}
}

// Add keeps a copy of as much of the recording as the budget allows. It is safe for concurrent use.
func (p *Page) Add(recording *transcripts.Run, scored *engine.Run) {
	c := claimOf(scored)
	known := recorded{strings.Clone(recording.ReviewID), recording.ContentHash(), incompleteFacts(recording)}
	p.mu.Lock()
	p.recorded[c.key] = known
	p.mu.Unlock()

	laidOut := sync.OnceValue(func() conversation {
		talk := layOut(recording)
		talk.pinFindings(scored.Verdicts)
		return talk
	})
	var long json.RawMessage
	p.trimmed.offer(c, func() json.RawMessage {
		long = laidOut().fit(trimmed)
		return long
	})
	if isCut(long) {
		p.uncut.offer(c, func() json.RawMessage { return laidOut().fit(uncut(p.budget)) })
	}
	p.abridged.offer(c, func() json.RawMessage { return laidOut().fit(abridged) })
	p.attachments.offer(c, func() json.RawMessage { return attach(recording, p.budget.Attachments/2) })
}

// data is what the scripts read at once. assets/types.js describes its JSON.
type data struct {
	Rules []ruleSummary     `json:"rules"`
	Runs  []json.RawMessage `json:"runs"`
	// Iterations are the labels, from the earliest to the latest.
	Iterations []string `json:"iterations"`
	Total      int      `json:"total"`
	// OtherReviews are the loaded entries of runs that are not listed, so that a download does not lose them.
	OtherReviews []transcripts.Review `json:"otherReviews"`
	// ReviewedUnlisted counts those of them whose runs are part of Total.
	ReviewedUnlisted int `json:"reviewedUnlisted"`
	// Cut and Unseen count the listed runs that have only a part of their conversation, and none of it.
	Cut    int `json:"cut"`
	Unseen int `json:"unseen"`
	// Saved reports that the page was made from saved results.
	Saved bool `json:"saved"`
}

type ruleSummary struct {
	Name        string         `json:"name"`
	Severity    rules.Severity `json:"severity"`
	Description string         `json:"description,omitempty"`
}

// view is what the template renders.
type view struct {
	overview
	Data data
	// Conversations and Attachments are by the run's index in Data. Each is parsed only when it is read.
	Conversations, Attachments map[int]json.RawMessage
	Unlisted                   int
}

// Write renders the page.
func (p *Page) Write(w io.Writer, results *engine.Results, outcome analysis.Outcome) error {
	p.mu.Lock()
	defer p.mu.Unlock()
	v := view{overview: overviewOf(results, outcome), Data: data{
		Rules: []ruleSummary{}, Runs: []json.RawMessage{}, Iterations: []string{},
		Total: len(results.Runs), Saved: len(p.recorded) == 0 && len(results.Runs) > 0,
	}}
	for _, rule := range results.Rules {
		v.Data.Rules = append(v.Data.Rules, ruleSummary{rule.Name, rule.Severity, rule.Description})
	}
	for _, iteration := range engine.GroupBy(results.All(), engine.ByIteration) {
		v.Data.Iterations = append(v.Data.Iterations, iteration.Label)
	}
	p.addConversations(&v, p.addListings(&v, results))
	return render(w, &v)
}

// addListings lists the runs that have room, and returns them in the order of the list.
func (p *Page) addListings(v *view, results *engine.Results) (listed []*engine.Run) {
	loaded := map[string]transcripts.Review{}
	for _, review := range results.Reviews {
		loaded[review.Run] = review
	}
	reviewOf := func(run *engine.Run) *transcripts.Review {
		if run.Feedback == nil {
			return nil
		}
		review := loaded[run.ID]
		review.ID, review.RunID, review.Iteration, review.Feedback = run.ID, p.reviewID(run), run.Iteration, commentOf(run)
		return &review
	}

	runs, room := inReadingOrder(results), queue{room: p.budget.Listings}
	for _, run := range runs {
		room.offer(claimOf(run), func() json.RawMessage {
			known := p.recorded[keyOf(run)]
			known.reviewID = p.reviewID(run)
			return encode(listingOf(results, run, known, reviewOf(run)))
		})
	}
	listings, scored := room.contents(), map[string]bool{}
	v.Data.OtherReviews = []transcripts.Review{}
	for _, run := range runs {
		scored[run.ID] = true
		if listing := listings[keyOf(run)]; listing != nil {
			v.Data.Runs, listed = append(v.Data.Runs, listing), append(listed, run)
		} else if review := reviewOf(run); review != nil {
			v.Data.OtherReviews = append(v.Data.OtherReviews, *review)
		}
	}
	v.Unlisted, v.Data.ReviewedUnlisted = len(runs)-len(listed), len(v.Data.OtherReviews)
	for _, review := range results.Reviews {
		if !scored[review.Run] {
			v.Data.OtherReviews = append(v.Data.OtherReviews, review)
		}
	}
	return listed
}

func (p *Page) reviewID(run *engine.Run) string {
	return cmp.Or(p.recorded[keyOf(run)].reviewID, defaultReviewID(run))
}

// addConversations first gives each run a trimmed conversation, then spends the room that is left on undoing the cuts.
func (p *Page) addConversations(v *view, listed []*engine.Run) {
	whole, long, short, attached := p.uncut.contents(), p.trimmed.contents(), p.abridged.contents(), p.attachments.contents()
	spare := p.budget.Full
	for _, run := range listed {
		spare -= len(long[keyOf(run)])
	}
	v.Conversations, v.Attachments = map[int]json.RawMessage{}, map[int]json.RawMessage{}
	for i, run := range listed {
		k := keyOf(run)
		switch growth := len(whole[k]) - len(long[k]); {
		case long[k] != nil && whole[k] != nil && growth <= spare:
			v.Conversations[i], spare = whole[k], spare-growth
		case long[k] != nil:
			v.Conversations[i] = long[k]
		case short[k] != nil:
			v.Conversations[i] = short[k]
		default:
			v.Data.Unseen++
			continue
		}
		if isCut(v.Conversations[i]) {
			v.Data.Cut++
		}
		if attached[k] != nil {
			v.Attachments[i] = attached[k]
		}
	}
}

// inReadingOrder puts commented runs first, then the latest iteration, its failures first and its baselines last.
func inReadingOrder(results *engine.Results) []*engine.Run {
	var withComments, rest []*engine.Run
	for _, iteration := range slices.Backward(engine.GroupBy(results.All(), engine.ByIteration)) {
		var candidates, baselines [untroubled + 1][]*engine.Run
		for _, run := range iteration.Runs {
			switch u := urgencyOf(run); {
			case u == commented:
				withComments = append(withComments, run)
			case results.Arms.IsBaseline(run.Arm):
				baselines[u] = append(baselines[u], run)
			default:
				candidates[u] = append(candidates[u], run)
			}
		}
		rest = append(append(rest, slices.Concat(candidates[:]...)...), slices.Concat(baselines[:]...)...)
	}
	return append(withComments, rest...)
}
