package main

import (
	_ "embed"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"github.com/rescore/rescore/engine"
	"github.com/rescore/rescore/internal/textfile"
)

//go:embed SKILL.md
var skillText string

func (a *app) skillCommand() *cobra.Command {
	var force bool
	install := &cobra.Command{
		Use:   "install [DIR]",
		Short: "Install a skill that teaches your coding agent to write rules",
		Long: `Write DIR/rescore/SKILL.md, which teaches a coding agent to turn a workspace's assertions into rules,
and to check them against the recorded grades.

DIR is the folder in which your agent looks for skills. The default is .claude/skills.`,
		Example: `  rescore skill install                     # for Claude Code, in this project
  rescore skill install ~/.claude/skills    # for Claude Code, in every project
  rescore skill install .agents/skills      # for Codex`,
		Args: cobra.MaximumNArgs(1),
		RunE: func(_ *cobra.Command, args []string) error {
			folder := filepath.Join(".claude", "skills")
			if len(args) > 0 {
				folder = args[0]
			}
			return a.installSkill(filepath.Join(folder, "rescore", "SKILL.md"), force)
		},
	}
	install.Flags().BoolVar(&force, "force", false, "replace a SKILL.md that you edited, or that another release installed")
	command := &cobra.Command{
		Use:   "skill",
		Short: install.Short,
		Args:  cobra.NoArgs,
		RunE: func(*cobra.Command, []string) error {
			return errors.New("did you mean `rescore skill install`?")
		},
	}
	command.AddCommand(install)
	return command
}

func (a *app) installSkill(path string, force bool) error {
	if exists(path) && !force {
		installed, err := os.ReadFile(path)
		if err != nil {
			return err
		}
		if strings.ReplaceAll(textfile.TrimMark(string(installed)), "\r\n", "\n") != skillText {
			return fmt.Errorf("%s was edited, or is from another release; to replace it, pass --force", path)
		}
		a.print("%s is up to date.", path)
		return nil
	}
	err := engine.WriteText(path, skillText, 0o666)
	if err == nil {
		a.print(`Wrote %s. Now ask your agent to "turn this workspace's assertions into rescore rules".`, path)
	}
	return err
}
