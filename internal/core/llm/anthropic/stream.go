package anthropic

import (
	"bytes"
	"cmp"
	"slices"

	"github.com/toolroom-dev/toolroom/internal/core/llm"
	"github.com/toolroom-dev/toolroom/internal/core/llm/exchange"
)

// A reader is the exchange.Reader of one reply.
type reader struct {
	*exchange.Draft

	event  event // reused, to spare an allocation for each token
	blocks []openBlock
	usage  usage
	stop   stop
	ended  bool
}

// An openBlock is the sum of its pieces so far.
type openBlock struct {
	index     int
	start     piece
	text      []byte // or thinking
	arguments exchange.Arguments
	signature []byte
}

func (r *reader) Whole(body []byte) error {
	if _, err := r.Event(body); err != nil {
		return err
	}
	if r.event.Content == nil && r.event.Reason == "" {
		return exchange.Transient("the reply holds no message: %s", body)
	}
	for i, p := range r.event.Content {
		r.open(i, p)
	}
	r.usage, r.stop, r.ended = r.event.Usage, r.event.stop, true
	return nil
}

func (r *reader) Event(data []byte) (last bool, err error) {
	r.event = event{}
	if err := exchange.Decode(data, &r.event); err != nil {
		return false, err
	}
	if r.event.Error != nil {
		return false, r.event.Error.Err()
	}
	switch e := &r.event; e.Type {
	case "message_start":
		r.usage = e.Message.Usage
	case "content_block_start":
		r.open(e.Index, e.Start)
	case "content_block_delta":
		recent := r.blocks[max(0, len(r.blocks)-exchange.Interleaved):]
		for i, b := range slices.Backward(recent) {
			if b.index == e.Index {
				r.extend(&recent[i], e.Delta.piece)
				return false, nil
			}
		}
		return false, exchange.Transient("the reply adds to a block that it never began: %s", data)
	case "message_delta":
		r.usage.update(e.Usage)
		r.stop = cmp.Or(e.Delta.stop, r.stop)
	case "message_stop":
		r.ended = true
	}
	return r.ended, nil
}

func (r *reader) open(index int, start piece) {
	if start.Type == thinkingBlock {
		r.EndThought()
	}
	r.blocks = append(r.blocks, openBlock{index: index, start: start})
	r.extend(&r.blocks[len(r.blocks)-1], start)
}

func (r *reader) extend(b *openBlock, p piece) {
	r.Think(p.Thinking)
	r.Say(p.Text)
	b.text = append(b.text, cmp.Or(p.Text, p.Thinking)...)
	b.arguments.Add(p.PartialJSON)
	b.signature = append(b.signature, p.Signature...)
}

// Reported has the input of a stream that breaks off, as its first event counts that.
func (r *reader) Reported() llm.Usage { return r.usage.neutral() }

func (r *reader) Finish() (llm.Reply, error) {
	if !r.ended {
		return llm.Reply{}, exchange.Unfinished()
	}
	r.End(r.stop.Reason, r.stop.Details.Explanation)
	r.Usage = r.usage.neutral()
	for _, b := range r.blocks {
		if b.start.Type == callBlock {
			// Streamed arguments replace the placeholder that the block starts with.
			r.Call(b.start.ID, b.start.Name, cmp.Or(b.arguments.String(), string(b.start.Input)))
		}
	}
	if native := r.native(); slices.ContainsFunc(native, block.isThinking) {
		return r.Reply(native)
	}
	return r.Reply(nil)
}

// native returns the blocks as they must go back, with an empty one in the
// place of each call.
func (r *reader) native() []block {
	var native []block
	for _, b := range r.blocks {
		switch kind := b.start.Type; {
		case kind == textBlock && len(bytes.TrimSpace(b.text)) > 0:
			native = append(native, block{Type: kind, Text: string(b.text)})
		case kind == thinkingBlock && (len(b.signature) > 0 || !r.Truncated): // some servers sign nothing
			native = append(native, block{Type: kind, Thinking: new(string(b.text)), Signature: new(string(b.signature))})
		case kind == redactedBlock, kind == callBlock:
			native = append(native, block{Type: kind, Data: b.start.Data})
		}
	}
	return native
}
