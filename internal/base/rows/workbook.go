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

// A workbook is an .xlsx file: a zip archive of XML parts. It is read here, as
// the libraries for it stream a cell's text but not its type, and so cannot tell
// a date from a number without holding the sheet in memory.
type workbook struct {
	parts    map[string]*zip.File // by name in lower case
	limits   Limits
	sheets   []sheet
	from1904 bool           // days are counted as on early Macs
	formats  []numberFormat // by a cell's style
	strings  textStore      // that cells share
}

type sheet struct {
	name, part string
	hidden     bool
	merges     []area // from the top; read only for a sheet that is considered
}

// What is read of these is held in memory.
const (
	maxIndexBytes   = 4 << 20  // the archive's list of parts
	maxListingBytes = 16 << 20 // a part that lists sheets or styles
)

var (
	errNotWorkbook = malformed("the file is not an Excel workbook, or is damaged; save it again as .xlsx, or as CSV")
	errLongListing = fault.New(fault.KindTooLarge, "the workbook has too many styles or names; copy the rows to a new one, or save them as CSV")
)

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
		return opts.Sheet == "" && s.hidden || opts.Sheet != "" && !strings.EqualFold(s.name, opts.Sheet)
	})
	if len(choices) == 0 && opts.Sheet != "" {
		return fault.Invalid("sheet", "the workbook has no sheet %s; its sheets are %s", excerpt(opts.Sheet), list(t.Sheets))
	}
	chosen, err := t.chooseSheet(book, choices, opts.Inputs)
	if err != nil {
		return err
	}
	totals, err := book.totalsRows(chosen)
	t.Sheet, t.records = chosen.name, book.records(chosen, t.header)
	t.declaresTotals = func(r record) bool { return totals.has(r, t.header) }
	return err
}

// chooseSheet takes the first sheet that has the required inputs, or else the
// first of those that have the most. It sets the Table's header.
func (t *Table) chooseSheet(book *workbook, choices []sheet, inputs []Input) (chosen sheet, err error) {
	required := slices.DeleteFunc(slices.Clone(inputs), func(in Input) bool { return in.Optional })
	var failure error // matters only if no sheet will do
	var sampled int64
	isComplete := func(h header) bool {
		return countMatches(h.record, required) == len(required) && (h.matches > 0 || len(inputs) == 0)
	}
	for i, s := range choices {
		if s.merges, err = book.merges(s); err != nil {
			failure = cmp.Or(failure, err)
			continue
		}
		found, err := findHeader(book.counted(s, header{}, &sampled), inputs)
		if failure = cmp.Or(failure, err); found.line == 0 {
			continue
		}
		complete := isComplete(found)
		if t.header.line == 0 || complete || found.matches > t.header.matches {
			chosen, t.header = s, found
		}
		if complete {
			t.noteOtherSheets(chosen, slices.DeleteFunc(choices[i+1:], func(s sheet) bool {
				other, _ := findHeader(book.counted(s, header{}, &sampled), inputs) // a damaged one has no header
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

// noteOtherSheets names the sheets that have the inputs too, as those of other months would.
func (t *Table) noteOtherSheets(chosen sheet, others []sheet) {
	var names []string
	for _, s := range others {
		names = append(names, s.name)
	}
	if names != nil {
		t.Notes = append(t.Notes, fmt.Sprintf("only the sheet %s is read; for the rows of %s, upload the file again with that sheet", excerpt(chosen.name), list(names)))
	}
}

// unzip can trust the sizes that the archive states, since archive/zip stops at them.
func (w *workbook) unzip(content *io.SectionReader) error {
	index := &rationedReader{from: content, left: maxIndexBytes}
	archive, err := zip.NewReader(index, content.Size())
	if err != nil {
		return errNotWorkbook
	}
	index.lifted = true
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

// A rationedReader fails after some bytes, unless its ration is lifted.
type rationedReader struct {
	from   io.ReaderAt
	left   int
	lifted bool
}

func (r *rationedReader) ReadAt(p []byte, offset int64) (int, error) {
	if !r.lifted {
		if r.left -= len(p); r.left < 0 {
			return 0, errNotWorkbook
		}
	}
	return r.from.ReadAt(p, offset)
}

// load reads all but the sheets.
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

func (w *workbook) relations(of string) (rs relations, _ error) {
	folder, _ := path.Split(of)
	err := w.listed(relationsOf(of), func(e element) {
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

func (w *workbook) loadSheets(main string, related relations) error {
	parts, taken := map[string]string{}, map[string]bool{}
	for _, r := range related {
		if r.kind == "worksheet" { // and not a chart
			parts[r.id] = strings.ToLower(r.part)
		}
	}
	return w.listed(main, func(e element) {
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

func (w *workbook) loadFormats(part string) error {
	if part == "" {
		return nil
	}
	custom, ofCells := map[string]numberFormat{}, false
	return w.listed(part, func(e element) {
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

// listed visits the elements of a part that describes the workbook.
func (w *workbook) listed(part string, visit func(element)) error {
	p := w.open(part)
	defer p.close()
	p.meter.budget, p.meter.excess = maxListingBytes, errLongListing
	for e, ok := p.next(); ok; e, ok = p.next() {
		visit(e)
	}
	return p.err
}
