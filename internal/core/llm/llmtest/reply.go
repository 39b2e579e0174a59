package llmtest

import (
	"crypto/rand"
	"crypto/sha256"
	"encoding/base64"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
)

// An object is a JSON object in a made-up reply.
type object map[string]any

func encode(v object) string {
	data, err := json.Marshal(v, json.Deterministic(true), jsontext.AllowDuplicateNames(true))
	if err != nil {
		panic(err)
	}
	return string(data)
}

// halves splits s in two, between characters.
func halves(s string) []string {
	middle := 0
	for i := range s {
		if i <= len(s)/2 {
			middle = i
		}
	}
	return []string{s[:middle], s[middle:]}
}

// words splits text into the pieces in which it is streamed, which add up to it.
func words(text string) []string {
	if text == "" {
		return nil
	}
	return strings.SplitAfter(text, " ")
}

// namedEvent frames data as an event that is named after its type.
func namedEvent(name string, data object) string {
	data["type"] = name
	return "event: " + name + "\ndata: " + encode(data) + "\n\n"
}

// argumentsValue returns a call's arguments for an API that has them as an object, not as a
// string of JSON. What is not JSON stays a string.
func argumentsValue(arguments string) any {
	if arguments == "" {
		return object{}
	}
	if value := jsontext.Value(arguments); value.IsValid(jsontext.AllowDuplicateNames(true)) {
		return value
	}
	return arguments
}

// dataList returns a list of models in the form of OpenAI and of Anthropic.
func dataList(models []string) object {
	var data []object
	for _, id := range models {
		data = append(data, object{"id": id})
	}
	return object{"data": data}
}

// sign returns a fresh signature, in base64, that fits only subject.
func sign(subject string) string {
	return "fake" + rand.Text()[:12] + digest(subject)
}

// verify reports whether this server sent signature, and made it for subject. A signature from
// a Raw turn was not made by sign, so it fits any subject.
func verify(signature, subject string, wasSent func(string) bool) bool {
	fits := !strings.HasPrefix(signature, "fake") || strings.HasSuffix(signature, digest(subject))
	return signature != "" && fits && wasSent(`"`+signature+`"`)
}

func digest(subject string) string {
	sum := sha256.Sum256([]byte(subject))
	return base64.StdEncoding.EncodeToString(sum[:12])
}

func dataURL(mediaType string, data []byte) string {
	return "data:" + mediaType + ";base64," + base64.StdEncoding.EncodeToString(data)
}
