package transcripts

import (
	"encoding/binary"
	"encoding/hex"
	"io"
	"strconv"
	"strings"

	"github.com/cespare/xxhash/v2"

	"github.com/rescore/rescore/internal/lazy"
)

// Review is one entry of a feedback.json. RunID, Feedback and Timestamp are skill-creator's; the review page adds the rest.
type Review struct {
	// RunID is the ReviewID of the run.
	RunID string `json:"run_id"`
	// Feedback is the comment. It is empty where the reviewer was satisfied.
	Feedback string `json:"feedback"`
	// Timestamp is as the file has it, or empty.
	Timestamp string `json:"timestamp,omitempty"`
	// ID is the run's ID, which depends on the paths that the page was made from.
	ID        string `json:"id,omitempty"`
	Iteration string `json:"iteration,omitempty"`
	// Content and Hash are the ContentHash and the Hash of the run that the reviewer saw.
	Content string `json:"content,omitempty"`
	Hash    string `json:"hash,omitempty"`
	// Identity is the same from whichever folder the run is read. It hashes the run's labels with its Content, and then
	// with its Hash, which is all that saved results have. A review is about a run that shares either with it.
	Identity []string `json:"identity,omitempty"`
	// Place stays the same when the run is recorded again. It is the run's ReviewScope, a hyphen, and a hash of its
	// labels and its prompt.
	Place string `json:"place,omitempty"`

	// Run is the ID of the run that this review is about, or empty if that was not read.
	Run string `json:"-"`
	// Outdated reports that the review does not count, because the reviewer saw another recording of Run.
	Outdated bool `json:"-"`
	// Withdrawn reports an entry of the list `withdrawn`, which takes back the earlier ones and leaves the run unreviewed.
	Withdrawn bool `json:"-"`
}

// iterationPart is the part of a label that names an iteration. The rest tells rounds apart where several are read together.
var iterationPart = lazy.Regexp(`(?i)\biter[^/]*|^\d+$`)

// BlankReview returns an entry that is about the run as it is, and has no feedback yet.
func (r *Run) BlankReview() Review {
	name, row := r.Case, ""
	if name == r.ID { // Nothing labels the run. Its folders depend on where reading starts, and its row on those above it.
		name, row, _ = strings.Cut(name, "#")
		name = name[strings.LastIndexByte(name, '/')+1:]
	}
	withLabels := func(texts ...string) string {
		h := newContentHasher()
		h.add(name, r.Arm, r.Repeat, iterationPart().FindString(r.Iteration))
		h.add(texts...)
		return h.sum()
	}
	review := Review{RunID: r.ReviewID, ID: r.ID, Iteration: r.Iteration, Content: r.ContentHash(), Hash: r.Hash}
	review.Identity = []string{withLabels(review.Content), withLabels(r.Hash)}
	if r.ReviewScope != "" {
		review.Place = r.ReviewScope + "-" + withLabels(row, r.Prompt.Value)
	}
	return review
}

// ContentHash identifies what the run said and produced: its turns, its calls, the bytes of its files and its narrative.
// Grades, timing, labels and the run's place in the archive do not count, so two runs can have the same one. A run
// that recorded nothing of this is known by what it spent and how it was graded, without the grader's evidence.
func (r *Run) ContentHash() string {
	h := newContentHasher()
	for i := range r.Turns.Value {
		turn := &r.Turns.Value[i]
		h.add("turn", turn.User, turn.Reply)
		for _, ask := range turn.Asks {
			h.add("ask", ask.Question)
			h.add(ask.Choices...)
		}
	}
	for i := range r.Calls.Value {
		call := &r.Calls.Value[i]
		h.add("call", call.Name, call.Args.String(), call.Output.String())
	}
	// Without turns, the answer is either one of the files or all that the run said.
	if len(r.Turns.Value)+len(r.Files.Value) == 0 && r.Answer.Value != "" {
		h.add("answer", r.Answer.Value)
	}
	for i := range r.Files.Value {
		h.addFile(&r.Files.Value[i])
	}
	if r.Narrative != nil {
		h.addFile(r.Narrative)
	}
	if !h.used {
		h.addResults(r)
	}
	if !h.used {
		return r.Hash
	}
	return h.sum()
}

// contentHasher writes each text's length before it, so that moving a word from one text to the next changes the hash.
type contentHasher struct {
	digest *xxhash.Digest
	used   bool
}

func newContentHasher() *contentHasher { return &contentHasher{digest: xxhash.New()} }

func (h *contentHasher) sum() string { return hex.EncodeToString(h.digest.Sum(nil)) }

func (h *contentHasher) add(texts ...string) {
	h.used = true
	for _, text := range texts {
		h.addLength(len(text))
		_, _ = h.digest.WriteString(text)
	}
}

func (h *contentHasher) addLength(n int) {
	var buffer [binary.MaxVarintLen64]byte
	_, _ = h.digest.Write(binary.AppendUvarint(buffer[:0], uint64(n)))
}

func (h *contentHasher) addResults(r *Run) {
	for _, grade := range r.Grades.Value {
		h.add("grade", grade.Text, strconv.FormatBool(grade.Passed != nil), strconv.FormatBool(grade.Passed != nil && *grade.Passed))
	}
	if h.used {
		h.add("spent", strconv.Itoa(r.Tokens.Total.Value), strconv.FormatFloat(r.Seconds.Value, 'g', -1, 64))
	}
}

// addFile prefers the text, which is the same whatever line endings the file was checked out with.
func (h *contentHasher) addFile(file *File) {
	h.add("file", file.Path, file.Text.Value)
	if file.Text.Known {
		return
	}
	h.add(file.Added.Value)
	h.addLength(file.Size.Value)
	// A file that cannot be read is known by its name and its size alone.
	if stored, ok := file.Content.(interface{ Open() (io.ReadCloser, error) }); ok {
		if content, err := stored.Open(); err == nil {
			defer content.Close()
			_, _ = io.Copy(h.digest, content)
		}
	} else if content, err := file.Bytes(); err == nil {
		_, _ = h.digest.Write(content)
	}
}
