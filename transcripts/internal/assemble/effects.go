package assemble

import (
	"path"
	"slices"
	"strings"

	"github.com/rescore/rescore/internal/shell"
	"github.com/rescore/rescore/transcripts"
)

// setEffects replays the calls to find the skills that they loaded and the files that they left.
func (b *Builder) setEffects(run *transcripts.Run) {
	skills := skillSet{}
	disk := disk{dir: shell.Slashed(run.Dir), spend: rebuildBudget, visits: maxVisits, files: map[string]*file{}}
	showsSubagents := slices.ContainsFunc(run.Calls.Value, func(c transcripts.Call) bool { return c.Subagent })
	made := 0
	for _, e := range b.events {
		if e.kind == skillEvent {
			skills.note(e.text, true)
		}
		if e.kind != callEvent {
			continue
		}
		c := e.call
		made++
		if !c.Failed {
			disk.patch(c, c.Dir, c.patch)
		}
		switch {
		case c.line != "":
			line, err := disk.runLine(c)
			if c.line == c.Command {
				shell.Remember(&run.Calls.Value[made-1], line)
			}
			skills.addLine(c, line, err)
		case c.Kind == transcripts.KindSkill:
			skills.addLoaded(c, c.skill)
		case c.Kind == transcripts.KindRead:
			skills.addLoaded(c, skillAt(c.Path))
		case c.Kind == transcripts.KindWrite || c.Kind == transcripts.KindEdit:
			if !c.Failed && c.patch == nil {
				disk.change(c)
			}
		case c.Kind == transcripts.KindAgent && !showsSubagents: // One that failed may have worked first.
			disk.doubt(c.Name, shell.Unknown{})
		case c.Explained:
		case c.Kind == transcripts.KindShell || c.Kind == transcripts.KindOther:
			disk.doubtTool(c)
		}
		if c.isScript && !c.Explained {
			disk.doubt(c.Name, shell.Unknown{})
		}
	}
	if len(skills.names) == len(skills.loaded) {
		run.Skills = transcripts.Known(skills.names)
	} else {
		run.Skills = transcripts.Maybe[[]string]{}
	}
	if disk.visits >= 0 {
		run.Files, run.Unlisted = transcripts.Known(disk.list()), disk.unlisted
	}
}

const skillFile = "SKILL.md"

// skillAt returns the name of the skill whose instructions are at this path, if any are.
func skillAt(file string) string {
	dir, found := strings.CutSuffix(shell.Slashed(file), "/"+skillFile)
	if name := path.Base(dir); found && !strings.ContainsAny(name, "*?$") && strings.Trim(name, "./~") != "" {
		return name
	}
	return ""
}

type skillSet struct {
	names []string
	// loaded is false for a skill that may or may not have loaded, such as one whose only call was never answered.
	loaded map[string]bool
}

func (s *skillSet) addLoaded(c *Call, name string) {
	if !c.Failed {
		s.note(name, c.Answered)
	}
}

// addLine notes the skills whose files a shell line prints.
func (s *skillSet) addLine(c *Call, line shell.Line, err error) {
	for _, command := range line.Commands {
		for _, word := range command.Words {
			if strings.HasSuffix(word, skillFile) && command.Prints() {
				s.addPrinted(c, skillAt(shell.Resolve(command.Dir, word)), word, len(line.Commands) == 1)
			}
		}
	}
	if err != nil {
		s.addUnread(c)
	}
}

// addPrinted notes a skill whose file a shell command prints. The exit status belongs to the whole command line, so
// where that holds several commands, only the output can tell whether this one worked.
func (s *skillSet) addPrinted(c *Call, name, file string, alone bool) {
	if name == "" || alone || !c.Answered || s.loaded[name] {
		s.addLoaded(c, name)
		return
	}
	output := c.Output.String()
	switch {
	case strings.Contains(output, "\nname: "+name+"\n"):
		s.note(name, true)
	case strings.Contains(output, file+": No such file"), strings.Contains(output, file+"' for reading"):
	case !c.Failed:
		s.note(name, true)
	case strings.Contains(output, "\n"):
		s.note(name, false)
	}
}

// addUnread notes the skills that a line names where it does not parse, as PowerShell may not.
func (s *skillSet) addUnread(c *Call) {
	for word := range strings.FieldsFuncSeq(c.Command, func(r rune) bool { return strings.ContainsRune(" \n\"'();", r) }) {
		if name := skillAt(word); name != "" && strings.Contains(c.Output.String(), "name: "+name) {
			s.note(name, true)
		} else if !c.Failed {
			s.note(name, false)
		}
	}
}

func (s *skillSet) note(name string, loaded bool) {
	name = strings.TrimPrefix(strings.TrimSpace(name[strings.LastIndexByte(name, ':')+1:]), "/")
	if name == "" || s.loaded[name] {
		return
	}
	if s.loaded == nil {
		s.loaded = map[string]bool{}
	}
	if s.loaded[name] = loaded; loaded {
		s.names = append(s.names, name)
	}
}
