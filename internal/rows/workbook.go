package rows

import "io"

func (t *Table) openWorkbook(*io.SectionReader, Options) error {
	return malformed("Excel workbooks cannot be read yet; save the sheet as CSV")
}

func newWorkbookWriter(io.Writer, []string) (Writer, error) {
	return nil, malformed("Excel workbooks cannot be written yet")
}
