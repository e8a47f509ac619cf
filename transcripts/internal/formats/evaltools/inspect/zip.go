package inspect

import (
	"archive/zip"
	"cmp"
	"io"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/klauspost/compress/zstd"

	"github.com/rescore/rescore/transcripts"
	"github.com/rescore/rescore/transcripts/internal/formats/kin"
	"github.com/rescore/rescore/transcripts/internal/formats/reader"
	"github.com/rescore/rescore/transcripts/internal/jsonindex"
	"github.com/rescore/rescore/transcripts/internal/records"
)

// Zip is an .eval log.
var Zip = reader.Format{Name: inspectFormat, Whole: openInspectZip}

const zipMagic = "PK\x03\x04"

// openInspectZip takes a zip that has Inspect's header. A file called .eval is never passed over.
func openInspectZip(f *reader.File) func() []reader.Row {
	err := f.Stream.Err()
	if strings.HasPrefix(f.Stream.Head(), zipMagic) {
		var members map[string]*zip.File
		members, err = listMembers(f)
		if header := cmp.Or(members["header.json"], members["_journal/start.json"]); header != nil {
			return func() []reader.Row { return zipRows(f, header, members) }
		}
		f.IsJSON, f.Hint = false, "it is a zip, but has no header.json as an Inspect log does; unpack it"
	}
	switch {
	case f.Extension() != ".eval" || f.IsJSON:
	case err != nil:
		f.Refuse(0, "cannot be read: %s; the log is cut short or still being written", records.Cause(err))
	case f.IsEmpty:
		f.Refuse(0, "the file is empty; record the run again or remove the file")
	default:
		f.Refuse(0, "not a recording of a known format: an Inspect .eval log is a zip with a header.json; rename or remove the file")
	}
	return nil
}

// listMembers reads a plain file in place, and other input into memory.
func listMembers(f *reader.File) (map[string]*zip.File, error) {
	data, seekable := f.Raw.(io.ReaderAt)
	if f.InPlace = seekable && f.Size >= 0 && kin.Unpacked(f.In.Source) == f.In.Source; !f.InPlace {
		text, err := f.Stream.Rest(records.MaxRecord)
		if err != nil {
			return nil, err
		}
		data, f.Size = strings.NewReader(text), int64(len(text))
	}
	archive, err := zip.NewReader(data, f.Size)
	if err != nil {
		return nil, err
	}
	archive.RegisterDecompressor(zstd.ZipMethodWinZip, records.Unzstd)
	members := map[string]*zip.File{}
	for _, member := range archive.File {
		members[member.Name] = member // A sample that was tried again is written again.
	}
	return members, nil
}

// zipRows lists the samples in the order of their ids and epochs.
func zipRows(f *reader.File, headerFile *zip.File, members map[string]*zip.File) (rows []reader.Row) {
	maps.DeleteFunc(members, func(name string, _ *zip.File) bool {
		return !strings.HasPrefix(name, "samples/") || path.Ext(name) != ".json"
	})
	header, problem := parseMember(f.In, new(jsonindex.Index), headerFile)
	switch {
	case problem != nil:
		rows = append(rows, f.In.Unreadable(0, "%s", problem.Message))
	case len(members) == 0:
		rows = append(rows, f.In.Unreadable(0, reader.HoldsNoRuns, inspectFormat))
	default:
		rows = unfinished(f.In, header, len(members))
	}
	read, plain := inspectReader(f.In, header), int64(0)
	for _, member := range slices.SortedFunc(maps.Values(members), bySample) {
		size := int(min(member.UncompressedSize64, records.MaxRecord))
		if plain += int64(size); records.Expands(f.Size, plain) {
			return append(rows, f.In.Unreadable(0, "cannot be read to its end: %v", records.ErrExpansion))
		}
		load := func(onto *jsonindex.Index) (jsonindex.Value, *transcripts.Problem) {
			return parseMember(f.In, onto, member)
		}
		rows = append(rows, reader.Row{Load: load, Size: size, Read: read})
	}
	return rows
}

func bySample(a, b *zip.File) int {
	x, _, _ := strings.Cut(a.Name, "_epoch_")
	y, _, _ := strings.Cut(b.Name, "_epoch_")
	return cmp.Or(transcripts.CompareNames(x, y), transcripts.CompareNames(a.Name, b.Name))
}

// parseMember parses a member on line 0, since its lines are not the file's.
func parseMember(in *reader.Input, onto *jsonindex.Index, member *zip.File) (jsonindex.Value, *transcripts.Problem) {
	text, err := readMember(member)
	v, problem := in.Parse(onto, records.Record{Text: text, Err: err})
	if problem != nil {
		problem.Message = member.Name + ": " + problem.Message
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
