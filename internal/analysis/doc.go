// Package analysis draws conclusions from results. It reads no files and prints nothing.
//
// Each command has one function: [Check], [Diff], [Agree], [Compare], [Trigger] and [Audit].
// Each gives an [Outcome], which is the exit status and the reasons for it. Start with outcome.go and gate.go.
//
// A rule or an arm "gates" if its failure fails the command. Rules that only warn and baseline arms do not.
package analysis
