package provider

import (
	"context"
	"errors"
	"strings"
	"time"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/toolroom-dev/toolroom/internal/base/egress"
	"github.com/toolroom-dev/toolroom/internal/base/fault"
	"github.com/toolroom-dev/toolroom/internal/base/pool"
	"github.com/toolroom-dev/toolroom/internal/base/secret"
	"github.com/toolroom-dev/toolroom/internal/core/llm"
	"github.com/toolroom-dev/toolroom/internal/store/db"
)

const listTimeout = 15 * time.Second

// SplitModel splits provider/model-id at its first slash.
func SplitModel(name string) (provider, id string, err error) {
	provider, id, _ = strings.Cut(name, "/")
	if provider == "" || id == "" {
		return "", "", fault.Invalid("model", "must be provider/model-id, such as openai/gpt-5-mini or demo/scripted")
	}
	return provider, id, nil
}

// A Model is one model of a provider. It follows changes to the provider, so a
// new key or price applies from the next turn.
type Model struct {
	ID string // the provider's own

	service *Service
	key     connectionKey
	conn    *connection // as of the last turn
}

// Model returns the org's model of that name, for one run at a time.
func (s *Service) Model(ctx context.Context, orgID, name string) (*Model, error) {
	provider, id, err := SplitModel(name)
	if err != nil {
		return nil, err
	}
	m := &Model{ID: id, service: s, key: connectionKey{orgID, provider}}
	m.conn, err = s.connection(ctx, m.key)
	return m, err
}

// Validate implements llm.Model.
func (m *Model) Validate(req llm.Request) error {
	req.MaxTools = m.conn.MaxTools
	return m.conn.adapter.Validate(req)
}

// Generate implements llm.Model.
func (m *Model) Generate(ctx context.Context, req llm.Request, onDelta func(llm.Delta)) (llm.Reply, error) {
	conn, err := m.service.connection(ctx, m.key)
	if err != nil {
		return llm.Reply{}, err
	}
	m.conn = conn
	reply, err := conn.adapter.Generate(egress.WithSecrets(ctx, conn.redactor), req, onDelta)
	return reply, conn.redact(err)
}

// Preview returns the body that Generate would send. It holds no key.
func (m *Model) Preview(req llm.Request) (jsontext.Value, error) { return m.conn.adapter.Preview(req) }

// Lacks returns, by tool choice, why the model does not take it with these settings.
func (m *Model) Lacks(settings llm.Settings) map[string]string {
	lacks := map[string]string{}
	for name, choice := range map[string]llm.ToolChoice{
		"none":     {Mode: llm.ToolsNone},
		"auto":     {Mode: llm.ToolsAuto},
		"required": {Mode: llm.ToolsRequired},
		"any":      {Mode: llm.ToolsRequired},
		"named":    {Mode: llm.ToolsRequired, Name: "tool"},
	} {
		err := m.Validate(llm.Request{
			Model:      m.ID,
			Messages:   []llm.Message{{Role: llm.RoleUser, Parts: llm.Text("Hello")}},
			Tools:      []llm.Tool{{Name: "tool", Description: "A tool"}},
			ToolChoice: choice,
			Settings:   settings,
		})
		if problem, ok := errors.AsType[*fault.Error](err); ok && !strings.HasPrefix(problem.Field, "settings") {
			lacks[name] = problem.Message
		}
	}
	return lacks
}

// Quota returns the provider's own pool.
func (m *Model) Quota() *pool.Pool { return m.conn.quota }

// Cost returns what a reply cost in US dollars. It is nil if that is unknown: the
// model has no price, or its provider did not report the tokens to be paid for.
func (m *Model) Cost(reply llm.Reply) *float64 {
	price, ok := m.conn.price(m.key.name, m.ID)
	if !ok || reply.Unmetered && !price.free() {
		return nil
	}
	return new(price.Cost(reply.Usage))
}

// ListModels asks a provider for the ids of its models, which also tests its
// address and key. The provider's refusal is a *fault.Error.
func (s *Service) ListModels(ctx context.Context, orgID, ref string) ([]string, error) {
	p, err := s.Get(ctx, orgID, ref)
	if err != nil {
		return nil, err
	}
	conn, err := s.connection(ctx, connectionKey{orgID, p.Name})
	if err != nil {
		return nil, err
	}
	ctx, cancel := context.WithTimeout(egress.WithSecrets(ctx, conn.redactor), listTimeout)
	defer cancel()
	ids, err := conn.adapter.ListModels(ctx)
	if err != nil {
		return nil, fault.New(fault.KindUpstream, "%s: %v", p.Name, conn.redact(err))
	}
	return ids, nil
}

type connectionKey struct{ orgID, name string }

// A connection is a provider as it was at one time, ready for use.
type connection struct {
	Terms
	id       string
	revision int64
	adapter  adapter
	quota    *pool.Pool
	redactor secret.Redactor
}

// redact hides the key, which some servers repeat in their complaints.
func (c *connection) redact(err error) error {
	if err == nil {
		return nil
	}
	failure := llm.Error{Kind: llm.Outage, Message: err.Error()} // an adapter's only other error is its context's
	if own, ok := errors.AsType[*llm.Error](err); ok {
		failure = *own
	}
	failure.Message = c.redactor.Redact(failure.Message)
	return &failure
}

func (s *Service) connection(ctx context.Context, key connectionKey) (*connection, error) {
	if s.cluster.Shared() {
		if err := s.disconnectStale(ctx, key); err != nil {
			return nil, err
		}
	}
	// Reading under the lock keeps a change from slipping in before the entry.
	s.mu.Lock()
	defer s.mu.Unlock()
	if conn, ok := s.connections[key]; ok {
		return conn, nil
	}
	p, err := s.Get(ctx, key.orgID, key.name)
	if fault.Is(err, fault.KindNotFound) || err == nil && (!p.Active || p.Name != key.name) {
		return nil, s.missing(ctx, key)
	}
	if err != nil {
		return nil, err
	}
	conn := &connection{
		Terms:    p.Terms,
		id:       p.ID,
		revision: p.revision,
		quota:    s.cluster.Quota(p.ID, p.MaxConcurrency, p.RequestsPerMinute),
		redactor: secret.NewRedactor(append(secret.KeysInURL(p.baseURL), p.apiKey)...),
	}
	if conn.adapter, err = p.Kind.connect(llm.Connection{BaseURL: p.baseURL, APIKey: p.apiKey, Client: s.client}); err != nil {
		return nil, fault.Invalid("model", "the provider %s cannot be used: %v", p.Name, conn.redact(err))
	}
	s.connections[key] = conn
	return conn, nil
}

func (s *Service) missing(ctx context.Context, key connectionKey) error {
	if kind := Kind(key.name); kind == OpenAI || kind == Anthropic || kind == Gemini {
		return fault.Invalid("model", "there is no provider %q; set %s_API_KEY, or add the provider", key.name, strings.ToUpper(key.name))
	}
	names, err := s.db.Read(ctx).Strings(`SELECT name FROM providers WHERE org_id = $1 AND active ORDER BY name LIMIT 20`, key.orgID)
	if err != nil {
		return err
	}
	return fault.Invalid("model", "there is no provider %q; the providers are %s", key.name, strings.Join(names, ", "))
}

// disconnect drops a provider's connection once the write that changes it is committed.
func (s *Service) disconnect(tx *db.Tx, orgID, name string) {
	tx.AfterCommit(func() {
		s.mu.Lock()
		defer s.mu.Unlock()
		delete(s.connections, connectionKey{orgID, name})
	})
}

// disconnectStale drops a connection whose provider another process has changed.
func (s *Service) disconnectStale(ctx context.Context, key connectionKey) error {
	var id string
	var revision int64
	err := s.db.Read(ctx).Row(`SELECT id, revision FROM providers WHERE org_id = $1 AND name = $2`, key.orgID, key.name).Scan(&id, &revision)
	if err != nil && !db.NoRows(err) {
		return err
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	if conn := s.connections[key]; conn != nil && (conn.id != id || conn.revision < revision) {
		delete(s.connections, key)
	}
	return nil
}
