package formats

import (
	"time"

	"github.com/rescore/rescore/transcripts"
	"github.com/rescore/rescore/transcripts/internal/jsonindex"
)

// millis reads a timestamp, as UTC where it has no zone. It is 0 where there is none.
func millis(v jsonindex.Value) int64 {
	text := v.Text()
	if text == "" {
		return 0
	}
	t, err := time.Parse(time.RFC3339, text)
	if err != nil {
		if t, err = time.Parse("2006-01-02T15:04:05", text); err != nil {
			return 0
		}
	}
	return t.UnixMilli()
}

// clock adds up the time in which the agent worked, from timestamps that may be absent or go backwards.
type clock struct {
	// settled is the length of the turns that have ended, and span that of the present one.
	settled, span int64
	last          int64
	recorded      bool
}

// work counts the time up to t.
func (c *clock) work(t int64) {
	if t != 0 && c.last != 0 {
		c.span, c.recorded = c.span+max(0, t-c.last), true
	}
	c.last = max(c.last, t)
}

// wait skips the time up to t.
func (c *clock) wait(t int64) { c.last = max(c.last, t) }

// prompt starts a turn at t.
func (c *clock) prompt(t int64) {
	c.settled, c.span, c.last = c.settled+c.span, 0, t
}

// settle replaces the present turn's span with the recorder's own figure, if this is one.
func (c *clock) settle(duration jsonindex.Value) {
	if ms, ok := duration.Count(); ok {
		c.settled, c.span, c.last, c.recorded = c.settled+int64(ms), 0, 0, true
	}
}

func (c *clock) seconds() transcripts.Maybe[float64] {
	return maybe(float64(c.settled+c.span)/1000, c.recorded && c.settled+c.span > 0)
}

func secondsOfMillis(v jsonindex.Value) transcripts.Maybe[float64] {
	ms, ok := v.Float()
	return maybe(ms/1000, ok)
}
