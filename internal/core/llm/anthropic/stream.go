package anthropic

import (
	"bytes"
	"cmp"
	"slices"

	"github.com/toolroom-dev/toolroom/internal/core/llm"
	"github.com/toolroom-dev/toolroom/internal/core/llm/adapter"
)

// A reader is the adapter.Reader of one reply.
type reader struct {
	*adapter.ReplyBuilder

	event  event // reused, to spare an allocation for each token
	blocks []partialBlock
	usage  usage
	stop   stop
	ended  bool // the event that ends a message has come
}

// A partialBlock is what has come of one block so far.
type partialBlock struct {
	index     int
	start     piece
	text      []byte // or thinking
	arguments adapter.Arguments
	signature []byte
}

// ReadBody implements adapter.Reader.
func (r *reader) ReadBody(body []byte) error {
	if _, err := r.ReadEvent(body); err != nil {
		return err
	}
	if r.event.Content == nil && r.event.Reason == "" {
		return noMessageError(body)
	}
	for i, p := range r.event.Content {
		r.startBlock(i, p)
	}
	r.usage = r.event.Usage
	r.stop = r.event.stop
	r.ended = true
	return nil
}

// ReadEvent implements adapter.Reader.
func (r *reader) ReadEvent(data []byte) (last bool, err error) {
	r.event = event{}
	if err := adapter.Decode(data, &r.event); err != nil {
		return false, err
	}
	if r.event.Error != nil {
		return false, r.event.Error.Err()
	}
	switch e := &r.event; e.Type {
	case "message_start":
		r.usage = e.Message.Usage
	case "content_block_start":
		r.startBlock(e.Index, e.Start)
	case "content_block_delta":
		b := r.blockAt(e.Index)
		if b == nil {
			return false, unknownBlockError(data)
		}
		r.extend(b, e.Delta.piece)
	case "message_delta":
		r.usage.update(e.Usage)
		r.stop = cmp.Or(e.Delta.stop, r.stop)
	case "message_stop":
		r.ended = true
	}
	return r.ended, nil
}

// blockAt returns the block that has that index in the stream, or nil.
func (r *reader) blockAt(index int) *partialBlock {
	recent := r.blocks[max(0, len(r.blocks)-adapter.MaxInterleaved):]
	for i := range slices.Backward(recent) {
		if recent[i].index == index {
			return &recent[i]
		}
	}
	return nil
}

func (r *reader) startBlock(index int, start piece) {
	if start.Type == thinkingBlock {
		r.EndReasoningParagraph()
	}
	r.blocks = append(r.blocks, partialBlock{index: index, start: start})
	r.extend(&r.blocks[len(r.blocks)-1], start)
}

// extend adds a piece to its block, and passes its text on.
func (r *reader) extend(b *partialBlock, p piece) {
	r.AddReasoning(p.Thinking)
	r.AddText(p.Text)
	b.text = append(b.text, cmp.Or(p.Text, p.Thinking)...)
	b.arguments.Add(p.PartialJSON)
	b.signature = append(b.signature, p.Signature...)
}

// ReportedUsage implements adapter.Reader. It has the input even of a stream that breaks off,
// as the first event counts that.
func (r *reader) ReportedUsage() llm.Usage { return r.usage.neutral() }

// Finish implements adapter.Reader.
func (r *reader) Finish() (llm.Reply, error) {
	if !r.ended {
		return llm.Reply{}, adapter.UnfinishedError()
	}
	r.SetFinishReason(r.stop.Reason, r.stop.Details.Explanation)
	r.Usage = r.usage.neutral()
	r.StopSequence = r.stop.Sequence
	for _, b := range r.blocks {
		if b.start.Type == callBlock {
			// Streamed arguments replace the placeholder that the block starts with.
			r.AddCall(b.start.ID, b.start.Name, cmp.Or(b.arguments.String(), string(b.start.Input)))
		}
	}
	if native := r.native(); slices.ContainsFunc(native, block.isThinking) {
		return r.Build(native)
	}
	return r.Build(nil) // without thinking, the text and the calls say it all
}

// native returns the blocks as they must go back, with a placeholder for each call.
func (r *reader) native() []block {
	var native []block
	for _, b := range r.blocks {
		// Some servers sign nothing, but in a truncated turn a missing signature was cut off.
		signatureLost := r.Truncated && len(b.signature) == 0
		switch kind := b.start.Type; {
		case kind == textBlock && len(bytes.TrimSpace(b.text)) > 0:
			native = append(native, block{Type: kind, Text: string(b.text)})
		case kind == thinkingBlock && !signatureLost:
			native = append(native, block{Type: kind, Thinking: new(string(b.text)), Signature: new(string(b.signature))})
		case kind == redactedBlock, kind == callBlock:
			native = append(native, block{Type: kind, Data: b.start.Data})
		}
	}
	return native
}
