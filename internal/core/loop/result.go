package loop

import (
	"cmp"
	"context"
	"errors"
	"strings"
	"unicode/utf8"

	"github.com/go-json-experiment/json"

	"github.com/toolroom-dev/toolroom/internal/core/llm"
	"github.com/toolroom-dev/toolroom/internal/core/tool"
	"github.com/toolroom-dev/toolroom/internal/core/window"
)

// This file is about the text of a call: its result or, if it is not OK, its error. A call
// holds as much of that as the model is shown at first. A longer text is stored whole, in a blob.

// ErrNoBlob says that a run lacks a blob that it refers to. The run that it was to be copied
// from had been removed.
var ErrNoBlob = errors.New("it is no longer stored")

// succeed makes the call OK, with a result.
func (c *Call) succeed(result tool.Result, limits Limits) {
	c.Status = OK
	c.Error = ""
	c.Media = result.Media
	c.Result = c.keep(result.Text, limits)
	if !result.Native.IsZero() {
		// One that cannot be encoded, as with invalid UTF-8, is done without. The text says the same.
		if native, err := json.Marshal(result.Native); err == nil {
			c.Native = tool.NewBlob(native)
		}
	}
}

// fail gives the call a status other than OK, and the reason for it. The status need not be final.
func (c *Call) fail(status Status, reason string, limits Limits) {
	c.Status = status
	c.Error = c.keep(reason, limits)
	if !status.Final() {
		c.Whole = tool.Blob{} // the model will not see this one
	}
}

// keep returns the part of a text that the call holds, and gives it a blob if that is not all.
func (c *Call) keep(text string, limits Limits) string {
	limit := c.shownBytes(limits)
	c.Truncated = len(text) > limit
	if !c.Truncated {
		c.Whole = tool.Blob{}
		return text
	}
	c.Whole = tool.NewBlob([]byte(text))
	return firstPart(text, limit)
}

// shownBytes returns the size of a part. It has room for any one character, so that reading on gets somewhere.
func (c *Call) shownBytes(limits Limits) int {
	return max(cmp.Or(c.MaxResultBytes, limits.MaxResultBytes), utf8.UTFMax)
}

// firstPart returns a copy of the start of a text, up to the limit, so that it does not keep a
// long result in memory.
func firstPart(text string, limit int) string {
	return strings.Clone(window.Prefix(text, limit))
}

// Blobs yields the blobs that the call refers to.
func (c *Call) Blobs(yield func(tool.Blob) bool) {
	if !c.Whole.IsZero() && !yield(c.Whole) {
		return
	}
	if !c.Native.IsZero() && !yield(c.Native) {
		return
	}
	for _, file := range c.Files {
		if !yield(file.Blob) {
			return
		}
	}
}

// forgetBlobData frees the content of the blobs that have been committed with the turn's calls.
func (t *Turn) forgetBlobData() {
	for i := range t.Calls {
		call := &t.Calls[i]
		call.Whole.Data = nil
		if call.Files == nil {
			continue
		}
		files := make([]tool.File, len(call.Files)) // those who watch the run may hold the old ones
		for j, file := range call.Files {
			file.Blob.Data = nil
			files[j] = file
		}
		call.Files = files
	}
}

// Text returns what the call holds of its result or, if it is not OK, of its error.
func (c *Call) Text() string {
	if c.Status == OK {
		return c.Result
	}
	return c.Error
}

// Size returns the bytes of the whole text that Text is the start of.
func (c *Call) Size() int { return max(c.Whole.Size, len(c.Text())) }

// A BlobReader is as Journal.ReadBlob.
type BlobReader func(context.Context, tool.Blob) ([]byte, error)

// WholeText returns all of the call's result or error.
func (c *Call) WholeText(ctx context.Context, read BlobReader) (string, error) {
	if c.Whole.IsZero() {
		return c.Text(), nil
	}
	data, err := read.content(ctx, c.Whole)
	return string(data), err
}

// NativeResult returns the call's result as its backend wrote it, which is zero if it has none.
func (c *Call) NativeResult(ctx context.Context, read BlobReader) (native tool.Native, err error) {
	if c.Native.IsZero() {
		return native, nil
	}
	data, err := read.content(ctx, c.Native)
	if err != nil {
		return native, err
	}
	err = json.Unmarshal(data, &native)
	return native, err
}

// content reads a blob, unless that is new and still has its data.
func (read BlobReader) content(ctx context.Context, blob tool.Blob) ([]byte, error) {
	if blob.Data != nil {
		return blob.Data, nil
	}
	return read(ctx, blob)
}

// result returns the call's text with its place in what is stored.
func (c *Call) result(handle window.Handle) window.Result {
	span := cmp.Or(c.Excerpt, window.Span{Handle: handle, Total: c.Size()})
	return window.Result{Tool: c.Name, Text: c.Text(), Span: span}
}

// message returns what the model reads of a finished call.
func (c *Call) message(handle window.Handle) window.Message {
	result := c.result(handle)
	switch c.Status {
	case OK:
	case HandedOver:
		result.Lead = "The call was handed to another program. Its result is not known here."
	default:
		result.Lead = "Error: "
	}
	if c.Edited {
		result.Lead = "[A person changed this call's arguments to " + c.Arguments + "]\n" + result.Lead
	}
	var parts []llm.Part
	for _, image := range c.Images {
		parts = append(parts, llm.Part{Type: llm.PartImage, MediaType: image.MediaType, Data: image.Data})
	}
	for _, pdf := range c.PDFs {
		parts = append(parts, llm.Part{Type: llm.PartPDF, MediaType: "application/pdf", Data: pdf.Data})
	}
	return window.Message{
		Message: llm.Message{Role: llm.RoleTool, ToolCallID: c.ID, Parts: parts, IsError: c.Status != OK},
		Result:  &result,
	}
}
