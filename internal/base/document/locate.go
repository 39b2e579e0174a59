package document

import (
	"bytes"
	"errors"
	"sort"
	"strconv"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/toolroom-dev/toolroom/internal/base/fault"
)

// A mark says which line of YAML the JSON from an offset onwards came from.
type mark struct{ offset, line int }

// Locate adds to a *fault.Error the line of its field or, if the document lacks
// that field, of the nearest one that encloses it. Other errors, and nil, pass.
func (s *Source) Locate(err error) error {
	problem, ok := errors.AsType[*fault.Error](err)
	if !ok {
		return err
	}
	switch offset := findField(s.JSON, problem.Field); {
	case offset == 0:
		return err
	case s.marks == nil:
		return fault.AtLine(lineAt(s.JSON, offset), problem)
	default:
		next := sort.Search(len(s.marks), func(i int) bool { return int64(s.marks[i].offset) >= offset })
		return fault.AtLine(s.marks[next-1].line, problem)
	}
}

// findField follows path as far as it leads. It returns where the first token of
// the last field on the way ends, or 0 if there is none.
func findField(text []byte, path string) (offset int64) {
	decoder := jsontext.NewDecoder(bytes.NewBuffer(text))
	for inItem := false; ; {
		first, err := decoder.ReadToken()
		if inItem {
			offset = decoder.InputOffset()
		}
		if err != nil || path == "" || first.Kind() != '{' && first.Kind() != '[' {
			return offset
		}
		inItem = first.Kind() == '['
		var found bool
		if path, found = seekChild(decoder, inItem, path); !found {
			return offset
		}
		offset = decoder.InputOffset()
	}
}

// seekChild moves to the value, in a list or an object, that path starts with,
// and returns the rest of path.
func seekChild(decoder *jsontext.Decoder, inList bool, path string) (rest string, found bool) {
	for i := 0; decoder.PeekKind() != '}' && decoder.PeekKind() != ']'; i++ {
		name := strconv.Itoa(i)
		if !inList {
			token, _ := decoder.ReadToken() // a Source is well-formed
			name = token.String()
		}
		for _, step := range []string{name, "[" + name + "]"} {
			if rest, ok := strings.CutPrefix(path, step); ok && (rest == "" || rest[0] == '.' || rest[0] == '[') {
				return strings.TrimPrefix(rest, "."), true
			}
		}
		if decoder.SkipValue() != nil {
			break
		}
	}
	return "", false
}

func lineAt(text []byte, offset int64) int {
	return 1 + bytes.Count(text[:min(max(offset, 0), int64(len(text)))], []byte("\n"))
}
