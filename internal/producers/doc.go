// Package producers tests the readers against the programs that write the recordings. It holds only tests, which
// .ci/producers runs under the build tag "producers".
//
// Each scenario runs a real agent in a sandbox with no network. A stand-in for the model's API answers from a script,
// and keeps a ledger of what it served. Whatever rescore then reads in the agent's recordings must equal the ledger, or
// be unknown. Start at scenario_test.go; gemini_test.go is an example of an agent.
//
// Set RESCORE_PRODUCERS_KEEP to a folder to keep the recordings, with each request that the agent made. A scenario that
// is found there is compared without being run again, which is quick while mending a reader.
package producers
