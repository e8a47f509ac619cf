package main

import (
	"errors"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"
)

var update = flag.Bool("update", false, "rewrite the output that the scripts expect")

func TestMain(m *testing.M) {
	testscript.Main(m, map[string]func(){"rescore": main, "claude": passEverything})
}

// passEverything stands in for the model that a judge asks.
func passEverything() { fmt.Println(`{"reason": "It holds.", "score": 1}`) }

func TestScripts(t *testing.T) {
	testscript.Run(t, testscript.Params{
		Dir: "testdata", UpdateScripts: *update, RequireExplicitExec: true,
		Cmds:      map[string]func(*testscript.TestScript, bool, []string){"exits": exits, "chat": chat},
		Condition: hasTools,
	})
}

// hasTools is the condition [tools]. Without them a script skips, unless RESCORE_TEST_TOOLS=required.
func hasTools(condition string) (bool, error) {
	if condition != "tools" {
		return false, fmt.Errorf("unknown condition %s", condition)
	}
	err := errors.Join(exec.Command("bwrap", "--unshare-all", "--ro-bind", "/", "/", "true").Run(), exec.Command("python3", "-V").Run())
	if os.Getenv("RESCORE_TEST_TOOLS") == "required" {
		return true, err
	}
	return err == nil, nil
}

// exits N COMMAND... runs a command, and requires that exit status.
func exits(ts *testscript.TestScript, _ bool, args []string) {
	got := 0
	if err := ts.Exec(args[1], args[2:]...); err != nil {
		exit, ok := errors.AsType[*exec.ExitError](err)
		if !ok {
			ts.Fatalf("%v", err)
		}
		got = exit.ExitCode()
	}
	if strconv.Itoa(got) != args[0] {
		ts.Fatalf("exit status %d, want %s", got, args[0])
	}
}

// chat FILE PROMPT REPLY writes a synthetic recording of one turn. In the reply, \n is a line break.
func chat(ts *testscript.TestScript, _ bool, args []string) {
	path := ts.MkAbs(args[0])
	ts.Check(os.MkdirAll(filepath.Dir(path), 0o777))
	recording := fmt.Sprintf(`{"messages":[{"role":"user","content":"%s"},{"role":"assistant","content":"%s"}]}`, args[1], args[2])
	ts.Check(os.WriteFile(path, []byte(recording), 0o666))
}
