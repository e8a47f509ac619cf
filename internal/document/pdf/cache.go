package pdf

import (
	"fmt"
	"hash/crc32"
	"io"
	"os"
	"path/filepath"
	"runtime/debug"
	"strings"

	"github.com/rescore/rescore/internal/subpath"
)

// cacheFolder returns where the code that is compiled from these versions of the libraries is kept.
func cacheFolder() (string, error) {
	base, err := os.UserCacheDir()
	name := "pdfium"
	if info, ok := debug.ReadBuildInfo(); ok {
		for _, module := range info.Deps {
			if strings.HasSuffix(module.Path, "/go-pdfium") || strings.HasSuffix(module.Path, "/wazero") {
				name += "-" + module.Version
			}
		}
	}
	return filepath.Join(base, "rescore", name), err
}

// An entry of the cache is machine code with its tables, and wazero checks only the code. So the cache is used only if
// it has a seal: an empty file named after the checksum of all its entries. Creating that is one step, as is wazero's
// renaming of a finished entry, so two processes need no lock.
func sealOf(folder string) string {
	sum := crc32.NewIEEE()
	for _, entry := range entriesOf(folder) {
		if file, err := os.Open(entry); err == nil {
			_, _ = io.Copy(sum, file) // after an error the sum fits no seal
			file.Close()
		}
	}
	return filepath.Join(folder, fmt.Sprintf("%08x.seal", sum.Sum32()))
}

// entriesOf lists the finished entries. Each platform has a folder, and unfinished entries end in .tmp.
func entriesOf(folder string) []string { return subpath.Glob(folder, "*/*[0-9a-f]") }
