package scoring

import (
	"regexp"
	"strings"
	"unicode"
	"unicode/utf8"
)

// This file parts a judge's reply into lines, and tells its own words from those that it quotes.

// A line is one of a reply's that is not blank.
type line struct {
	text     string
	isQuoted bool // it repeats someone else's words
}

const (
	fence          = "```"
	quotationMarks = `"“”`
)

var (
	// closingRemark matches a sentence and the verdict after it, unless that ends as a quotation does.
	closingRemark = regexp.MustCompile(`(?i)^(.*\D[.!?]["”)]?|.* .*\d\.)\s+([*_]*` + label + "(?:[^'’`]*|.*['‘`].*['’`].*))$")
	// reportedSpeech matches the end of a line such as "The tool returned:".
	reportedSpeech = regexp.MustCompile(`(?i)\b(?:returned|replied|answered|responded|says?|said|reads|writes|wrote|contains|with|text|line|message)[*_]*:[*_]*\s*$`)
	listMarker     = regexp.MustCompile(`^(?:#+|[-+•]|\d[.)]) `)
	emphasis       = strings.NewReplacer("*", "", "_", "", "`", "", "：", ":")
)

// splitLines gives a verdict a line of its own: it joins a label to the answer below it, and
// parts a verdict from the last sentence. A line is a quotation if it is in a block quote, in a
// code fence, within quotation marks or within a sentence, or if the line before announces one.
func splitLines(prose string) (lines []line) {
	var isFenced, isInQuotes bool
	var before string
	lastMark, position := strings.LastIndexAny(prose, quotationMarks), 0
	for text := range strings.Lines(prose) {
		position += len(text)
		text = strings.TrimSpace(text)
		switch {
		case text == "":
			continue
		case strings.HasPrefix(text, fence) && strings.Count(text, fence) == 1:
			isFenced, before = !isFenced, ""
			continue
		case isLabelAlone(before) && !labelled.MatchString(plain(text)):
			text = strings.TrimSuffix(plain(before), ":") + ": " + text
			lines[len(lines)-1].text = text
		default:
			lines = append(lines, line{text, isFenced || isInQuotes || strings.HasPrefix(text, ">") || announcesQuotation(before)})
		}
		if hasOpenQuotation(text) {
			isInQuotes = !isInQuotes
		}
		// A mark that no later one closes, as for inches, begins no quotation.
		isInQuotes = isInQuotes && position <= lastMark
		before = text
	}
	markEmbedded(lines)
	return partClosingRemark(lines)
}

// markEmbedded marks as a quotation each line that stands within a sentence of the lines around it.
func markEmbedded(lines []line) {
	for i := 1; i+1 < len(lines); i++ {
		before, _ := utf8.DecodeLastRuneInString(lines[i-1].text)
		after, _ := utf8.DecodeRuneInString(lines[i+1].text)
		if unicode.IsLower(before) && unicode.IsLower(after) {
			lines[i].isQuoted = true
		}
	}
}

func partClosingRemark(lines []line) []line {
	if len(lines) == 0 {
		return nil
	}
	last := &lines[len(lines)-1]
	match := closingRemark.FindStringSubmatch(last.text)
	if match == nil || last.isQuoted || hasOpenQuotation(match[1]) {
		return lines
	}
	last.text = match[1]
	return append(lines, line{text: match[2]})
}

func isLabelAlone(text string) bool {
	match := labelled.FindStringSubmatch(plain(text))
	return match != nil && match[1] == ""
}

func announcesQuotation(before string) bool { return reportedSpeech.MatchString(before) }

// hasOpenQuotation reports whether a text has a quotation mark without its partner.
func hasOpenQuotation(text string) (isOpen bool) {
	for _, r := range text {
		if strings.ContainsRune(quotationMarks, r) {
			isOpen = !isOpen
		}
	}
	return isOpen
}

// withoutLastFence takes away the code fence that a reply ends with, unless it is announced as a
// quotation. Models like to put their whole reply in one, or their verdict.
func withoutLastFence(reply string) string {
	unclosed, isClosed := strings.CutSuffix(reply, fence)
	start := strings.LastIndex(unclosed, fence)
	if !isClosed || start < 0 || announcesQuotation(unclosed[:start]) {
		return reply
	}
	inner := unclosed[start+len(fence):]
	if language, rest, hasLines := strings.Cut(inner, "\n"); hasLines && !strings.ContainsAny(language, " {") {
		inner = rest
	}
	return strings.TrimSpace(unclosed[:start] + inner)
}

// plain returns a line without its Markdown, or quotation marks around all of it.
func plain(text string) string {
	text = listMarker.ReplaceAllString(strings.TrimSpace(emphasis.Replace(text)), "")
	if strings.HasPrefix(text, `"`) && strings.Count(text, `"`) == 2 && strings.HasSuffix(strings.TrimSuffix(text, "."), `"`) {
		return strings.ReplaceAll(text, `"`, "")
	}
	return text
}
