package rows

import (
	"bufio"
	"encoding/binary"
	"errors"
	"os"
)

// A textStore is a list of strings that moves to temporary files when it outgrows memory. It holds an
// upload's shared strings, and an export's long text. The zero value is empty, and its owner must close
// it.
type textStore struct {
	count int
	text  spillBuffer
	ends  spillBuffer // where each string ends in text, in 8 bytes
}

func (s *textStore) add(text string) error {
	s.count++
	if err := s.text.append([]byte(text)); err != nil {
		return err
	}
	return s.ends.append(binary.LittleEndian.AppendUint64(nil, uint64(s.text.size)))
}

// get returns the i-th string, for an i below count.
func (s *textStore) get(i int) (string, error) {
	var bounds [16]byte // the first string starts at 0
	into, from := bounds[:], int64(i-1)*8
	if i == 0 {
		into, from = bounds[8:], 0
	}
	if err := s.ends.read(into, from); err != nil {
		return "", err
	}
	start, end := binary.LittleEndian.Uint64(bounds[:]), binary.LittleEndian.Uint64(bounds[8:])
	text := make([]byte, end-start)
	err := s.text.read(text, int64(start))
	return string(text), err
}

// Close removes the temporary files.
func (s *textStore) Close() error { return errors.Join(s.text.close(), s.ends.close()) }

// spillAfter is how many bytes of a spillBuffer stay in memory. They are its first ones, where a workbook
// has the strings that it uses most.
const spillAfter = 4 << 20

// A spillBuffer is a sequence of bytes whose head is in memory, and whose tail is in a temporary file.
type spillBuffer struct {
	size int64
	head []byte
	file *os.File
	tail *bufio.Writer
}

func (s *spillBuffer) append(p []byte) (err error) {
	s.size += int64(len(p))
	n := min(len(p), spillAfter-len(s.head))
	s.head = append(s.head, p[:n]...)
	if n == len(p) {
		return nil
	}
	if s.file == nil {
		s.file, err = os.CreateTemp("", "toolroom-rows-")
		if err != nil {
			return err
		}
		// Where an open file can be removed, not even a crash leaves it behind.
		_ = os.Remove(s.file.Name())
		s.tail = bufio.NewWriterSize(s.file, writeBuffer)
	}
	_, err = s.tail.Write(p[n:])
	return err
}

// read fills p with the bytes from offset onwards.
func (s *spillBuffer) read(p []byte, offset int64) error {
	n := copy(p, s.head[min(offset, int64(len(s.head))):])
	if n == len(p) {
		return nil
	}
	if s.file == nil {
		return os.ErrClosed
	}
	if err := s.tail.Flush(); err != nil {
		return err
	}
	_, err := s.file.ReadAt(p[n:], offset+int64(n)-spillAfter)
	return err
}

func (s *spillBuffer) close() error {
	if s.file == nil {
		return nil
	}
	file := s.file
	s.file = nil
	err := file.Close()
	_ = os.Remove(file.Name()) // Windows could not remove it while it was open
	return err
}
