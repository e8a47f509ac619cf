package copilot

import (
	"github.com/rescore/rescore/transcripts"
	"github.com/rescore/rescore/transcripts/internal/formats/meter"
	"github.com/rescore/rescore/transcripts/internal/formats/pick"
	"github.com/rescore/rescore/transcripts/internal/formats/reader"
	"github.com/rescore/rescore/transcripts/internal/jsonindex"
)

// accounts keeps the three accounts of tokens that versions of Copilot CLI give, and uses the most exact.
type accounts struct {
	// requests adds up the records of single requests, whose ids are in seen.
	requests     meter.Ledger
	requestCount int
	seen         map[string]bool
	// totals is what the processes reported as they shut down. It is for totalCount requests, and was last reported when
	// the log had shown coveredSteps responses.
	totals                   meter.Ledger
	totalCount, coveredSteps int
	// output adds up the counts on messages, which leave out the input.
	output meter.Tokens
	// summaries adds up the requests of compactions, which the other accounts leave out.
	summaries meter.Ledger
}

// tokensOf reads counts whose input includes the cache, and whose output includes reasoning.
func tokensOf(usage jsonindex.Value) meter.Tokens {
	var spent meter.Tokens
	spent.Input, spent.Recorded = usage.Any("inputTokens", "input").Count()
	spent.Output = pick.Count(usage.Any("outputTokens", "output"))
	return spent.WithCache(usage.Any("cacheReadTokens", "cachedInput"), usage.Get("cacheWriteTokens"))
}

func (m *accounts) request(usage jsonindex.Value) {
	if id := usage.Get("apiCallId").Text(); id == "" || !m.seen[id] {
		m.seen[id], m.requestCount = true, m.requestCount+1
		m.requests.Add(usage.Get("model").Text(), tokensOf(usage))
	}
}

// shutdown reads a process's totals, given the number of responses so far. A resumed process may or may not carry on
// from the totals before it, which shows in whether it counts enough requests for all the responses.
func (m *accounts) shutdown(models jsonindex.Value, steps int) {
	var reported meter.Ledger
	requests := 0
	for model, metrics := range models.Members() {
		reported.Add(model, tokensOf(metrics.Get("usage")))
		requests += pick.Count(metrics.At("requests", "count"))
	}
	if requests >= steps {
		m.totals, m.totalCount = nil, 0
	}
	m.totals.Merge(reported)
	m.totalCount, m.coveredSteps = m.totalCount+requests, steps
}

func (m *accounts) setTokens(run *transcripts.Run, steps int) {
	spent, covered := m.requests, m.requestCount
	if covered < steps && m.totalCount > covered {
		spent, covered = m.totals, min(m.totalCount, m.coveredSteps)
	}
	if covered == 0 {
		run.Tokens = m.output.Usage()
		return
	}
	spent.Merge(m.summaries)
	spent.SetTokens(run)
	if covered < steps {
		run.AddGap(reader.SpendingFacts, reader.UnmeteredRequests)
	}
}
