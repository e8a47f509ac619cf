package vocabulary

import (
	"slices"

	"github.com/rescore/rescore/rules/internal/lang"
	"github.com/rescore/rescore/transcripts"
)

// counts are the fields of a run's tokens, and of each model's.
var counts = []field[Subject]{
	tokenField("total", "input and output", "tokens", func(u *transcripts.Usage) transcripts.Maybe[int] { return u.Total }),
	tokenField("input", "cache reads and writes included", "input tokens", func(u *transcripts.Usage) transcripts.Maybe[int] { return u.Input }),
	tokenField("cached", "the cache reads", "cached tokens", func(u *transcripts.Usage) transcripts.Maybe[int] { return u.Cached }),
	tokenField("output", "reasoning included", "output tokens", func(u *transcripts.Usage) transcripts.Maybe[int] { return u.Output }),
	tokenField("written", "the cache writes", "cache writes", func(u *transcripts.Usage) transcripts.Maybe[int] { return u.Written }).byNameOnly(),
}

var modelUsages = newTable("token count of a model", nil, counts...)

var usages = newTable("token count", nil, append(slices.Clip(counts),
	newField("by_model", lang.TypeMapping, "the counts above for each model, as in `tokens.by_model[\"gpt-5\"].output`", tokensByModel).byNameOnly(),
)...)

func tokenField(name, doc, what string, count func(*transcripts.Usage) transcripts.Maybe[int]) field[Subject] {
	return newField(name, number, doc, func(s *Subject) lang.Value {
		return s.atLeast(transcripts.FactTokens, kept(s, count(&s.Run.Tokens), what))
	})
}

func tokensByModel(s *Subject) lang.Value {
	if s.Run.TokensByModel == nil {
		return s.notKept("the tokens of each model")
	}
	byModel := map[string]lang.Value{}
	for model, usage := range s.Run.TokensByModel {
		// Each model's counts are read as those of a run that used only that model.
		byModel[model] = modelUsages.record(&Subject{Run: &transcripts.Run{Format: s.Run.Format, Tokens: usage}})
	}
	return s.atLeast(transcripts.FactTokens, byModel)
}
