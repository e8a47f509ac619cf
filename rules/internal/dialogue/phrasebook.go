package dialogue

import (
	"iter"
	"strings"
	"sync"

	"github.com/rescore/rescore/rules/internal/prose"
)

// phrasebook is a trie of phrases of all languages, whose edges are tokens. A node is known by the hash of the path to it.
type phrasebook struct {
	// nodes has those at which a phrase ends, by the script of its first token. Chinese has far more, and would crowd
	// the English ones out of the processor's cache.
	nodes [2]map[uint64]cue
	// mayExist has every node, and mayEnd those of the map. Most words end no phrase, and these say so sooner than it does.
	mayExist, mayEnd filter
	// sieve rules out most texts that are not worth splitting into words.
	sieve *prose.Sieve
}

// Each question about a text has a book of its own, since a long phrase hides the shorter ones within it.
var (
	askBook      = lazyBook((self-1)|self|condition, request|politeRequest|approval|invitation|direct)
	limitBook    = lazyBook((commits-self)|you, 0)
	handoverBook = sync.OnceValue(func() *phrasebook {
		return newPhrasebook([]language{englishAnswers, chineseAnswers}, ^plain, handover|shrug|choosing|whichever|usual|best|supposing)
	})
	proposalBook = lazyBook(commits|proposes|you|evades|not|condition|or|versus|offer|self|that|glue|amount|pick|but, 0)
	summaryBook  = lazyBook(recap|ahead|offer|example|condition|and|or|versus|amount|you|pick, recap)
)

const filterBits = 17

// filter is a set of hashes that may also seem to hold a few others.
type filter [1 << filterBits / 8]byte

func (f *filter) add(hash uint64) { f[hash>>(64-filterBits)/8] |= 1 << (hash >> (64 - filterBits) % 8) }
func (f *filter) has(hash uint64) bool {
	return f[hash>>(64-filterBits)/8]&(1<<(hash>>(64-filterBits)%8)) != 0
}

// The roots of the phrases that count anywhere, and of those that count at the start of a clause.
const anywhere, atClauseStart uint64 = 1, 2

func child(parent, token uint64) uint64 {
	return (parent*0x9e3779b97f4a7c15 ^ token) * 0xff51afd7ed558ccd
}

// lazyBook makes, on first use, a book of the phrases with any of the wanted cues, whose sieve lets the sought ones through.
func lazyBook(wanted, sought cue) func() *phrasebook {
	return sync.OnceValue(func() *phrasebook { return newPhrasebook(languages, wanted|filler, sought) })
}

func newPhrasebook(languages []language, wanted, sought cue) *phrasebook {
	book := &phrasebook{nodes: [2]map[uint64]cue{{}, {}}}
	var sieved []string
	var tokens []token
	for _, l := range languages {
		var pairs []string
		for pair := range strings.FieldsSeq(l.respellings) {
			pairs = append(pairs, strings.Split(pair, "")...)
		}
		respell := strings.NewReplacer(pairs...)
		for cues, patterns := range l.phrases {
			if cues != plain && cues&wanted == 0 {
				continue
			}
			for _, pattern := range patterns {
				root := anywhere
				if rest, anchored := strings.CutPrefix(pattern, "^"); anchored {
					root, pattern = atClauseStart, rest
				}
				pattern = " " + pattern + " " // The sieve takes these spaces for the edges of words.
				phrases := expand(pattern)
				if respelt := respell.Replace(pattern); respelt != pattern {
					phrases = append(phrases, expand(respelt)...)
				}
				for _, phrase := range phrases {
					tokens = appendTokens(tokens[:0], phrase)
					book.add(root, tokens, cues)
				}
				if cues&sought != 0 {
					sieved = append(sieved, phrases...)
				}
			}
		}
	}
	book.sieve = prose.NewSieve(sieved)
	return book
}

// expand returns every phrase that a pattern with braces stands for.
func expand(pattern string) []string {
	before, rest, found := strings.Cut(pattern, "{")
	if !found {
		return []string{pattern}
	}
	slot, rest, _ := strings.Cut(rest, "}")
	var phrases []string
	for _, ending := range expand(rest) {
		for alternative := range strings.SplitSeq(slot, "|") {
			phrases = append(phrases, before+alternative+ending)
		}
	}
	return phrases
}

func (b *phrasebook) add(path uint64, tokens []token, cues cue) {
	for _, t := range tokens {
		path = child(path, t.hash)
		b.mayExist.add(path)
	}
	b.mayEnd.add(path)
	b.nodes[tokens[0].script][path] |= cues | phrase
}

// longest returns the cues and the length of the longest phrase under a root that starts the tokens.
func (b *phrasebook) longest(path uint64, tokens []token) (cues cue, length int32) {
	for i := range tokens {
		path = child(path, tokens[i].hash)
		if !b.mayExist.has(path) {
			break
		}
		if !b.mayEnd.has(path) {
			continue
		}
		if found := b.nodes[tokens[0].script][path]; found != 0 {
			if cues, length = found&^phrase, int32(i+1); tokens[i].cues&punctuation != 0 {
				length-- // The colon of "I need:" still starts a clause.
			}
		}
	}
	return cues, length
}

// read reuses the memory of buffer.
func (b *phrasebook) read(text string, buffer []token) clause {
	tokens := appendTokens(buffer[:0], text)
	return clause{text, tokens, b.mark(tokens)}
}

var clauses = sync.Pool{New: func() any { return new(clause) }}

// sentences yields each sentence of some passages that passes a test, if there is one, and whether it is a question. A clause is valid until the next.
func (b *phrasebook) sentences(passages []prose.Passage, test func(string) bool) iter.Seq2[clause, bool] {
	return func(yield func(clause, bool) bool) {
		for _, passage := range passages {
			for c, isQuestion := range b.sentencesWhere(passage.Text, test) {
				if !yield(c, isQuestion) {
					return
				}
			}
		}
	}
}

// sentencesWhere splits into words only the sentences of a passage that pass a quick test, if there is one.
func (b *phrasebook) sentencesWhere(passage string, test func(sentence string) bool) iter.Seq2[clause, bool] {
	return func(yield func(clause, bool) bool) { b.eachSentence(passage, test, yield) }
}

func (b *phrasebook) eachSentence(passage string, test func(string) bool, yield func(clause, bool) bool) {
	c := clauses.Get().(*clause)
	defer clauses.Put(c)
	for sentence, isQuestion := range prose.SentencesOf(passage) {
		if test != nil && !test(sentence) {
			continue
		}
		if *c = b.read(sentence, c.tokens); len(c.tokens) > 0 && !yield(*c, isQuestion) {
			return
		}
	}
}

// mark gives the first token of each phrase its cues and its length, and returns all the cues.
func (b *phrasebook) mark(tokens []token) (all cue) {
	startsClause := true
	for i := 0; i < len(tokens); {
		t := &tokens[i]
		if t.cues == 0 {
			t.cues, t.length = b.longest(anywhere, tokens[i:])
			if startsClause {
				if cues, length := b.longest(atClauseStart, tokens[i:]); length > t.length {
					t.cues, t.length = cues, length
				} else if length == t.length {
					t.cues |= cues
				}
			}
		}
		all |= t.cues
		// A word such as "or" keeps the start of a clause open, but does not open one.
		staysOpen := startsClause && t.cues&filler != 0
		startsClause = staysOpen || t.cues&(punctuation|but) != 0
		i += max(int(t.length), 1)
	}
	return all
}
