package storage

import (
	"archive/tar"
	"archive/zip"
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"

	"github.com/klauspost/compress/s2"

	"github.com/rescore/rescore/transcripts/internal/records"
)

// readZip indexes a zip file. Its members are unpacked only when they are read.
func (b *bundle) readZip(file string) error {
	info, err := os.Stat(file)
	if err != nil {
		return err
	}
	index, err := zip.NewReader(reopened(file), info.Size())
	if err != nil && !errors.Is(err, zip.ErrInsecurePath) {
		return errors.New("it is not a whole zip file; download it again")
	}
	b.isZip, b.size = true, info.Size()
	var unpacked int64
	for _, entry := range index.File {
		// Package zip refuses a member that gives more bytes than it declares, so the declared sizes can be trusted.
		m := &member{size: int64(min(entry.UncompressedSize64, 1<<50)), mode: entry.Mode().Type(), open: entry.Open}
		if unpacked += m.size; records.Expands(info.Size(), unpacked) {
			return records.ErrExpansion
		}
		const encrypted = 1
		if entry.Flags&encrypted != 0 {
			return errors.New("it is protected by a password; unpack it first")
		}
		if err := b.add(memberName(entry.Name), m); err != nil {
			return err
		}
	}
	return nil
}

// reopened opens its file for each read. A run's outputs can then be read after the scan, and nothing has to be closed.
type reopened string

func (r reopened) ReadAt(buffer []byte, offset int64) (int, error) {
	file, _, err := records.OpenFile(string(r))
	if err != nil {
		return 0, err
	}
	defer file.Close()
	return file.ReadAt(buffer, offset)
}

// readTar reads a tar file once from start to end, and keeps each member in memory, compressed on its own.
// Outer is the zip file that it lies in, or nil.
func (b *bundle) readTar(disk *FS, file string, outer *bundle) error {
	packed, size, err := disk.Open(file)
	if err != nil {
		return err
	}
	defer packed.Close()
	// The stream goes by the first bytes and not by the name, which suits a .tar.gz that a browser has unpacked.
	stream := records.NewStream(bufio.NewReaderSize(packed, 64<<10), size)
	defer stream.Close()
	plain := stream.Unread()
	if outer != nil {
		size = min(size, outer.size) // Two layers may expand no further than one.
	}
	var unpacked int64
	for members := tar.NewReader(plain); ; {
		header, err := members.Next()
		switch {
		case errors.Is(err, io.EOF):
			_, err = io.Copy(io.Discard, io.LimitReader(plain, 1<<20)) // The checksum comes after the padding.
			return err
		case errors.Is(err, tar.ErrHeader):
			return errors.New("it is not a tar file, or it is damaged")
		case err != nil && !errors.Is(err, tar.ErrInsecurePath):
			return err
		case header.Typeflag == tar.TypeXGlobalHeader:
			continue
		}
		const headerSize = 512
		if unpacked += headerSize + min(header.Size, 1<<50); records.Expands(size, unpacked) {
			return records.ErrExpansion
		}
		m, err := b.tarMember(header, members, &disk.held)
		if err == nil {
			err = b.add(memberName(header.Name), m)
		}
		if err != nil {
			return err
		}
	}
}

func (b *bundle) tarMember(header *tar.Header, content io.Reader, held *int) (*member, error) {
	m := &member{size: header.Size, mode: header.FileInfo().Mode().Type()}
	switch {
	case header.Typeflag == tar.TypeLink: // Tar stores a file's second name as a link to the first.
		m.mode = fs.ModeIrregular
		if first := b.members[memberName(header.Linkname)]; first != nil && !first.IsDir() {
			m.size, m.mode, m.open = first.size, first.mode, first.open
		}
	case !m.mode.IsRegular():
	case header.Size > maxInMemory:
		m.open = func() (io.ReadCloser, error) { return nil, errMemberTooLarge }
	default:
		data := make([]byte, header.Size)
		if _, err := io.ReadFull(content, data); err != nil {
			return nil, fmt.Errorf("%s: %w", path.Base(header.Name), err)
		}
		kept := bytes.Clone(s2.Encode(nil, data))
		if *held += len(kept); *held > maxHeld {
			return nil, fmt.Errorf("it needs more than %d MiB of memory; unpack it first, or use a .zip", maxHeld>>20)
		}
		m.open = func() (io.ReadCloser, error) {
			data, err := s2.Decode(nil, kept)
			return io.NopCloser(bytes.NewReader(data)), err
		}
	}
	return m, nil
}
