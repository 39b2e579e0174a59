package egress

import (
	"fmt"
	"net/http"
	"strings"
)

// StatusLine returns a status code as messages show it, such as "HTTP 404 Not Found". A code
// that has no standard name is shown without one.
func StatusLine(code int) string {
	return strings.TrimSpace(fmt.Sprintf("HTTP %d %s", code, http.StatusText(code)))
}
