package apptest

import (
	"encoding/base64"
	"fmt"
	"mime/multipart"
	"strings"
)

// File returns a file as a request or a row has it.
func File(name, content string) string {
	return fmt.Sprintf(`{"name": %q, "data": %q}`, name, base64.StdEncoding.EncodeToString([]byte(content)))
}

// Code returns a call of run_code, for Calls.
func Code(python string) string { return fmt.Sprintf(`run_code {"code": %q}`, python) }

// SendForm is Send for rows in CSV that come with files, each given as a name and then its content.
func (c Client) SendForm(request, rows string, namesAndContents ...string) Reply {
	c.TB.Helper()
	var body strings.Builder
	form := multipart.NewWriter(&body)
	add := func(field, name, content string) {
		part, err := form.CreateFormFile(field, name)
		must(c.TB, err)
		_, err = part.Write([]byte(content))
		must(c.TB, err)
	}
	add("rows", "rows.csv", rows)
	for i := 0; i < len(namesAndContents); i += 2 {
		add("files", namesAndContents[i], namesAndContents[i+1])
	}
	must(c.TB, form.Close())
	return c.Send(request, body.String(), "Content-Type: "+form.FormDataContentType())
}
