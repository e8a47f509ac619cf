package dialogue

import (
	"iter"
	"strings"
	"sync"

	"github.com/rescore/rescore/internal/lists"
	"github.com/rescore/rescore/rules/internal/prose"
)

// phrasebook is a trie of phrases of all languages, whose edges are tokens. A node is known by the hash of the path to it.
type phrasebook struct {
	// phrases is a hash table of the nodes at which a phrase ends. A look-up reads less memory than one in a map.
	phrases [1 << 15]entry
	// nodes has a bit for the hash of every node. Most words start no phrase, and it says so from the processor's cache.
	nodes [1 << 11]uint64
	// sieve rules out most texts that are not worth splitting into words.
	sieve prose.Sieve
}

// Each question about a text has a book of its own, since a long phrase hides the shorter ones within it.
var (
	askBook      = lazyBook(languages, (self-1)|self|condition, request|politeRequest|approval|invitation|direct)
	limitBook    = lazyBook(languages, (commits-self)|you, 0)
	proposalBook = lazyBook(languages, commits|proposes|you|evades|not|condition|or|versus|offer|self|that|glue|amount|pick|but, 0)
	summaryBook  = lazyBook(languages, recap|ahead|offer|example|condition|and|or|versus|amount|you|pick, recap)
	handoverBook = lazyBook([]language{englishAnswers, chineseAnswers}, ^plain, aboutChoosing)
)

// nodeBit takes six bits of a hash below those that pick the word of nodes.
func nodeBit(path uint64) uint64 { return 1 << (path >> 47 % 64) }

type entry struct {
	path uint64
	cues cue
}

// entry returns that of a node, or else the empty one that it would take.
func (b *phrasebook) entry(path uint64) *entry {
	const size = uint64(len(b.phrases))
	for i := range size {
		if e := &b.phrases[(path>>49+i)%size]; e.path == path || e.path == 0 {
			return e
		}
	}
	panic("the languages have more phrases than a book holds")
}

// The roots of the phrases that count anywhere, and of those that count at the start of a clause.
const anywhere, atClauseStart uint64 = 1, 2

func child(parent, token uint64) uint64 {
	return (parent*0x9e3779b97f4a7c15 ^ token) * 0xff51afd7ed558ccd
}

// lazyBook makes, on first use, a book of the phrases with any of the wanted cues, whose sieve lets the sought ones through.
func lazyBook(languages []language, wanted, sought cue) func() *phrasebook {
	return sync.OnceValue(func() *phrasebook {
		book := new(phrasebook)
		var sieved []string
		for _, l := range languages {
			for cues, patterns := range l {
				if cues != plain && cues&(wanted|filler) == 0 {
					continue
				}
				for _, pattern := range patterns {
					phrases := expand(" " + pattern + " ") // The sieve takes these spaces for the edges of words.
					if book.add(phrases, cues); cues&sought != 0 {
						sieved = append(sieved, lists.Map(phrases, beforeQuotation)...)
					}
				}
			}
		}
		book.sieve = prose.NewSieve(sieved)
		book.sieve.PartWordsAtMarkup()
		return book
	})
}

// beforeQuotation is as much of a phrase as a sieve can look for, since any quotation may stand in it.
func beforeQuotation(phrase string) string {
	words, _, _ := strings.Cut(phrase, `"`)
	return words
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

func (b *phrasebook) add(phrases []string, cues cue) {
	var tokens []token
	for _, phrase := range phrases {
		path := anywhere
		if strings.HasPrefix(phrase, " ^") {
			path = atClauseStart
		}
		tokens = appendTokens(tokens[:0], phrase)
		for _, t := range tokens {
			path = child(path, t.hash)
			b.nodes[path>>53] |= nodeBit(path)
		}
		e := b.entry(path)
		e.path, e.cues = path, e.cues|cues
	}
}

// longest returns the cues and the length of the longest phrase under a root that starts the tokens.
func (b *phrasebook) longest(path uint64, tokens []token) (cues cue, length int32) {
	for i := range tokens {
		path = child(path, tokens[i].hash)
		if b.nodes[path>>53]&nodeBit(path) == 0 {
			break
		}
		if found := b.entry(path); found.path != 0 {
			if cues, length = found.cues, int32(i+1); tokens[i].cues&punctuation != 0 {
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

// sentences yields each sentence of a text that passes a quick test, if there is one, and whether it is a question.
// A clause is valid until the next.
func (b *phrasebook) sentences(text Text, test func(sentence string) bool) iter.Seq2[clause, bool] {
	// The work is in a method of its own, which keeps the variables of the caller's loop off the heap.
	return func(yield func(clause, bool) bool) { b.eachSentence(text, test, yield) }
}

func (b *phrasebook) eachSentence(text Text, test func(string) bool, yield func(clause, bool) bool) {
	c := clauses.Get().(*clause)
	defer clauses.Put(c)
	for _, passage := range text {
		for sentence, isQuestion := range prose.SentencesOf(passage.Text) {
			if test != nil && !test(sentence) {
				continue
			}
			if *c = b.read(sentence, c.tokens); len(c.tokens) > 0 && !yield(*c, isQuestion) {
				return
			}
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
