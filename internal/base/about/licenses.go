package about

import _ "embed"

//go:generate go run ../../../release -licenses

// Licenses are those of the Go code that is linked in, on any system.
//
//go:embed licenses.txt
var Licenses string
