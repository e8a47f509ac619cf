package sandbox

import (
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/rescore/rescore/internal/subpath"
)

// maxLinks is how many links the kernel follows in one path.
const maxLinks = 40

// systemPaths are what every program sees of the host. /usr is not taken whole, as projects and homes can live in it.
var systemPaths = sync.OnceValue(func() []string {
	paths := []string{"/nix/store"}
	for _, prefix := range []string{"/", "/usr", "/usr/local"} {
		paths = append(paths, matching(prefix, "bin sbin lib lib32 lib64 libexec include share")...)
	}
	return append(paths, matching("/etc",
		"alternatives ld.so.cache ld.so.conf* ld-musl-* os-release mime.types protocols services fonts matplotlibrc "+
			"java* python3* perl R ssl/certs ssl/openssl.cnf crypto-policies")...)
})

// matching lists what exists in folder, of a space-separated list of patterns.
func matching(folder, patterns string) []string {
	return subpath.Glob(folder, strings.Fields(patterns)...)
}

// mountArguments makes the system and some tools readable in the sandbox under their own names, through the same links as on the host.
func mountArguments(tools []*tool) (args []string) {
	paths := slices.Clone(systemPaths())
	for _, tool := range tools {
		paths = append(paths, tool.needs...)
	}
	mounts := map[string]string{} // a link's target, or "" for a path to bind
	for _, path := range paths {
		if resolved, ok := trace(path, mounts); ok && !holdsHome(resolved) {
			mounts[resolved] = ""
		}
	}
	var bound []string
	for _, path := range slices.Sorted(maps.Keys(mounts)) {
		switch {
		case slices.ContainsFunc(bound, func(folder string) bool { return strings.HasPrefix(path, folder+"/") }):
		case mounts[path] != "":
			args = append(args, "--symlink", mounts[path], path)
		default:
			args = append(args, "--ro-bind", path, path)
			bound = append(bound, path)
		}
	}
	return args
}

// trace resolves an absolute path, and notes in links each link on the way.
func trace(path string, links map[string]string) (resolved string, exists bool) {
	resolved = "/"
	for rest, followed := path, 0; rest != ""; {
		var name string
		name, rest, _ = strings.Cut(rest, "/")
		next := filepath.Join(resolved, name)
		target, err := os.Readlink(next)
		if err != nil {
			resolved = next
			continue
		}
		if followed++; followed > maxLinks {
			return "", false
		}
		links[next] = target
		if filepath.IsAbs(target) {
			resolved = "/"
		}
		rest = target + "/" + rest
	}
	return resolved, present(resolved)
}

func present(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}

// holdsHome reports whether a real path is the user's home folder, or one above it.
func holdsHome(path string) bool {
	home, err := os.UserHomeDir()
	isAboveHome := err == nil && subpath.Within(subpath.Real(home), path)
	return isAboveHome || filepath.Dir(path) == path
}

func inSystem(path string) bool {
	return slices.ContainsFunc(systemPaths(), func(folder string) bool { return subpath.Within(path, folder) })
}
