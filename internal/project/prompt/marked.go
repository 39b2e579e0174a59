package prompt

import (
	"context"
	"maps"
	"slices"

	"github.com/toolroom-dev/toolroom/internal/base/secret"
	"github.com/toolroom-dev/toolroom/internal/org/auth"
	"github.com/toolroom-dev/toolroom/internal/org/vault"
)

// A MarkedKey is a value of a tool's request that an owner has marked secret.
// Earlier versions and runs may have it in clear.
type MarkedKey struct {
	vault.Literal
	Place  string // in the request
	Secret string // the name of the one that it has become
}

// A History has the stored copies of tools, and what their backends have said.
type History interface {
	// HideToolKey calls Tool.HideKey on each copy, and replaces the key's echoes.
	HideToolKey(context.Context, auth.Scope, MarkedKey) error
}

// hideEarlierCopies takes the captured values that were marked secret out of all
// that the project has stored. Its cost grows with the project's runs.
func (s *Service) hideEarlierCopies(ctx context.Context, scope auth.Scope, captured []Capture) error {
	for _, c := range captured {
		if !c.marked {
			continue
		}
		// The secret is stored by now, so a client that hangs up must not leave this undone.
		if err := s.History.HideToolKey(context.WithoutCancel(ctx), scope, MarkedKey{c.literal, c.Place, c.Secret}); err != nil {
			return err
		}
	}
	return nil
}

// confirmMarked ends the guess about each secret that a tool has in a place marked
// secret, and returns those as if they had been captured just now.
func (s *Service) confirmMarked(ctx context.Context, scope auth.Scope, t Tool) (confirmed []Capture, _ error) {
	for _, part := range t.Request.parts() {
		if t.Request.Marks[part.Place] != secret.Secret {
			continue
		}
		for _, name := range secret.Names(part.Written) {
			literal, err := s.Vault.Confirm(ctx, scope, name)
			if err != nil {
				return nil, err
			}
			if literal != nil {
				confirmed = append(confirmed, Capture{Tool: t.Name(), Place: part.Place, Secret: name, literal: *literal, marked: true})
			}
		}
	}
	return confirmed, nil
}

// HideKey is CaptureKeys for one key, whatever the tool's own marks say, and reports
// whether the tool had it. A value that could be an ordinary one elsewhere counts only
// at the key's own place and origin.
func (t *Tool) HideKey(key MarkedKey, store func(vault.Literal) (name string, err error)) (had bool, failure error) {
	if t.Request == nil {
		return false, nil
	}
	literal, marks := key.Literal, maps.Clone(t.Request.Marks)
	if literal.Origins, failure = t.Request.target().Origins(); failure != nil {
		return false, failure
	}
	sameOrigins, distinctive := slices.Equal(literal.Origins, key.Origins), secret.IsDistinctive(key.Value)
	request := t.Request.edit(func(part secret.Part) string {
		if ownPlace := sameOrigins && part.Place == key.Place; !ownPlace && !distinctive {
			return part.Written
		}
		edited := replaceKeys(part, secret.Marks{part.Place: secret.Secret}, func(value string, _ bool) (reference string) {
			if value != key.Value || failure != nil {
				return ""
			}
			var name string
			name, failure = store(literal)
			return secret.Reference(name)
		})
		if len(secret.Names(edited)) == len(secret.Names(part.Written)) {
			return part.Written
		}
		if had = true; marks[part.Place] == secret.Plain {
			marks[part.Place] = secret.Secret
		}
		return edited
	})
	request.Marks = marks
	t.Request = &request
	return had, failure
}
