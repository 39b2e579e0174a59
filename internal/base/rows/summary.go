package rows

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// A report has summaries, which are rows about its data: totals, and footnotes under the table. They must
// not become tasks. Most files have none, so Table.scan only looks for cheap signs of them. If it sees one,
// leaveOutSummaries takes a pass of its own to classify every row.

// mayBeTotals reports whether a row is labelled or declared as totals. above is the row of data before it.
func (t *Table) mayBeTotals(r, above record) bool {
	if t.isJSON() {
		return false
	}
	return isLabelledTotals(r, above) || t.isDeclaredTotals(r)
}

func (t *Table) isDeclaredTotals(r record) bool {
	return t.declaresTotals != nil && t.declaresTotals(r)
}

// mayBeFooter reports whether the table's last row may be a footnote, or totals without a label.
func (t *Table) mayBeFooter(last record) bool {
	return t.isLoneCell(last) || t.lacksFirstCell(last)
}

// isLoneCell reports whether r has a single cell in a table of several columns.
func (t *Table) isLoneCell(r record) bool { return r.filled() == 1 && t.header.filled() > 1 }

func (t *Table) lacksFirstCell(r record) bool { return r.find(t.header.label().column).blank() }

// maxFootnotes bounds the lines that are taken for notes, and not for a sparse end of the table.
const maxFootnotes = 10

// A summaryFinder classifies a table's rows from the top, as data or as summaries.
type summaryFinder struct {
	*Table

	// The rows of data so far.
	rows   int
	all    tally // their sums
	group  tally // the sums of those since the last totals
	sparse bool  // one of them has a single cell or an empty row above it, so that is no sign of a footnote

	// The first row, if it is labelled as totals, and the sums of the data under it.
	topTotals record
	underTop  tally

	// The last row of data.
	above      record
	suspect    record // the same row, if it is labelled as totals but does not have the sums
	unlabelled record // the same row, if it has nothing but sums

	// What has come since that row.
	separated bool     // an empty row, or totals
	totalled  bool     // totals
	footer    []record // rows that are footnotes unless more data follows
}

// leaveOutSummaries takes totals and footnotes out of the rows, and notes each.
// What may as well be data stays in, with a note too.
func (t *Table) leaveOutSummaries() error {
	t.leftOut = map[int]bool{}
	f := summaryFinder{Table: t, all: tally{}, group: tally{}, underTop: tally{}}
	var pending record // to be classified once the row under it is known
	previous := t.header.line
	for r, err := range t.records {
		if err != nil {
			return err
		}
		f.classify(pending, r)
		skipsRows := t.Format == XLSX && r.line > previous+1 // a sheet does not store its empty ones
		previous = r.line
		isGap := skipsRows || r.filled() == 0
		if isGap && f.rows > 0 {
			f.separated = true
		}
		pending = record{}
		if t.holdsData(r) {
			pending = r
		}
	}
	f.classify(pending, record{})
	f.finish()
	t.Count -= len(t.leftOut)
	return nil
}

// classify takes the next row, and the one below it. It ignores a zero r.
func (f *summaryFinder) classify(r, below record) {
	switch {
	case r.line == 0:
	case f.isTotals(r, below):
		f.leaveOut(r, "a row of totals")
		f.group = tally{}
		f.separated = true
		f.totalled = true
	case f.isStatistic(r, below):
		f.leaveOut(r, "a row of statistics")
		f.separated = true
		f.totalled = true
	case f.mayBeFootnote(r):
		f.footer = append(f.footer, r)
	default:
		for _, data := range append(f.footer, r) {
			f.addData(data)
		}
		f.footer = nil
	}
}

// isTotals reports whether r is a row of totals. A label is not enough, since Total is also the name of a
// company and sum is an ordinary word: the row's numbers or its shape must bear the label out.
func (f *summaryFinder) isTotals(r, below record) bool {
	if f.isDeclaredTotals(r) {
		return true
	}
	if f.rows == 0 || !isLabelledTotals(r, f.above) {
		return false
	}
	r = r.afterGroup(f.above)
	numbers := r.numbers()
	hasOnlyLabel := f.isLoneCell(r) && !f.sparse
	countsTextColumn := len(numbers) == 1 && f.all[numbers[0].column] == nil && f.isCount(numbers[0])
	mayBeName := slices.Contains([]string{"total", "sum"}, r.label().text)
	isAmidData := below.line == r.line+1 && below.filled() > 1 && !isLabelledTotals(below, r)
	switch {
	case f.all.hasConvincingSum(r) || f.group.hasConvincingSum(r):
		return true
	case mayBeName && isAmidData:
		return false
	case hasOnlyLabel || countsTextColumn:
		return true
	case mayBeName:
		allAreSums := f.all.areSums(numbers) || f.group.areSums(numbers)
		return len(numbers) > 0 && allAreSums
	default:
		return slices.ContainsFunc(numbers, f.all.isSum) || slices.ContainsFunc(numbers, f.group.isSum)
	}
}

// isCount reports whether a cell is the number of the rows.
func (f *summaryFinder) isCount(c cell) bool {
	return strings.TrimSpace(c.text) == strconv.Itoa(f.rows)
}

// isStatistic reports whether r is a row such as Average or Count. It must stand next to totals, since
// Average is also a rating.
func (f *summaryFinder) isStatistic(r, below record) bool {
	if !statisticLabel.MatchString(r.label().text) {
		return false
	}
	if !f.totalled && !isLabelledTotals(below, r) {
		return false
	}
	return slices.ContainsFunc(r.cells, f.all.isMean) || slices.ContainsFunc(r.cells, f.isCount)
}

// isUnlabelledTotals reports whether r has nothing but sums, and a blank where the row above has its first
// cell.
func (f *summaryFinder) isUnlabelledTotals(r record) bool {
	return f.rows > 1 && f.lacksFirstCell(r) && !f.lacksFirstCell(f.above) && f.all.areSums(r.cells)
}

// rowCount is how psql and its like end a table.
var rowCount = regexp.MustCompile(`^\(\d+ rows?( affected)?\)$`)

// mayBeFootnote reports whether r is a single cell that stands apart from the data above it.
func (f *summaryFinder) mayBeFootnote(r record) bool {
	if !f.isLoneCell(r) || f.rows == 0 || len(f.footer) == maxFootnotes || f.isUnlabelledTotals(r) {
		return false
	}
	afterFirstGap := f.separated && !f.sparse
	return f.totalled || afterFirstGap || rowCount.MatchString(r.label().text)
}

// addData counts r as data. If it is the first or the last row, finish may still find that it is totals.
func (f *summaryFinder) addData(r record) {
	f.suspect, f.unlabelled = record{}, record{}
	switch {
	case f.rows > 0 && f.header.filled() > 1 && isLabelledTotals(r, f.above):
		f.suspect = r
	case f.isUnlabelledTotals(r):
		f.unlabelled = r
	}
	if f.topTotals.line > 0 {
		addTo(r, f.all, f.group, f.underTop)
	} else {
		addTo(r, f.all, f.group)
	}
	if f.rows == 0 && totalsLabel.MatchString(r.label().text) {
		f.topTotals = r
	}
	afterEmptyRow := f.separated && !f.totalled
	if afterEmptyRow || r.filled() == 1 {
		f.sparse = true
	}
	f.rows++
	f.above = r
	f.separated = false
	f.totalled = false
}

// footnoteStart is how the notes under a report begin.
var footnoteStart = regexp.MustCompile(`^(?:[*#†©(]|(?:sources?|notes?|exported|generated|created|printed|downloaded|report|confidential|copyright|end of|applied filters)\b)`)

// finish classifies the rows that can be recognised as summaries only once the whole table has been seen.
func (f *summaryFinder) finish() {
	if f.underTop.hasConvincingSum(f.topTotals) {
		f.leaveOut(f.topTotals, "a row of totals")
	}
	if f.unlabelled.line > 0 {
		f.leaveOut(f.unlabelled, "a row of totals")
	}
	if f.suspect.line > 0 {
		f.note(f.suspect.line, "%s is read as a row, as it does not have the sums of the rows above; remove it if it is totals", summarize(f.suspect))
	}
	underTable := f.totalled
	for _, r := range f.footer {
		text := r.label().text
		isProse := strings.Contains(text, " ")
		cannotBeTask := isProse && f.lacksInput(r)
		if cannotBeTask || footnoteStart.MatchString(text) {
			underTable = true // and so is every row after it
		}
		if underTable {
			f.leaveOut(r, "a note under the table")
		} else if isProse {
			f.note(r.line, "%s is read as a row; remove it if it is a note under the table", summarize(r))
		}
	}
}

// lacksInput reports whether r has no value for a required input, and so could not be a task.
func (t *Table) lacksInput(r record) bool {
	return slices.ContainsFunc(t.readers, func(in *inputReader) bool {
		return !in.Optional && len(in.columns) == 1 && r.find(in.columns[0]).blank()
	})
}

// leaveOut excludes a row from the Table, and notes that it was taken for what.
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
