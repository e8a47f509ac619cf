package recurrence

import (
	"slices"

	"github.com/rescore/rescore/engine"
)

// maxLength is the most commands that a sequence is followed for.
const maxLength = 6

// Sequences returns the sequences of commands that recur across cases, in runs that have Work, the most widespread first,
// none sharing a command with another.
// Two commands in a row often recur by chance, so they need three cases, and longer ones two.
func Sequences(runs []*engine.Run) []*Recurring {
	type extension struct {
		prefix  *Recurring
		command string
	}
	var sequences []*Recurring
	extended := map[extension]*Recurring{}
	for _, run := range runs {
		commands := run.Work.Commands
		for start := range commands {
			var sequence *Recurring
			for end := start; end < min(start+maxLength, len(commands)) && !slices.Contains(commands[start:end], commands[end]); end++ {
				key := extension{sequence, commands[end]}
				if sequence = extended[key]; sequence == nil {
					sequence = &Recurring{Parts: commands[start : end+1]}
					extended[key], sequences = sequence, append(sequences, sequence)
				}
				sequence.Runs = append(sequence.Runs, run)
			}
		}
	}
	slices.SortStableFunc(sequences, func(a, b *Recurring) int { return len(b.Parts) - len(a.Parts) })
	var distinct []*Recurring
	taken := map[string]bool{}
	for _, sequence := range acrossCases(sequences) {
		isChance := len(sequence.Parts) < 2 || len(sequence.Parts) == 2 && len(sequence.Cases) == 2
		if !isChance && !slices.ContainsFunc(sequence.Parts, func(command string) bool { return taken[command] }) {
			distinct = append(distinct, sequence)
			for _, command := range sequence.Parts {
				taken[command] = true
			}
		}
	}
	return distinct
}
