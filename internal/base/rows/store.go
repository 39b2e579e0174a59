package rows

import (
	"bufio"
	"encoding/binary"
	"errors"
	"os"
)

// A textStore is a list of strings that can outgrow memory. The zero one is empty.
type textStore struct {
	count int
	text  spill
	ends  spill // where each string ends in text, in 8 bytes
}

func (s *textStore) add(text string) error {
	s.count++
	if err := s.text.append([]byte(text)); err != nil {
		return err
	}
	return s.ends.append(binary.LittleEndian.AppendUint64(nil, uint64(s.text.size)))
}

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

// spillAfter is how much of a spill stays in memory. That is its start, where a
// workbook has the strings that it uses most.
const spillAfter = 4 << 20

// A spill is a run of bytes whose tail is in a temporary file.
type spill struct {
	size int64
	head []byte
	file *os.File
	tail *bufio.Writer
}

func (s *spill) append(p []byte) (err error) {
	s.size += int64(len(p))
	n := min(len(p), spillAfter-len(s.head))
	if s.head = append(s.head, p[:n]...); n == len(p) {
		return nil
	}
	if s.file == nil {
		if s.file, err = os.CreateTemp("", "toolroom-rows-"); err != nil {
			return err
		}
		// Where an open file can be removed, not even a crash leaves it behind.
		_ = os.Remove(s.file.Name())
		s.tail = bufio.NewWriterSize(s.file, writeBuffer)
	}
	_, err = s.tail.Write(p[n:])
	return err
}

func (s *spill) read(p []byte, offset int64) error {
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

func (s *spill) close() error {
	file := s.file
	if s.file = nil; file == nil {
		return nil
	}
	err := file.Close()
	_ = os.Remove(file.Name()) // for Windows
	return err
}
