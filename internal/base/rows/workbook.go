package rows

import (
	"archive/zip"
	"cmp"
	"fmt"
	"io"
	"path"
	"slices"
	"strings"

	"github.com/toolroom-dev/toolroom/internal/base/fault"
)

// A workbook is an .xlsx file that is being read: a zip archive of XML parts.
//
// excelize writes workbooks for us, but cannot read them. Its streaming reader gives a cell's text without
// its type or format, so it cannot tell a date from a number without holding the whole sheet in memory.
type workbook struct {
	parts    map[string]*zip.File // by name in lower case
	limits   Limits
	sheets   []sheet
	from1904 bool           // days are meteredRecords as on early Macs
	formats  []numberFormat // by a cell's style
	strings  textStore      // the shared strings, which cells refer to by index
}

// A sheet is one worksheet of a workbook. part is the name of its XML in the archive.
type sheet struct {
	name, part string
	hidden     bool
	merges     []area // from the top; read only for a sheet that is considered
}

// These bound what has to be held in memory whole.
const (
	maxIndexBytes   = 4 << 20  // the archive's list of parts
	maxListingBytes = 16 << 20 // a part that lists sheets or styles
)

var (
	errNotWorkbook = malformed("the file is not an Excel workbook, or is damaged; save it again as .xlsx, or as CSV")
	errLongListing = fault.New(fault.KindTooLarge, "the workbook has too many styles or names; copy the rows to a new one, or save them as CSV")
)

// openWorkbook chooses a sheet, and sets the Table's records and header from it. Hidden sheets are
// considered only by name.
func (t *Table) openWorkbook(content *io.SectionReader, opts Options) error {
	book := &workbook{limits: t.limits}
	t.workbook = &book.strings
	if err := book.unzip(content); err != nil {
		return err
	}
	if err := book.load(); err != nil {
		return err
	}
	for _, s := range book.sheets {
		t.Sheets = append(t.Sheets, s.name)
	}
	choices := slices.DeleteFunc(slices.Clone(book.sheets), func(s sheet) bool {
		if opts.Sheet == "" {
			return s.hidden
		}
		return !strings.EqualFold(s.name, opts.Sheet)
	})
	if len(choices) == 0 && opts.Sheet != "" {
		return fault.Invalid("sheet", "the workbook has no sheet %s; its sheets are %s", excerpt(opts.Sheet), list(t.Sheets))
	}
	chosen, err := t.chooseSheet(book, choices, opts.Inputs)
	if err != nil {
		return err
	}
	totals, err := book.totalsRows(chosen)
	t.Sheet = chosen.name
	t.records = book.records(chosen, t.header)
	t.declaresTotals = func(r record) bool { return totals.has(r, t.header) }
	return err
}

// chooseSheet takes the first sheet that has the required inputs, or else the
// first of those that have the most. It sets the Table's header.
func (t *Table) chooseSheet(book *workbook, choices []sheet, inputs []Input) (chosen sheet, err error) {
	required := slices.DeleteFunc(slices.Clone(inputs), func(in Input) bool { return in.Optional })
	var failure error // matters only if no sheet will do
	var sampled int64 // the bytes of text read from all the sheets, which share one limit
	isComplete := func(h header) bool {
		if len(inputs) == 0 {
			return true
		}
		return h.matches > 0 && countMatches(h.record, required) == len(required)
	}
	for i, s := range choices {
		s.merges, err = book.merges(s)
		if err != nil {
			failure = cmp.Or(failure, err)
			continue
		}
		found, err := findHeader(book.meteredRecords(s, header{}, &sampled), inputs)
		failure = cmp.Or(failure, err)
		if found.line == 0 {
			continue
		}
		complete := isComplete(found)
		if t.header.line == 0 || complete || found.matches > t.header.matches {
			chosen = s
			t.header = found
		}
		if complete {
			t.noteOtherSheets(chosen, slices.DeleteFunc(choices[i+1:], func(s sheet) bool {
				other, _ := findHeader(book.meteredRecords(s, header{}, &sampled), inputs) // a damaged one has no header
				return other.matches == 0 || !isComplete(other)
			}))
			return chosen, nil
		}
	}
	switch {
	case failure != nil || t.header.line != 0:
		return chosen, failure
	case len(choices) == 1:
		return chosen, malformed("the sheet %s is empty", excerpt(choices[0].name))
	default:
		return chosen, malformed("the workbook's sheets are empty")
	}
}

// noteOtherSheets tells the user of other sheets that have the inputs too and are not read, as in a
// workbook with a sheet for each month.
func (t *Table) noteOtherSheets(chosen sheet, others []sheet) {
	var names []string
	for _, s := range others {
		names = append(names, s.name)
	}
	if names != nil {
		t.Notes = append(t.Notes, fmt.Sprintf("only the sheet %s is read; for the rows of %s, upload the file again with that sheet", excerpt(chosen.name), list(names)))
	}
}

// unzip reads the archive's list of parts, and refuses one that would unpack to more than the limit. It
// can trust the sizes that the archive states, since archive/zip fails a part that runs past its size.
func (w *workbook) unzip(content *io.SectionReader) error {
	index := &limitedReaderAt{from: content, left: maxIndexBytes}
	archive, err := zip.NewReader(index, content.Size())
	if err != nil {
		return errNotWorkbook
	}
	index.unlimited = true
	w.parts = map[string]*zip.File{}
	left := uint64(w.limits.MaxBytes)
	for _, part := range archive.File {
		if part.UncompressedSize64 > left {
			return w.limits.tooLarge("the workbook, once unpacked,")
		}
		left -= part.UncompressedSize64
		w.parts[strings.ToLower(strings.ReplaceAll(part.Name, `\`, "/"))] = part
	}
	return nil
}

// A limitedReaderAt fails once it has read left bytes, until unlimited is set. It bounds the list of
// parts, which archive/zip reads whole through the same reader that it later uses for the parts
// themselves.
type limitedReaderAt struct {
	from      io.ReaderAt
	left      int
	unlimited bool
}

// ReadAt implements io.ReaderAt.
func (r *limitedReaderAt) ReadAt(p []byte, offset int64) (int, error) {
	if !r.unlimited {
		r.left -= len(p)
		if r.left < 0 {
			return 0, errNotWorkbook
		}
	}
	return r.from.ReadAt(p, offset)
}

// load reads what is needed before any rows: the list of sheets, the number formats and the shared
// strings.
func (w *workbook) load() error {
	top, err := w.relations("")
	if err != nil {
		return err
	}
	main := top.find("officeDocument")
	related, err := w.relations(main)
	if err != nil {
		return err
	}
	if err := w.loadSheets(main, related); err != nil {
		return err
	}
	if len(w.sheets) == 0 {
		return errNotWorkbook
	}
	return cmp.Or(w.loadFormats(related.find("styles")), w.loadStrings(related.find("sharedStrings")))
}

// relations are the parts that one part refers to.
type relations []relation

type relation struct{ id, kind, part string }

// find returns the first part of a kind, or "" if there is none.
func (rs relations) find(kind string) (part string) {
	for _, r := range rs {
		if r.kind == kind {
			return r.part
		}
	}
	return ""
}

// relationsOf names the part that lists another's relations.
func relationsOf(part string) string {
	folder, name := path.Split(part)
	return folder + "_rels/" + name + ".rels"
}

// relations reads the relations of a part, or with "" those of the archive itself.
func (w *workbook) relations(of string) (rs relations, _ error) {
	folder, _ := path.Split(of)
	err := w.visitElements(relationsOf(of), func(e element) {
		target := e.attr("Target")
		if target == "" {
			return
		}
		if !path.IsAbs(target) {
			target = path.Join(folder, target)
		}
		rs = append(rs, relation{id: e.attr("Id"), kind: path.Base(e.attr("Type")), part: strings.TrimPrefix(target, "/")})
	})
	return rs, err
}

// loadSheets lists the worksheets that the workbook's main part names.
func (w *workbook) loadSheets(main string, related relations) error {
	parts := map[string]string{} // by the id of their relation
	taken := map[string]bool{}
	for _, r := range related {
		if r.kind == "worksheet" { // and not a chart
			parts[r.id] = strings.ToLower(r.part)
		}
	}
	return w.visitElements(main, func(e element) {
		switch id := e.attr("id"); {
		case e.is("workbookPr"):
			w.from1904 = w.from1904 || e.isSet("date1904")
		case e.is("sheet") && parts[id] != "" && !taken[parts[id]]:
			taken[parts[id]] = true // or one large part could be read once for each of many names
			hidden := cmp.Or(e.attr("state"), "visible") != "visible"
			w.sheets = append(w.sheets, sheet{name: e.attr("name"), part: parts[id], hidden: hidden})
		}
	})
}

// loadFormats reads the number format of each style that cells can have. A workbook need not have the
// part.
func (w *workbook) loadFormats(part string) error {
	if part == "" {
		return nil
	}
	custom := map[string]numberFormat{}
	ofCells := false // the xf elements that follow are those of cells, and not of named styles
	return w.visitElements(part, func(e element) {
		switch id := e.attr("numFmtId"); {
		case e.is("cellXfs"), e.is("cellStyleXfs"):
			ofCells = e.is("cellXfs")
		case e.is("numFmt") && len(w.formats) == 0: // later ones belong to conditional formats
			custom[id] = parseFormat(e.attr("formatCode"))
		case e.is("xf") && ofCells:
			format, ok := custom[id]
			if !ok {
				format = builtInFormat(id)
			}
			w.formats = append(w.formats, format)
		}
	})
}

// loadStrings reads the shared strings. A workbook need not have the part.
func (w *workbook) loadStrings(part string) error {
	if part == "" {
		return nil
	}
	p := w.open(part)
	defer p.close()
	for e, ok := p.next(); ok; e, ok = p.next() {
		if e.is("si") {
			p.meter.refill()
			if err := w.strings.add(p.richText()); err != nil {
				return err
			}
		}
	}
	return p.err
}

// visitElements calls visit for each element of a part that describes the workbook. The whole part must be
// within maxListingBytes.
func (w *workbook) visitElements(part string, visit func(element)) error {
	p := w.open(part)
	defer p.close()
	p.meter.budget = maxListingBytes
	p.meter.excess = errLongListing
	for e, ok := p.next(); ok; e, ok = p.next() {
		visit(e)
	}
	return p.err
}
