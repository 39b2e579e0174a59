package rows

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// A report has rows that are about its data: totals, and footnotes under the table.
// Most files have none, so the survey only looks for signs of them, and
// leaveOutSummaries then takes a pass of its own to judge those.

// mayBeTotals is the survey's sign of totals in any row.
func (t *Table) mayBeTotals(r, above record) bool {
	return t.keys == nil && (isLabelledTotals(r, above) || t.isDeclaredTotals(r))
}

func (t *Table) isDeclaredTotals(r record) bool {
	return t.declaresTotals != nil && t.declaresTotals(r)
}

// mayBeFooter is the survey's sign in the last row.
func (t *Table) mayBeFooter(last record) bool {
	return t.header.filled() > 1 && last.filled() == 1 || t.lacksFirstCell(last)
}

func (t *Table) lacksFirstCell(r record) bool { return r.find(t.header.label().column).blank() }

// maxFootnotes bounds the lines that are taken for notes, and not for a sparse end of the table.
const maxFootnotes = 10

// A summaryFinder follows a table's rows from the top.
type summaryFinder struct {
	*Table
	all, group tally    // of the data so far, and since the last totals
	top        record   // the first row, if it is labelled as totals
	underTop   tally    // of the data under it
	rows       int      // of data so far
	above      record   // the last of them
	sparse     bool     // one of them has a single cell, or an empty row above it
	apart      bool     // an empty row or totals have come since
	totalled   bool     // totals have come since
	doubtful   record   // the last of them, if it is labelled as totals
	unlabelled record   // the last of them, if it has nothing but sums
	footer     []record // what has come since, if it is footnotes
}

// leaveOutSummaries takes totals and footnotes out of the rows, and notes each.
// What may as well be data stays in, with a note too.
func (t *Table) leaveOutSummaries() error {
	t.leftOut = map[int]bool{}
	f := summaryFinder{Table: t, all: tally{}, group: tally{}, underTop: tally{}}
	var waiting record // to be judged once the row under it is known
	previous := t.header.line
	for r, err := range t.records {
		if err != nil {
			return err
		}
		f.judge(waiting, r)
		skipsRows := t.Format == XLSX && r.line > previous+1 // a sheet does not store its empty ones
		if previous = r.line; f.rows > 0 && (skipsRows || r.filled() == 0) {
			f.apart = true
		}
		if waiting = r; !t.holdsData(r) {
			waiting = record{}
		}
	}
	f.judge(waiting, record{})
	f.finish()
	t.Count -= len(t.leftOut)
	return nil
}

// judge takes the next row, or a zero one, which it passes over.
func (f *summaryFinder) judge(r, below record) {
	switch {
	case r.line == 0:
	case f.isTotals(r, below):
		f.leaveOut(r, "a row of totals")
		f.group, f.apart, f.totalled = tally{}, true, true
	case f.isStatistic(r, below):
		f.leaveOut(r, "a row of statistics")
		f.apart, f.totalled = true, true
	case f.mayBeFootnote(r):
		f.footer = append(f.footer, r)
	default:
		for _, data := range append(f.footer, r) {
			f.addData(data)
		}
		f.footer = nil
	}
}

// isTotals wants more than a label, as Total is also the name of a company, and sum a word.
func (f *summaryFinder) isTotals(r, below record) bool {
	if f.isDeclaredTotals(r) {
		return true
	}
	if f.rows == 0 || !isLabelledTotals(r, f.above) {
		return false
	}
	r = r.afterGroup(f.above)
	numbers := r.numbers()
	hasOnlyLabel := r.filled() == 1 && f.header.filled() > 1 && !f.sparse
	countsTextColumn := len(numbers) == 1 && f.all[numbers[0].column] == nil && f.isCount(numbers[0])
	mayBeName := slices.Contains([]string{"total", "sum"}, r.label().text)
	isAmidData := below.line == r.line+1 && below.filled() > 1 && !isLabelledTotals(below, r)
	switch {
	case f.all.hasTellingSum(r) || f.group.hasTellingSum(r):
		return true
	case mayBeName && isAmidData:
		return false
	case hasOnlyLabel || countsTextColumn:
		return true
	case mayBeName:
		return len(numbers) > 0 && (f.all.areSums(numbers) || f.group.areSums(numbers))
	default:
		return slices.ContainsFunc(numbers, f.all.isSum) || slices.ContainsFunc(numbers, f.group.isSum)
	}
}

// isCount reports whether a cell is the number of the rows.
func (f *summaryFinder) isCount(c cell) bool {
	return strings.TrimSpace(c.text) == strconv.Itoa(f.rows)
}

// isStatistic wants totals beside a row too, as Average is also a rating.
func (f *summaryFinder) isStatistic(r, below record) bool {
	if !statisticLabel.MatchString(r.label().text) || !f.totalled && !isLabelledTotals(below, r) {
		return false
	}
	return slices.ContainsFunc(r.cells, f.all.isMean) || slices.ContainsFunc(r.cells, f.isCount)
}

func (f *summaryFinder) isUnlabelledTotals(r record) bool {
	return f.rows > 1 && f.lacksFirstCell(r) && !f.lacksFirstCell(f.above) && f.all.areSums(r.cells)
}

// rowCount is how psql and its like end a table.
var rowCount = regexp.MustCompile(`^\(\d+ rows?( affected)?\)$`)

func (f *summaryFinder) mayBeFootnote(r record) bool {
	isLoneCell := r.filled() == 1 && f.header.filled() > 1
	if !isLoneCell || f.rows == 0 || len(f.footer) == maxFootnotes || f.isUnlabelledTotals(r) {
		return false
	}
	return f.totalled || f.apart && !f.sparse || rowCount.MatchString(r.label().text)
}

func (f *summaryFinder) addData(r record) {
	f.doubtful, f.unlabelled = record{}, record{}
	switch {
	case f.rows > 0 && f.header.filled() > 1 && isLabelledTotals(r, f.above):
		f.doubtful = r
	case f.isUnlabelledTotals(r):
		f.unlabelled = r
	}
	if f.top.line > 0 {
		addTo(r, f.all, f.group, f.underTop)
	} else {
		addTo(r, f.all, f.group)
	}
	if f.rows == 0 && totalsLabel.MatchString(r.label().text) {
		f.top = r
	}
	f.sparse = f.sparse || r.filled() == 1 || f.apart && !f.totalled
	f.rows, f.above, f.apart, f.totalled = f.rows+1, r, false, false
}

// footnoteStart is how the notes under a report begin.
var footnoteStart = regexp.MustCompile(`^(?:[*#†©(]|(?:sources?|notes?|exported|generated|created|printed|downloaded|report|confidential|copyright|end of|applied filters)\b)`)

// finish judges what can be told for a summary only at the end of the table.
func (f *summaryFinder) finish() {
	if f.underTop.hasTellingSum(f.top) {
		f.leaveOut(f.top, "a row of totals")
	}
	if f.unlabelled.line > 0 {
		f.leaveOut(f.unlabelled, "a row of totals")
	}
	if f.doubtful.line > 0 {
		f.note(f.doubtful.line, "%s is read as a row, as it does not have the sums of the rows above; remove it if it is totals", summarize(f.doubtful))
	}
	underTable := f.totalled
	for _, r := range f.footer {
		text := r.label().text
		isProse := strings.Contains(text, " ")
		if underTable = underTable || footnoteStart.MatchString(text) || isProse && f.lacksInput(r); underTable {
			f.leaveOut(r, "a note under the table")
		} else if isProse {
			f.note(r.line, "%s is read as a row; remove it if it is a note under the table", summarize(r))
		}
	}
}

// lacksInput reports whether r could not be a task.
func (t *Table) lacksInput(r record) bool {
	return slices.ContainsFunc(t.readers, func(in *inputReader) bool {
		return !in.Optional && len(in.columns) == 1 && r.find(in.columns[0]).blank()
	})
}

func (t *Table) leaveOut(r record, what string) {
	t.leftOut[r.line] = true
	t.note(r.line, "%s is left out, as %s", summarize(r), what)
}

// summarize quotes the start of a row for a note.
func summarize(r record) string {
	var texts []string
	for _, c := range r.cells {
		if !c.blank() {
			texts = append(texts, c.text)
		}
	}
	return excerpt(strings.Join(texts, ", "))
}
