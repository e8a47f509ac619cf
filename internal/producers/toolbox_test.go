//go:build producers

package producers

import (
	"fmt"
	"slices"

	"github.com/rescore/rescore/transcripts"
)

// toolbox writes the common scripts in one agent's tools. The Args of each tool are a format for its values.
type toolbox struct{ shell, read, write, edit, skill, agent call }

func (c call) with(kind transcripts.Kind, values ...any) call {
	c.Kind, c.Args = kind, fmt.Sprintf(c.Args, values...)
	return c
}

func (c call) failing() call {
	c.Fails, c.Skill, c.File = true, "", ""
	return c
}

func (b toolbox) run(command string) call { return b.shell.with(transcripts.KindShell, command) }

func (b toolbox) view(file string) call {
	return b.read.with(transcripts.KindRead, projectDir+"/"+file)
}

func (b toolbox) create(file, text string) call {
	c := b.write.with(transcripts.KindWrite, projectDir+"/"+file, text)
	c.File, c.Text = file, text
	return c
}

// replace changes the whole of a file that holds one line.
func (b toolbox) replace(file, before, after string) call {
	c := b.edit.with(transcripts.KindEdit, projectDir+"/"+file, before, after)
	c.File, c.Text = file, after+"\n"
	return c
}

func (b toolbox) load(skill string) call {
	c := b.skill.with(transcripts.KindSkill, skill)
	c.Skill = skill
	return c
}

// work loads a skill, makes two calls at once, and edits a file.
func (b toolbox) work() []reply {
	return []reply{
		{Text: "I will load the skill.", Calls: []call{b.load("alpha")}},
		{Calls: []call{b.create("a.txt", "one\n"), b.run("echo hi")}},
		{Calls: []call{b.view("a.txt")}},
		{Text: "Now the edit.", Calls: []call{b.replace("a.txt", "one", "二")}},
		{Text: "All of it is done. 完成了。"},
	}
}

// failures has a call of each kind fail.
func (b toolbox) failures() []reply {
	return []reply{
		{Calls: []call{b.load("missing").failing()}},
		{Calls: []call{b.run("echo no; exit 3").failing(), b.view("missing.txt").failing()}},
		{Calls: []call{b.replace("missing.txt", "one", "two").failing()}},
		{Calls: []call{call{Name: "no_such_tool", Args: "{}"}.failing()}},
		{Text: "Nothing worked."},
	}
}

// delegation has a subagent write a file, and end with the reply given.
func (b toolbox) delegation(last reply) []reply {
	last.Role = bySubagent
	return []reply{
		{Text: "I will delegate.", Calls: []call{b.agent.with(transcripts.KindAgent, "Write the file.")}},
		{Role: bySubagent, Text: "Writing.", Calls: []call{b.create("b.txt", "two\n")}},
		last,
		{Text: "The helper wrote it."},
	}
}

// killedDelegation is killed while a subagent is at work.
func (b toolbox) killedDelegation() []reply { return b.delegation(reply{Kill: true})[:3] }

// twoTurns answers two prompts.
func (b toolbox) twoTurns() []reply {
	return []reply{
		{Calls: []call{b.run("echo first")}},
		{Text: "The first is done."},
		{Calls: []call{b.run("echo second")}},
		{Text: "The second is done."},
	}
}

// endingIn makes one call, and then gives the reply.
func (b toolbox) endingIn(last reply) []reply {
	return []reply{{Text: "Starting.", Calls: []call{b.run("echo hi")}}, last}
}

// summarised is twoTurns with some requests for a summary between the turns.
func (b toolbox) summarised(requests int) []reply {
	summary := reply{Role: bySummariser, Text: "<state_snapshot>So far, so good.</state_snapshot>"}
	return slices.Insert(b.twoTurns(), 2, slices.Repeat([]reply{summary}, requests)...)
}
