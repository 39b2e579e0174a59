package prompt

import (
	"context"
	"fmt"
	"slices"

	"github.com/toolroom-dev/toolroom/internal/auth"
	"github.com/toolroom-dev/toolroom/internal/fault"
	"github.com/toolroom-dev/toolroom/internal/llm"
	"github.com/toolroom-dev/toolroom/internal/loop"
	"github.com/toolroom-dev/toolroom/internal/secret"
	"github.com/toolroom-dev/toolroom/internal/tool"
	"github.com/toolroom-dev/toolroom/internal/tool/httptool"
)

// A Plan is a prompt with nothing left to look up but credentials. It is stored
// with its run, which so keeps the tools and destinations that it started with.
type Plan struct {
	Settings   llm.Settings     `json:"settings,omitzero"`
	ToolChoice llm.ToolChoice   `json:"tool_choice,omitzero"`
	HoldCalls  bool             `json:"hold_calls,omitzero"`
	Bindings   []plannedBinding `json:"bindings,omitzero"` // the first is the document's tools
}

type plannedBinding struct {
	MaxRounds int           `json:"max_rounds"`
	Tools     []plannedTool `json:"tools"`
}

type plannedTool struct {
	Function
	tool.Policy
	Target *httptool.Target `json:"target,omitzero"`
}

func (s *Service) plan(ctx context.Context, scope auth.Scope, doc Document, linked linkedTools) (Plan, error) {
	own := plannedBinding{MaxRounds: roundsOrDefault(doc.MaxToolRounds)}
	for _, t := range doc.Tools {
		if t.Link != "" {
			t = linked[t.Link]
		}
		own.Tools = append(own.Tools, plannedTool{Function: t.Definition.Schema, Policy: t.policy(s.limits.ToolTimeout), Target: t.Request.target()})
	}
	plan := Plan{
		Settings:   doc.Settings.forModel(),
		ToolChoice: doc.ToolChoice.forModel(),
		HoldCalls:  doc.AutoToolCalls != nil && !*doc.AutoToolCalls,
		Bindings:   []plannedBinding{own},
	}
	return plan, s.checkSecrets(ctx, scope, own)
}

// checkSecrets spares a model's turn on a call that could not be sent.
func (s *Service) checkSecrets(ctx context.Context, scope auth.Scope, binding plannedBinding) error {
	grants, err := s.vault.Grants(ctx, scope, binding.secretNames())
	if err != nil {
		return err
	}
	for i, t := range binding.Tools {
		if t.Target == nil {
			continue
		}
		if err := t.Target.CheckSecrets(grants); err != nil {
			return fault.At("tools", i, fault.Invalid("request", "%v", err))
		}
	}
	return nil
}

func (b plannedBinding) secretNames() []string {
	var names []string
	for _, t := range b.Tools {
		if t.Target != nil {
			names = append(names, t.Target.SecretNames()...)
		}
	}
	slices.Sort(names)
	return slices.Compact(names)
}

// Bind makes the plan's tools callable.
func (s *Service) Bind(scope auth.Scope, plan Plan) ([]loop.Binding, error) {
	bindings := make([]loop.Binding, len(plan.Bindings))
	for i, planned := range plan.Bindings {
		// Tools that share a backend can echo each other's secrets, so each redacts them all.
		names := planned.secretNames()
		secrets := func(ctx context.Context) (map[string]secret.Grant, error) { return s.vault.Grants(ctx, scope, names) }

		bindings[i].MaxRounds = planned.MaxRounds
		for _, p := range planned.Tools {
			schema, err := s.schemas.Compile(p.Parameters)
			if err != nil {
				return nil, fmt.Errorf("the schema of %s: %w", p.Name, err)
			}
			t := &tool.Tool{Name: p.Name, Description: p.Description, Schema: schema, Strict: p.Strict, Policy: p.Policy}
			if p.Target != nil {
				t.Backend = &httptool.Backend{Target: *p.Target, ReadOnly: p.ReadOnly, Sender: s.sender, Secrets: secrets}
			}
			bindings[i].Tools = append(bindings[i].Tools, t)
		}
	}
	return bindings, nil
}

// Schema returns the schema of the plan's tool of that name, or nil.
func (s *Service) Schema(plan Plan, name string) (*tool.Schema, error) {
	for _, binding := range plan.Bindings {
		if i := slices.IndexFunc(binding.Tools, func(t plannedTool) bool { return t.Name == name }); i >= 0 {
			return s.schemas.Compile(binding.Tools[i].Parameters)
		}
	}
	return nil, nil
}
