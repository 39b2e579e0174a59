package openapi

import (
	"cmp"
	"encoding/base64"
	"errors"
	"net/url"
	"regexp"
	"strings"
)

// fileNote tells the model how to write an argument that is a file.
const fileNote = "A file: its text, or a data URL such as data:image/png;name=logo.png;base64,iVBORw0KGgo="

// dataURL matches the head of a data URL. Its groups are the media type, the parameters and
// ";base64".
var dataURL = regexp.MustCompile(`^data:([\w.+-]+/[\w.+-]+)?((?:;[\w-]+=[^;,]*)*)(;base64)?,`)

// readFile reads an argument that stands for a file: a data URL, which can carry
// any bytes, a type and a name, or else the file's own text.
func readFile(text, mediaType string) (payload, error) {
	match := dataURL.FindStringSubmatch(text)
	if match == nil {
		return payload{mediaType: mediaType, data: []byte(text)}, nil
	}
	file := payload{mediaType: cmp.Or(match[1], mediaType)}
	for param := range strings.SplitSeq(match[2], ";") {
		if name, ok := strings.CutPrefix(param, "name="); ok {
			name = unescaped(name)
			file.filename = name[strings.LastIndexAny(name, `/\`)+1:]
		}
	}
	content := unescaped(text[len(match[0]):])
	if match[3] == "" {
		file.data = []byte(content)
		return file, nil
	}
	var err error
	if file.data, err = base64.RawStdEncoding.DecodeString(strings.TrimRight(content, "=\r\n")); err != nil {
		return payload{}, errors.New("is a data URL whose base64 is not valid")
	}
	return file, nil
}

// unescaped undoes percent-encoding. Text with a stray % is taken as it is.
func unescaped(text string) string {
	if plain, err := url.PathUnescape(text); err == nil {
		return plain
	}
	return text
}
