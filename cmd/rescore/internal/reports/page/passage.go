package page

import (
	"slices"
	"sync"
	"unicode/utf8"

	"github.com/rescore/rescore/cmd/rescore/internal/reports/page/markup"
	"github.com/rescore/rescore/internal/secrets"
	"github.com/rescore/rescore/transcripts"
)

// How many shares of the room each kind of text gets, where a conversation must be cut.
const (
	outputShares    = 1
	argumentsShares = 2
	messageShares   = 16
	fileShares      = 32
)

// passage is recorded text, with the stretches that findings point at. It is decoded only if it is shown, and its
// exported fields are then the part that had room. assets/types.js describes its JSON.
type passage struct {
	Text string      `json:"text"`
	Tree markup.Tree `json:"tree,omitempty"`
	// Each of the Marks is a start and an end, as JavaScript counts them, and the index of a finding.
	Marks [][3]int `json:"marks,omitempty"`
	// Before and After count the bytes that were left out.
	Before int `json:"before,omitempty"`
	After  int `json:"after,omitempty"`

	// recorded is the text that findings point into. The page shows text, in which secrets are masked.
	recorded, text func() string
	secrets        func() secrets.Secrets
	// format is nil for text that is shown only as source.
	format func(string) markup.Tree
	marks  []mark
	shares int
}

// mark is a stretch of a passage's masked text, and the index of its finding among those of the entry.
type mark struct{ start, end, finding int }

func newPassage(source transcripts.Text, shares int, masker *secrets.Masker) *passage {
	p := &passage{recorded: sync.OnceValue(source.String), shares: shares}
	p.secrets = sync.OnceValue(func() secrets.Secrets { return masker.Find(p.recorded()) })
	p.text = sync.OnceValue(func() string { return p.secrets().Mask(p.recorded()) })
	return p
}

// mark takes a stretch of the recorded text.
func (p *passage) mark(start, end, finding int) {
	start, end = p.secrets().Move(start, end)
	p.marks = append(p.marks, mark{start, end, finding})
}

// show fills in up to limit bytes: the start of the text, unless that would hide the first mark.
func (p *passage) show(limit int) {
	text, start := p.text(), 0
	if len(p.marks) > 0 {
		first := slices.MinFunc(p.marks, func(a, b mark) int { return a.start - b.start })
		if latest := len(text) - limit + utf8.UTFMax - 1; first.end > limit {
			start = runeStart(text, max(0, min(first.start-limit/4, latest)))
		}
	}
	end := runeStart(text, start+limit)
	p.Text, p.Before, p.After, p.Tree, p.Marks = text[start:end], start, len(text)-end, nil, nil
	// Text that has lost its start may begin inside a table or a block of code, and would be formatted wrongly.
	if p.format != nil && start == 0 {
		p.Tree = p.format(p.Text)
	}
	if len(p.marks) == 0 {
		return
	}
	offset := markup.Offsets(p.Text)
	for _, m := range p.marks {
		if from, to := max(m.start, start), min(m.end, end); from < to {
			p.Marks = append(p.Marks, [3]int{offset(from - start), offset(to - start), m.finding})
		}
	}
}

// isWhole is false for a passage that is nil, too.
func (p *passage) isWhole() bool { return p != nil && p.Before+p.After == 0 }

// runeStart returns the last character boundary at or before a byte offset.
func runeStart(text string, offset int) int {
	for offset > 0 && offset < len(text) && !utf8.RuneStart(text[offset]) {
		offset--
	}
	return min(offset, len(text))
}
