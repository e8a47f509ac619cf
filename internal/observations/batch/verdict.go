package batch

import (
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/rescore/rescore/internal/lazy"
	"github.com/rescore/rescore/rules"
)

// strayScore finds a score that is in no valid object.
var strayScore = lazy.Regexp(`(?i)["']score["']\s*:\s*["']?(-?\d+(?:\.\d+)?)`)

// FindVerdict reads the JSON object in a model's text. Every score in the text must agree with it: a judge may quote
// the work that it judges, and that work may hold a verdict of its own making.
func FindVerdict(text string) (rules.JudgeResult, error) {
	if strings.HasPrefix(strings.TrimSpace(text), "<think>") {
		_, text, _ = strings.Cut(text, "</think>")
	}
	objects, prose := splitObjects(text)
	if len(objects) == 0 {
		return rules.JudgeResult{}, fmt.Errorf(`the reply holds no valid JSON object with a "score": %.80q`, strings.TrimSpace(text))
	}
	var scores []string
	for _, object := range objects {
		scores = append(scores, scoresOf(object)...)
	}
	for _, match := range strayScore().FindAllStringSubmatch(prose, -1) {
		scores = append(scores, match[1])
	}
	return verdictOf(objects[len(objects)-1], scores)
}

// splitObjects parts the outermost JSON objects that have a score from the rest of a text. It reads each byte once.
func splitObjects(text string) (objects []gjson.Result, rest string) {
	var prose strings.Builder
	for {
		start := strings.IndexByte(text, '{')
		if start < 0 {
			return objects, prose.String() + text
		}
		prose.WriteString(text[:start])
		text = text[start:]
		var object json.RawMessage
		err := json.NewDecoder(strings.NewReader(text)).Decode(&object)
		length := len(object)
		if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
			length = max(1, int(syntax.Offset)-1)
		} else if err != nil { // the text ends inside the object
			length = len(text)
		}
		if parsed := gjson.ParseBytes(object); scoresOf(parsed) != nil {
			objects = append(objects, parsed)
		} else {
			prose.WriteString(text[:length])
		}
		text = text[length:]
	}
}

// verdictOf takes the reason from an object, and the score on which all agree.
func verdictOf(object gjson.Result, scores []string) (verdict rules.JudgeResult, err error) {
	for i, text := range scores {
		score, err := strconv.ParseFloat(strings.TrimSpace(text), 64)
		if err != nil || math.IsNaN(score) || math.IsInf(score, 0) {
			return rules.JudgeResult{}, fmt.Errorf("the score %.40q is not a number", text)
		}
		if i > 0 && score != verdict.Score {
			return rules.JudgeResult{}, fmt.Errorf("the reply is ambiguous: it gives the scores %g and %g", verdict.Score, score)
		}
		verdict.Score = score
	}
	verdict.Reason = strings.ToValidUTF8(first(object, "reason", "Reason", "reasoning", "explanation").String(), "\uFFFD")
	return verdict, nil
}

// scoresOf returns every score of an object, as written. JSON allows a key twice.
func scoresOf(object gjson.Result) (scores []string) {
	object.ForEach(func(key, value gjson.Result) bool {
		if strings.EqualFold(key.Str, "score") {
			scores = append(scores, strings.Trim(value.Raw, `"`))
		}
		return true
	})
	return scores
}
