// Package observe replays what rules cannot compute purely: how a probe's program ended, and what a judge replied.
// `rescore probe` and `rescore judge` record those. Start with [Open].
package observe

import (
	"github.com/rescore/rescore/internal/observations"
	"github.com/rescore/rescore/rules"
)

// Open reads a file of observations, which then answers rules and is safe for concurrent use. A missing file holds none.
func Open(path string) (rules.Observations, error) { return observations.Open(path) }
