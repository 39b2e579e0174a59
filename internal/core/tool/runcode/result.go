package runcode

import (
	"bytes"
	"cmp"
	"fmt"
	"image/png"
	"strings"

	"github.com/toolroom-dev/toolroom/internal/core/tool"
)

// The bounds on the images of one call, which every provider takes.
const (
	MaxImages     = 8
	MaxImageBytes = 2 << 20
	MaxImageSide  = 2000
)

const (
	restartedNote = "The interpreter was restarted before this call. The variables, imports and files of earlier calls are gone."
	stoppedNote   = "The interpreter was stopped. Its variables, imports and files are gone."
	keptFilesNote = " Only the files that the run was given, and those that earlier results list under out/, are put back."
)

// An outcome is all that came of one program.
type outcome struct {
	Output               // with all that it printed, and the readings since its last call
	ending   tool.Ending // empty if it has not been run
	stopped  error       // why the interpreter has ended, or nil
	hasFiles bool        // the run has files, which outlast an interpreter

	restarted bool        // the state of earlier calls was lost
	written   []tool.File // the files that it gives the run
	fileNotes []string
}

// render puts the outcome in the form that the model reads, who sees shownBytes of it at first.
// If the code raised an exception or was stopped, the text comes as a *tool.Failure.
func (o outcome) render(shownBytes int) (tool.Result, error) {
	failed := o.stopped != nil || o.Traceback != ""
	images, imagesNote := o.images(failed)
	stdout, stderr := validText(o.Stdout), validText(o.Stderr)

	text := o.notes()
	text.add("stdout", stdout)
	text.add("stderr", stderr)
	text.add("value", o.Value)
	text.add("traceback", o.Traceback)
	text.add("files", strings.Join(o.fileNotes, "\n"))
	text.add("images", imagesNote)

	room := shownBytes
	if failed {
		room -= shownBytes / 4 // for the loop's list of the program's calls
	}
	if len(text.String()) > room {
		// What matters most comes at the end, so that goes first.
		text = o.notes()
		text.add("traceback", excerpt(o.Traceback, room/2))
		text.add("files", strings.Join(o.fileNotes, "\n"))
		text.add("images", imagesNote)
		text.addLong(room/8, section{"stdout", stdout}, section{"stderr", stderr}, section{"value", o.Value})
		if len(o.Traceback) > room/2 {
			text.add("whole traceback", o.Traceback)
		}
	}
	if failed {
		return tool.Result{}, &tool.Failure{Kind: tool.Refused, Message: text.String()}
	}
	return tool.Result{Text: cmp.Or(text.String(), "[no output]"), Media: tool.Media{Images: images}}, nil
}

// notes returns the sections that say what has become of the interpreter.
func (o outcome) notes() (text sections) {
	var kept string
	if o.hasFiles {
		kept = keptFilesNote
	}
	if o.restarted {
		text.add("note", restartedNote+kept)
	}
	if o.stopped != nil {
		text.add("stopped", o.stopped.Error()+". "+stoppedNote+kept)
	}
	return text
}

// StopReason takes the error of a call whose program has ended as tool.Stopped, in a new
// interpreter. It returns only why it was stopped, without what it printed or what a model is told.
func StopReason(err error) string {
	reason, _, _ := strings.Cut(err.Error(), ". "+stoppedNote)
	return strings.TrimPrefix(reason, "[stopped]\n")
}

// images returns the images that go with the result, and what the text says of them.
func (o outcome) images(failed bool) (images []tool.Image, note string) {
	count := len(o.Images) + o.LeftOut
	switch {
	case count <= 0:
		return nil, ""
	case failed:
		return nil, fmt.Sprintf("%d left out, as the call failed", count)
	}
	images = validImages(o.Images)
	if len(images) == count {
		return images, fmt.Sprintf("%d attached", count)
	}
	return images, fmt.Sprintf("%d attached and %d left out: a call returns up to %d PNGs, each of up to %d pixels a side and %s",
		len(images), count-len(images), MaxImages, MaxImageSide, Size(MaxImageBytes))
}

// sections is the text of a result, as labelled parts such as "[stdout]". Empty parts are left
// out.
type sections []string

type section struct{ label, text string }

func (s *sections) add(label, text string) {
	if text != "" {
		*s = append(*s, "["+label+"]\n"+strings.TrimSuffix(text, "\n"))
	}
}

// addLong adds parts that may be too long to be seen at once. It puts first those of up to
// shortBytes, and that much of the end of each other one.
func (s *sections) addLong(shortBytes int, parts ...section) {
	var long []section
	for _, part := range parts {
		if len(part.text) <= shortBytes {
			s.add(part.label, part.text)
			continue
		}
		s.add("end of "+part.label, strings.ToValidUTF8(part.text[len(part.text)-shortBytes:], ""))
		long = append(long, part)
	}
	for _, part := range long {
		s.add(part.label, part.text)
	}
}

func (s sections) String() string { return strings.Join(s, "\n") }

func validText(output []byte) string { return strings.ToValidUTF8(string(output), "\uFFFD") }

// excerpt returns a text without its middle if it is over the limit.
func excerpt(text string, limit int) string {
	if len(text) <= limit {
		return text
	}
	head := strings.ToValidUTF8(text[:limit/2], "")
	tail := strings.ToValidUTF8(text[len(text)-limit/2:], "")
	return fmt.Sprintf("%s\n[%d bytes left out]\n%s", head, len(text)-len(head)-len(tail), tail)
}

// validImages keeps the images that are PNGs within the limits. The code can claim anything
// to be one, and a provider refuses a whole request over one that is not.
func validImages(images [][]byte) []tool.Image {
	var kept []tool.Image
	for _, data := range images[:min(len(images), MaxImages)] {
		if isValidPNG(data) {
			kept = append(kept, tool.Image{MediaType: "image/png", Data: data})
		}
	}
	return kept
}

// isValidPNG reads the size first, so that it never decodes an image that is too large.
func isValidPNG(data []byte) bool {
	if len(data) > MaxImageBytes {
		return false
	}
	size, err := png.DecodeConfig(bytes.NewReader(data))
	if err != nil || max(size.Width, size.Height) > MaxImageSide {
		return false
	}
	_, err = png.Decode(bytes.NewReader(data))
	return err == nil
}
