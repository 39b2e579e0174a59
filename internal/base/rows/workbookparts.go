package rows

import (
	"archive/zip"
	"encoding/xml"
	"fmt"
	"io"
	"strings"
)

const (
	schemas           = "http://schemas.openxmlformats.org/"
	sheetNamespace    = schemas + "spreadsheetml/2006/main"
	relationNamespace = schemas + "officeDocument/2006/relationships"
	partType          = "application/vnd.openxmlformats-officedocument.spreadsheetml."
)

// A sheet's header stays in view.
const (
	sheetStart = xml.Header + `<worksheet xmlns="` + sheetNamespace + `">
<sheetViews><sheetView workbookViewId="0"><pane ySplit="1" topLeftCell="A2" activePane="bottomLeft" state="frozen"/></sheetView></sheetViews>
<sheetFormatPr defaultColWidth="24" defaultRowHeight="15"/>
<sheetData>`
	sheetEnd = `</sheetData></worksheet>`
)

// The styles of cells, as places in cellXfs. With quotePrefix, text stays text
// even when someone edits the cell.
const (
	textStyle    = ` s="1"`
	headingStyle = ` s="2"`
	wholeStyle   = ` s="3"`

	stylesPart = `<styleSheet xmlns="` + sheetNamespace + `">
<fonts count="2"><font><sz val="11"/><name val="Calibri"/></font><font><b/><sz val="11"/><name val="Calibri"/></font></fonts>
<fills count="2"><fill><patternFill patternType="none"/></fill><fill><patternFill patternType="gray125"/></fill></fills>
<borders count="1"><border><left/><right/><top/><bottom/><diagonal/></border></borders>
<cellStyleXfs count="1"><xf numFmtId="0" fontId="0" fillId="0" borderId="0"/></cellStyleXfs>
<cellXfs count="4">
<xf numFmtId="0" fontId="0" fillId="0" borderId="0" xfId="0"/>
<xf numFmtId="0" fontId="0" fillId="0" borderId="0" xfId="0" quotePrefix="1"/>
<xf numFmtId="0" fontId="1" fillId="0" borderId="0" xfId="0" quotePrefix="1" applyFont="1"/>
<xf numFmtId="1" fontId="0" fillId="0" borderId="0" xfId="0" applyNumberFormat="1"/>
</cellXfs>
<cellStyles count="1"><cellStyle name="Normal" xfId="0" builtinId="0"/></cellStyles>
</styleSheet>`
)

// The parts that list others, each with a place for its entries.
const (
	typesPart = `<Types xmlns="` + schemas + `package/2006/content-types">
<Default Extension="rels" ContentType="application/vnd.openxmlformats-package.relationships+xml"/>
<Default Extension="xml" ContentType="application/xml"/>
<Override PartName="/xl/workbook.xml" ContentType="` + partType + `sheet.main+xml"/>
<Override PartName="/xl/styles.xml" ContentType="` + partType + `styles+xml"/>
%s</Types>`
	relationsPart = `<Relationships xmlns="` + schemas + `package/2006/relationships">%s</Relationships>`
	workbookPart  = `<workbook xmlns="` + sheetNamespace + `" xmlns:r="` + relationNamespace + `">
<bookViews><workbookView/></bookViews><sheets>%s</sheets></workbook>`
)

func sheetPart(n int) string { return fmt.Sprintf("worksheets/sheet%d.xml", n) }

func relationEntry(id int, kind, target string) string {
	return fmt.Sprintf(`<Relationship Id="rId%d" Type="%s/%s" Target="%s"/>`, id, relationNamespace, kind, target)
}

// writeListings writes all the parts of a workbook but its sheets, whose names
// must need no escaping.
func writeListings(archive *zip.Writer, sheets []string) error {
	var types, related, listed strings.Builder
	for i, name := range sheets {
		fmt.Fprintf(&types, `<Override PartName="/xl/%s" ContentType="%sworksheet+xml"/>`, sheetPart(i+1), partType)
		fmt.Fprintf(&listed, `<sheet name="%s" sheetId="%d" r:id="rId%[2]d"/>`, name, i+1)
		related.WriteString(relationEntry(i+1, "worksheet", sheetPart(i+1)))
	}
	related.WriteString(relationEntry(len(sheets)+1, "styles", "styles.xml"))
	for _, part := range []struct{ name, content string }{
		{"[Content_Types].xml", fmt.Sprintf(typesPart, &types)},
		{"_rels/.rels", fmt.Sprintf(relationsPart, relationEntry(1, "officeDocument", "xl/workbook.xml"))},
		{"xl/workbook.xml", fmt.Sprintf(workbookPart, &listed)},
		{"xl/_rels/workbook.xml.rels", fmt.Sprintf(relationsPart, &related)},
		{"xl/styles.xml", stylesPart},
	} {
		w, err := archive.Create(part.name)
		if err == nil {
			_, err = io.WriteString(w, xml.Header+part.content)
		}
		if err != nil {
			return err
		}
	}
	return nil
}
