package dialogue

import (
	"strings"
	"sync"
)

// phrasebook is a trie of the phrases of all languages, whose edges are tokens. A node is known by the hash of the path to it.
type phrasebook struct {
	nodes map[uint64]node
	// starts rules out most tokens without a look in the map.
	starts [1 << startBits]bool
}

type node struct {
	cues     cue
	isPhrase bool
}

const (
	startBits = 13
	// The roots of the phrases that count anywhere, and of those that count at the start of a clause.
	anywhere, atClauseStart uint64 = 1, 2
)

func child(parent, token uint64) uint64 {
	return (parent*0x9e3779b97f4a7c15 ^ token) * 0xff51afd7ed558ccd
}

func startSlot(token uint64) uint64 { return token * 0x9e3779b97f4a7c15 >> (64 - startBits) }

var thePhrasebook = sync.OnceValue(func() *phrasebook {
	book := &phrasebook{nodes: map[uint64]node{}}
	for _, l := range languages {
		var pairs []string
		for pair := range strings.FieldsSeq(l.respellings) {
			pairs = append(pairs, strings.Split(pair, "")...)
		}
		respell := strings.NewReplacer(pairs...)
		for cues, patterns := range l.phrases {
			for _, pattern := range patterns {
				book.add(pattern, cues)
				if respelt := respell.Replace(pattern); respelt != pattern {
					book.add(respelt, cues)
				}
			}
		}
	}
	return book
})

func (b *phrasebook) add(pattern string, cues cue) {
	root := anywhere
	if rest, anchored := strings.CutPrefix(pattern, "^"); anchored {
		root, pattern = atClauseStart, rest
	}
	ends := []uint64{root}
	for pattern != "" {
		var slot string
		if pattern[0] == '{' {
			slot, pattern, _ = strings.Cut(pattern[1:], "}")
		} else {
			next := strings.IndexByte(pattern+"{", '{')
			slot, pattern = pattern[:next], pattern[next:]
		}
		var longer []uint64
		for alternative := range strings.SplitSeq(slot, "|") {
			tokens := appendTokens(nil, alternative)
			for _, end := range ends {
				longer = append(longer, b.extend(end, tokens))
			}
		}
		ends = longer
	}
	for _, end := range ends {
		b.nodes[end] = node{b.nodes[end].cues | cues, true}
	}
}

func (b *phrasebook) extend(from uint64, tokens []token) uint64 {
	for _, t := range tokens {
		if from == anywhere || from == atClauseStart {
			b.starts[startSlot(t.hash)] = true
		}
		if from = child(from, t.hash); !b.nodes[from].isPhrase {
			b.nodes[from] = node{}
		}
	}
	return from
}

// longest returns the cues and the length of the longest phrase under a root that starts the tokens.
func (b *phrasebook) longest(root uint64, tokens []token) (cues cue, length int) {
	for i := range tokens {
		root = child(root, tokens[i].hash)
		n, found := b.nodes[root]
		if !found {
			break
		}
		if n.isPhrase {
			cues, length = n.cues, i+1
		}
	}
	return cues, length
}

// mark gives the first token of each phrase its cues and its length, and returns all the cues.
func (b *phrasebook) mark(tokens []token) (all cue) {
	startsClause := true
	for i := 0; i < len(tokens); {
		t := &tokens[i]
		if t.cues == 0 && b.starts[startSlot(t.hash)] {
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
		startsClause = t.cues&punctuation != 0 || startsClause && t.cues&filler != 0
		i += max(t.length, 1)
	}
	return all
}
