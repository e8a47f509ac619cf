package sandbox

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"

	"github.com/rescore/rescore/internal/subpath"
)

// find finds a program as the user's shell would.
func (r *Runner) find(ctx context.Context, name string) (*tool, error) {
	lookup, _ := r.tools.LoadOrStore(name, sync.OnceValues(func() (*tool, error) {
		path, err := exec.LookPath(name)
		if err != nil {
			return nil, fmt.Errorf("cannot run %q: %w; install it, or activate the environment that has it", name, errors.Unwrap(err))
		}
		if path, err = unshim(ctx, path); err != nil {
			return nil, err
		}
		return newTool(ctx, path), nil
	}))
	return lookup.(func() (*tool, error))()
}

// unshim asks a version manager which program its shim stands for. The shim itself would need the user's home and environment.
func unshim(ctx context.Context, path string) (string, error) {
	manager, settings := shimManager(path)
	if manager == "" {
		return path, nil
	}
	command := exec.CommandContext(ctx, manager, "which", filepath.Base(path))
	command.Env = append(os.Environ(), settings...)
	var complaint strings.Builder
	command.Stderr = &complaint
	output, err := command.Output()
	program := strings.TrimSpace(string(output))
	if err != nil || !filepath.IsAbs(program) || !present(program) {
		return "", fmt.Errorf("%s is a shim, and `%s which %s` names no program for it; select a version that has one\n%s",
			path, filepath.Base(manager), filepath.Base(path), strings.TrimSpace(complaint.String()))
	}
	return program, nil
}

// shimManager returns the version manager behind a shim, if path is one, and the variables that the shim sets for it.
func shimManager(path string) (manager string, settings []string) {
	target := subpath.Real(path)
	name := filepath.Base(target)
	isManager := name == "mise" || name == "rustup" || name == "volta-shim"
	if isManager && name != filepath.Base(path) {
		return strings.TrimSuffix(target, "-shim"), nil
	}
	if filepath.Base(filepath.Dir(path)) != "shims" {
		return "", nil
	}
	// pyenv, its relatives and asdf write scripts that end in: exec MANAGER exec PROGRAM "$@"
	for line := range strings.Lines(opening(path)) {
		line = strings.ReplaceAll(strings.TrimSpace(line), `"`, "")
		if setting, ok := strings.CutPrefix(line, "export "); ok && strings.Contains(setting, "_ROOT=") {
			settings = append(settings, setting)
		}
		if call, ok := strings.CutPrefix(line, "exec "); ok {
			if manager, _, ok := strings.Cut(call, " exec "); ok {
				return manager, settings
			}
		}
	}
	return "", nil
}

// opening returns the start of a file, or nothing if it cannot be read.
func opening(path string) string {
	file, err := os.Open(path)
	if err != nil {
		return ""
	}
	defer file.Close()
	start, _ := io.ReadAll(io.LimitReader(file, 4096))
	return string(start)
}
