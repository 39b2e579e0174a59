// Package examples holds the prompts and pipelines that the manual shows, one of which every
// new install starts with.
package examples

import _ "embed"

// Weather is the text of the seeded prompt.
//
//go:embed weather.yaml
var Weather []byte
