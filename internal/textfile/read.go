package textfile

import (
	"io"
	"os"
)

// Read returns the text of a file, as [NewReader] gives it.
func Read(path string) (string, error) {
	data, err := ReadBytes(path)
	return string(data), err
}

// ReadBytes is [Read] for a large file that need not be copied.
func ReadBytes(path string) ([]byte, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	return io.ReadAll(NewReader(file))
}
