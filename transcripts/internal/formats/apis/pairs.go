package apis

import (
	"slices"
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

// chain is the pairs that extend one history, which are one run.
type chain []jsonindex.Value

// tip is a history with which the next request of a chain may open. It is stale once the chain has more pairs.
type tip struct {
	chain *chain
	pairs int
	// retry is set where the request got no answer, so that the same request may follow.
	retry bool
}

func pairOf(v jsonindex.Value) exchange {
	body := func(side jsonindex.Value) jsonindex.Value { return pick.Decoded(side.Get("body").Or(side)) }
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

func chainPairs(records []jsonindex.Value) (rows []reader.Row) {
	tips := map[uint64][]tip{}
	for _, v := range records {
		if !isHTTPPair(v) || strings.Contains(v.Get("request").Any("url", "uri", "path").Text(), "count_tokens") {
			continue
		}
		e := pairOf(v)
		sent, sums := e.history().Len(), fingerprints(append(e.history().List(), e.answer()...))
		c := extended(tips, sums[1:sent+1])
		if c == nil {
			c = &chain{}
			rows = append(rows, reader.Row{Value: v, Read: chat.Rows(c.read)})
		}
		*c = append(*c, v)
		// A client may reword the answer when it sends it back, so the request alone is a tip too.
		for _, history := range slices.Compact([]uint64{sums[sent], sums[len(sums)-1]}) {
			tips[history] = append(tips[history], tip{c, len(*c), !isResponse(e.response)})
		}
	}
	return rows
}

// extended returns the chain whose tip is the longest of a request's prefixes, or nil.
func extended(tips map[uint64][]tip, prefixes []uint64) *chain {
	for i, prefix := range slices.Backward(prefixes) {
		open := tips[prefix]
		for len(open) > 0 && open[len(open)-1].pairs != len(*open[len(open)-1].chain) {
			open = open[:len(open)-1]
			tips[prefix] = open
		}
		if len(open) > 0 && (i < len(prefixes)-1 || open[len(open)-1].retry) {
			return open[len(open)-1].chain
		}
	}
	return nil
}

// fingerprints returns a hash for each prefix of some messages, the empty one first. It covers what a client keeps the
// same when it sends a message again: not cache marks, nor the form of content.
func fingerprints(messages []jsonindex.Value) []uint64 {
	sums, hash := []uint64{0}, xxhash.New()
	for _, message := range messages {
		content := message.Get("content")
		_, _ = hash.WriteString(message.Get("role").Text() + "\x00" + message.Any("call_id", "tool_call_id").Text())
		_, _ = hash.WriteString(strings.TrimSpace(pick.Text(content, "")))
		for _, part := range append(content.List(), message.Get("tool_calls").List()...) {
			_, _ = hash.WriteString(part.Any("id", "tool_use_id").Text())
		}
		sums = append(sums, hash.Sum64())
	}
	return sums
}

// read takes the dialogue from the last pair, which repeats the others.
func (c *chain) read(d *chat.Draft, _ jsonindex.Value) *transcripts.Run {
	var lines []string
	var bill reader.Bill
	d.Digest = jsonindex.Digest{}
	for _, pair := range *c {
		lines = append(lines, pair.Raw())
		d.Digest.Add(pair)
		e := pairOf(pair)
		bill.AddUsage(e.response.Get("model").Or(e.request.Get("model")).Text(), e.response.Get("usage"))
	}
	last := (*c)[len(*c)-1]
	e := pairOf(last)
	d.AnyWriter, d.At.Line, d.Run.Record, d.Run.Format = true, last.Line(), reader.RecordOf(lines), chatFormat
	if e.request.Has("input") {
		d.Run.Format = responsesFormat
	}
	if len(*c) == 1 { // A data set's row may have this form too.
		d.Label(last)
	}
	e.read(d)
	if !isResponse(e.response) && !d.Run.Failed.Value {
		d.Damage(d.In.Problem(last.Line(), "the last response is absent or streamed, so the answer is not known; record it whole"))
	}
	if bill.Metered >= d.Replies {
		bill.Charge(&d.Run, d.Replies)
	}
	return finish(d)
}
