package about

import _ "embed"

//go:generate go run ../../../release -licenses

// Licenses holds the licence of every Go module that is linked in on any system. The file is generated,
// and a test of the release tool fails while it is out of date.
//
//go:embed licenses.txt
var Licenses string
