package shell

import (
	"path"
	"slices"
	"strings"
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
	// launcher runs the command in its arguments.
	launcher
	// prints shows the content of the files that it names.
	prints
	// ownOutputFlag marks a program whose -o does not name a file to write.
	ownOutputFlag
)

type program struct {
	traits Trait
	// changes is nil for a program that only reads the files that it names.
	changes func(*Changes, invocation)
	// valueFlags are a launcher's flags that take the next word.
	valueFlags string
}

// programs is the one table of what is known of programs. Any other may change the files that it names.
// It is filled in init because some of its functions look other programs up.
var programs = map[string]program{}

func init() {
	for names, p := range map[string]program{
		"sudo doas":                       {traits: launcher, valueFlags: "-u -g -C"},
		"env":                             {traits: launcher, valueFlags: "-u -C"},
		"timeout gtimeout":                {traits: launcher, valueFlags: "-s -k --signal --kill-after"},
		"nice":                            {traits: launcher, valueFlags: "-n"},
		"xargs":                           {traits: launcher, valueFlags: "-I -n -P -L -d"},
		"npx bunx uvx":                    {traits: launcher, valueFlags: "-p --package --from --with --python"},
		"time nohup exec command stdbuf":  {traits: launcher},
		"uv poetry pipenv pdm pipx conda": {traits: Subcommands, valueFlags: "--with --python --project --directory -p -n"},

		"sh bash zsh dash ksh":                   {traits: Shell, changes: runsCode},
		"python node ruby php lua tsx Rscript":   {traits: Interpreter, changes: runsCode},
		"deno bun":                               {traits: Subcommands, changes: runsCode},
		"java":                                   {changes: runsCode},
		"perl":                                   {traits: Interpreter, changes: editsStream},
		"sed awk":                                {traits: Routine | prints, changes: editsStream},
		"yq":                                     {traits: ownOutputFlag, changes: editsStream},
		"cat head tail nl type":                  {traits: Routine | prints},
		"less more bat Get-Content gc":           {traits: prints},
		"grep egrep rg ls set tree":              {traits: Routine | ownOutputFlag},
		"ps ssh lsof":                            {traits: ownOutputFlag},
		"cd pushd popd pwd echo printf wc fd":    {traits: Routine},
		"sort uniq cut tr which file stat diff":  {traits: Routine},
		"du date mkdir chmod sleep true false":   {traits: Routine},
		"source read basename dirname exit":      {traits: Routine},
		"break continue apply_patch":             {traits: Routine},
		"test [":                                 {traits: Routine | ownOutputFlag},
		"cmp jq od xxd open realpath kill":       {},
		"sha256sum md5sum shasum":                {},
		"pytest mypy pylint flake8 yamllint":     {traits: ownOutputFlag},
		"shellcheck tsc gcc cc rustc javac":      {},
		"py_compile compileall json.tool":        {},
		"unittest doctest":                       {},
		"tee touch":                              {traits: Routine, changes: writesOperands},
		"Set-Content Add-Content Out-File":       {changes: writesPath},
		"cp mv":                                  {traits: Routine, changes: copies},
		"install ln rsync scp":                   {traits: ownOutputFlag, changes: copies},
		"rm":                                     {traits: Routine, changes: removes},
		"truncate shred":                         {changes: removes},
		"find":                                   {traits: Routine | ownOutputFlag, changes: finds},
		"dd":                                     {changes: copiesBlocks},
		"soffice libreoffice":                    {changes: converts},
		"curl":                                   {changes: curls},
		"wget":                                   {changes: wgets},
		"tar unzip 7z unrar gunzip unxz bunzip2": {traits: ownOutputFlag, changes: unpacks},
		"patch":                                  {changes: changesEverything},
		"git":                                    {traits: Subcommands | ownOutputFlag, changes: changesWorkTree},
		"gh":                                     {traits: Subcommands, changes: changesWorkTree},
		"black isort":                            {changes: formats},
		"ruff eslint prettier gofmt mix":         {changes: formatsOnRequest},
		"go cargo npm pnpm yarn make dotnet":     {traits: Subcommands, changes: formatsOnRequest},
		"pip apt apt-get brew mvn gradle":        {traits: Subcommands | ownOutputFlag},
		"docker kubectl helm terraform":          {traits: Subcommands | ownOutputFlag, changes: mayChangeOperands},
		"aws gcloud az":                          {traits: Subcommands | ownOutputFlag, changes: mayChangeOperands},
	} {
		for name := range strings.FieldsSeq(names) {
			programs[name] = p
		}
	}
}

// Is reports whether a program has any of the traits.
func Is(name string, traits Trait) bool { return programs[name].traits&traits != 0 }

// Program returns the name of what a command runs, without its folder or version, and its arguments. It looks past
// launchers such as sudo and `timeout 60`.
func (c Command) Program() (name string, args []string) {
	name, words := c.pastLaunchers()
	return name, words[min(1, len(words)):]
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

// Launched returns the command's words from the program that it really runs.
func (c Command) Launched() []string {
	_, words := c.pastLaunchers()
	return words
}

func (c Command) pastLaunchers() (name string, words []string) {
	for words = c.Words; len(words) > 0; {
		name = programName(words[0])
		p := programs[name]
		switch {
		case words[0] == "command" && hasAny(words[:min(len(words), 2)], "-v", "-V"):
			return "", nil // It only looks a program up.
		case p.traits&launcher != 0:
			words = words[1:]
		case p.valueFlags != "" && len(words) > 1 && words[1] == "run":
			words = words[2:]
		default:
			return name, words
		}
		for len(words) > 0 && (words[0] == "" || words[0][0] == '-' || words[0][0]-'0' <= 9 || strings.Contains(words[0], "=")) {
			if slices.Contains(strings.Fields(p.valueFlags), words[0]) && len(words) > 1 {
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
	return Is(name, prints) && !editsInPlace(args) && !slices.ContainsFunc(c.Outputs, func(o Output) bool { return o.isStdout })
}
