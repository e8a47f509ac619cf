package main

import (
	"context"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/rescore/rescore/cmd/rescore/internal/collect"
	"github.com/rescore/rescore/internal/lists"
	"github.com/rescore/rescore/internal/wording"
)

func (a *app) collectCommand() *cobra.Command {
	var opts collect.Options
	var dryRun bool
	command := &cobra.Command{
		Use:   "collect WORKSPACE",
		Short: "Copy each run's log into a workspace, from those that Claude Code and Codex keep",
		Long: `Find the log of each run of a workspace, and copy it into the run's folder as transcript.jsonl, with its
subagents. Rules can then read the run's tool calls, skills and tokens.

A log is known by the run folder that it wrote to or that its prompt names, or else by the case's prompt and
the skill that it loaded. A run whose log is not certain is listed and left as it is. Nothing is moved or
overwritten.

Keys, tokens and passwords are masked in the copies, unless you give --reveal-secrets.`,
		Example: `  rescore collect my-skill-workspace --dry-run
  rescore collect my-skill-workspace --from logs-from-ci/`,
		Args: func(_ *cobra.Command, args []string) error {
			if len(args) != 1 {
				return fmt.Errorf("collect takes one workspace and was given %d; name a folder of logs with --from", len(args))
			}
			return nil
		},
		RunE: func(command *cobra.Command, args []string) error {
			opts.Workspace = args[0]
			return a.collect(command.Context(), opts, dryRun)
		},
	}
	flags := command.Flags()
	flags.StringArrayVar(&opts.From, "from", nil, "look for logs in `DIR`; repeatable (default ~/.claude/projects and ~/.codex/sessions)")
	flags.StringVar(&opts.Skill, "skill", "", "the `NAME` of the skill under test, if the workspace does not give it")
	flags.BoolVar(&dryRun, "dry-run", false, "say what would be copied, and copy nothing")
	return command
}

func (a *app) collect(ctx context.Context, opts collect.Options, dryRun bool) (err error) {
	if opts.From, err = collect.LogFolders(opts.From); err != nil {
		return err
	}
	opts.Progress = showProgress[int](a.progress, "reading logs")
	report, err := collect.Find(ctx, opts)
	if err != nil {
		return err
	}
	for _, problem := range report.Problems {
		a.say("%s", problem)
	}
	byStatus := map[collect.Status][]collect.Finding{}
	for _, finding := range report.Findings {
		if finding.Status == collect.Found && !dryRun {
			if err := finding.Copy(a.revealSecrets); err != nil {
				a.fail(err)
				continue
			}
		}
		byStatus[finding.Status] = append(byStatus[finding.Status], finding)
	}
	found, missing := byStatus[collect.Found], byStatus[collect.NotFound]
	verb := "Copied"
	if dryRun {
		verb = "Would copy"
	}
	a.printFindings(verb, found)
	a.printFindings("Ambiguous, so left without a log", byStatus[collect.Ambiguous])
	a.printFindings("No log found", missing)

	summary := fmt.Sprintf("%s the logs of %d of %s", verb, len(found), wording.Count(len(report.Findings), "run"))
	if present := len(byStatus[collect.Present]); present > 0 {
		summary += fmt.Sprintf("; %d had one already", present)
	}
	a.print("%s.", summary)
	if len(missing) > 0 {
		a.print("Looked at %s in %s. By default, Claude Code deletes its logs after 30 days.", wording.Count(report.Logs, "log"), strings.Join(opts.From, ", "))
	}
	if len(found) > 0 && !a.revealSecrets {
		a.print("Keys, tokens and passwords are masked in the copies. A log still holds all else that the agent read.")
	}
	return nil
}

func (a *app) printFindings(heading string, findings []collect.Finding) {
	const mostLogs = 5
	if len(findings) == 0 {
		return
	}
	a.print("%s:", heading)
	for _, finding := range findings {
		a.print("  %s", strings.TrimSuffix(finding.Run+": "+finding.Why, ": "))
		for _, line := range lists.First(finding.Logs, mostLogs) {
			a.print("    %s", line)
		}
		if more := len(finding.Logs) - mostLogs; more > 0 {
			a.print("    and %d more", more)
		}
	}
	a.print("")
}
