package eval

import (
	"cmp"
	"slices"

	"github.com/toolroom-dev/toolroom/internal/base/fault"
	"github.com/toolroom-dev/toolroom/internal/core/tool"
	"github.com/toolroom-dev/toolroom/internal/project/run"
)

// A CaseFile is a file that a case's run is given.
type CaseFile struct {
	run.InputFile
	FollowUp int `json:"follow_up,omitzero" doc:"The follow-up that it comes with, from 1. By default it is there from the start."`
}

func (c Case) validateFiles() error {
	if len(c.Files) > run.MaxInputFiles {
		return fault.Invalid("files", "has %d files, and the limit is %d", len(c.Files), run.MaxInputFiles)
	}
	for i, f := range c.Files {
		if err := cmp.Or(f.Validate(), fault.Between("follow_up", f.FollowUp, 0, len(c.FollowUps))); err != nil {
			return fault.At("files", i, err)
		}
		first := slices.IndexFunc(c.Files, func(other CaseFile) bool { return other.Name == f.Name && other.FollowUp == f.FollowUp })
		if first < i {
			return fault.At("files", i, fault.Invalid("name", "%q is also the name of files[%d]", f.Name, first))
		}
	}
	return nil
}

// filesWith returns the files that come with the n-th follow-up or, for 0, with the start.
func (c Case) filesWith(n int) (files []tool.File) {
	for _, f := range c.Files {
		if f.FollowUp == n {
			files = append(files, tool.File{Name: f.Name, Blob: tool.NewBlob(f.Data)})
		}
	}
	return files
}

// allFiles returns the files that the case's run has in the end, with their sizes alone.
func (c Case) allFiles() (files []tool.File) {
	for _, f := range c.Files {
		isReplaced := slices.ContainsFunc(c.Files, func(later CaseFile) bool { return later.Name == f.Name && later.FollowUp > f.FollowUp })
		if !isReplaced {
			files = append(files, tool.File{Name: f.Name, Blob: tool.Blob{Size: len(f.Data)}})
		}
	}
	return files
}
