package apis

import (
	"strings"

	"github.com/cespare/xxhash/v2"

	"github.com/rescore/rescore/transcripts"
	"github.com/rescore/rescore/transcripts/internal/formats/chat"
	"github.com/rescore/rescore/transcripts/internal/formats/pick"
	"github.com/rescore/rescore/transcripts/internal/formats/reader"
	"github.com/rescore/rescore/transcripts/internal/jsonindex"
)

// HTTPPairs is a proxy's log of requests and responses.
var HTTPPairs = reader.Format{Name: "http-pairs", Matches: isHTTPPair, Gather: chainPairs}

// httpPairs reads a proxy's log of requests and responses. The pairs that extend one history are one run.
type httpPairs struct {
	chains []*chain
	// tips finds a chain by the fingerprint of the history that its next request should open with.
	tips map[uint64][]tip
}

type chain struct {
	pairs []jsonindex.Value
	spent spending
}

// tip is stale once its chain has more pairs.
type tip struct {
	chain *chain
	pairs int
	// retry is set where the request got no answer, so that the same request may follow.
	retry bool
}

func pairOf(v jsonindex.Value) exchange {
	body := func(side jsonindex.Value) jsonindex.Value {
		if side = side.Get("body").Or(side); side.IsString() {
			return jsonindex.Parse(side.Text())
		}
		return side
	}
	return exchange{body(v.Get("request")), body(v.Get("response"))}
}

func isHTTPPair(v jsonindex.Value) bool {
	if !v.Has("request", "response") {
		return false
	}
	e := pairOf(v)
	first, isOnePrompt := e.history().First(), e.history().IsString() && isResponse(e.response)
	return chat.IsMessage(first) || chat.IsItem(first) || isOnePrompt
}

func chainPairs(records []jsonindex.Value) []reader.Row {
	h := httpPairs{tips: map[uint64][]tip{}}
	for _, v := range records {
		h.add(v)
	}
	rows := make([]reader.Row, len(h.chains))
	for i, c := range h.chains {
		rows[i] = reader.Row{Value: c.pairs[0], Read: chat.Rows(c.read)}
	}
	return rows
}

func (h *httpPairs) add(v jsonindex.Value) {
	if !isHTTPPair(v) || strings.Contains(v.Get("request").Any("url", "uri", "path").Text(), "count_tokens") {
		return
	}
	e := pairOf(v)
	var sum xxhash.Digest
	sum.Reset()
	var prefixes []uint64
	for message := range e.history().Items() {
		fingerprint(&sum, message)
		prefixes = append(prefixes, sum.Sum64())
	}
	c := h.extended(prefixes)
	if c == nil {
		c = &chain{}
		h.chains = append(h.chains, c)
	}
	c.pairs = append(c.pairs, v)
	c.spent.endResponse()
	c.spent.add(e.request.Get("model").Text(), e.response)

	// A client may reword the answer when it sends it back, so the request alone is a tip too.
	request := sum.Sum64()
	h.tips[request] = append(h.tips[request], tip{c, len(c.pairs), !isResponse(e.response)})
	for message := range e.answer {
		fingerprint(&sum, message)
	}
	if answered := sum.Sum64(); answered != request {
		h.tips[answered] = append(h.tips[answered], tip{chain: c, pairs: len(c.pairs)})
	}
}

// extended returns the chain whose tip is the longest of a request's prefixes, or nil.
func (h *httpPairs) extended(prefixes []uint64) *chain {
	for i := len(prefixes) - 1; i >= 0; i-- {
		tips := h.tips[prefixes[i]]
		for len(tips) > 0 && tips[len(tips)-1].pairs != len(tips[len(tips)-1].chain.pairs) {
			tips = tips[:len(tips)-1]
			h.tips[prefixes[i]] = tips
		}
		if len(tips) > 0 && (i < len(prefixes)-1 || tips[len(tips)-1].retry) {
			return tips[len(tips)-1].chain
		}
	}
	return nil
}

// fingerprint hashes what a client keeps the same when it sends a message again: not cache marks, nor the form of content.
func fingerprint(sum *xxhash.Digest, message jsonindex.Value) {
	content := message.Get("content")
	_, _ = sum.WriteString(message.Get("role").Text() + "\x00" + message.Any("call_id", "tool_call_id").Text())
	_, _ = sum.WriteString(strings.TrimSpace(pick.Text(content, "")))
	for _, list := range []jsonindex.Value{content, message.Get("tool_calls")} {
		for block := range list.Items() {
			_, _ = sum.WriteString(block.Any("id", "tool_use_id").Text())
		}
	}
}

// read takes the dialogue from the last pair, which repeats the others.
func (c *chain) read(d *chat.Draft, first jsonindex.Value) *transcripts.Run {
	lines := []string{first.Raw()}
	for _, pair := range c.pairs[1:] {
		lines = append(lines, pair.Raw())
		d.Digest.Add(pair)
	}
	last := c.pairs[len(c.pairs)-1]
	e := pairOf(last)
	d.AnyWriter, d.At.Line, d.Run.Record, d.Run.Format = true, last.Line(), reader.RecordOf(lines), chatFormat
	if e.request.Has("input") {
		d.Run.Format = responsesFormat
	}
	if len(c.pairs) == 1 { // A data set's row may have this form too.
		d.Label(last)
	}
	e.read(d)
	if !isResponse(e.response) && !d.Run.Failed.Value {
		d.Damage(d.In.Problem(last.Line(), "the last response is absent or streamed, so the answer is not known; record it whole"))
	}
	if c.spent.requests >= d.Replies {
		c.spent.setSpend(&d.Run)
	}
	nameAPI(d)
	return d.Finish()
}
