package endpoint

import (
	"net/url"
	"regexp"
	"strings"

	"github.com/toolroom-dev/toolroom/internal/base/secret"
)

// Secrets returns the values to redact from whatever the endpoint says, as a server may
// echo them. OAuth's tokens are not among them, because they are not in the definition.
func (d Definition) Secrets() []string {
	values := []string{d.Auth.Secret}
	if d.Auth.Type == Basic {
		_, password, _ := strings.Cut(d.Auth.userAndPassword(), ":")
		values = append(values, d.Auth.userAndPassword(), password)
	}
	for _, part := range d.parts() {
		if d.redacts(part) {
			values = append(values, part.Value())
		}
	}
	return append(values, d.processSecrets()...)
}

// The values of these headers are ordinary words of a reply, which redaction would garble.
var plainHeader = regexp.MustCompile(`(?i)^(accept.*|content-type|user-agent|.*version)$`)

// minHeaderSecret is the length from which an unmarked header's value is redacted.
const minHeaderSecret = 8

// redacts reports whether a part's value is taken out of what the endpoint says.
func (p Params) redacts(part secret.Part) bool {
	if p.Marks.Hides(part) {
		return true
	}
	return !p.shows(part) && len(part.Written) >= minHeaderSecret && !plainHeader.MatchString(part.Name)
}

// processSecrets returns the credentials in a command's variables and arguments.
func (p Process) processSecrets() (values []string) {
	for name, value := range p.Env {
		values = append(values, secretsOf(name, value)...)
	}
	var flag string // the previous argument, if this one is its value
	for _, arg := range p.Args {
		values = append(values, secretsOf(flag, arg)...)
		flag = ""
		if strings.HasPrefix(arg, "-") && !strings.Contains(arg, "=") {
			flag = arg
		}
	}
	return values
}

// assignment matches --name=value, NAME=value and Header: value.
var assignment = regexp.MustCompile(`^([\w-]+)[=:]\s*(.+)$`)

// secretsOf returns the credentials in the value of one variable or flag.
func secretsOf(name, value string) []string {
	if secret.IsCredentialName(name) {
		return []string{value}
	}
	u, err := url.Parse(value)
	if isURL := err == nil && u.Host != ""; isURL {
		password, _ := u.User.Password()
		return append(secret.KeysInURL(value), password)
	}
	if parts := assignment.FindStringSubmatch(value); parts != nil {
		return secretsOf(parts[1], parts[2])
	}
	return nil
}
