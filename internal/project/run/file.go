package run

import (
	"encoding/base64"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/go-json-experiment/json"

	"github.com/toolroom-dev/toolroom/internal/base/document"
	"github.com/toolroom-dev/toolroom/internal/base/fault"
	"github.com/toolroom-dev/toolroom/internal/core/tool"
)

// MaxInputFiles bounds the files that a run is given, with all its messages.
const MaxInputFiles = 100

const (
	maxFileNameBytes = 255
	outFolder        = "out"
)

// An InputFile is a file for a run's sandbox, as a request has it.
type InputFile struct {
	Name string   `json:"name" minLength:"1" doc:"With no folder."`
	Data FileData `json:"data" doc:"In base64."`
}

// FileData is a file's content. Its JSON form is base64, which may be broken into lines.
type FileData []byte

// UnmarshalJSON implements json.Unmarshaler. An empty file is not nil, so that a missing one can be told from it.
func (d *FileData) UnmarshalJSON(value []byte) error {
	var text *string
	if json.Unmarshal(value, &text) != nil || text == nil {
		return document.Expected("text in base64", value)
	}
	if strings.HasPrefix(*text, "data:") {
		return fault.Invalid("", "must be text in base64, not a data: URL; leave out all up to its comma")
	}
	data, err := base64.StdEncoding.DecodeString(*text)
	if err != nil {
		return fault.Invalid("", "must be text in base64, with the standard alphabet and padding")
	}
	*d = data
	return nil
}

// Validate refuses a file that cannot be put in a sandbox's folder.
func (f InputFile) Validate() error {
	if err := ValidateFileName(f.Name); err != nil {
		return fault.Under("name", err)
	}
	if f.Data == nil {
		return fault.Invalid("data", `is required; an empty file has ""`)
	}
	return nil
}

// ValidateFileName refuses a name that a given file cannot have. The name of a Python module
// is allowed: the sandbox's folder is the last place where an import looks.
func ValidateFileName(name string) error {
	switch {
	case strings.TrimSpace(name) == "":
		return fault.Invalid("", "is empty; a file needs a name")
	case len(name) > maxFileNameBytes:
		return fault.Invalid("", "is %d bytes long, and the limit is %d", len(name), maxFileNameBytes)
	case !utf8.ValidString(name):
		return fault.Invalid("", "%q is not UTF-8", name)
	case strings.ContainsFunc(name, unicode.IsControl):
		return fault.Invalid("", "%q has a control character", name)
	case strings.ContainsAny(name, `/\`), name == ".", name == "..":
		return fault.Invalid("", "%q is a path; give the file's name alone, with no folder", name)
	case name == outFolder:
		return fault.Invalid("", "%q is the folder that programs write to; give the file another name", name)
	default:
		return nil
	}
}

// StoredFiles validates the field "files" of a request, and returns them as a journal's entry has them.
func StoredFiles(given []InputFile) (files []tool.File, err error) {
	if len(given) > MaxInputFiles {
		return nil, fault.Invalid("files", "has %d files, and the limit is %d", len(given), MaxInputFiles)
	}
	for i, f := range given {
		if err := f.Validate(); err != nil {
			return nil, fault.At("files", i, err)
		}
		if first := slices.IndexFunc(files, func(other tool.File) bool { return other.Name == f.Name }); first >= 0 {
			return nil, fault.At("files", i, fault.Invalid("name", "%q is also the name of files[%d]", f.Name, first))
		}
		files = append(files, tool.File{Name: f.Name, Blob: tool.NewBlob(f.Data)})
	}
	return files, nil
}

// A Download is a file of a run, or the text of a call, with its content.
type Download struct {
	Name string // may have folders, with slashes
	Data []byte
}
