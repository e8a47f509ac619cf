package formats

import (
	"archive/zip"
	"cmp"
	"errors"
	"io"
	"maps"
	"slices"
	"strings"

	"github.com/klauspost/compress/zstd"

	"github.com/rescore/rescore/transcripts"
	"github.com/rescore/rescore/transcripts/internal/jsonindex"
	"github.com/rescore/rescore/transcripts/internal/records"
)

const zipMagic = "PK\x03\x04"

// inspectZip is an Inspect .eval log.
type inspectZip struct {
	header *zip.File
	// samples are in the order of their ids and epochs.
	samples []*zip.File
	size    int64
}

// openInspectZip takes a zip that has Inspect's header. A file called .eval is never passed over.
func openInspectZip(f *file) func() {
	var log *inspectZip
	err := f.stream.Err()
	isZip := strings.HasPrefix(f.stream.Head(), zipMagic)
	if isZip {
		f.isJSON, f.hint = false, "it is a zip, but has no header.json as an Inspect log does; unpack it"
		log, err = listInspectZip(f)
	}
	switch {
	case log != nil:
		return func() { log.read(f) }
	case f.extension() != ".eval" || f.isJSON:
	case err != nil:
		f.fault = new(f.in.problem(0, "cannot be read: %s; the log is cut short or still being written", records.Cause(err)))
	case f.empty:
		f.fault = new(f.in.problem(0, "the file is empty; record the run again or remove the file"))
	default:
		f.fault = new(f.in.problem(0, "not a recording of a known format: an Inspect .eval log is a zip with a header.json; rename or remove the file"))
	}
	return nil
}

// listInspectZip returns nil for a zip of anything else. It reads a plain file in place, and other input into memory.
func listInspectZip(f *file) (*inspectZip, error) {
	size := f.size
	data, seekable := f.raw.(io.ReaderAt)
	if !seekable || size < 0 || Unpacked(f.in.Source) != f.in.Source {
		text, err := f.stream.Rest(records.MaxRecord)
		if err != nil {
			return nil, err
		}
		data, size = strings.NewReader(text), int64(len(text))
	}
	reader, err := zip.NewReader(data, size)
	if err != nil {
		return nil, err
	}
	reader.RegisterDecompressor(zstd.ZipMethodWinZip, records.Unzstd)
	log, samples := &inspectZip{size: size}, map[string]*zip.File{}
	for _, member := range reader.File {
		switch {
		case member.Name == "header.json", member.Name == "_journal/start.json" && log.header == nil:
			log.header = member
		case strings.HasPrefix(member.Name, "samples/") && strings.HasSuffix(member.Name, ".json"):
			samples[member.Name] = member // A sample that was tried again is written again.
		}
	}
	if log.header == nil {
		return nil, nil
	}
	log.samples = slices.SortedFunc(maps.Values(samples), func(a, b *zip.File) int {
		x, _, _ := strings.Cut(a.Name, "_epoch_")
		y, _, _ := strings.Cut(b.Name, "_epoch_")
		return cmp.Or(transcripts.CompareNames(x, y), transcripts.CompareNames(a.Name, b.Name))
	})
	return log, nil
}

func (log *inspectZip) read(f *file) {
	in := f.in
	header, problem := in.parseMember(f.index, log.header)
	if problem != nil {
		f.report(*problem)
	} else if len(log.samples) == 0 {
		f.report(in.holdsNoRuns(0, inspectFormat))
	}
	read := inspectReader(in, header)
	var plain int64
	for ordinal, member := range log.samples {
		if plain += int64(min(member.UncompressedSize64, records.MaxRecord)); records.Expands(log.size, plain) {
			f.report(in.problem(0, "cannot be read to its end: %v", records.ErrExpansion))
			break
		}
		if member.UncompressedSize64 > records.Large {
			f.makeRoom()
		}
		wanted := f.send(func(scratch *jsonindex.Index) Batch {
			var batch Batch
			if sample, problem := in.parseMember(scratch, member); problem != nil {
				batch.Problems = append(batch.Problems, *problem)
			} else {
				in.readRow(&batch, inspectFormat, row{sample, read}, ordinal)
			}
			return batch.alone(len(log.samples) == 1)
		})
		if !wanted {
			break
		}
	}
	f.makeRoom() // The file is closed when this returns, so the parts must be done with it.
}

// parseMember parses a member on line 0, since its lines are not the file's.
func (in *Input) parseMember(onto *jsonindex.Index, member *zip.File) (jsonindex.Value, *transcripts.Problem) {
	text, err := readMember(member)
	record := records.Record{Text: text}
	if err != nil {
		record.Err = errors.New(records.Cause(err))
	}
	v, problem := in.parse(onto, record)
	if problem != nil {
		problem.Line, problem.Message = 0, member.Name+": "+problem.Message
	}
	return v, problem
}

func readMember(member *zip.File) (string, error) {
	if member.UncompressedSize64 > records.MaxRecord {
		return "", records.ErrTooLong
	}
	r, err := member.Open() // It refuses to give more than the size that is declared.
	if err != nil {
		return "", err
	}
	defer r.Close()
	var text strings.Builder
	text.Grow(int(member.UncompressedSize64))
	_, err = io.Copy(&text, r)
	return text.String(), err
}
