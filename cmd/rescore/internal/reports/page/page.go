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
	"sync"

	"github.com/rescore/rescore/engine"
	"github.com/rescore/rescore/internal/analysis"
	"github.com/rescore/rescore/internal/lists"
	"github.com/rescore/rescore/internal/secrets"
	"github.com/rescore/rescore/rules"
	"github.com/rescore/rescore/transcripts"
)

// Page gathers conversations while runs are scored.
type Page struct {
	budget        Budget
	revealSecrets bool
	// Each conversation is offered in up to three lengths, since the room that is left is known only at the end.
	uncut, trimmed, abridged, attachments *queue

	mu sync.Mutex
	// blanks identify the runs that were added, which needs their recordings.
	blanks map[string]transcripts.Review
}

// New returns an empty page, which masks credentials unless it is to reveal them.
func New(budget Budget, revealSecrets bool) *Page {
	return &Page{
		budget: budget, revealSecrets: revealSecrets, blanks: map[string]transcripts.Review{},
		uncut: newQueue(2 * budget.Full), trimmed: newQueue(budget.Full), abridged: newQueue(budget.Abridged), attachments: newQueue(budget.Attachments),
	}
}

// Add keeps a copy of as much of the recording as the budget allows. It is safe for concurrent use.
func (p *Page) Add(recording *transcripts.Run, scored *engine.Run) {
	c, blank, masker := claimOf(scored), recording.BlankReview(), secrets.For(recording, p.revealSecrets)
	p.mu.Lock()
	p.blanks[scored.ID] = blank
	p.mu.Unlock()

	laidOut := sync.OnceValue(func() conversation {
		talk := layOut(recording, masker)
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
	p.attachments.offer(c, func() json.RawMessage { return attach(recording, p.budget.Attachments/2, masker) })
}

// data is what the scripts read at once. assets/types.js describes its JSON.
type data struct {
	Rules []ruleSummary     `json:"rules"`
	Runs  []json.RawMessage `json:"runs"`
	// Before has the index of the run to compare each with, by the run's own index.
	Before map[int]int `json:"before"`
	Total  int         `json:"total"`
	// Narrowed reports that the page has only some of the runs of an iteration, so that its review is never complete.
	Narrowed bool `json:"narrowed"`
	// OtherReviews are the loaded entries of runs that are not listed, so that a download does not lose them.
	OtherReviews []*loadedReview `json:"otherReviews"`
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
	// These are by the run's index in Data. Each is parsed only when it is read.
	Conversations, Attachments, Changes map[int]json.RawMessage
	Unlisted                            int
}

// Write renders the page, once every Add has returned.
func (p *Page) Write(w io.Writer, results *engine.Results, outcome analysis.Outcome) error {
	v := view{overview: overviewOf(results, outcome), Data: data{
		Rules: lists.Map(results.Rules, func(rule rules.Rule) ruleSummary { return ruleSummary{rule.Name, rule.Severity, rule.Description} }),
		Runs:  []json.RawMessage{}, Narrowed: results.Where != "" || results.Shard.Count > 1,
		Total: len(results.Runs), Saved: len(p.blanks) == 0 && len(results.Runs) > 0,
	}}
	listed := p.addListings(&v, results)
	p.addConversations(&v, listed)
	v.Data.Before, v.Changes = runsBefore(results, listed), map[int]json.RawMessage{}
	for i, room := 0, p.budget.Changes; i < len(listed) && room > 0; i++ {
		if before, found := v.Data.Before[i]; found && v.Conversations[i] != nil && v.Conversations[before] != nil {
			v.Changes[i] = changesBetween(v.Conversations[before], v.Conversations[i])
			room -= len(v.Changes[i])
		}
	}
	return render(w, &v)
}

// addListings lists the runs that have room, and returns them in the order of the list.
func (p *Page) addListings(v *view, results *engine.Results) (listed []*engine.Run) {
	byRun, others := p.reviewsOf(results)
	runs, room, scope := inReadingOrder(results), newQueue(p.budget.Listings), analysis.NewScope(results)
	for _, run := range runs {
		room.offer(claimOf(run), func() json.RawMessage { return encode(listingOf(results, run, byRun[run], scope.IsRetired(run))) })
	}
	for _, run := range runs {
		r := byRun[run]
		// An id is shorter than the run's path in its iteration where the page was made from a folder inside that.
		v.Data.Narrowed = v.Data.Narrowed || len(r.Blank.ID) < len(r.Blank.RunID)
		if listing := room.held[run.ID]; listing != nil {
			v.Data.Runs, listed = append(v.Data.Runs, listing), append(listed, run)
		} else if review := cmp.Or(r.Loaded, r.Outdated); review != nil {
			if others = append(others, review); run.Feedback != nil {
				v.Data.ReviewedUnlisted++
			}
		}
	}
	v.Unlisted, v.Data.OtherReviews = len(runs)-len(listed), others
	return listed
}

// addConversations first gives each run a trimmed conversation, then spends the room that is left on undoing the cuts.
func (p *Page) addConversations(v *view, listed []*engine.Run) {
	whole, long, short, attached := p.uncut.held, p.trimmed.held, p.abridged.held, p.attachments.held
	spare := p.budget.Full
	for _, run := range listed {
		spare -= len(long[run.ID])
	}
	v.Conversations, v.Attachments = map[int]json.RawMessage{}, map[int]json.RawMessage{}
	for i, run := range listed {
		k := run.ID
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
	isBaseline := func(run *engine.Run) bool { return results.Arms.IsBaseline(run.Arm) }
	for _, iteration := range slices.Backward(engine.Iterations(results.All())) {
		withComments = append(withComments, lists.Where(iteration.Runs, hasComment)...)
		others := lists.SortedBy(lists.Without(iteration.Runs, hasComment), urgencyOf)
		rest = append(rest, toEnd(others, isBaseline)...)
	}
	return append(withComments, rest...)
}
