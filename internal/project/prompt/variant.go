package prompt

import (
	"context"
	"slices"

	"github.com/go-json-experiment/json"

	"github.com/toolroom-dev/toolroom/internal/base/fault"
	"github.com/toolroom-dev/toolroom/internal/base/rawjson"
	"github.com/toolroom-dev/toolroom/internal/org/auth"
)

// This file has the changes that a suite makes to a pinned prompt, for a variant or a case.

// WithSettings returns the prompt with each setting that over has in place of its own. Its
// faults are under the field settings.
func (s *Service) WithSettings(p Pinned, over Settings) (Pinned, error) {
	own, err := json.Marshal(p.Document.Settings)
	if err != nil {
		return p, err
	}
	changes, err := json.Marshal(over)
	if err != nil {
		return p, err
	}
	members := rawjson.ParseObject(own)
	for _, change := range rawjson.ParseObject(changes) {
		members.Set(change.Name, change.Value)
	}
	p.Document.Settings = Settings{}
	if err := json.Unmarshal(members.Encode(), &p.Document.Settings); err != nil {
		return p, err
	}
	if err := p.Document.Settings.validate(); err != nil {
		return p, fault.Under("settings", err)
	}
	return p, s.validateFormat(p.Document.Settings.ResponseFormat)
}

// AdmitTools is AdmitTool for a list of tools, whose names must differ. Its faults are under
// the field tools.
func (s *Service) AdmitTools(ctx context.Context, scope auth.Scope, tools []Tool) ([]Tool, error) {
	if err := s.validateTools(tools); err != nil {
		return nil, err
	}
	admitted := slices.Clone(tools)
	for i, t := range tools {
		var err error
		if admitted[i], err = s.AdmitTool(ctx, scope, t); err != nil {
			return nil, fault.At("tools", i, err)
		}
	}
	return admitted, nil
}

// WithTools returns the prompt with further tools, which AdmitTools has returned. It refuses
// one that has the name of one of the prompt's own.
func (p Pinned) WithTools(tools []Tool) (Pinned, error) {
	if len(tools) == 0 {
		return p, nil
	}
	own := p.Standalone().Tools
	for i, t := range tools {
		if slices.ContainsFunc(own, func(other Tool) bool { return other.Name() == t.Name() }) {
			return p, fault.At("tools", i, fault.Invalid(t.nameField(), "the prompt has another tool named %q", t.Name()))
		}
	}
	p.Document.Tools = slices.Concat(p.Document.Tools, tools)
	return p, nil
}
