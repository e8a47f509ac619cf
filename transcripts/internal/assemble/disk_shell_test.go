package assemble

import (
	"strings"
	"testing"

	"github.com/rescore/rescore/transcripts"
)

func TestFilesThatAShellWrote(t *testing.T) {
	// Each line runs after a write of "old" to conf/a.yaml. Files that may or may not be there follow the bar.
	for line, want := range map[string]string{
		"echo KEY=1 > .env 2>/dev/null":                         "/p/conf/a.yaml=old .env=? |",
		"cat > b <<'E'\n$x\nE\ncat <<\\E >> b\ny\nE":            "/p/conf/a.yaml=old b=$x\ny\n |",
		"cat > b <<E\n$x\nE\ncat >> c <<'E'\ny\nE":              "/p/conf/a.yaml=old b=? c=? |",
		"cd conf && cat <<-E | sudo tee a.yaml\n\tnew\n\tE":     "conf/a.yaml=new\n |",
		"(cd sub; touch b); touch c":                            "/p/conf/a.yaml=old sub/b=? c=? |",
		"cp /tmp/a.yaml conf":                                   "conf/a.yaml=? |",
		"cp -r /tmp/new/. conf":                                 "/p/conf/a.yaml=? |conf/*",
		"cp conf/a.yaml b.yaml":                                 "/p/conf/a.yaml=old b.yaml=? |",
		`cd conf && bash -c "cp b.txt a.yaml"`:                  "conf/a.yaml=? |",
		`echo "$(sed -i s/1/2/ conf/a.yaml)"`:                   "/p/conf/a.yaml=? |",
		"curl -fsSLo conf/a.yaml localhost":                     "conf/a.yaml=? |",
		"wget -P conf localhost/a.yaml; curl -sO localhost/b?c": "conf/a.yaml=? b=? |",
		"curl -s -o /dev/null localhost; wget -qO- localhost/a": "/p/conf/a.yaml=old |",
		"tar xf a.tar": "/p/conf/a.yaml=? |*",
		"tar czf a.tgz conf; unzip -l a.zip; git switch -c new": "/p/conf/a.yaml=old |",
		"git switch main": "/p/conf/a.yaml=? |",
		"test -f b || echo 1 > b; for f in x; do : > $f.md; done": "/p/conf/a.yaml=old |*.md b",
		"kubectl get pods -o yaml; tool --output json":            "/p/conf/a.yaml=old |",
		`sh -c "$next"`: "/p/conf/a.yaml=? |",
		"foreach ($f in $all) { Remove-Item $f }": "/p/conf/a.yaml=? |*",
		strings.Repeat("(", 100_000):              "/p/conf/a.yaml=? |*",
	} {
		b := Builder{Run: transcripts.Run{Dir: "/p"}}
		b.succeed("Write", args{"file_path": "/p/conf/a.yaml", "content": "old"})
		b.succeed("Bash", args{"command": line})
		if got := filesOf(&b) + " |" + strings.Join(b.Finish().ShellFiles, " "); got != want {
			t.Errorf("%.80q: got %q, want %q", line, got, want)
		}
	}
}

func TestAFailedLineMayOrMayNotHaveWritten(t *testing.T) {
	var b Builder
	b.Call("", "Bash", jsonOf(args{"command": "echo KEY=1 > .env"}))
	b.Settle(Result{Failed: true})
	if run := b.Finish(); len(run.Files.Value) != 0 || len(run.ShellFiles) != 1 {
		t.Errorf("got the files %v and %q", run.Files.Value, run.ShellFiles)
	}
}
