package secrets

import (
	"strings"
)

// token is a kind of credential that its provider starts with a prefix.
type token struct {
	kind string
	// least is the length of the shortest real one, after its prefix.
	least int
	// signs are those that it may hold beside the ones of a name.
	signs    string
	prefixes []string
}

// tokens lists a prefix before any shorter one that starts it.
var tokens = []token{
	{"anthropic-key", 24, "", []string{"sk-ant-"}},
	{"openrouter-key", 24, "", []string{"sk-or-"}},
	{"openai-key", 24, "", []string{"sk-proj-", "sk-svcacct-"}},
	{"api-key", 20, "", []string{"sk-"}}, // OpenAI's older keys, DeepSeek, DashScope, Moonshot and many more
	{"groq-key", 32, "", []string{"gsk_"}},
	{"xai-key", 32, "", []string{"xai-"}},
	{"perplexity-key", 32, "", []string{"pplx-"}},
	{"huggingface-token", 30, "", []string{"hf_"}},
	{"replicate-token", 30, "", []string{"r8_"}},
	{"langsmith-key", 32, "", []string{"lsv2_"}},
	{"tavily-key", 24, "", []string{"tvly-"}},
	{"google-key", 30, "", []string{"AIza"}},
	{"google-secret", 20, "", []string{"GOCSPX-"}},
	{"google-token", 30, ".", []string{"ya29."}},
	{"aws-key", 16, "", []string{"AKIA", "ASIA"}},
	{"alibaba-key", 12, "", []string{"LTAI"}},
	{"tencent-key", 24, "", []string{"AKID"}},
	{"github-token", 30, "", []string{"ghp_", "gho_", "ghu_", "ghs_", "ghr_", "github_pat_"}},
	{"gitlab-token", 20, ".", []string{"glpat-"}},
	{"npm-token", 30, "", []string{"npm_"}},
	{"pypi-token", 50, "", []string{"pypi-"}},
	{"docker-token", 20, "", []string{"dckr_pat_"}},
	{"digitalocean-token", 40, "", []string{"dop_v1_"}},
	{"supabase-token", 32, "", []string{"sbp_"}},
	{"supabase-key", 20, "", []string{"sb_secret_"}},
	{"slack-token", 20, "", []string{"xoxa-", "xoxb-", "xoxp-", "xapp-"}},
	{"stripe-key", 16, "", []string{"sk_live_", "sk_test_", "rk_live_"}},
	{"stripe-secret", 24, "", []string{"whsec_"}},
	{"shopify-token", 30, "", []string{"shpat_"}},
	{"sendgrid-key", 40, ".", []string{"SG."}},
	{"notion-token", 40, "", []string{"ntn_"}},
	{"linear-key", 32, "", []string{"lin_api_"}},
	{"nvidia-key", 40, "", []string{"nvapi-"}},
	{"pinecone-key", 40, "", []string{"pcsk_"}},
	{"databricks-token", 32, "", []string{"dapi"}},
	{"vault-token", 24, "", []string{"hvs."}},
	{"atlassian-token", 40, "", []string{"ATATT3"}},
	{"postman-key", 40, "", []string{"PMAK-"}},
	{"grafana-token", 32, "", []string{"glsa_"}},
	{"figma-token", 32, "", []string{"figd_"}},
	{"sentry-token", 40, "", []string{"sntrys_"}},
	{privateKey, 40, "", []string{"AGE-SECRET-KEY-"}},
	{jwt, 30, ".", []string{"eyJ"}},
	{"bearer-token", 16, ".+/=~", []string{bearer}},
	{"slack-webhook", 24, "/", []string{"hooks.slack.com/services/"}},
	{"discord-webhook", 40, "/", []string{"discord.com/api/webhooks/"}},
	{"feishu-webhook", 32, "/", []string{"open.feishu.cn/open-apis/bot/v2/hook/"}},
}

const (
	jwt    = "jwt"
	bearer = "Bearer "
	// ellipsis is how rescore marks a cut. What it follows may have been longer.
	ellipsis = "…"
	// judged is how much of a value decides whether it is a credential. The bound keeps the search linear.
	judged = 256
)

func tokenAt(text string, i int) Secret {
	if !startsWord(text, i) {
		return Secret{}
	}
	for n := range tokens {
		for _, prefix := range tokens[n].prefixes {
			if prefix[0] == text[i] && strings.HasPrefix(text[i:], prefix) {
				return tokens[n].at(text, i, prefix)
			}
		}
	}
	return Secret{}
}

// at returns the token that starts with a prefix at i, if what follows can be its body.
func (t *token) at(text string, i int, prefix string) Secret {
	start := i + len(prefix)
	bodyEnd := func(limit int) int {
		n := span(text[start:], limit, func(c byte) bool { return isNameByte(c) || among(t.signs)(c) })
		return start + len(strings.TrimRight(text[start:start+n], "."))
	}
	switch end := bodyEnd(judged); {
	case !t.accepts(text[start:end], strings.HasPrefix(text[end:], ellipsis)):
		return Secret{}
	case prefix == bearer || strings.HasSuffix(prefix, "/"): // These only introduce the credential.
		return orKnownToken(text, Secret{t.kind, start, bodyEnd(len(text))})
	}
	return Secret{t.kind, i, bodyEnd(len(text))}
}

func (t *token) accepts(body string, isCut bool) bool {
	const leastWhenCut = 4
	switch {
	case isStandIn(body):
		return false
	case len(body) < t.least:
		return isCut && len(body) >= leastWhenCut && t.kind != jwt && isMixed(body)
	case t.kind == jwt: // Any JSON in base64 starts as a JWT does.
		return strings.Contains(body, ".ey")
	case t.kind == "aws-key":
		return len(body) == t.least && body == strings.ToUpper(body)
	}
	return looksRandom(body)
}

// orKnownToken gives a value its provider's kind, where its prefix tells that.
func orKnownToken(text string, value Secret) Secret {
	if known := tokenAt(text, value.Start); known.Start == value.Start && known.Kind != "" {
		return Secret{known.Kind, value.Start, max(value.End, known.End)}
	}
	return value
}
