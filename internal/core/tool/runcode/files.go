package runcode

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"strings"
	"unicode"

	"github.com/toolroom-dev/toolroom/internal/core/tool"
)

// The bounds on the files that a run keeps from under out/. Of a name, only the newest counts.
const (
	MaxWrittenFiles = 100
	MaxWrittenBytes = 32 << 20 // of all together
	MaxListedFiles  = 1000     // that an interpreter looks at

	maxNameBytes   = 255
	maxLeftOutSaid = 5 // files that a result names as not kept
)

const (
	outFolder     = "out/"
	filePartBytes = 1 << 20
)

// A folder is what a session knows of the files of its interpreter.
type folder struct {
	// synced has, by path, the ID of the run's blob that has been put there or taken from
	// there. The code may have changed or deleted the file since, and that is left alone.
	synced map[string]string
	// refused has the files under out/ of which the model has been told that they are not kept.
	refused map[ListedFile]bool
}

func newFolder() folder { return folder{synced: map[string]string{}, refused: map[ListedFile]bool{}} }

// A fileProblem is why one file could not be moved. The interpreter is still of use.
type fileProblem struct{ error }

// putFiles puts in the folder those of the run's files that have not been there. It returns a
// note for each that it could not put. Its error is as that of Interpreter.Run, or is
// tool.ErrInterrupted.
func (s *session) putFiles(ctx context.Context, facts Facts, program *tool.Program) (notes []string, err error) {
	files := append([]tool.File(nil), program.Given...)
	for _, file := range program.Written {
		files = append(files, tool.File{Name: outFolder + file.Name, Blob: file.Blob})
	}
	if len(files) == 0 {
		return nil, nil
	}
	ctx, cancel := context.WithTimeoutCause(ctx, startTimeout, errors.New("it took too long"))
	defer cancel()
	total := 0
	for _, file := range files {
		var err error
		fits := facts.FolderBytes == 0 || total+file.Blob.Size < facts.FolderBytes
		if fits {
			total += file.Blob.Size
		}
		switch {
		case s.folder.synced[file.Name] == file.Blob.ID:
		case fits:
			err = s.putFile(ctx, program, file)
		default:
			err = fileProblem{fmt.Errorf("the folder holds only %s", Size(facts.FolderBytes))}
		}
		if problem, ok := errors.AsType[fileProblem](err); ok {
			notes = append(notes, fmt.Sprintf("%q could not be put in the folder: %v", file.Name, problem))
		} else if err != nil {
			return nil, fmt.Errorf("the run's files could not be put in the folder: %w", err)
		}
		s.folder.synced[file.Name] = file.Blob.ID
	}
	return notes, nil
}

func (s *session) putFile(ctx context.Context, program *tool.Program, file tool.File) error {
	data, err := program.ReadBlob(ctx, file.Blob)
	if errors.Is(err, tool.ErrInterrupted) {
		return err
	}
	if err != nil {
		return fileProblem{err}
	}
	for offset := 0; offset == 0 || offset < len(data); offset += filePartBytes {
		part := &FilePart{Path: file.Name, Offset: offset, Data: data[offset:min(offset+filePartBytes, len(data))]}
		if _, err := s.movePart(ctx, Request{Put: part}); err != nil {
			return err
		}
	}
	return nil
}

func (s *session) movePart(ctx context.Context, request Request) ([]byte, error) {
	out, err := s.interpreter.Run(ctx, request)
	if err == nil && out.Problem != "" {
		err = fileProblem{errors.New(excerpt(out.Problem, maxNameBytes))}
	}
	return out.Data, err
}

// collectFiles adds to the outcome the files under out/ that the run does not have yet, and
// notes that name them and those that it cannot keep.
func (s *session) collectFiles(ctx context.Context, program *tool.Program, o *outcome) {
	if len(o.Files) == 0 {
		return
	}
	ctx, cancel := context.WithTimeoutCause(ctx, startTimeout, errors.New("it took too long"))
	defer cancel()
	kept := keptFiles{}
	for _, file := range program.Written {
		kept[file.Name] = file.Blob
	}
	var leftOut []string
	seen := map[string]bool{}
	for _, listed := range o.Files[:min(len(o.Files), MaxListedFiles)] {
		isUnchanged := listed.Hash != "" && listed.Hash == kept[listed.Name].ID
		if isUnchanged || s.folder.refused[listed] || seen[listed.Name] {
			continue
		}
		seen[listed.Name] = true
		file, err := s.getFile(ctx, listed, kept)
		switch _, isProblem := errors.AsType[fileProblem](err); {
		case err == nil:
			kept[file.Name] = file.Blob
			s.folder.synced[outFolder+file.Name] = file.Blob.ID
			o.written = append(o.written, file)
			o.fileNotes = append(o.fileNotes, fmt.Sprintf("Kept %s (%d bytes)", outFolder+file.Name, file.Blob.Size))
		case isProblem || isNotSent(err):
			s.folder.refuse(listed, isProblem)
			leftOut = append(leftOut, fmt.Sprintf("%.*q is not kept: %v", len(outFolder)+maxNameBytes, outFolder+listed.Name, err))
		default:
			o.ending, o.stopped = tool.Stopped, fmt.Errorf("the files under out/ could not all be read: %w", err)
			return
		}
	}
	o.fileNotes = append(o.fileNotes, summarise(leftOut, o.MoreFiles)...)
}

// refuse remembers a file that is not kept, if that is for good and there is room.
func (f folder) refuse(listed ListedFile, forGood bool) {
	isSmall := len(listed.Name)+len(listed.Hash)+len(listed.Problem) < 8*maxNameBytes
	if forGood && isSmall && len(f.refused) < MaxListedFiles {
		f.refused[listed] = true
	}
}

// summarise returns the first of the notes on files that are not kept, and one for the rest.
func summarise(leftOut []string, hasUnlisted bool) []string {
	if more := len(leftOut) - maxLeftOutSaid; more > 0 {
		leftOut = append(leftOut[:maxLeftOutSaid], fmt.Sprintf("%d more are not kept.", more))
	}
	if hasUnlisted {
		leftOut = append(leftOut, fmt.Sprintf("There are more than %d files under out/, and the rest were not looked at.", MaxListedFiles))
	}
	return leftOut
}

// keptFiles are the files that a run has from under out/, by name.
type keptFiles map[string]tool.Blob

// admit returns an error unless the run can keep a file too.
func (k keptFiles) admit(file ListedFile) error {
	count, room := 0, MaxWrittenBytes
	for name, blob := range k {
		if name != file.Name {
			count++
			room -= blob.Size
		}
	}
	switch {
	case file.Problem != "":
		return errors.New(excerpt(file.Problem, maxNameBytes))
	case !isValidName(file.Name):
		return fmt.Errorf("a name may have up to %d bytes, and no backslash or control character", maxNameBytes)
	case count >= MaxWrittenFiles:
		return fmt.Errorf("a run keeps up to %d files", MaxWrittenFiles)
	case file.Size < 0 || file.Size > room:
		return fmt.Errorf("a run keeps up to %s of files", Size(MaxWrittenBytes))
	default:
		return nil
	}
}

// isValidName reports whether a name stays below the folder that it is saved in, on any system.
func isValidName(name string) bool {
	isOdd := func(r rune) bool { return r == '\\' || unicode.IsControl(r) }
	return fs.ValidPath(name) && name != "." && len(name) <= maxNameBytes && !strings.ContainsFunc(name, isOdd)
}

// getFile reads a file from under out/, if the run can keep it. It reads no more than the size
// that was admitted, whatever the interpreter sends.
func (s *session) getFile(ctx context.Context, listed ListedFile, kept keptFiles) (tool.File, error) {
	if err := kept.admit(listed); err != nil {
		return tool.File{}, fileProblem{err}
	}
	data := make([]byte, 0, listed.Size)
	for len(data) < listed.Size {
		size := min(filePartBytes, listed.Size-len(data))
		part, err := s.movePart(ctx, Request{Get: &FilePart{Path: listed.Name, Offset: len(data), Size: size}})
		if err != nil {
			return tool.File{}, err
		}
		if len(part) != size {
			return tool.File{}, fileProblem{errors.New("it changed while it was read")}
		}
		data = append(data, part...)
	}
	return tool.File{Name: listed.Name, Blob: tool.NewBlob(data)}, nil
}
