package gctuning

import "syscall"

// preferHugePages asks for memory to be mapped in 2 MiB pages. Otherwise, mapping it 4 KiB at a time takes a tenth of a short check.
func preferHugePages(memory []byte) {
	_ = syscall.Madvise(memory, syscall.MADV_HUGEPAGE) // A kernel may decline, which only costs time.
}
