// Package gctuning sets the pace of garbage collection for the command. Importing it does that.
//
// It is a package so that it runs before most others are initialised. They allocate enough to start a collection,
// which would be over before main could prevent it.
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
	// The first collection comes at 4 MB times this ratio, so a short command has none. The usual pace starts after it.
	debug.SetGCPercent(1000)
	runtime.AddCleanup(new([64]byte), func(struct{}) {
		ballast = make([]byte, 56<<20)
		runtime.KeepAlive(ballast)
		debug.SetGCPercent(80)
	}, struct{}{})
	// Near the limits on a record's size, collect harder rather than pass 1 GiB.
	debug.SetMemoryLimit(900 << 20)
}
