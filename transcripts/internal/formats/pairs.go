package formats

import (
	"strings"

	"github.com/cespare/xxhash/v2"

	"github.com/rescore/rescore/transcripts"
	"github.com/rescore/rescore/transcripts/internal/jsonindex"
)

// httpPairs reads a proxy's log of requests and responses. The pairs that extend one history are one run.
type httpPairs struct {
	logDraft
	chains []*chain
	// tips finds a chain by the fingerprint of the history that its next request should open with.
	tips map[uint64][]tip
}

type chain struct {
	logDraft
	spent    meter
	lastLine int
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
	return isMessage(e.history().First()) || isItem(e.history().First()) || e.history().IsString() && isResponse(e.response)
}

func newHTTPPairs(in *Input) logReader {
	return &httpPairs{logDraft: newLogDraft(in, chatFormat), tips: map[uint64][]tip{}}
}

func (h *httpPairs) opensAnother(jsonindex.Value) bool { return false }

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
		c = &chain{logDraft: newLogDraft(h.in, h.Run.Format)}
		h.chains = append(h.chains, c)
	}
	c.keep(v)
	c.lastLine = v.Line()
	c.spent.endResponse()
	c.spent.add(e.request.Get("model").Text(), e.response)

	// A client may reword the answer when it sends it back, so the request alone is a tip too.
	request := sum.Sum64()
	h.tips[request] = append(h.tips[request], tip{c, len(c.lines), !isResponse(e.response)})
	for message := range e.answer {
		fingerprint(&sum, message)
	}
	if answered := sum.Sum64(); answered != request {
		h.tips[answered] = append(h.tips[answered], tip{chain: c, pairs: len(c.lines)})
	}
}

// extended returns the chain whose tip is the longest of a request's prefixes, or nil.
func (h *httpPairs) extended(prefixes []uint64) *chain {
	for i := len(prefixes) - 1; i >= 0; i-- {
		tips := h.tips[prefixes[i]]
		for len(tips) > 0 && tips[len(tips)-1].pairs != len(tips[len(tips)-1].chain.lines) {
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
	_, _ = sum.WriteString(strings.TrimSpace(textOf(content, "")))
	for _, list := range []jsonindex.Value{content, message.Get("tool_calls")} {
		for block := range list.Items() {
			_, _ = sum.WriteString(block.Any("id", "tool_use_id").Text())
		}
	}
}

func (h *httpPairs) finish() *transcripts.Run { return nil }

func (h *httpPairs) deliverAll(batch *Batch) {
	if len(h.chains) == 0 {
		h.silent()
	}
	h.deliver(batch, h.finish(), 0)
	for ordinal, c := range h.chains {
		last, _ := new(jsonindex.Index).Parse(c.lines[len(c.lines)-1], c.lastLine)
		e := pairOf(last)
		c.Run.Record, c.Run.Damaged = c.record(), h.Run.Damaged
		if e.request.Has("input") {
			c.Run.Format = responsesFormat
		}
		if len(c.lines) == 1 { // A data set's row may have this form too.
			c.label(last)
		}
		c.exchange(e)
		if !isResponse(e.response) && !c.Run.Failed.Value {
			c.damage(h.in.problem(c.lastLine, "the last response is absent or streamed, so the answer is not known; record it whole"))
		}
		if c.spent.requests >= c.replies {
			c.spent.setSpend(&c.Run)
		}
		c.deliver(batch, c.finishExchange(), ordinal)
	}
}
