package redact

import (
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/toolroom-dev/toolroom/internal/app/rewrite"
	"github.com/toolroom-dev/toolroom/internal/core/llm"
	"github.com/toolroom-dev/toolroom/internal/core/loop"
	"github.com/toolroom-dev/toolroom/internal/core/tool"
	"github.com/toolroom-dev/toolroom/internal/core/window"
	"github.com/toolroom-dev/toolroom/internal/project/run/journal"
)

// replaceInBlobs replaces the echoes in long results, and in the files that programs have written.
// A file that a run was given is a person's, and stays as it is.
//
// The journal has each blob's size, and parts of it that may end in the middle of a key. Those
// are put right before the blob is stored, so that a repeat after a failure finds what is left to do.
func (all echoesByOwner) replaceInBlobs(p rewrite.Pass) error {
	mayHoldEcho := func(r rewrite.Row) bool { return len(all.of(r)) > 0 }
	return p.RewriteBlobs(mayHoldEcho, func(r rewrite.Row, content string) (string, error) {
		found := all.of(r).in(content)
		for _, file := range tool.NativeFiles(content) {
			found = append(found, all.of(r).in(file)...)
		}
		if found == nil {
			return content, nil
		}
		change := blobChange{echoes: found, id: r.Value, before: content, after: found.inText(content)}
		ofRun := p
		ofRun.Holder = r.Holder
		ofRun.Containing = []string{change.id, `"excerpt"`, `"tool_call_id"`}
		err := ofRun.Rewrite(rewrite.Journal, func(r rewrite.Row) (jsontext.Value, error) {
			return rewrite.Decoding(change.inEntry)(jsontext.Value(r.Value))
		})
		if !change.isEcho {
			return content, err
		}
		return change.after, err
	})
}

// A blobChange is the replacing of the echoes in one blob of one run.
type blobChange struct {
	echoes        echoes
	id            string
	before, after string

	isEcho bool // an entry has it as a result, or as a file that was written
}

// inEntry makes all that an entry has of the blob agree with its new content.
func (c *blobChange) inEntry(e *journal.Entry) error {
	for i := range e.Calls {
		call := &e.Calls[i]
		c.inStart(&call.Whole, &call.Result, &call.Error)
		c.inNative(&call.Native)
		c.inExcerpt(&call.Excerpt, &call.Result)
		c.inFiles(call.Files)
	}
	if e.Recording != nil {
		for call := range e.Recording.Results {
			c.inStart(&call.Whole, &call.Result, &call.Error)
			c.inFiles(call.Files)
		}
	}
	if e.Ledger != nil {
		c.inLedger(e.Ledger)
	}
	for i := range e.Earlier {
		c.inStart(&e.Earlier[i].Whole)
		if span := &e.Earlier[i].Excerpt; span.Total == len(c.before) {
			span.Offset, span.Total = c.newOffset(span.Offset), len(c.after)
		}
	}
	for _, m := range e.Input {
		if m.Role == llm.RoleTool && len(m.Parts) > 0 {
			c.inEarlierPart(&m.Parts[0].Text)
		}
	}
	return nil
}

// inNative empties a native result, in which a key may be a number or within a file. A client
// that has yet to get it gets the call's text.
func (c *blobChange) inNative(native *tool.Blob) {
	if native.ID == c.id {
		c.after = "{}"
		c.inStart(native)
	}
}

func (c *blobChange) inLedger(ledger *loop.Ledger) {
	for _, results := range ledger.Results {
		for i := range results {
			c.inStart(&results[i].Whole, &results[i].Text)
		}
	}
}

func (c *blobChange) inFiles(files []tool.File) {
	for i := range files {
		c.inStart(&files[i].Blob)
	}
}

// inStart edits a reference, if it is to the blob, and the texts that are the blob's start.
func (c *blobChange) inStart(blob *tool.Blob, starts ...*string) {
	if blob.ID != c.id {
		return
	}
	c.isEcho = true
	blob.Size = len(c.after)
	for _, start := range starts {
		if strings.HasPrefix(c.before, *start) {
			*start = c.after[:c.newOffset(len(*start))]
		}
	}
}

// inExcerpt edits what read_result gave, if that is a part of the blob.
func (c *blobChange) inExcerpt(span *window.Span, text *string) {
	if span.Total != len(c.before) || !strings.HasPrefix(c.before[span.Offset:], *text) {
		return
	}
	start, end := c.newOffset(span.Offset), c.newOffset(span.Offset+len(*text))
	*text = c.after[start:end]
	span.Offset, span.Total = start, len(c.after)
}

// inEarlierPart edits a result that a served run has from an earlier one, if that is a part of the blob.
func (c *blobChange) inEarlierPart(text *string) {
	part, isPart := strings.CutSuffix(*text, loop.NoMoreNote)
	if offset := strings.Index(c.before, part); isPart && offset >= 0 {
		*text = c.after[c.newOffset(offset):c.newOffset(offset+len(part))] + loop.NoMoreNote
	}
}

// newOffset returns where an offset of the old content is in the new. One within an echo
// moves to the start of its placeholder.
func (c *blobChange) newOffset(offset int) int {
	start := c.echoes.inText(c.before[:offset])
	same := 0
	for same < min(len(start), len(c.after)) && start[same] == c.after[same] {
		same++
	}
	return same
}
