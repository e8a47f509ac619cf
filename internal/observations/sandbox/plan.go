package sandbox

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"unicode"

	"github.com/rescore/rescore/rules"
)

// errNotProduced is the code's own failure: the probe runs a file that the run should have made.
var errNotProduced = errors.New("the run produced no such file")

// companions are the programs that a command line or a shell script gets in the user's own version just by naming them.
// The list is closed because scripts are untrusted: naming a private tool must not reveal it.
var companions = []string{"python3", "python", "pytest", "node", "deno", "bun", "ruby", "go", "java", "Rscript"}

// plan is a command line, with the host's programs that it needs.
type plan struct {
	args  []string
	tools []*tool
	// absent holds, by name, why a companion is not among tools.
	absent map[string]error
}

func (r *Runner) plan(ctx context.Context, request *rules.ProbeRequest) (*plan, error) {
	args, script, err := r.commandLine(request)
	if err != nil {
		return nil, err
	}
	program, err := r.find(ctx, args[0])
	if err != nil {
		return nil, err
	}
	p := &plan{args: append([]string{program.path}, args[1:]...), tools: []*tool{program}, absent: map[string]error{}}
	if line := interpreterLine(opening(program.path)); line != nil {
		interpreter, err := r.find(ctx, line[0])
		if err != nil {
			return nil, fmt.Errorf("%s: %w", program.path, err)
		}
		p.tools = append(p.tools, interpreter)
	}
	texts := append([]string{script}, args[1:]...)
	named := words(texts...)
	for name, content := range request.Files {
		if strings.HasSuffix(name, ".sh") && named[path.Base(name)] {
			texts = append(texts, content)
		}
	}
	named = words(texts...)
	for _, name := range companions {
		if !named[name] {
			continue
		}
		if companion, err := r.find(ctx, name); err != nil {
			p.absent[name] = err
		} else {
			p.tools = append(p.tools, companion)
		}
	}
	return p, ctx.Err()
}

// commandLine returns arguments that start with a program of the host.
// Where the request runs one of its own files, that is the file's interpreter, and script is the file's text.
func (r *Runner) commandLine(request *rules.ProbeRequest) (args []string, script string, err error) {
	if len(request.Args) == 0 {
		return nil, "", errors.New("the probe names no program to run")
	}
	name := filepath.ToSlash(request.Args[0])
	if !strings.Contains(name, "/") || filepath.IsAbs(request.Args[0]) {
		return request.Args, "", nil
	}
	if script, ok := request.Files[path.Clean(name)]; ok {
		interpreter := interpreterLine(script)
		if interpreter == nil {
			interpreter = []string{"sh"}
		}
		return slices.Concat(interpreter, request.Args), script, nil
	}
	program := filepath.Join(r.Project, name)
	switch folder := path.Base(path.Dir(name)); {
	case inVirtualEnvironment(program), folder == ".bin":
		return append([]string{program}, request.Args[1:]...), "", nil
	case strings.HasPrefix(name, "~"), strings.Contains(name, "venv"), present(program):
		return nil, "", fmt.Errorf("%q is neither one of the probe's files nor in a virtual environment beside the suite; "+
			"add it to the probe's `copy`, or put it on the PATH and give its name alone", name)
	}
	return nil, "", errNotProduced
}

// interpreterLine returns the words of a script's #! line, without a leading env, or nil.
func interpreterLine(script string) []string {
	line, ok := strings.CutPrefix(script, "#!")
	line, _, _ = strings.Cut(line, "\n")
	fields := strings.Fields(line)
	if !ok || len(fields) == 0 {
		return nil
	}
	if path.Base(fields[0]) == "env" {
		rest := fields[1:]
		if len(rest) > 0 && rest[0] == "-S" {
			rest = rest[1:]
		}
		if len(rest) > 0 && !strings.Contains(rest[0], "=") && !strings.HasPrefix(rest[0], "-") {
			return rest
		}
	}
	return fields
}

func words(texts ...string) map[string]bool {
	separates := func(r rune) bool { return unicode.IsSpace(r) || strings.ContainsRune("/:;&|()<>=`'\"{}", r) }
	found := map[string]bool{}
	for _, text := range texts {
		for word := range strings.FieldsFuncSeq(text, separates) {
			found[word] = true
		}
	}
	return found
}

// environment is the whole of the program's. Its tools come first on the search path, then basePath.
func (p *plan) environment(home, basePath string) []string {
	variables := []string{
		"HOME=" + home, "TMPDIR=" + home, "USER=probe", "LANG=C.UTF-8", "TZ=UTC", "TERM=dumb", "NO_COLOR=1",
		"PYTHONHASHSEED=0", "PYTHONUTF8=1", "PYTHONUNBUFFERED=1", "PYTHONDONTWRITEBYTECODE=1", "MPLBACKEND=Agg", "GOTOOLCHAIN=local",
		// Numeric libraries reserve memory for each core, and their sums depend on how many there are.
		"OMP_NUM_THREADS=1", "OPENBLAS_NUM_THREADS=1", "MKL_NUM_THREADS=1",
	}
	if runtime.GOOS == "windows" {
		variables = append(variables, "USERPROFILE="+home, "TEMP="+home, "TMP="+home, "PATHEXT="+os.Getenv("PATHEXT"))
	}
	var folders []string
	for _, tool := range p.tools {
		if folder := filepath.Dir(tool.path); !slices.Contains(folders, folder) && !slices.Contains(filepath.SplitList(systemPath), folder) {
			folders = append(folders, folder)
		}
		if tool.userBase != "" {
			variables = append(variables, "PYTHONUSERBASE="+tool.userBase)
		}
	}
	return append(variables, "PATH="+strings.Join(append(folders, basePath), string(filepath.ListSeparator)))
}

// excuse returns an error where a program plainly failed because of rescore's set-up, and not because of its own code.
func (p *plan) excuse(result rules.ProbeResult) error {
	if result.ExitCode == 0 {
		return nil
	}
	for _, name := range companions {
		if err := p.absent[name]; err != nil && result.ExitCode == exitNotFound && words(result.Stderr)[name] {
			return err
		}
	}
	for _, sign := range []string{p.args[0] + ": error while loading shared libraries", "Could not find platform independent libraries", "Python path configuration:"} {
		if strings.HasPrefix(result.Stderr, sign) {
			complaint, _, _ := strings.Cut(result.Stderr, "\n")
			return fmt.Errorf("%s cannot start, as a part of its installation is missing or hidden by the sandbox: %s", p.args[0], complaint)
		}
	}
	return nil
}
