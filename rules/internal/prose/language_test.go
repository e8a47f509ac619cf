package prose

import (
	"strings"
	"testing"
)

func TestLanguage(t *testing.T) {
	terse := strings.Repeat("Relevant comments. Silent components. Recent documents. Excellent presentation. Complete descriptions. "+
		"Different environments. Questionable changes. Essential services. ", 4) + "Notes on the parser and the queue."
	for text, want := range map[string]string{
		"Here is the report that you asked for.": "en",
		terse:                                    "en",
		"请用 Kubernetes 和 PostgreSQL 部署 staging cluster": "zh",
		"これは日本語の文章です。":                                  "ja",
		"Le rapport présente les résultats de la société pour le dernier trimestre, sous le titre « the state of the art ».": "fr",
	} {
		if got, _ := Language(text); got != want {
			t.Errorf("%.40s is %q, want %q", text, got, want)
		}
	}
}
