package secrets_test

import (
	"encoding/json"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/rescore/rescore/internal/secrets"
	"github.com/rescore/rescore/transcripts"
)

// These are made up, and put together so that no scanner takes this file for a leak.
const (
	random = "Zq7Lm2Xv9Rt4Kp8Wn3Bd6Hs1Fy5Gc0JxQa4U"
	uuid   = "3f2b8c1e-9d4a-4e7b-a1c6-5d8e2f9b0a47"
	commit = "4f9c2a1be07d4c55a1e3f6b8d09a7c2e5b41d3f8"
	pem    = "-----BEGIN " + "RSA PRIVATE KEY-----\nMIIEow" + random + "\nab+/" + random + "\nAb1==\n-----END RSA PRIVATE KEY-----"
)

// credentials put each secret between « and », after its kind.
var credentials = []string{
	"anthropic-key curl -H 'x-api-key: «sk-ant-" + "api03-" + random + "-ab_AA»' localhost",
	"api-key 密钥是«sk-" + random + "»，请保存",
	"github-token GITHUB_TOKEN=«ghp_" + random + "»\nNEXT=1",
	"github-token git clone https://«ghp_" + random + "»@example.com/a.git",
	"github-token \x1b[32m«ghp_" + random + "»\x1b[0m",
	"aws-key id\n«AKIA" + "ZQ7LM2XV6RT4KP3W».",
	"key aws_secret_access_key = «" + random + "/a+b»",
	"google-key ?key=«AIza" + random + "»&q=1",
	"key https://example.com/v1?q=1&key=«" + random + "»",
	"slack-token «xoxb-" + "1234567890-1234567890-" + random + "»",
	"slack-webhook https://hooks.slack.com/services/«T0000/B0000/" + random + "»",
	"jwt «eyJ" + "hbGciOiJIUzI1NiJ9.eyJzdWIiOiIxIn0." + random + "».",
	"private-key before\n«" + pem + "»\nafter",
	"private-key «-----BEGIN " + "PRIVATE KEY----- MIIEvQIB»…",
	"password postgres://app:«s3cr@t»@db:5432/app",
	"password redis://:«letmein»@cache",
	"password \"mysql://root:«hunt»…\"",
	"password curl -s -u admin:«swordfish» localhost",
	"password curl --user 'ci@example.com:«a&b;c1»' localhost",
	"authorization Authorization: Basic «YWRtaW46c3dvcmRmaXNo»",
	"authorization {\"Authorization\": \"Bearer «" + uuid + "»\"}",
	"bearer-token headers = {H: 'Bearer «" + random + "»'}",
	"password DB_PASSWORD=«swordfish»",
	"password DB_PASS=«swordfish»",
	"password   POSTGRES_PASSWORD: «swordfish»",
	"password {\"password\": \"«p<a>s&s»\"}",
	"password password: «hunter2»",
	"password **Password:** `«swordfish»`",
	"password 数据库密码：«Abc12345»，请修改",
	"password 新密码是：«Abc12345»",
	"password login --password «hunter2» --verbose",
	"password Server=db;Pwd=«Abc12345»;Port=1",
	"key HEROKU_API_KEY=«" + uuid + "»",
	"key export MAPS_KEY=\"«" + random + "»\"",
	"key os.environ[\"SERVICE_KEY\"] = '«" + random + "»'",
	"key apiKey := \"«abc123def456»\"",
	"token \"token\": \"«" + random + "»\"",
	"secret client_secret=«" + random + "»&grant_type=code",
	"secret JWT_SECRET=«supersecretvalue»",
	"password curl -uadmin:«swordfish» localhost",
	"password curl -su admin:«swordfish» localhost",
	"password mysql -uroot -p«swordfish» shop",
	"password sshpass -p '«swordfish»' ssh host",
	"password docker login -u ci -p «swordfish» registry",
	"token git clone https://«" + random + "»@example.com/a.git",
	"telegram-token /bot1234567890:«AA" + random[:33] + "»/getMe",
	"discord-webhook https://discord.com/api/webhooks/«123456789012345678/" + random + "»",
	"cookie Cookie: «session=" + random + "»; theme=dark",
	"password <password>«Abc12345»</password>",
	"password The password is «Abc12345».",
	"password db:\n  password: «swordfish»\n  port: 1",
	"password 密码：«12345678»。",
	"password DB_PASSWORD=\"«correct horse battery»\"",
	"key | API_KEY | «" + random + "» |",
	"key ENV API_KEY «" + random + "»",
	"key - name: API_KEY\n  value: «" + random + "»",
	"key os.getenv(\"API_KEY\", \"«" + random + "»\")",
	"key api_key: str = \"«" + random + "»\"",
	"key API_KEY_2=“«" + random + "»”",
	"key API_KEY_e1=«" + random + "»",
	"key SECRET_KEY_BASE=«" + random + "»",
	"key api_key: «" + commit[8:] + "." + random[:16] + "»",
	"key SERVICE_KEY=«qwhzkdmvpxnrtlbgjsfcyaeuiowq»",
}

var innocent = []string{
	"Commit " + commit + " fixed task-management-overview-page, request " + uuid,
	"API_KEY=your-key-here", "OPENAI_API_KEY=sk-xxxxxxxxxxxxxxxxxxxxxxxx", "ANTHROPIC_API_KEY=sk-ant-...", "TOKEN=<your token>", "password: ********",
	"API_KEY=$API_KEY", "GITHUB_TOKEN: ${{ secrets.GITHUB_TOKEN }}", "Authorization: Bearer $TOKEN", "Authorization: Bearer YOUR_API_KEY",
	"api_key = os.environ.get(\"KEY\")", "password = form.password1", "password: str", "password=password", "token = tokens[i]", "if password == other1:",
	`{"max_tokens": 4096, "token": 1234567890123456789, "password": 12345678, "key": "` + random + `"}`,
	"cache_key: " + random, "next_page_token=" + random, "build_key: " + commit, "STORAGE_KEY = 'todo-app-v2'", "SSH_KEY=/home/a/.ssh/id_ed25519",
	"PWD=/home/user1", "bypass=value123", "password: \"Enter your password\"", "Password: must have 8 characters",
	"docker run -u 1000:1000 app", "docker run -u node:staff app", "curl a; date -u +%Y-%m-%dT%H:%M:%S.%6NZ", "STRIPE_SECRET_KEY=sk_test_...", "https://example.com:8080/a@b", "postgres://user:password@host",
	"pip install sk-learn-compatible-estimators-v2", "risk-adjusted-return-over-2024-and-later", "data eyJhbGciOiJIUzI1NiJ9eyJzdWIiOiIxIn0aaaaaaaaaaa",
	"if line == '-----BEGIN " + "PRIVATE KEY-----':", "Bearer authentication-is-required", "ASIAPACIFICREGIONALOFFICE",
	"mysql -u root -p shop", "mkdir -p build1", "docker run -p 8080:80 mysql", "Password: incorrect", "password: hashed", "ssh://git@example.com/a",
	`["password", "address1line"]`, "the password bcrypt-2b", "API_KEY OTHER_KEY=v2", "BAD_PASSWORD: \"Try again\"", "token = oauth2Credentials.token",
}

func parse(example string) (text, masked string) {
	kind, marked, _ := strings.Cut(example, " ")
	before, rest, _ := strings.Cut(marked, "«")
	secret, after, _ := strings.Cut(rest, "»")
	return before + secret + after, before + "[REDACTED:" + kind + "]" + after
}

func TestCredentialsAreMaskedAndStillFound(t *testing.T) {
	for _, example := range credentials {
		text, want := parse(example)
		if got := secrets.Mask(text); got != want {
			t.Errorf("%q is masked as %q, want %q", text, got, want)
		}
		if found := secrets.Find(want); len(found) != 1 || !strings.HasPrefix(example, found[0].Kind+" ") || secrets.Mask(want) != want {
			t.Errorf("in %q, Find gives %v, and it is masked as %q", want, found, secrets.Mask(want))
		}
	}
}

func TestAKeyInSeveralStringsIsMaskedInEach(t *testing.T) {
	lines, _ := json.Marshal(strings.Split(pem, "\n"))
	if masked := secrets.Mask(string(lines)); strings.Contains(masked, random) || !json.Valid([]byte(masked)) {
		t.Errorf("got %s", masked)
	}
}

func TestOtherTextIsLeftAlone(t *testing.T) {
	for _, text := range innocent {
		if found := secrets.Find(text); found != nil {
			t.Errorf("%q is masked as %q", text, found.Mask(text))
		}
	}
}

func TestMaskedJSONStaysValid(t *testing.T) {
	draw := rand.New(rand.NewPCG(1, 2))
	scrap := func() string {
		text := innocent[draw.IntN(len(innocent))]
		if draw.IntN(3) > 0 {
			text, _ = parse(credentials[draw.IntN(len(credentials))])
		}
		return text[:len(text)-draw.IntN(2)*draw.IntN(len(text))] + []string{"", "\n", `"`, `\`, "<"}[draw.IntN(5)]
	}
	for range 3000 {
		inner, _ := json.Marshal(map[string]any{"a": scrap() + scrap(), scrap(): draw.Int(), "password": scrap(), "z": []any{scrap(), draw.Int(), scrap()}})
		outer, _ := json.Marshal([]string{string(inner), scrap()})
		run := &transcripts.Run{Calls: transcripts.Known([]transcripts.Call{{Args: transcripts.Plain(string(inner))}})}
		for _, masked := range []string{secrets.Mask(string(outer)), secrets.For(run, false).Mask(string(outer))} {
			var texts []string
			if json.Unmarshal([]byte(masked), &texts) != nil || !json.Valid([]byte(texts[0])) {
				t.Fatalf("%s\nis masked as\n%s", outer, masked)
			}
		}
	}
}

func TestAnyTextCanBeMasked(t *testing.T) {
	draw := rand.New(rand.NewPCG(3, 4))
	scraps := strings.Split(`API_KEY~password~_2~=~:~： ~ ~"~'~\~-p~-u~mysql ~sshpass ~://~@~_~.~>~“~a1~value~…~--~(~`+random, "~")
	for range 100_000 {
		var text strings.Builder
		for range draw.IntN(9) {
			text.WriteString(scraps[draw.IntN(len(scraps))])
		}
		end := 0
		for _, secret := range secrets.Find(text.String()) {
			if secret.Start < end || secret.End <= secret.Start || secret.End > text.Len() {
				t.Fatalf("in %q, %v is out of place", text.String(), secret)
			}
			end = secret.End
		}
	}
}

func TestNoCutShowsHalfAKey(t *testing.T) {
	for _, text := range []string{"Use ghp_" + random + " now", "export MAPS_KEY=" + random, "amqp://app:" + random + "@queue", pem} {
		masker := secrets.For(&transcripts.Run{Answer: transcripts.Known(text)}, false)
		for start := range len(text) {
			for end := start; end <= len(text); end++ {
				masked := masker.Mask(text[start:end])
				for i := range len(random) - 15 {
					if strings.Contains(masked, random[i:i+16]) {
						t.Fatalf("%q is masked as %q", text[start:end], masked)
					}
				}
			}
		}
	}
}

func TestAMaskerKnowsThePasswordsOfItsRun(t *testing.T) {
	run := &transcripts.Run{Files: transcripts.Known([]transcripts.File{{Text: transcripts.Known("DB_PASSWORD=Tr0ub4dor#3\n")}})}
	const said = "Log in with Tr0ub4dor#3 at commit " + commit
	if got := secrets.For(run, false).Mask(said); got != "Log in with [REDACTED:password] at commit "+commit {
		t.Errorf("got %q", got)
	}
	if got := secrets.For(run, true).Mask(said); got != said {
		t.Errorf("revealed, got %q", got)
	}
	if got := secrets.For(nil, false).MaskNamed("config.db.password", `"swordfish"`); got != `"[REDACTED:password]"` {
		t.Errorf("by its name, got %q", got)
	}
}

func TestAPasswordWithSignsIsKnownWhereItIsRepeated(t *testing.T) {
	run := &transcripts.Run{Prompt: transcripts.Known("DB_PASSWORD=Admin@123")}
	if got := secrets.For(run, false).Mask("用 Admin@123 登录, not Admin@999"); got != "用 [REDACTED:password] 登录, not Admin@999" {
		t.Errorf("got %q", got)
	}
}

func TestAStretchMovesWithItsText(t *testing.T) {
	text := "a ghp_" + random + " word ghp_" + random + " z"
	found := secrets.Find(text)
	masked := found.Mask(text)
	for stretch, want := range map[string]string{"a ": "a ", "word": "word", " z": " z", "Qa4U wo": "[REDACTED:github-token] wo", "d gh": "d [REDACTED:github-token]"} {
		at := strings.Index(text, stretch)
		if start, end := found.Move(at, at+len(stretch)); masked[start:end] != want {
			t.Errorf("%q moves to %q, want %q", stretch, masked[start:end], want)
		}
	}
}

func TestMaskedNamesStayDifferent(t *testing.T) {
	a, b := secrets.MaskName("use ghp_"+random), secrets.MaskName("use ghp_"+random+"x")
	if a == b || strings.Contains(a, random) || secrets.MaskName(a) != a {
		t.Errorf("got %q and %q", a, b)
	}
}
