package tool

import (
	"bytes"
	"encoding/base64"
	"fmt"
	"net/http"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/toolroom-dev/toolroom/internal/base/document"
	"github.com/toolroom-dev/toolroom/internal/base/pdf"
	"github.com/toolroom-dev/toolroom/internal/base/picture"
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

const (
	pdfType = "application/pdf"

	// A provider refuses a request that has a larger PDF. Claude takes the fewest pages, and
	// Gemini's 20 MB for a request must hold the file in base64.
	maxPDFBytes = 10 << 20
	maxPDFPages = 100
	// maxPagesFromText is lower, because each page costs thousands of tokens in every later
	// turn, and a PDF inside JSON is often not what the model has asked for.
	maxPagesFromText = 20

	// scaledImageSide is about as much of an image as any model looks at.
	scaledImageSide = 2000
)

// Attachments collect the images and PDFs of one result. The zero value has none.
type Attachments struct {
	Media
	pdfBytes, pdfPages int
	labels             map[string]string // of the files found in text, so that a repeated one is attached once
	all                [][]byte          // as they came, attached or not
}

// Result returns the result that has these attachments. text has labels in the place of
// files, and programText is as in Result.
func (a *Attachments) Result(text, programText string) Result {
	if programText == text {
		return Result{Text: text, Media: a.Media}
	}
	return Result{Text: text, Media: a.Media, ProgramText: programText, programFiles: a.all}
}

// All returns every file that has been met, whether or not it was attached.
func (a *Attachments) All() [][]byte { return a.all }

// IsMedia reports whether data is an image or a PDF by its bytes, if perhaps a damaged one.
func IsMedia(data []byte) bool {
	isText := utf8.Valid(data) && bytes.IndexByte(data, 0) < 0 // and may begin with the word GIF89a
	return asPDF(data) != nil || imageType.MatchString(http.DetectContentType(data)) && !isText
}

// asPDF returns data from its PDF header on, or nil if it has none. Some servers print a byte
// order mark or a blank line first.
func asPDF(data []byte) []byte {
	if data = bytes.TrimLeft(data, "\uFEFF \t\r\n"); bytes.HasPrefix(data, []byte("%PDF-")) {
		return data
	}
	return nil
}

// Attach adds a file if it is an image or a PDF that models take, and returns the label that
// stands for it either way. It goes by what the bytes are, and reads them to their end: a
// provider refuses a request over one bad file, and so every later request of the run.
func (a *Attachments) Attach(what, claimedType string, data []byte) string {
	return a.attach(what, claimedType, data, maxPDFPages)
}

func (a *Attachments) attach(what, claimedType string, data []byte, maxPages int) string {
	a.all = append(a.all, data)
	if file := asPDF(data); file != nil {
		return Label(what, pdfType, byteCount(file), leftOut(a.attachPDF(file, maxPages)))
	}
	if actual := http.DetectContentType(data); imageType.MatchString(actual) {
		return a.attachImage(what, Image{MediaType: actual, Data: picture.WithMetadataMended(data)})
	}
	return Label(what, claimedType, byteCount(data), "left out")
}

// attachImage adds an image, or a copy of it that every provider takes, and returns its label.
func (a *Attachments) attachImage(what string, image Image) string {
	var change string
	switch {
	case !picture.Fits(image.Data, llm.MaxImageSide, llm.MaxImageBytes):
		change = "scaled down"
	case picture.IsAnimatedGIF(image.Data): // which OpenAI refuses
		change = "first frame"
	default:
		err := picture.Validate(image.Data)
		if err == nil {
			a.Images = append(a.Images, image)
		}
		return Label(what, image.MediaType, byteCount(image.Data), leftOut(err))
	}
	scaled, err := picture.Scale(image.Data, scaledImageSide, llm.MaxImageBytes)
	if err != nil {
		return Label(what, image.MediaType, byteCount(image.Data), leftOut(err))
	}
	a.Images = append(a.Images, Image(scaled))
	return Label(what, change, scaled.MediaType, byteCount(scaled.Data))
}

// attachPDF adds a PDF, or says why not. The limits are on all the PDFs of the result together.
func (a *Attachments) attachPDF(data []byte, maxPages int) error {
	if a.pdfBytes+len(data) > maxPDFBytes {
		return fmt.Errorf("the PDFs of a result may have up to %d bytes", maxPDFBytes)
	}
	document, err := pdf.Parse(data)
	if err != nil {
		return err
	}
	pages := document.Pages()
	if a.pdfPages+pages > maxPages {
		return fmt.Errorf("the PDFs of this result may have up to %d pages, and it has %d", maxPages, pages)
	}
	a.pdfBytes += len(data)
	a.pdfPages += pages
	a.PDFs = append(a.PDFs, PDF{Data: data})
	return nil
}

func byteCount(data []byte) string { return fmt.Sprintf("%d bytes", len(data)) }

// leftOut returns the end of the label of a file that is not attached, or "" if reason is nil.
func leftOut(reason error) string {
	if reason == nil {
		return ""
	}
	return "left out: " + reason.Error()
}

// minFileLength is the length from which a file in base64 is taken out of a text. A model
// can copy a shorter one, such as an icon, to another tool.
const minFileLength = 4 << 10

// AttachFilesIn returns text with a label in the place of each picture, recording or
// document in base64, and attaches it if Attach would. A file counts only if it is the whole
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
	a.labels[value] = a.attach("file", mediaType, data, maxPagesFromText)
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
