//go:build !linux

package engine

import "os"

// startSending does nothing where the system takes no such hint.
func startSending(*os.File) {}
