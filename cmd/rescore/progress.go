package main

import (
	"fmt"
	"os"
	"sync"
	"time"

	"golang.org/x/term"
)

// progress shows long work on standard error. A terminal gets one line, which is written over, and a log gets a line now and then.
type progress struct {
	mutex sync.Mutex
	// width is that of the line on the terminal.
	width int
}

func isWatched() bool { return term.IsTerminal(int(os.Stderr.Fd())) && os.Getenv("TERM") != "dumb" }

// explainSlowStart tells someone at a terminal why the first PDF keeps them waiting.
func (a *app) explainSlowStart() {
	if isWatched() {
		a.say("Preparing to read PDFs. The first use takes a moment.")
	}
}

// showProgress returns the function to tell how far some work has come. The total is 0 for a stream, which is counted in bytes.
func showProgress[N int | int64](p *progress, work string) func(done, total N) {
	onTerminal, pause := isWatched(), 5*time.Second // Work that ends within one pause shows nothing.
	if onTerminal {
		pause = 500 * time.Millisecond
	}
	started, last := time.Now(), time.Now()
	return func(done, total N) {
		p.mutex.Lock()
		defer p.mutex.Unlock()
		if done == 0 || time.Since(last) < pause {
			return
		}
		last = time.Now()
		line := fmt.Sprintf("%s: %d MB so far", work, done/1e6)
		if share := float64(done) / float64(total); total > 0 {
			left := time.Duration(float64(last.Sub(started)) * (1 - share) / share)
			line = fmt.Sprintf("%s: %d%%, about %v left", work, int(100*share), left.Round(time.Second))
		}
		if onTerminal {
			fmt.Fprintf(os.Stderr, "%-*s\r", p.width, line)
			p.width = max(p.width, len(line))
		} else {
			fmt.Fprintln(os.Stderr, line)
		}
	}
}

// clear makes way for other text.
func (p *progress) clear() {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	if p.width > 0 {
		fmt.Fprintf(os.Stderr, "%*s\r", p.width, "")
		p.width = 0
	}
}
