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

// With the 8 KiB each to which the driver cuts the value and the traceback, these
// fit the default limit on a result, so that long output cannot push them out.
const (
	maxStdoutBytes = 32 << 10
	maxStderrBytes = 8 << 10
)

const (
	goneBefore = "The interpreter was restarted before this call. The variables, imports and files of earlier calls are gone."
	goneAfter  = "The interpreter was stopped. Its variables, imports and files are gone."
)

// render puts the outcome of a call in the form that the model reads. restarted
// says that earlier state was lost, and stop why the interpreter ended, if it did.
func render(out Output, restarted bool, stop error) (tool.Result, error) {
	var text sections
	if restarted {
		text.add("note", goneBefore)
	}
	if stop != nil {
		text.add("stopped", stop.Error()+". "+goneAfter)
	}
	text.add("stdout", excerpt(out.Stdout, maxStdoutBytes))
	text.add("stderr", excerpt(out.Stderr, maxStderrBytes))
	text.add("value", out.Value)
	text.add("traceback", out.Traceback)

	made := len(out.Images) + out.LeftOut
	if stop != nil || out.Traceback != "" {
		if made > 0 {
			text.add("images", fmt.Sprintf("%d left out, as the call failed", made))
		}
		return tool.Result{}, &tool.Failure{Kind: tool.Refused, Message: text.String()}
	}
	images := usable(out.Images)
	if len(images) < made {
		text.add("images", fmt.Sprintf("%d attached and %d left out: a call returns up to %d PNGs, each of up to %d pixels a side and %s",
			len(images), made-len(images), MaxImages, MaxImageSide, Size(MaxImageBytes)))
	} else if made > 0 {
		text.add("images", fmt.Sprintf("%d attached", made))
	}
	return tool.Result{Text: cmp.Or(text.String(), "[no output]"), Images: images}, nil
}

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
	head, tail := strings.ToValidUTF8(text[:limit/2], ""), strings.ToValidUTF8(text[len(text)-limit/2:], "")
	return fmt.Sprintf("%s\n[%d bytes left out]\n%s", head, len(text)-len(head)-len(tail), tail)
}

// usable keeps the images that are what they claim to be, as a provider refuses
// a whole request over one that is not.
func usable(images [][]byte) []tool.Image {
	var kept []tool.Image
	for _, data := range images[:min(len(images), MaxImages)] {
		size, err := png.DecodeConfig(bytes.NewReader(data))
		if err != nil || len(data) > MaxImageBytes || max(size.Width, size.Height) > MaxImageSide {
			continue
		}
		if _, err := png.Decode(bytes.NewReader(data)); err == nil {
			kept = append(kept, tool.Image{MediaType: "image/png", Data: data})
		}
	}
	return kept
}
