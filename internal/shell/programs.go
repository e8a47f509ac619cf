package shell

import (
	"path"
	"strings"
	"sync"

	"github.com/rescore/rescore/internal/lazy"
)

// Trait is something that is known of a program.
type Trait uint

// The traits.
const (
	Shell Trait = 1 << iota
	Interpreter
	// Routine is a step that any task has, such as looking around or moving files.
	Routine
	// Subcommands marks a program whose first argument says what it does.
	Subcommands
	// launcher runs the command in its arguments, and runner the one that follows its subcommand `run`.
	launcher
	runner
	// prints shows the content of the files that it names.
	prints
	// complains says so when it fails. See [Complains].
	complains
	// reads changes no file, unless its other entries say so. The by-products of tests and builds do not count.
	reads
	// bulk rewrites files that it does not name, and removes may delete files, wherever either does more than read.
	bulk
	removes
)

type program struct {
	traits Trait
	// queries are the subcommands with which it only reads. "." stands for none at all, and a/b for the two words.
	queries string
	// writeFlags make it do more than read.
	writeFlags string
	// onlyReads is a further test of the arguments.
	onlyReads func(args []string) bool
	// manifests are the files that it may rewrite without naming them.
	manifests string
	// valueFlags take the next word, and come before the subcommand or the command that is launched.
	valueFlags string
}

const (
	outputFlags  = "-o --out"
	rewriteFlags = "--fix --write --update --snapshot-update --apply"
	runnerFlags  = rewriteFlags + " --out --junit --html --report --cov-report --log-file --basetemp"
)

// programs is the one table of what is understood. After any other program, the list of files is partial.
var programs = sync.OnceValue(func() map[string]program {
	table := map[string]program{}
	for names, p := range map[string]program{
		"sudo doas":                              {traits: launcher, valueFlags: "-u -g -C -D"},
		"env":                                    {traits: launcher, valueFlags: "-u -C"},
		"timeout gtimeout":                       {traits: launcher, valueFlags: "-s -k --signal --kill-after"},
		"nice":                                   {traits: launcher, valueFlags: "-n"},
		"xargs":                                  {traits: launcher, valueFlags: "-I -n -P -L -d"},
		"npx bunx uvx":                           {traits: launcher, valueFlags: "-p --package --from --with --python"},
		"time nohup exec command builtin stdbuf": {traits: launcher},
		"uv poetry pipenv pdm pipx conda": {
			traits: Subcommands | runner, valueFlags: "--with --python --project --directory -p -n", manifests: "pyproject.toml Pipfile *.lock",
		},

		"sh bash zsh dash ksh":                      {traits: Shell},
		"python node ruby php lua tsx Rscript perl": {traits: Interpreter},

		// Looking around.
		"cat":                                    {traits: Routine | reads | prints | complains},
		"head tail nl type":                      {traits: Routine | reads | prints},
		"more bat Get-Content gc":                {traits: reads | prints},
		"cd echo printf mkdir chmod":             {traits: Routine | reads | complains},
		"grep egrep fgrep ls set pushd popd pwd": {traits: Routine | reads},
		"wc cut tr which file stat diff du date": {traits: Routine | reads},
		"sleep true false read basename dirname": {traits: Routine | reads},
		"exit break continue test [ :":           {traits: Routine | reads},
		"ps pgrep lsof kill pkill wait return":   {traits: reads},
		"cmp comm jq od hexdump strings tac rev": {traits: reads},
		"realpath readlink df free uname whoami": {traits: reads},
		"id hostname nproc printenv seq expr bc": {traits: reads},
		"paste column fold unset shift whereis":  {traits: reads},
		"sha256sum sha1sum md5sum shasum zcat":   {traits: reads},
		"pdfinfo pdffonts zipinfo open":          {traits: reads},
		"Get-ChildItem Select-String Test-Path":  {traits: reads},
		"Select-Object Get-Location":             {traits: reads},
		"rg":                                     {traits: Routine | reads, writeFlags: "--pre"},
		"fd":                                     {traits: Routine | reads | bulk, writeFlags: "-x -X --exec"},
		"sort tree":                              {traits: Routine | reads, writeFlags: outputFlags},
		"less":                                   {traits: reads | prints, writeFlags: "-o -O --log"},
		"base64 iconv":                           {traits: reads, writeFlags: outputFlags},
		"yq":                                     {traits: reads, writeFlags: "-i -s --in --split"},
		"uniq":                                   {traits: Routine | reads, onlyReads: namesNoOutput},
		"xxd json.tool":                          {traits: reads, onlyReads: namesNoOutput},
		"pdftotext":                              {traits: reads, onlyReads: endsInDash},
		"source .":                               {traits: Routine | reads, onlyReads: activates},
		"sed":                                    {traits: Routine | reads | prints, writeFlags: "-i -I -f --i --f --e", onlyReads: sedOnlyPrints},
		"awk":                                    {traits: Routine | reads | prints, writeFlags: "-i -f --i --f", onlyReads: awkOnlyPrints},
		"find":                                   {traits: Routine | reads | bulk | removes, writeFlags: "-delete -fprint -fls"},
		"curl":                                   {traits: reads, writeFlags: "-o -O -D -c -K --out --remote --dump --cookie-jar --trace --config --stderr --etag"},
		"unzip":                                  {traits: reads | bulk, onlyReads: listsZip},
		"tar":                                    {traits: reads | bulk, onlyReads: listsTar},
		"gh":                                     {traits: Subcommands | reads, queries: "api search */view */list */diff */status */checks"},
		"docker kubectl helm":                    {traits: Subcommands | reads, queries: "ps images logs inspect get describe list status version"},
		"git": {
			traits: Subcommands | reads | bulk, valueFlags: "-C -c", writeFlags: "--output",
			queries: "status diff log show blame grep ls-files ls-tree ls-remote rev-parse rev-list cat-file describe shortlog reflog " +
				"merge-base check-ignore show-ref for-each-ref stash/list worktree/list config/--get config/--list branch tag remote add commit fetch push",
		},

		// Tests and builds.
		"pytest unittest doctest py_compile compileall": {traits: reads, writeFlags: runnerFlags},
		"mypy pyright pylint flake8 yamllint":           {traits: reads, writeFlags: runnerFlags},
		"shellcheck rspec phpunit javac":                {traits: reads, writeFlags: runnerFlags},
		"jest vitest mocha eslint":                      {traits: reads, writeFlags: runnerFlags + " -u -o --init"},
		"tsc gcc g++ cc clang rustc":                    {traits: reads, writeFlags: outputFlags + " --init"},
		"ruff":                                          {traits: reads | bulk, queries: "check", writeFlags: runnerFlags + " -o --add-noqa"},
		"black isort prettier gofmt rustfmt":            {traits: reads | bulk, writeFlags: "-w --write", onlyReads: onlyChecks},
		"pip":                                           {traits: Subcommands | reads, queries: "list show freeze check install", writeFlags: "-t --target --prefix --root --report --log"},
		"make":                                          {traits: Subcommands | reads, queries: ". all build test tests check", valueFlags: "-C -f", onlyReads: hasOneTarget},
		"mvn mvnw gradle gradlew dotnet swift mix":      {traits: Subcommands | reads, queries: "test build compile check verify", writeFlags: outputFlags, onlyReads: hasOneTarget},
		"go": {
			traits: Subcommands | reads, queries: "test build vet list doc version", manifests: "go.mod go.sum",
			writeFlags: "-o= -coverprofile -cpuprofile -memprofile -update", onlyReads: func(args []string) bool { return !hasAny(args, "-o") },
		},
		"cargo": {traits: Subcommands | reads, queries: "test build check clippy tree metadata", writeFlags: runnerFlags, manifests: "Cargo.*"},
		"npm pnpm yarn bun deno": {
			traits: Subcommands | reads, queries: "test build typecheck run/test run/build run/typecheck ls list view outdated", valueFlags: "--prefix -C --filter",
			writeFlags: runnerFlags + " -u", manifests: "package.json *lock*",
		},

		// Effects that are exact in their plain forms. See [Command.Changes].
		"tee touch cp": {traits: Routine | complains},
		"mv rm":        {traits: Routine | complains | removes},
		"apply_patch":  {traits: Routine},

		// Not understood, and known to reach further than most.
		"patch 7z unrar rsync pre-commit":             {traits: bulk},
		"unlink shred trash gzip bzip2 xz rename del": {traits: removes},
		"Remove-Item Move-Item":                       {traits: removes},
		"apt apt-get brew terraform aws gcloud az":    {traits: Subcommands},
	} {
		for name := range strings.FieldsSeq(names) {
			table[name] = p
		}
	}
	return table
})

// Is reports whether a program has any of the traits.
func Is(name string, traits Trait) bool { return programs()[name].traits&traits != 0 }

// Program returns the name of what a command runs, without its folder or version, and its arguments. It looks past
// launchers such as sudo and `timeout 60`.
func (c Command) Program() (name string, args []string) {
	return c.name, c.Words[min(len(c.launchers)+1, len(c.Words)):]
}

// Launched returns the command's words from the program that it really runs.
func (c Command) Launched() []string { return c.Words[len(c.launchers):] }

// running returns the command with these words in the place of its own.
func (c Command) running(words ...string) Command {
	name, launched := pastLaunchers(words)
	c.Words, c.name, c.launchers = words, name, words[:len(words)-len(launched)]
	return c
}

func programName(word string) string {
	name := strings.TrimSuffix(path.Base(Slashed(word)), ".exe")
	for _, versioned := range [...]string{"python", "pip"} {
		if version, ok := strings.CutPrefix(name, versioned); ok && strings.Trim(version, "0123456789.") == "" {
			return versioned
		}
	}
	return name
}

// launcherOption matches a flag, a duration or a variable's value. A flag with a space holds a command, as in `env -S`.
var launcherOption = lazy.Regexp(`^(-\S*$|[\d.]+[smhd]?$|\w+=)`)

func pastLaunchers(words []string) (name string, launched []string) {
	for len(words) > 0 {
		name = programName(words[0])
		p := programs()[name]
		switch {
		case words[0] == "command" && hasAny(words[:min(len(words), 2)], "-v", "-V"):
			return "", nil // It only looks a program up.
		case p.traits&launcher != 0:
			words = words[1:]
		case p.traits&runner != 0 && len(words) > 1 && words[1] == "run":
			words = words[2:]
		default:
			return name, words
		}
		for len(words) > 0 && launcherOption().MatchString(words[0]) {
			if isAmong(words[0], p.valueFlags) && len(words) > 1 {
				words = words[1:]
			}
			words = words[1:]
		}
	}
	return "", nil
}

// Prints reports whether the command shows the content of the files that it names.
func (c Command) Prints() bool {
	name, args := c.Program()
	return Is(name, prints) && !hasFlag(args, programs()[name].writeFlags) && c.stdout == 0
}
