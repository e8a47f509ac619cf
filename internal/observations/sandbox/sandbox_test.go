//go:build unix

package sandbox

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/rescore/rescore/internal/observations/needs"
	"github.com/rescore/rescore/internal/process"
	"github.com/rescore/rescore/internal/subpath"
	"github.com/rescore/rescore/rules"
)

type files = map[string]string

func confined(t testing.TB) *Runner {
	t.Helper()
	runner, err := New(t.Context(), Options{})
	needs.Met(t, err)
	return runner
}

func inBothModes(t *testing.T, test func(*testing.T, *Runner)) {
	t.Run("confined", func(t *testing.T) { test(t, confined(t)) })
	t.Run("unconfined", func(t *testing.T) { test(t, unconfined()) })
}

func request(content files, args ...string) *rules.ProbeRequest {
	return &rules.ProbeRequest{Files: content, Args: args, Timeout: time.Minute}
}

func run(t testing.TB, runner *Runner, content files, args ...string) rules.ProbeResult {
	t.Helper()
	result, err := runner.Run(t.Context(), request(content, args...))
	if err != nil {
		t.Fatal(err)
	}
	return result
}

func wantOutput(t *testing.T, result rules.ProbeResult, stdout string) {
	t.Helper()
	if result.ExitCode != 0 || result.Stdout != stdout {
		t.Errorf("got %+v, want the output %q", result, stdout)
	}
}

func wantError(t *testing.T, err error, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if err == nil || !strings.Contains(err.Error(), part) {
			t.Errorf("got the error %v, want one with %q", err, part)
		}
	}
}

// install writes executable files below folder.
func install(t *testing.T, folder string, content files) {
	t.Helper()
	for name, text := range content {
		path := filepath.Join(folder, name)
		if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o755), os.WriteFile(path, []byte(text), 0o755)); err != nil {
			t.Fatal(err)
		}
	}
}

func fakeHome(t *testing.T, content files) string {
	t.Helper()
	home := subpath.Real(t.TempDir())
	t.Setenv("HOME", home)
	install(t, home, content)
	return home
}

func putOnPath(t *testing.T, folder string) {
	t.Setenv("PATH", folder+":"+os.Getenv("PATH"))
}

func TestTheResultIsTheProgramsOwn(t *testing.T) {
	inBothModes(t, func(t *testing.T, runner *Runner) {
		for script, want := range map[string]rules.ProbeResult{
			`cat 数据/a.txt; echo b > new; cat new; pwd`: {Stdout: "a\nb\n/probe\n"},
			`echo "bwrap: no such file" >&2; exit 1`:   {ExitCode: 1, Stderr: "bwrap: no such file\n"},
			`exit 127`:                                 {ExitCode: 127},
			`kill -9 $$`:                               {ExitCode: 137},
			`cat; printf 'a\377b'`:                     {Stdout: "a\uFFFDb"},
		} {
			if got := run(t, runner, files{"数据/a.txt": "a\n"}, "sh", "-c", script); got != want {
				t.Errorf("%s: got %+v, want %+v", script, got, want)
			}
		}
		wantOutput(t, run(t, runner, nil, "printf", "%s|", "$HOME; *", "", "--bind"), "$HOME; *||--bind|")
	})
}

func TestTheEnvironmentIsNotInherited(t *testing.T) {
	t.Setenv("RESCORE_TEST_SECRET", "private")
	inBothModes(t, func(t *testing.T, runner *Runner) {
		wantOutput(t, run(t, runner, nil, "sh", "-c", `echo "[$RESCORE_TEST_SECRET] $TZ $HOME"`), "[] UTC /tmp\n")
	})
	if got := run(t, confined(t), nil, "sh", "-c", "cat /proc/[0-9]*/environ"); strings.Contains(got.Stdout, "private") || got.Stdout == "" {
		t.Errorf("the sandbox's processes hold %q", got.Stdout)
	}
}

func TestOpenFilesAreNotInherited(t *testing.T) {
	inBothModes(t, func(t *testing.T, runner *Runner) {
		descriptor, err := syscall.Open(t.TempDir(), syscall.O_RDONLY, 0) // with no O_CLOEXEC, as a shell leaves it
		if err != nil {
			t.Fatal(err)
		}
		defer syscall.Close(descriptor)
		wantOutput(t, run(t, runner, nil, "sh", "-c", fmt.Sprintf("test -d /dev/fd/%d || echo closed", descriptor)), "closed\n")
	})
}

func TestOwnFilesRun(t *testing.T) {
	inBothModes(t, func(t *testing.T, runner *Runner) {
		for _, script := range []string{"#!/bin/sh\necho $1", "#!/usr/bin/env sh\r\necho $1", "#!/usr/bin/env -S sh -e\necho $1", "echo $1"} {
			wantOutput(t, run(t, runner, files{"run.sh": script}, "./run.sh", "hi"), "hi\n")
		}
		wantOutput(t, run(t, runner, files{"run.sh": "#!/bin/sh\necho hi"}, "sh", "-c", "./run.sh"), "hi\n")
		if got := run(t, runner, nil, "./run.sh"); got.ExitCode != exitNotFound || !strings.Contains(got.Stderr, "no such file") {
			t.Errorf("a script that was not produced gave %+v", got)
		}
	})
}

func TestFaultsOfTheSetUpAreErrors(t *testing.T) {
	bin := t.TempDir()
	install(t, bin, files{"orphan": "#!/no/such/interpreter\n"})
	putOnPath(t, bin)
	inBothModes(t, func(t *testing.T, runner *Runner) {
		for want, faulty := range map[string]*rules.ProbeRequest{
			"no-such-program":      request(nil, "no-such-program"),
			"no-such-interpreter":  request(files{"a": "#!/usr/bin/env no-such-interpreter"}, "./a"),
			"/no/such/interpreter": request(nil, "orphan"),
			"virtual environment":  request(nil, ".venv/bin/python"),
			"names no program":     request(nil),
			`cannot put "a/b"`:     request(files{"a": "", "a/b": ""}, "true"),
		} {
			_, err := runner.Run(t.Context(), faulty)
			wantError(t, err, want)
		}
	})
}

func TestAMissingInterpreterBehindAShellIsAnError(t *testing.T) {
	runner := confined(t)
	t.Setenv("PATH", t.TempDir())
	_, err := runner.Run(t.Context(), request(nil, "/bin/sh", "-c", "PATH=/nowhere; python3 main.py"))
	wantError(t, err, `cannot run "python3"`)
}

func TestWithNoSandboxItRefuses(t *testing.T) {
	confined(t)
	bin := t.TempDir()
	t.Setenv("PATH", bin)
	_, err := New(t.Context(), Options{})
	wantError(t, err, "install bubblewrap", "--no-sandbox")

	install(t, bin, files{"bwrap": "#!/bin/sh\necho 'bwrap: No permissions to create new namespace' >&2; exit 1"})
	_, err = New(t.Context(), Options{})
	wantError(t, err, "No permissions", "--no-sandbox")
}

func TestNoPathEscapes(t *testing.T) {
	temporary := t.TempDir()
	t.Setenv("TMPDIR", temporary)
	for _, name := range []string{"../../escaped", "a/../../../escaped", filepath.Join(temporary, "escaped")} {
		_, err := unconfined().Run(t.Context(), request(files{name: "x"}, "true"))
		wantError(t, err, "cannot put")
	}
	run(t, unconfined(), nil, "sh", "-c", "mkdir -p a/b; chmod 0 a")
	if left, _ := os.ReadDir(temporary); len(left) > 0 {
		t.Errorf("left behind: %v", left)
	}
}

func TestTheHostIsHiddenAndReadOnly(t *testing.T) {
	home := fakeHome(t, files{
		"secret": "x", "bin/other": "x", ".local/share/secret": "x", ".local/bin/other": "x", ".local/lib/node_modules/a": "",
		"bin/tool":         "#!/bin/sh\ncd \"$1\"; find . -type f; echo >> \"$0\" || echo read-only",
		".local/bin/local": "#!/bin/sh\ncd \"$1\"; find . -type f | sort",
	})
	putOnPath(t, home+"/bin:"+home+"/.local/bin")
	runner := confined(t)
	wantOutput(t, run(t, runner, nil, "tool", home), "./bin/tool\nread-only\n")
	wantOutput(t, run(t, runner, nil, "local", home), "./.local/bin/local\n./.local/lib/node_modules/a\n")
	wantOutput(t, run(t, runner, nil, "sh", "-c", `test -e "$0" || echo hidden; command -v tool || echo hidden`, home), "hidden\nhidden\n")
	wantOutput(t, run(t, runner, nil, "sh", "-c", `for d in / /usr/bin /etc /dev `+inputFolder+` . /tmp; do test -w $d && echo $d; done`), ".\n/tmp\n")
	wantOutput(t, run(t, runner, nil, "grep", "-E", "^(CapEff|NoNewPrivs)", "/proc/self/status"), "CapEff:\t0000000000000000\nNoNewPrivs:\t1\n")
}

func TestThereIsNoNetwork(t *testing.T) {
	needs.Program(t, "python3")
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	defer listener.Close()
	script := fmt.Sprintf("import socket; print(socket.socket().connect_ex(('127.0.0.1', %d)) == 0)", listener.Addr().(*net.TCPAddr).Port)
	wantOutput(t, run(t, unconfined(), nil, "python3", "-c", script), "True\n")
	wantOutput(t, run(t, confined(t), nil, "python3", "-c", script), "False\n")
}

func TestMemoryAndDiskAreBounded(t *testing.T) {
	needs.Program(t, "python3")
	runner := confined(t)
	if got := run(t, runner, nil, "python3", "-c", fmt.Sprintf("bytes(%d)", memoryLimit)); !strings.Contains(got.Stderr, "MemoryError") {
		t.Errorf("got %+v, want a MemoryError", got)
	}
	if !runner.jail.sizesFolders {
		t.Skip("this bubblewrap cannot bound a folder")
	}
	sizes := "import shutil; print({shutil.disk_usage(d).total for d in ('.', '/tmp', '/dev/shm')})"
	wantOutput(t, run(t, runner, nil, "python3", "-c", sizes), fmt.Sprintf("{%d}\n", diskLimit))
}

func TestOutputKeepsItsStartAndEnd(t *testing.T) {
	got := run(t, unconfined(), nil, "sh", "-c", "echo first; yes 中文 | head -n 100000; echo last")
	if !got.Truncated || !strings.HasPrefix(got.Stdout, "first\n") || !strings.HasSuffix(got.Stdout, "last\n") || len(got.Stdout) > outputLimit+100 {
		t.Errorf("got %d bytes, truncated: %v", len(got.Stdout), got.Truncated)
	}
	for _, size := range []int{0, halfCapture + 1, 2 * halfCapture, 2*halfCapture + 1, 10 * halfCapture} {
		text := strings.Repeat("0123456", size)[:size]
		var whole, pieces capture
		fmt.Fprint(&whole, text)
		for i := 0; i < size; i += 1000 {
			fmt.Fprint(&pieces, text[i:min(i+1000, size)])
		}
		if whole.String() != pieces.String() || (whole.String() == text) != (size <= 2*halfCapture) {
			t.Errorf("%d bytes are kept wrongly", size)
		}
	}
}

func TestOutputIsMaskedBeforeItIsCut(t *testing.T) {
	key, password := "ghp_"+"Zq7Lm2Xv9Rt4Kp8Wn3Bd6Hs1Fy5Gc0JxQa4U", "Vb8Ct1Zr5LkQa4Ue7Io2"
	given := files{
		"long.txt": strings.Repeat(" ", halfOutput-20) + key + strings.Repeat(" ", outputLimit),
		".env":     "DB_PASSWORD=" + password + "\n",
	}
	runner := unconfined()
	for _, runner.RevealSecrets = range []bool{false, true} {
		got := run(t, runner, given, "sh", "-c", "cat long.txt; cut -d= -f2 .env")
		for _, part := range []string{key[:16], password} {
			if strings.Contains(got.Stdout, part) != runner.RevealSecrets {
				t.Errorf("with reveal %v, %s in %q", runner.RevealSecrets, part, strings.Fields(got.Stdout))
			}
		}
	}
}

func TestTheTimeLimitStopsAProgram(t *testing.T) {
	inBothModes(t, func(t *testing.T, runner *Runner) {
		slow := request(nil, "sh", "-c", "sleep 600 & sleep 600")
		slow.Timeout = 50 * time.Millisecond
		got, err := runner.Run(t.Context(), slow)
		if want := (rules.ProbeResult{ExitCode: process.ExitTimedOut, TimedOut: true}); err != nil || got != want {
			t.Errorf("got %+v, %v", got, err)
		}
		ctx, cancel := context.WithTimeout(t.Context(), 50*time.Millisecond)
		defer cancel()
		_, err = runner.Run(ctx, request(nil, "sleep", "600"))
		wantError(t, err, "context")
	})
}

func TestChildrenDieWithTheProgram(t *testing.T) {
	inBothModes(t, func(t *testing.T, runner *Runner) {
		// The child holds a pipe open, so the pipe's end is the child's. It lies in an installation, which the sandbox shows.
		prefix := t.TempDir()
		install(t, prefix, files{"conda-meta/a": "", "bin/spawn": "#!/bin/sh\nexec 4> \"${0%/*}/pipe\"; echo held >&4; sleep 3600 >&- 2>&- &"})
		if err := syscall.Mkfifo(prefix+"/bin/pipe", 0o600); err != nil {
			t.Fatal(err)
		}
		pipe, err := os.OpenFile(prefix+"/bin/pipe", os.O_RDONLY|syscall.O_NONBLOCK, 0)
		if err != nil {
			t.Fatal(err)
		}
		defer pipe.Close()
		wantOutput(t, run(t, runner, nil, prefix+"/bin/spawn"), "")
		_ = pipe.SetReadDeadline(time.Now().Add(time.Minute)) // not every system has deadlines on pipes
		if got, err := io.ReadAll(pipe); err != nil || string(got) != "held\n" {
			t.Errorf("got %q, %v", got, err)
		}
	})
}

func TestShimsAreResolved(t *testing.T) {
	const manager = "#!/bin/sh\n[ $1 = which ] && [ $2 = ruby ] && echo \"${PYENV_ROOT:-$HOME/tools}/versions/1/bin/$2\""
	for _, style := range []string{"pyenv", "asdf", "mise"} {
		t.Run(style, func(t *testing.T) {
			t.Setenv("PYENV_ROOT", "")
			home := fakeHome(t, files{
				"tools/bin/" + style: manager, "tools/shims/.keep": "",
				"tools/versions/1/bin/ruby": "#!/bin/sh\ncat \"${0%/*}/../lib/ruby/data\"", "tools/versions/1/lib/ruby/data": "mine",
			})
			tools := home + "/tools"
			for _, name := range []string{"ruby", "unselected"} {
				switch style {
				case "pyenv":
					install(t, tools, files{"shims/" + name: fmt.Sprintf("#!/bin/sh\nexport PYENV_ROOT=%q\nexec %q exec \"$program\" \"$@\"\n", tools, tools+"/bin/pyenv")})
				case "asdf":
					install(t, tools, files{"shims/" + name: "#!/bin/sh\nexec asdf exec \"" + name + "\" \"$@\"\n"})
				default:
					if err := os.Symlink("../bin/mise", tools+"/shims/"+name); err != nil {
						t.Fatal(err)
					}
				}
			}
			putOnPath(t, tools+"/shims:"+tools+"/bin")
			runner := confined(t)
			wantOutput(t, run(t, runner, nil, "ruby"), "mine")
			wantOutput(t, run(t, runner, nil, "sh", "-c", "true && ruby"), "mine")
			wantOutput(t, run(t, runner, files{"go.sh": "ruby"}, "sh", "./go.sh"), "mine")
			_, err := runner.Run(t.Context(), request(nil, "unselected"))
			wantError(t, err, "is a shim")
		})
	}
}

func TestLinksToAnInterpreterAreKept(t *testing.T) {
	const actual = ".local/share/uv/python/cpython-3.13.1"
	home := fakeHome(t, files{
		actual + "/bin/python3.13": "#!/bin/sh\ncat \"$(dirname \"$(readlink -f \"$0\")\")/../lib/python3.13/os.py\"", actual + "/lib/python3.13/os.py": "os",
		"project/.venv/pyvenv.cfg": "", "project/.venv/bin/activate": "",
	})
	alias := home + "/.local/share/uv/python/cpython-3.13"
	if err := errors.Join(os.Symlink(filepath.Join(home, actual), alias), os.Symlink(alias+"/bin/python3.13", home+"/project/.venv/bin/python"),
		os.Symlink("python", home+"/project/.venv/bin/python3"), os.Symlink("project", home+"/link")); err != nil {
		t.Fatal(err)
	}
	putOnPath(t, home+"/link/.venv/bin")
	wantOutput(t, run(t, confined(t), nil, "python3"), "os")
}

func TestVirtualEnvironments(t *testing.T) {
	needs.Program(t, "python3")
	for _, option := range []string{"--symlinks", "--copies"} {
		t.Run(option, func(t *testing.T) {
			project := subpath.Real(t.TempDir())
			needs.Met(t, exec.Command("python3", "-m", "venv", "--without-pip", option, project).Run())
			install(t, matching(project, "lib/python*/site-packages")[0], files{"mine.py": "def fail(): raise ValueError(7)"})
			install(t, project, files{".env": "secret", "bin/entry": "#!" + project + "/bin/python\nimport mine; print('entered')"})
			runner, err := New(t.Context(), Options{Project: project})
			needs.Met(t, err)
			wantOutput(t, run(t, runner, nil, "bin/python", "-c", "import mine, os, sys; print(os.path.exists(sys.argv[1]))", project+"/.env"), "False\n")
			wantOutput(t, run(t, runner, nil, "bin/entry"), "entered\n")

			putOnPath(t, project+"/bin")
			crash := files{"main.py": "import mine\nmine.fail()"}
			got := run(t, runner, crash, "python3", "main.py")
			if got.ExitCode != 1 || !strings.Contains(got.Stderr, `"<python3>/lib/`) || strings.Contains(got.Stderr, project) {
				t.Errorf("got %+v, want a traceback with no path of this machine", got)
			}
			if free := run(t, unconfined(), crash, "python3", "main.py"); free != got {
				t.Errorf("unconfined it gave %+v, and confined %+v", free, got)
			}
		})
	}
}

func TestPackagesInstalledForTheUser(t *testing.T) {
	needs.Program(t, "python3")
	base := t.TempDir()
	t.Setenv("PYTHONUSERBASE", base)
	folder, err := exec.Command("python3", "-m", "site", "--user-site").Output()
	if err != nil {
		t.Skip("this Python has no packages for the user")
	}
	install(t, strings.TrimSpace(string(folder)), files{"mine.py": "print('imported')"})
	wantOutput(t, run(t, confined(t), nil, "python3", "-c", "import mine"), "imported\n")
}

// A framework build of Python on macOS keeps them in ~/Library/Python/3.N/lib/python/site-packages.
func TestPythonIsAskedWhereTheUsersPackagesAre(t *testing.T) {
	bin, base := t.TempDir(), filepath.Join(t.TempDir(), "Library", "Python", "3.12")
	install(t, base, files{"lib/python/site-packages/mine.py": ""})
	install(t, bin, files{"python3": fmt.Sprintf("#!/bin/sh\n[ $# -gt 1 ] && printf '%%s\\n' %s %[1]s/lib/python/site-packages || ls $PYTHONUSERBASE/lib/python/*\n", base)})
	putOnPath(t, bin)
	wantOutput(t, run(t, unconfined(), nil, "python3", "main.py"), "mine.py\n")
}

func BenchmarkRun(b *testing.B) {
	runner := confined(b)
	for b.Loop() {
		run(b, runner, files{"a.txt": "a"}, "cat", "a.txt")
	}
}
