package engine

import (
	"context"
	"errors"
	"slices"

	"github.com/toolroom-dev/toolroom/internal/base/fault"
	"github.com/toolroom-dev/toolroom/internal/core/loop"
	"github.com/toolroom-dev/toolroom/internal/core/tool"
	"github.com/toolroom-dev/toolroom/internal/core/tool/runcode"
	"github.com/toolroom-dev/toolroom/internal/org/auth"
	"github.com/toolroom-dev/toolroom/internal/org/endpoint"
	"github.com/toolroom-dev/toolroom/internal/project/prompt"
	"github.com/toolroom-dev/toolroom/internal/project/run"
	"github.com/toolroom-dev/toolroom/internal/project/run/journal"
	"github.com/toolroom-dev/toolroom/internal/store/db"
)

// ValidateFiles refuses the files that a run has been given, if it has no sandbox or if they do not fit in it.
func (s *Service) ValidateFiles(plan prompt.Plan, files []tool.File) error {
	if len(files) == 0 {
		return nil
	}
	if !plan.RunsCode() {
		return fault.Invalid("files", "only %s can read %q, and the prompt does not have that tool; bind the endpoint %q",
			runcode.Name, files[0].Name, endpoint.PlatformName)
	}
	return fault.Under("files", s.ValidateRoom(files))
}

// ValidateRoom refuses files that are too many or too large for one run's sandbox.
func (s *Service) ValidateRoom(files []tool.File) error {
	if len(files) > run.MaxInputFiles {
		return fault.Invalid("", "the run would have %d files, and the limit is %d", len(files), run.MaxInputFiles)
	}
	total := 0
	for _, file := range files {
		total += file.Blob.Size
	}
	if total >= s.MaxFileBytes {
		return fault.New(fault.KindTooLarge, "%d bytes of files do not fit in the sandbox, whose disk has %d (--code-disk-bytes)", total, s.MaxFileBytes)
	}
	return nil
}

// A FileReader returns the content of a file that a new run's owner has stored.
type FileReader func(db.Reader, tool.Blob) ([]byte, error)

// copyFiles gives a new run the content of its owner's files. It holds one at a time, however
// many runs have been prepared.
func (p Prepared) copyFiles(tx *db.Tx) (err error) {
	if p.readFile == nil {
		return nil
	}
	for _, file := range p.entries[0].Files {
		if file.Blob.Data, err = p.readFile(tx.Reader, file.Blob); err != nil {
			return err
		}
		if err := storeBlobs(tx, p.state, journal.Entry{Files: []tool.File{file}}); err != nil {
			return err
		}
	}
	return nil
}

// WrittenFile returns the newest file of a name that a run's programs have written under out/.
// With the id of a call, it returns the one that this call has written.
func (s *Service) WrittenFile(ctx context.Context, scope auth.Scope, runID, callID, name string) (run.Download, error) {
	state, err := journal.Load(s.DB.Read(ctx), scope, runID)
	if err != nil {
		return run.Download{}, err
	}
	if callID == "" {
		return s.download(ctx, runID, state.Conversation.WrittenFiles(), name)
	}
	call, found := state.Call(callID)
	if !found {
		return run.Download{}, fault.NotFound("call", callID)
	}
	return s.download(ctx, runID, call.Files, name)
}

// GivenFile returns the newest file of a name that a run has been given.
func (s *Service) GivenFile(ctx context.Context, scope auth.Scope, runID, name string) (run.Download, error) {
	state, err := journal.Load(s.DB.Read(ctx), scope, runID)
	if err != nil {
		return run.Download{}, err
	}
	return s.download(ctx, runID, state.Conversation.GivenFiles(), name)
}

func (s *Service) download(ctx context.Context, runID string, files []tool.File, name string) (run.Download, error) {
	i := slices.IndexFunc(files, func(file tool.File) bool { return file.Name == name })
	if i < 0 {
		return run.Download{}, fault.NotFound("file", name)
	}
	data, err := s.readForDownload(ctx, runID, files[i].Blob)
	return run.Download{Name: name, Data: data}, err
}

// readForDownload is journal.ReadBlob with an error that a user can read.
func (s *Service) readForDownload(ctx context.Context, runID string, blob tool.Blob) ([]byte, error) {
	data, err := journal.ReadBlob(s.DB.Read(ctx), runID, blob)
	if errors.Is(err, loop.ErrNoBlob) {
		return nil, fault.New(fault.KindNotFound, "the content cannot be read: %v", err)
	}
	return data, err
}
