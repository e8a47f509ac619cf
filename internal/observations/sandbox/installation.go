package sandbox

import (
	"context"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"github.com/rescore/rescore/internal/lazy"
	"github.com/rescore/rescore/internal/subpath"
)

// layouts recognise the folder above a program's bin as an installation, and name the parts of it that the program needs.
// The rest stays hidden: a virtual environment may share its folder with a project, and conda's holds its settings.
var layouts = []struct{ markers, parts string }{
	{"pyvenv.cfg", "pyvenv.cfg bin lib lib64 include share"},
	{"conda-meta", "bin lib lib64 libexec include share ssl fonts *-conda-linux-*"},
	{"lib/python*/os.py lib/pypy*/os.py lib/node_modules include/node lib/ruby lib/rustlib lib/perl5 lib/R", "bin lib lib64 libexec include share"},
	{"pkg/tool", "bin lib pkg src go.env VERSION"},
	{"lib/modules", "bin lib conf release"},
	{"Cellar", "bin lib opt share Cellar"},
}

// sharedParts is all that is taken from a folder that installations share with the user's own files, such as ~/.local.
const sharedParts = "pyvenv.cfg lib/python* lib/libpython* lib64/python* lib/node_modules lib/ruby"

// tool is a program of the host, with what it needs from outside the system's folders.
type tool struct {
	path string
	// needs are the files and folders to show in the sandbox, and prefixes the installations they belong to.
	needs, prefixes []string
	// userBase is where `pip install --user` put packages that this tool would see.
	userBase string
	// seesSystemPackages is set for a virtual environment that does not hide the packages outside it.
	seesSystemPackages bool
}

func newTool(ctx context.Context, path string) *tool {
	t := &tool{path: path}
	t.addProgram(path)
	isolated := inVirtualEnvironment(path) && !t.seesSystemPackages
	if isPython().MatchString(filepath.Base(path)) && !isolated {
		t.addUserPackages(ctx)
	}
	return t
}

var isPython = lazy.Regexp(`(?i)^(python|pypy)[\d.]*t?(\.exe)?$`)

func inVirtualEnvironment(program string) bool {
	return present(filepath.Join(program, "..", "..", "pyvenv.cfg"))
}

// addProgram takes in a program and each link on the way to it, since each may lie in an installation of its own.
func (t *tool) addProgram(path string) {
	if slices.Contains(t.needs, path) {
		return
	}
	t.needs = append(t.needs, path)
	folder := subpath.Real(filepath.Dir(path))
	if project, _, ok := strings.Cut(folder, "/node_modules/"); ok {
		t.needs = append(t.needs, project+"/node_modules")
		t.prefixes = append(t.prefixes, project)
	} else {
		t.addInstallation(folder)
	}
	if target, err := os.Readlink(path); err == nil {
		if !filepath.IsAbs(target) {
			target = filepath.Join(folder, target)
		}
		t.addProgram(target)
	}
}

func (t *tool) addInstallation(bin string) {
	prefix := filepath.Dir(bin)
	isSystems := inSystem(bin) && !present(filepath.Join(prefix, "pyvenv.cfg"))
	if isSystems || slices.Contains(t.prefixes, prefix) {
		return
	}
	for _, layout := range layouts {
		if len(matching(prefix, layout.markers)) == 0 {
			continue
		}
		parts := layout.parts
		if holdsHome(prefix) || filepath.Base(prefix) == ".local" {
			parts = sharedParts
		}
		t.needs = append(t.needs, matching(prefix, parts)...)
		t.prefixes = append(t.prefixes, prefix)
		t.addBasePython(prefix)
		return
	}
}

// addBasePython takes in the Python that a virtual environment was made from. One made with --copies has no link to it.
func (t *tool) addBasePython(prefix string) {
	settings, err := os.ReadFile(filepath.Join(prefix, "pyvenv.cfg"))
	if err != nil {
		return
	}
	for line := range strings.Lines(string(settings)) {
		key, value, _ := strings.Cut(line, "=")
		switch key, value = strings.TrimSpace(key), strings.TrimSpace(value); {
		case key == "home":
			for _, python := range matching(value, "python3 python") {
				t.addProgram(python)
			}
		case key == "include-system-site-packages" && value == "true":
			t.seesSystemPackages = true
		}
	}
	for _, python := range matching(prefix, "bin/python") {
		t.addProgram(python)
	}
}

// addUserPackages asks Python where they are, since that differs between systems and builds. One that cannot say has none.
func (t *tool) addUserPackages(ctx context.Context) {
	command := exec.CommandContext(ctx, t.path, "-c", "import site; print(site.getuserbase()); print(site.getusersitepackages())")
	command.Env = append(os.Environ(), "PYTHONUTF8=1")
	output, _ := command.Output()
	base, packages, _ := strings.Cut(strings.ReplaceAll(strings.TrimSpace(string(output)), "\r\n", "\n"), "\n")
	if present(packages) {
		t.needs, t.prefixes, t.userBase = append(t.needs, packages), append(t.prefixes, base), base
	}
}
