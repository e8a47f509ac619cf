package transcripts

// Place is a part of a run, with the stretches of its text that matter. The zero value is no place.
type Place struct {
	Part Part
	// Index says which of the parts of that kind is meant.
	Index int
	// Spans is empty where the part is meant as a whole.
	Spans []Span
}

// Part is a kind of thing that a run holds.
type Part uint8

// The parts of a run.
const (
	// PartReply is the reply of the turn at Index in the run's Turns.
	PartReply Part = iota + 1
	// PartAsk is a structured question. Index counts those of all the turns, in order.
	PartAsk
	// PartCall is the call at Index in the run's Calls. Its text is its Command, or its Args where it has none.
	PartCall
	// PartFile is the file at Index in the run's Files. The text of a document is the Markdown that rules read.
	PartFile
	// PartNarrative is the run's Narrative.
	PartNarrative
	// PartAnswer is the answer of a run that has no turns.
	PartAnswer
	// PartOutput is what the call at Index returned.
	PartOutput
	// PartArguments is the Args of the call at Index, whether or not that has a Command.
	PartArguments
)

// Span is the bytes of a text from Start up to End.
type Span struct{ Start, End int }
