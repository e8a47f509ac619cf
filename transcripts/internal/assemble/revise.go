package assemble

import (
	"cmp"
	"slices"
)

// This file lets a reader correct what it added earlier, once a later record shows what really happened.
// Marks hold until Rewind or Finish.

// Withdraw takes back the one event at a mark.
func (b *Builder) Withdraw(mark int) {
	if mark < len(b.events) {
		b.events[mark].kind = withdrawnEvent
	}
}

// Rewind takes back the events from a mark on.
func (b *Builder) Rewind(mark int) {
	if mark >= len(b.events) {
		return
	}
	if from := b.events[mark].time; from != 0 {
		for len(b.rewound) > 0 && b.rewound[len(b.rewound)-1][0] >= from {
			b.rewound = b.rewound[:len(b.rewound)-1]
		}
		b.rewound = append(b.rewound, [2]int64{from, b.Time})
	}
	b.events, b.batch, b.round = b.events[:mark], nil, b.round+1
}

func (b *Builder) wasRewound(time int64) bool {
	i, _ := slices.BinarySearchFunc(b.rewound, time, func(span [2]int64, t int64) int { return cmp.Compare(span[0], t) })
	return i > 0 && time < b.rewound[i-1][1]
}

// Backdate takes the events from a mark on, which were logged late, to the place of their time.
func (b *Builder) Backdate(mark int) {
	b.aside, b.events = append(b.aside, b.events[mark:]...), b.events[:mark]
}

// Adopt takes in the calls and skills of a subagent that was logged apart.
func (b *Builder) Adopt(subagent *Builder) {
	subagent.mergeAside()
	b.overflowed = b.overflowed || subagent.overflowed
	for _, e := range subagent.events {
		if e.kind == callEvent {
			e.call.Subagent = true
		}
		if e.kind == callEvent || e.kind == skillEvent {
			b.aside = append(b.aside, e)
		}
	}
}

func (b *Builder) mergeAside() {
	if len(b.aside) == 0 {
		return
	}
	aside := slices.DeleteFunc(b.aside, func(e event) bool { return b.wasRewound(e.time) })
	slices.SortStableFunc(aside, func(x, y event) int { return cmp.Compare(x.time, y.time) })
	merged := make([]event, 0, len(b.events)+len(aside))
	for i, e := range b.events {
		for i > 0 && len(aside) > 0 && aside[0].time < e.time {
			merged, aside = append(merged, aside[0]), aside[1:]
		}
		merged = append(merged, e)
	}
	merged = append(merged, aside...)
	b.events, b.aside = merged, nil
}
