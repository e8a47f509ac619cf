package main

import (
	"cmp"
	"fmt"
	"os"
	"sync"
	"time"

	"github.com/schollz/progressbar/v3"
	"golang.org/x/term"
)

const (
	// Work that ends sooner than this shows no progress.
	quietOnTerminal = 500 * time.Millisecond
	// A log gets a line this often, where a terminal gets a bar.
	quietInLog = 5 * time.Second
)

// progress shows long work on standard error. Whatever else is written clears it first.
type progress struct {
	mutex sync.Mutex
	bar   *progressbar.ProgressBar
}

func isWatched() bool { return term.IsTerminal(int(os.Stderr.Fd())) && os.Getenv("TERM") != "dumb" }

// explainSlowStart tells someone at a terminal why the first PDF keeps them waiting.
func (a *app) explainSlowStart() {
	if isWatched() {
		a.say("Preparing to read PDFs. The first use takes a moment.")
	}
}

// ofBytes starts on some work, and returns the function to tell how far it has come. The total is 0 where it is not known.
func (p *progress) ofBytes(work string) func(done, total int64) { return p.start(work, true) }

func (p *progress) ofItems(work string) func(done, total int) {
	update := p.start(work, false)
	return func(done, total int) { update(int64(done), int64(total)) }
}

func (p *progress) start(work string, inBytes bool) func(done, total int64) {
	p.clear()
	last, onTerminal := time.Now(), isWatched()
	return func(done, total int64) {
		p.mutex.Lock()
		defer p.mutex.Unlock()
		switch {
		case onTerminal && time.Since(last) >= quietOnTerminal:
			p.draw(work, inBytes, done, cmp.Or(total, -1))
		case onTerminal, time.Since(last) < quietInLog:
		case total > 0:
			fmt.Fprintf(os.Stderr, "%s: %d%%\n", work, 100*done/total)
			last = time.Now()
		default:
			fmt.Fprintf(os.Stderr, "%s: %d MB so far\n", work, done/1e6)
			last = time.Now()
		}
	}
}

func (p *progress) draw(work string, inBytes bool, done, total int64) {
	if p.bar == nil {
		p.bar = progressbar.NewOptions64(total, progressbar.OptionSetWriter(os.Stderr), progressbar.OptionSetDescription(work),
			progressbar.OptionShowBytes(inBytes), progressbar.OptionShowCount(), progressbar.OptionSetWidth(20),
			progressbar.OptionThrottle(100*time.Millisecond), progressbar.OptionClearOnFinish(), progressbar.OptionSetSpinnerChangeInterval(0))
	}
	if total != p.bar.GetMax64() {
		p.bar.ChangeMax64(total)
	}
	_ = p.bar.Set64(done) // progress that cannot be shown is no reason to stop
}

func (p *progress) clear() {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	if p.bar != nil {
		_, p.bar = p.bar.Clear(), nil
	}
}
