package cli

import (
	"errors"
	"io"
	"regexp"
	"slices"
	"strings"

	"github.com/toolroom-dev/toolroom/internal/core/window"
	"github.com/toolroom-dev/toolroom/internal/project/eval"
)

const (
	// maxMarkdownBytes keeps a report within the 65,536 characters of a comment on GitHub, with room
	// for what a job adds to it.
	maxMarkdownBytes = 60_000
	// maxParagraphBytes is so small that the conclusion always fits.
	maxParagraphBytes = 1500
)

// writeMarkdown writes the report as a comment for a pull request. Text from cases and models
// is only ever in code, where GitHub makes no markup, link, emoji or mention of it.
func (r report) writeMarkdown(w io.Writer) error {
	var text strings.Builder
	text.WriteString("### " + prose(r.check.Suite) + " " + standing(r.check) + "\n")
	paragraphs := slices.Clone(r.check.Conclusion)
	if err := outcomeOf(r.check); err != nil {
		paragraphs = append(paragraphs, "It has not passed, as "+err.Error()+".")
	}
	for _, paragraph := range paragraphs {
		text.WriteString("\n" + prose(window.Shortened(paragraph, maxParagraphBytes)) + "\n")
	}

	const cut = "\nThe report leaves out what would not fit in a comment.\n"
	isCut := false
	for _, s := range append(r.sections(), section{title: "Totals", lines: r.totals()}, r.warnings()) {
		if part := s.markdown(); text.Len()+len(part)+len(cut) <= maxMarkdownBytes {
			text.WriteString(part)
		} else {
			isCut = true
		}
	}
	if isCut {
		text.WriteString(cut)
	}
	_, err := io.WriteString(w, text.String())
	return err
}

// standing says after a suite's name how its check stands, in agreement with the exit code.
func standing(check eval.Check) string {
	switch err := outcomeOf(check); {
	case err == nil:
		return "has passed"
	case errors.Is(err, errWaiting):
		return "is paused"
	case errors.Is(err, errNoVerdict):
		return "has no verdict"
	case check.Status == eval.Cancelled:
		return "was cancelled"
	default:
		return "has failed"
	}
}

// warnings are for the reader of a comment, who does not see stderr.
func (r report) warnings() section {
	s := section{title: "Warnings"}
	for _, warning := range r.check.Warnings {
		s.lines = append(s.lines, oneLine(warning))
	}
	return s
}

func (s section) markdown() string {
	if s.isEmpty() {
		return ""
	}
	var lines []string
	if s.title != "" {
		lines = append(lines, "", "#### "+prose(s.title))
	}
	lines = append(lines, "")
	for i, row := range s.table {
		lines = append(lines, tableRow(row))
		if i == 0 {
			lines = append(lines, strings.Repeat("|---", len(row))+"|")
		}
	}
	lines = append(lines, indented("    ", s.lines)...) // unlike a fence, nothing within such a block can end it
	if s.note != "" {
		lines = append(lines, "", s.note)
	}
	return strings.Join(lines, "\n") + "\n"
}

// cellEscapes keep a bar within its cell. Renderers differ on one that follows a backslash, so a space parts the two.
var cellEscapes = strings.NewReplacer(`\|`, `\ \|`, `|`, `\|`)

func tableRow(cells []string) string {
	escaped := make([]string, len(cells))
	for i, cell := range cells {
		escaped[i] = cellEscapes.Replace(prose(shortLine(cell)))
	}
	return "| " + strings.Join(escaped, " | ") + " |"
}

// inertWord matches a word or a number, with the punctuation of a sentence, that is never markup.
var inertWord = regexp.MustCompile(`^(\(?(\pL+|[+-]?\d[\d,]*(\.\d+)?(%|m?s)?)\)?[.,:;]?|\$\d+(\.\d+)?|[+-])$`)

// listMarker matches an inert word that would make a list at the start of a line.
var listMarker = regexp.MustCompile(`^(\d+[.)]|[+-]) `)

// prose returns a text as one line of Markdown, with each word that might be markup as code.
// A backtick, which could end that, becomes an apostrophe.
func prose(text string) string {
	words := strings.Fields(oneLine(text))
	startsList := listMarker.MatchString(strings.Join(words, " "))
	for i, word := range words {
		if !inertWord.MatchString(word) || i == 0 && startsList {
			words[i] = "`" + strings.ReplaceAll(word, "`", "'") + "`"
		}
	}
	return strings.Join(words, " ")
}
