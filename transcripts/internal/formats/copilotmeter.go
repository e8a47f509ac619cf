package formats

import (
	"github.com/rescore/rescore/transcripts"
	"github.com/rescore/rescore/transcripts/internal/jsonindex"
)

// copilotMeter keeps the three accounts of tokens that versions of Copilot CLI give, and uses the most exact.
type copilotMeter struct {
	// requests adds up the records of single requests, whose ids are in seen.
	requests     ledger
	requestCount int
	seen         map[string]bool
	// totals is what the processes reported as they shut down. It is for totalCount requests, and was last reported when
	// the log had shown coveredSteps responses.
	totals                   ledger
	totalCount, coveredSteps int
	// output adds up the counts on messages, and unmetered is set once a message has none.
	output    int
	unmetered bool
	// summaries adds up the requests of compactions, which the other accounts leave out.
	summaries ledger
}

// copilotTokens reads counts whose input includes the cache, and whose output includes reasoning.
func copilotTokens(usage jsonindex.Value) tokens {
	var spent tokens
	spent.input, spent.recorded = usage.Any("inputTokens", "input").Count()
	spent.output = count(usage.Any("outputTokens", "output"))
	spent.cached, spent.hasCached = usage.Any("cacheReadTokens", "cachedInput").Count()
	spent.written, spent.hasWritten = usage.Get("cacheWriteTokens").Count()
	return spent
}

func (m *copilotMeter) request(usage jsonindex.Value) {
	id := usage.Get("apiCallId").Text()
	if id != "" && m.seen[id] {
		return
	}
	if m.seen == nil {
		m.seen = map[string]bool{}
	}
	m.seen[id] = true
	m.requestCount++
	m.requests.add(usage.Get("model").Text(), copilotTokens(usage))
}

func (m *copilotMeter) summary(usage jsonindex.Value) {
	m.summaries.add(usage.Get("model").Text(), copilotTokens(usage))
}

func (m *copilotMeter) message(outputTokens jsonindex.Value) {
	m.output, m.unmetered = m.output+count(outputTokens), m.unmetered || !outputTokens.IsSet()
}

// shutdown reads a process's totals, given the number of responses so far. A resumed process may or may not carry on
// from the totals before it, which shows in whether it counts enough requests for all the responses.
func (m *copilotMeter) shutdown(models jsonindex.Value, steps int) {
	var reported ledger
	requests := 0
	for model, metrics := range models.Members() {
		reported.add(model, copilotTokens(metrics.Get("usage")))
		requests += count(metrics.At("requests", "count"))
	}
	if requests >= steps {
		m.totals, m.totalCount = nil, 0
	}
	m.totals.merge(reported)
	m.totalCount, m.coveredSteps = m.totalCount+requests, steps
}

func (m *copilotMeter) setTokens(run *transcripts.Run, steps int) {
	spent, covered := m.requests, m.requestCount
	if covered < steps && m.totalCount > covered {
		spent, covered = m.totals, min(m.totalCount, m.coveredSteps)
	}
	if covered == 0 {
		if !m.unmetered {
			run.Tokens = tokens{output: m.output, lacksInput: true}.usage()
		}
		return
	}
	spent.merge(m.summaries)
	spent.setTokens(run)
	if covered < steps {
		run.AddGap(spendingFacts, unmeteredRequests)
	}
}
