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

// These bound the output that the model sees. The driver cuts the value and the traceback to
// 8 KiB each, and all four together fit the default limit on a result, so long output cannot
// push out the traceback.
const (
	maxStdoutBytes = 32 << 10
	maxStderrBytes = 8 << 10
)

const (
	restartedNote = "The interpreter was restarted before this call. The variables, imports and files of earlier calls are gone."
	stoppedNote   = "The interpreter was stopped. Its variables, imports and files are gone."
)

// render puts the outcome of a call in the form that the model reads. restarted says that the
// state of earlier calls was lost. stopped is why the interpreter ended during this call, or
// nil. If the code raised an exception or was stopped, the text comes as a *tool.Failure.
func render(out Output, restarted bool, stopped error) (tool.Result, error) {
	var text sections
	if restarted {
		text.add("note", restartedNote)
	}
	if stopped != nil {
		text.add("stopped", stopped.Error()+". "+stoppedNote)
	}
	text.add("stdout", excerpt(out.Stdout, maxStdoutBytes))
	text.add("stderr", excerpt(out.Stderr, maxStderrBytes))
	text.add("value", out.Value)
	text.add("traceback", out.Traceback)

	imageCount := len(out.Images) + out.LeftOut
	if stopped != nil || out.Traceback != "" {
		if imageCount > 0 {
			text.add("images", fmt.Sprintf("%d left out, as the call failed", imageCount))
		}
		return tool.Result{}, &tool.Failure{Kind: tool.Refused, Message: text.String()}
	}
	images := validImages(out.Images)
	if len(images) < imageCount {
		text.add("images", fmt.Sprintf("%d attached and %d left out: a call returns up to %d PNGs, each of up to %d pixels a side and %s",
			len(images), imageCount-len(images), MaxImages, MaxImageSide, Size(MaxImageBytes)))
	} else if imageCount > 0 {
		text.add("images", fmt.Sprintf("%d attached", imageCount))
	}
	return tool.Result{Text: cmp.Or(text.String(), "[no output]"), Media: tool.Media{Images: images}}, nil
}

// sections is the text of a result, as labelled parts such as "[stdout]". Empty parts are left
// out.
type sections []string

func (s *sections) add(label, text string) {
	if text != "" {
		*s = append(*s, "["+label+"]\n"+strings.TrimSuffix(text, "\n"))
	}
}

func (s sections) String() string { return strings.Join(s, "\n") }

// excerpt returns output as text, without its middle if it is over the limit.
func excerpt(output []byte, limit int) string {
	text := strings.ToValidUTF8(string(output), "\uFFFD")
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
