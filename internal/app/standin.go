package app

import (
	"cmp"
	"encoding/base64"
	"errors"
	"net/http"

	"github.com/toolroom-dev/toolroom/internal/base/secret"
)

// errStandIn is the error of a stand-in's every request to an authorization server. Such a
// server may replace a refresh token when it is used, and the real install would lose its login.
var errStandIn = errors.New("a stand-in renews no login")

// StandIn returns the options of a stand-in for this install: a throwaway one in dir, which
// holds a copy of its providers and endpoints. The doctor tries them there, so that the
// install itself is not changed.
func (o Options) StandIn(dir string, key secret.Key) Options {
	standIn := o
	standIn.DataDir = dir
	standIn.DatabaseURL = ""
	standIn.Retention = 0
	standIn.standsInFor = cmp.Or(o.DataDir, ".")
	standIn.Getenv = func(name string) string {
		if name == KeyVariable {
			return base64.StdEncoding.EncodeToString(key[:])
		}
		return o.Getenv(name)
	}
	return standIn
}

func (o Options) isStandIn() bool { return o.standsInFor != "" }

// oauthClient returns the client for authorization servers.
func (o Options) oauthClient(client *http.Client) *http.Client {
	if o.isStandIn() {
		return &http.Client{Transport: noLogins{}}
	}
	return client
}

// noLogins is a transport that refuses every request.
type noLogins struct{}

func (noLogins) RoundTrip(*http.Request) (*http.Response, error) { return nil, errStandIn }
