package main

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"github.com/rescore/rescore/transcripts/archive"
)

// choiceFlag takes one of a few words. The first is the default.
func choiceFlag[T ~string](command *cobra.Command, target *T, name, usage string, choices ...string) {
	*target = T(choices[0])
	command.Flags().Func(name, fmt.Sprintf("%s: %s (default %s)", usage, strings.Join(choices, ", "), choices[0]), func(text string) error {
		if *target = T(text); !slices.Contains(choices, text) {
			return fmt.Errorf("the choices are %s", strings.Join(choices, ", "))
		}
		return nil
	})
	_ = command.RegisterFlagCompletionFunc(name, cobra.FixedCompletions(choices, cobra.ShellCompDirectiveNoFileComp))
}

// numberFlag takes a number from low to high, which may be written as a percentage. The target stays nil without it.
func numberFlag(command *cobra.Command, target **float64, name, usage string, low, high float64) {
	command.Flags().Func(name, usage, func(text string) error {
		digits, percent := strings.CutSuffix(text, "%")
		number, err := strconv.ParseFloat(digits, 64)
		if percent {
			number /= 100
		}
		if *target = &number; err == nil && low <= number && number <= high {
			return nil
		}
		if math.IsInf(high, 1) {
			return fmt.Errorf("give a number of at least %g", low)
		}
		return fmt.Errorf("give a number from %g to %g, such as 0.2 or 20%%", low, high)
	})
}

func findingsFlag(command *cobra.Command, target *int) {
	*target = 3
	command.Flags().Func("findings", "show `N` findings for each rule; \"all\" shows every finding and row (default 3)", func(text string) (err error) {
		if text == "all" {
			*target = -1
		} else if *target, err = strconv.Atoi(text); err != nil || *target < 0 {
			return errors.New("give a number, or all")
		}
		return nil
	})
}

func shardFlag(command *cobra.Command, target *archive.Shard) {
	command.Flags().Func("shard", "check only part `I/N` of the runs; --save each part, then merge them with --results", func(text string) error {
		index, total, _ := strings.Cut(text, "/")
		i, indexErr := strconv.Atoi(index)
		n, totalErr := strconv.Atoi(total)
		if *target = (archive.Shard{Index: i, Count: n}); indexErr != nil || totalErr != nil || i < 1 || i > n {
			return errors.New("write I/N with I from 1 to N, as in 2/4")
		}
		return nil
	})
}

func allowUnknownFlag(command *cobra.Command, target *bool) {
	command.Flags().BoolVar(target, "allow-unknown", false, "pass even if some runs lack what a rule needs (otherwise exit 3)")
}

// needs requires at least n arguments, and says which.
func needs(n int, what string) cobra.PositionalArgs {
	return func(command *cobra.Command, args []string) error {
		if len(args) < n {
			return fmt.Errorf("%s needs %s; see `%s --help`", command.Name(), what, command.CommandPath())
		}
		return nil
	}
}
