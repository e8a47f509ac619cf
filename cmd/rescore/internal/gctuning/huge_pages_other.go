//go:build !linux

package gctuning

func preferHugePages([]byte) {}
