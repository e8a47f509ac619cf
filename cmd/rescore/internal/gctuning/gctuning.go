// Package gctuning sets the pace of garbage collection for the command. Importing it does that.
//
// It is a package so that it runs before most others are initialised, while a collection still costs next to nothing.
package gctuning

import (
	"os"
	"runtime"
	"runtime/debug"
)

// ballast is never touched, so it takes no memory. It makes the heap look larger, and so keeps the collector from
// running every few megabytes while hundreds of them stream through.
var ballast []byte

// init trades a little memory for speed, unless the user has chosen settings of their own.
func init() {
	if os.Getenv("GOGC") != "" || os.Getenv("GOMEMLIMIT") != "" {
		return
	}
	debug.SetGCPercent(-1)
	ballast = make([]byte, 192<<20)
	runtime.GC() // This makes the pace count the ballast.
	debug.SetGCPercent(40)
	// Near the limits on a record's size, collect harder rather than pass 1 GiB.
	debug.SetMemoryLimit(850<<20 + int64(len(ballast)))
}
