package pdf

import (
	"context"
	"io"
	"os"
	"runtime"
	"sync"

	"github.com/klippa-app/go-pdfium"
	"github.com/klippa-app/go-pdfium/webassembly"
	"github.com/tetratelabs/wazero"
	"github.com/tetratelabs/wazero/api"
	"github.com/tetratelabs/wazero/experimental"
)

// maxMemory is what PDFium may use for one document.
const maxMemory = 512 << 20

// BeforeCompiling is called if PDFium has to be compiled, which takes seconds. Set it before the first PDF is read.
var BeforeCompiling = func() {}

var engines = sync.OnceValues(func() (pdfium.Pool, error) {
	announce := sync.OnceFunc(BeforeCompiling)
	if pool, err := startFromCache(announce); err == nil {
		return pool, nil
	}
	announce()
	return start(wazero.NewRuntimeConfig()) // the cache only saves time
})

// newInstance returns a PDFium with fresh memory, so that no document can affect how the next is read.
func newInstance() (pdfium.Pdfium, error) {
	pool, err := engines()
	if err != nil {
		return nil, err
	}
	return pool.GetInstanceWithContext(context.Background())
}

// startFromCache takes the compiled code from the user's cache folder, or leaves it there.
func startFromCache(beforeCompiling func()) (pdfium.Pool, error) {
	folder, err := cacheFolder()
	if err != nil {
		return nil, err
	}
	if _, err := os.Stat(sealOf(folder)); err != nil {
		if err := os.RemoveAll(folder); err != nil {
			return nil, err
		}
		beforeCompiling()
	}
	kept := len(entriesOf(folder)) // each kind of processor that shares the folder adds one
	defer func() {
		if len(entriesOf(folder)) > kept {
			_ = os.WriteFile(sealOf(folder), nil, 0o600) // with no seal, it is compiled again next time
		}
	}()
	cache, err := wazero.NewCompilationCacheWithDir(folder)
	if err != nil {
		return nil, err
	}
	return start(wazero.NewRuntimeConfig().WithCompilationCache(cache))
}

func start(config wazero.RuntimeConfig) (pdfium.Pool, error) {
	const memoryPage = 64 << 10
	cores := runtime.GOMAXPROCS(0)
	return webassembly.Init(webassembly.Config{
		Context:       experimental.WithCompilationWorkers(context.Background(), cores),
		MaxTotal:      cores,
		RuntimeConfig: config.WithCoreFeatures(api.CoreFeaturesV2 | experimental.CoreFeaturesExceptionHandling).WithMemoryLimitPages(maxMemory / memoryPage),
		FSConfig:      wazero.NewFSConfig(), // no files at all; the default is the whole disk
		Stdout:        io.Discard,
		Stderr:        io.Discard,
	})
}
