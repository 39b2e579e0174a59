package tool

import (
	"bytes"
	"encoding/base64"
	"fmt"
	"image"
	_ "image/gif" // these three register their formats
	_ "image/jpeg"
	_ "image/png"
	"net/http"
	"regexp"
	"slices"
	"strings"

	"github.com/go-json-experiment/json/jsontext"
	_ "golang.org/x/image/webp" // and so does this

	"github.com/toolroom-dev/toolroom/internal/base/document"
	"github.com/toolroom-dev/toolroom/internal/base/rawjson"
	"github.com/toolroom-dev/toolroom/internal/core/llm"
)

// Label returns the placeholder that stands in a result's text for something that is not text,
// such as "[file, image/png, 4000 bytes]". It omits the facts that are empty.
func Label(facts ...string) string {
	return "[" + strings.Join(slices.DeleteFunc(facts, func(fact string) bool { return fact == "" }), ", ") + "]"
}

// imageType matches the media types of the images that every provider takes.
var imageType = regexp.MustCompile(`^image/(png|jpeg|gif|webp)$`)

// Attachments collect the images of one result. The zero value has none.
type Attachments struct {
	Media
	labels map[string]string // of the files found in text, so that a repeated one is attached once
}

// Attach adds a file if it is an image that models take, and returns
// the label that stands for it either way. It goes by what the bytes are, as a
// provider refuses a whole request over an image that is not of its claimed type.
func (a *Attachments) Attach(what, claimedType string, data []byte) string {
	actual := http.DetectContentType(data)
	size := fmt.Sprintf("%d bytes", len(data))
	if !imageType.MatchString(actual) {
		return Label(what, claimedType, size, "left out")
	}
	// A provider would refuse a request with a larger image, and so every later one of the run.
	sides, _, _ := image.DecodeConfig(bytes.NewReader(data))
	if len(data) > llm.MaxImageBytes || max(sides.Width, sides.Height) > llm.MaxImageSide {
		reason := fmt.Sprintf("left out: an image may have up to %d bytes and %d pixels a side", llm.MaxImageBytes, llm.MaxImageSide)
		return Label(what, actual, size, reason)
	}
	a.Images = append(a.Images, Image{MediaType: actual, Data: data})
	return Label(what, actual, size)
}

// minFileLength is the length from which a file in base64 is taken out of a text. A model
// can copy a shorter one, such as an icon, to another tool.
const minFileLength = 4 << 10

// AttachFilesIn returns text with a label in the place of each picture, recording or
// document in base64, which it gives to Attach. A file counts only if it is the whole
// text or a whole JSON string. One inside a page or a program stays, as do tokens
// and cursors, because the model may have to send those back as they are.
func (a *Attachments) AttachFilesIn(text string) string {
	if len(text) < minFileLength {
		return text
	}
	if label, ok := a.attachEncoded(strings.TrimSpace(text)); ok {
		return label
	}
	return rawjson.ReplaceStrings(text, func(quoted jsontext.Value) jsontext.Value {
		if len(quoted) < minFileLength {
			return quoted
		}
		if label, ok := a.attachEncoded(document.AsText(quoted)); ok {
			return rawjson.Quote(label)
		}
		return quoted
	})
}

// attachEncoded attaches value and returns its label, if value is a file in base64.
func (a *Attachments) attachEncoded(value string) (label string, ok bool) {
	if label, ok := a.labels[value]; ok {
		return label, true
	}
	data, mediaType := decodeFile(value)
	if data == nil {
		return "", false
	}
	if a.labels == nil {
		a.labels = map[string]string{}
	}
	a.labels[value] = a.Attach("file", mediaType, data)
	return a.labels[value], true
}

var (
	dataURL = regexp.MustCompile(`^data:[^,]{0,100};base64,`)
	// fileType has only types that random bytes are most unlikely to pass for.
	fileType = regexp.MustCompile(imageType.String() + `|^(audio|video)/|^application/(pdf|zip|ogg)$`)
)

// TrimDataURL returns the data of a data URL, and any other value as it is.
func TrimDataURL(value string) string { return value[len(dataURL.FindString(value)):] }

// decodeFile returns nil unless value is long base64, of either alphabet, whose bytes are of a fileType.
func decodeFile(value string) (data []byte, mediaType string) {
	encoded := strings.TrimRight(TrimDataURL(value), "=\r\n")
	if len(encoded) < minFileLength {
		return nil, ""
	}
	alphabet := base64.RawStdEncoding
	if strings.ContainsAny(encoded, "-_") {
		alphabet = base64.RawURLEncoding
	}
	data, err := alphabet.DecodeString(encoded)
	if err != nil {
		return nil, ""
	}
	mediaType = http.DetectContentType(data)
	if !fileType.MatchString(mediaType) {
		return nil, ""
	}
	return data, mediaType
}
