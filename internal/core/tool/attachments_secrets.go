package tool

import (
	"bytes"
	"errors"
	"slices"
	"strings"

	"github.com/toolroom-dev/toolroom/internal/base/pdf"
	"github.com/toolroom-dev/toolroom/internal/base/picture"
	"github.com/toolroom-dev/toolroom/internal/base/secret"
)

var (
	errHoldsSecret  = errors.New("it holds a secret")
	errUnsearchable = errors.New("it is too complex to be checked")
)

// Redacted returns the result with the secrets replaced in its text, and without the images
// and PDFs that hold one, since those cannot be edited. Their labels say so. A secret that is
// only drawn, as in a screenshot, is not found.
func (r Result) Redacted(secrets secret.Redactor) Result {
	if secrets.SearchTerms() == nil {
		return r
	}
	leaveOut := func(mediaType string, data []byte, reason error) bool {
		if reason != nil {
			r.Text = markLeftOut(r.Text, mediaType, data, reason)
			r.ProgramText = "" // it may have the file in base64
		}
		return reason != nil
	}
	r.Images = slices.DeleteFunc(slices.Clone(r.Images), func(image Image) bool {
		return leaveOut(image.MediaType, image.Data, secretInImage(image.Data, secrets))
	})
	r.PDFs = slices.DeleteFunc(slices.Clone(r.PDFs), func(file PDF) bool {
		return leaveOut(pdfType, file.Data, secretInPDF(file.Data, secrets))
	})
	r.Text = secrets.Redact(r.Text)
	r.ProgramText = secrets.Redact(r.ProgramText)
	return r
}

// markLeftOut adds the reason to a file's label in text, or adds a label if it has none.
func markLeftOut(text, mediaType string, data []byte, reason error) string {
	ending := mediaType + ", " + byteCount(data)
	if before, after, ok := strings.Cut(text, ending+"]"); ok {
		return before + ending + ", " + leftOut(reason) + "]" + after
	}
	return text + "\n" + Label("file", ending, leftOut(reason))
}

func secretInImage(data []byte, secrets secret.Redactor) error {
	comments, whole := picture.CompressedText(data)
	withoutZeros := bytes.ReplaceAll(data, []byte{0}, nil) // which makes ASCII of Exif's UTF-16
	switch {
	case secrets.Finds(string(withoutZeros)), secrets.Finds(string(comments)):
		return errHoldsSecret
	case !whole:
		return errUnsearchable
	default:
		return nil
	}
}

func secretInPDF(data []byte, secrets secret.Redactor) error {
	document, err := pdf.Parse(data)
	if err != nil {
		return err
	}
	found, err := document.Search(secrets.Finds)
	if found || secrets.Finds(string(data)) {
		return errHoldsSecret
	}
	return err
}
