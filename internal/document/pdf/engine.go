package pdf

import (
	"context"
	"io"
	"runtime"
	"sync"
	"sync/atomic"

	"github.com/klippa-app/go-pdfium"
	"github.com/klippa-app/go-pdfium/webassembly"
	"github.com/tetratelabs/wazero"
	"github.com/tetratelabs/wazero/api"
	"github.com/tetratelabs/wazero/experimental"
)

// maxMemory is what PDFium may use for one document.
const maxMemory = 512 << 20

// Interpreting PDFium starts about ten times sooner than compiling it, and then reads a page about forty times more
// slowly. So a process interprets it until this many pages have been asked for. Both give the same text.
const pagesWorthCompiling = 16

var (
	interpreted = sync.OnceValues(func() (pdfium.Pool, error) { return start(wazero.NewRuntimeConfigInterpreter()) })
	compiled    = sync.OnceValues(func() (pdfium.Pool, error) { return start(wazero.NewRuntimeConfig()) })
	pagesAsked  atomic.Int64
)

func worthCompiling() bool { return pagesAsked.Load() > pagesWorthCompiling }

// newInstance returns a PDFium with fresh memory, so that no document can affect how the next is read.
func newInstance(compile bool) (pdfium.Pdfium, error) {
	engine := interpreted
	if compile {
		engine = compiled
	}
	pool, err := engine()
	if err != nil {
		return nil, err
	}
	return pool.GetInstanceWithContext(context.Background())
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
