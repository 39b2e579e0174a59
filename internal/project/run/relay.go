package run

import (
	"time"
	"unicode/utf8"

	"github.com/toolroom-dev/toolroom/internal/core/tool"
)

const (
	// relayInterval gathers a stream's tokens into fewer notices.
	relayInterval = 25 * time.Millisecond
	// maxPiece lets two texts fit in one notice as base64.
	maxPiece = 2000
)

// A notice is news of a run for the other processes. They are told of every change
// of status; of its steps and its stream only once one of them has said that it watches.
type notice struct {
	Run      string        `json:"run"`
	Watched  bool          `json:"watched,omitzero"`
	Seq      int64         `json:"seq,omitzero"`
	Status   Status        `json:"status,omitzero"`
	Draft    *draftPiece   `json:"draft,omitzero"`
	CallID   string        `json:"call_id,omitzero"`
	Progress tool.Progress `json:"progress,omitzero"`
}

type draftPiece struct {
	Attempt   int64 `json:"attempt"`
	Turn      int   `json:"turn"`
	Text      piece `json:"text"`
	Reasoning piece `json:"reasoning"`
}

// A piece says where in its text it belongs, so that none is taken twice or after a gap.
type piece struct {
	At    int    `json:"at"`
	Bytes []byte `json:"bytes"`
}

func pieceOf(text []byte, at int) piece {
	end := min(len(text), at+maxPiece)
	for back := 1; back < utf8.UTFMax && end < len(text) && !utf8.RuneStart(text[end]); back++ {
		end--
	}
	return piece{at, text[at:end]}
}

func (p piece) end() int { return p.At + len(p.Bytes) }

func (p piece) appendTo(text []byte) []byte {
	if p.At > len(text) || p.end() < len(text) {
		return text
	}
	return append(text, p.Bytes[len(text)-p.At:]...)
}

// announce tells a run's watchers of an entry that has been committed.
func (s *Service) announce(id string, e entry) {
	s.countRest(e.Status)
	s.hub.visit(id, func(f *feed) {
		f.keep(e)
		f.committed(e)
	})
	if e.seq > 1 && (e.Status != "" || e.Epoch == 0) {
		s.notices.Send(notice{Run: id, Seq: e.seq, Status: e.Status})
	}
}

// hear takes another process's notice.
func (s *Service) hear(n notice) {
	if n.Status == Cancelled {
		go s.Platform.Release(n.Run)
	}
	s.hub.visit(n.Run, func(f *feed) {
		switch {
		case n.Watched:
			f.update(func(news *news) {
				if news.asked++; news.workers > 0 && !f.relaying {
					f.relaying = true
					go s.relay(n.Run, f)
				}
			})
		case n.Draft != nil:
			f.update(func(news *news) {
				if news.workers == 0 { // or else it is from a process that has lost the run
					news.draft.extend(*n.Draft)
				}
			})
		case n.CallID != "":
			f.report(n.CallID, n.Progress)
		default:
			f.update(func(news *news) { clear(news.progress) }) // what still holds is sent again
			f.committed(entry{seq: n.Seq, Status: n.Status})
		}
	})
}

func (d *draft) extend(p draftPiece) {
	if d.attempt != p.Attempt {
		if p.Text.At+p.Reasoning.At > 0 {
			return
		}
		*d = draft{attempt: p.Attempt, turn: p.Turn}
	}
	d.text, d.reasoning = p.Text.appendTo(d.text), p.Reasoning.appendTo(d.reasoning)
}

// relay sends a feed's news for as long as the run is worked on here. Whenever it
// is asked again it starts over, for a new watcher or after a lost notice.
func (s *Service) relay(id string, f *feed) {
	defer f.update(func(*news) { f.relaying = false })
	var sent news
	for {
		latest, changed := f.latest()
		if latest.workers == 0 {
			return
		}
		if latest.asked != sent.asked {
			sent = news{}
		}
		if latest.seq != sent.seq {
			s.notices.Send(notice{Run: id, Seq: latest.seq})
		}
		for callID, progress := range latest.progress {
			if latest.seq != sent.seq || progress != sent.progress[callID] {
				s.notices.Send(notice{Run: id, CallID: callID, Progress: progress})
			}
		}
		s.relayDraft(id, latest.draft, sent.draft)
		sent = latest
		<-changed
		time.Sleep(relayInterval)
	}
}

func (s *Service) relayDraft(id string, d, sent draft) {
	if d.attempt != sent.attempt {
		sent = draft{}
	}
	text, reasoning := len(sent.text), len(sent.reasoning)
	for text < len(d.text) || reasoning < len(d.reasoning) {
		p := draftPiece{Attempt: d.attempt, Turn: d.turn, Text: pieceOf(d.text, text), Reasoning: pieceOf(d.reasoning, reasoning)}
		s.notices.Send(notice{Run: id, Draft: &p})
		text, reasoning = p.Text.end(), p.Reasoning.end()
	}
}
