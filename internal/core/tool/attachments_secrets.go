package tool

import (
	"archive/zip"
	"bytes"
	"cmp"
	"errors"
	"io"
	"slices"
	"strings"

	"github.com/toolroom-dev/toolroom/internal/base/pdf"
	"github.com/toolroom-dev/toolroom/internal/base/picture"
	"github.com/toolroom-dev/toolroom/internal/base/secret"
)

// maxUnzippedBytes bounds what the members of one archive may unpack to.
const maxUnzippedBytes = 48 << 20

var (
	errHoldsSecret  = errors.New("it holds a secret")
	errUnsearchable = errors.New("it is too complex to be checked")
)

// Redacted returns the result with the secrets replaced in its text, and without the images
// and PDFs that hold one, since those cannot be edited. Their labels say so. A secret that is
// only drawn, as in a screenshot, is not found. If any file holds one, a program gets Text too.
func (r Result) Redacted(secrets secret.Redactor) Result {
	if secrets.SearchTerms() == nil {
		return r
	}
	leaveOut := func(mediaType string, data []byte, reason error) bool {
		if reason != nil {
			r.Text = markLeftOut(r.Text, mediaType, data, reason)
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
	if slices.ContainsFunc(r.programFiles, func(data []byte) bool { return secretInFile(data, secrets) != nil }) {
		r.ProgramText, r.programFiles = "", nil
	}
	r.ProgramText = secrets.Redact(r.ProgramText)
	r.Native = r.Native.redacted(secrets)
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

// secretInFile searches a file of any type.
func secretInFile(data []byte, secrets secret.Redactor) error {
	switch {
	case asPDF(data) != nil:
		return secretInPDF(data, secrets)
	case bytes.HasPrefix(data, []byte("PK")):
		return cmp.Or(secretInImage(data, secrets), secretInZip(data, secrets))
	default:
		return secretInImage(data, secrets) // which searches the bytes as they stand too
	}
}

// secretInZip searches the members of an archive, such as a workbook.
func secretInZip(data []byte, secrets secret.Redactor) error {
	archive, err := zip.NewReader(bytes.NewReader(data), int64(len(data)))
	if err != nil {
		return errUnsearchable
	}
	var unpacked strings.Builder
	for _, file := range archive.File {
		member, err := file.Open()
		if err != nil {
			return errUnsearchable
		}
		_, err = io.CopyN(&unpacked, member, int64(maxUnzippedBytes+1-unpacked.Len()))
		member.Close()
		if !errors.Is(err, io.EOF) { // it is damaged, or goes on past the limit
			return errUnsearchable
		}
	}
	if secrets.Finds(unpacked.String()) {
		return errHoldsSecret
	}
	return nil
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
