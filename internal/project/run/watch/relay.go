package watch

import (
	"time"
	"unicode/utf8"

	"github.com/toolroom-dev/toolroom/internal/core/tool"
	"github.com/toolroom-dev/toolroom/internal/project/run"
	"github.com/toolroom-dev/toolroom/internal/project/run/journal"
)

const (
	// relayInterval gathers a stream's tokens into fewer notices.
	relayInterval = 25 * time.Millisecond
	// maxPieceBytes lets a piece of text and one of reasoning fit in a notice as base64.
	maxPieceBytes = 2000
)

// A notice is news of a run for the other processes. They are told of every change of
// status, but of a worker's steps and stream only once one of them has said that it
// watches. A notice may be lost.
type notice struct {
	Run string `json:"run"`

	// A notice is one of these four.
	Watched bool `json:"watched,omitzero"` // asks the run's worker to relay

	Seq    int64      `json:"seq,omitzero"` // the journal has this entry
	Status run.Status `json:"status,omitzero"`

	Partial *turnPiece `json:"draft,omitzero"`

	CallID   string        `json:"call_id,omitzero"`
	Progress tool.Progress `json:"progress,omitzero"`
}

// A turnPiece is the next part of a partialTurn.
type turnPiece struct {
	Attempt   int64     `json:"attempt"`
	Turn      int       `json:"turn"`
	Text      textPiece `json:"text"`
	Reasoning textPiece `json:"reasoning"`
}

// A textPiece says where in its text it belongs, so that none is taken twice or after a gap.
type textPiece struct {
	At    int    `json:"at"`
	Bytes []byte `json:"bytes"`
}

// pieceOf returns as much of a text from an offset as a notice takes, in whole characters.
func pieceOf(text []byte, at int) textPiece {
	end := at + maxPieceBytes
	if end >= len(text) {
		return textPiece{at, text[at:]}
	}
	for back := 1; back < utf8.UTFMax && !utf8.RuneStart(text[end]); back++ {
		end--
	}
	return textPiece{at, text[at:end]}
}

func (p textPiece) end() int { return p.At + len(p.Bytes) }

// appendTo adds to a text what the piece has beyond its end.
func (p textPiece) appendTo(text []byte) []byte {
	if p.At > len(text) || p.end() < len(text) {
		return text
	}
	return append(text, p.Bytes[len(text)-p.At:]...)
}

// extend adds a piece. One of another attempt replaces the turn if it is that attempt's
// first, and is dropped otherwise.
func (t *partialTurn) extend(p turnPiece) {
	if t.attempt != p.Attempt {
		if p.Text.At > 0 || p.Reasoning.At > 0 {
			return
		}
		*t = partialTurn{attempt: p.Attempt, turn: p.Turn}
	}
	t.text = p.Text.appendTo(t.text)
	t.reasoning = p.Reasoning.appendTo(t.reasoning)
}

// receive takes another process's notice.
func (h *Hub) receive(n notice) {
	if n.Status == run.Cancelled {
		go h.config.OnCancel(n.Run)
	}
	f := h.feedOf(n.Run)
	if f == nil {
		return
	}
	switch {
	case n.Watched:
		f.requestRelay()
	case n.Partial != nil:
		f.update(func(news *news) {
			if news.workers == 0 { // or else it is from a process that has lost the run
				news.partial.extend(*n.Partial)
			}
		})
	case n.CallID != "":
		f.ReportProgress(n.CallID, n.Progress)
	default:
		f.update(func(news *news) { clear(news.progress) }) // what still holds is sent again
		f.committed(journal.Entry{Seq: n.Seq, Status: n.Status})
	}
}

// requestRelay starts the relay if the run is worked on here, or has it start over.
func (f *Feed) requestRelay() {
	f.update(func(n *news) {
		n.relayRequests++
		if n.workers > 0 && !f.relaying {
			f.relaying = true
			go f.relay()
		}
	})
}

// relay sends the feed's news for as long as the run is worked on here. After each
// request it sends everything again, for a new watcher or in case a notice was lost.
func (f *Feed) relay() {
	defer f.update(func(*news) { f.relaying = false })
	var sent news
	for {
		latest, changed := f.latest()
		if latest.workers == 0 {
			return
		}
		if latest.relayRequests != sent.relayRequests {
			sent = news{}
		}
		hasNewEntry := latest.seq != sent.seq
		if hasNewEntry {
			f.hub.notices.Send(notice{Run: f.runID, Seq: latest.seq})
		}
		for callID, progress := range latest.progress {
			if hasNewEntry || progress != sent.progress[callID] {
				f.hub.notices.Send(notice{Run: f.runID, CallID: callID, Progress: progress})
			}
		}
		f.relayTurn(latest.partial, sent.partial)
		sent = latest
		<-changed
		time.Sleep(relayInterval)
	}
}

// relayTurn sends what a turn has beyond what has been sent of it.
func (f *Feed) relayTurn(turn, sent partialTurn) {
	if turn.attempt != sent.attempt {
		sent = partialTurn{}
	}
	textAt, reasoningAt := len(sent.text), len(sent.reasoning)
	for textAt < len(turn.text) || reasoningAt < len(turn.reasoning) {
		p := turnPiece{Attempt: turn.attempt, Turn: turn.turn, Text: pieceOf(turn.text, textAt), Reasoning: pieceOf(turn.reasoning, reasoningAt)}
		f.hub.notices.Send(notice{Run: f.runID, Partial: &p})
		textAt, reasoningAt = p.Text.end(), p.Reasoning.end()
	}
}
