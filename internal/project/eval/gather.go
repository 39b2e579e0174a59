package eval

import (
	"context"
	"errors"
	"maps"
	"slices"

	"github.com/toolroom-dev/toolroom/internal/base/fault"
	"github.com/toolroom-dev/toolroom/internal/org/auth"
	"github.com/toolroom-dev/toolroom/internal/project/run/scoring"
	"github.com/toolroom-dev/toolroom/internal/project/score"
)

const (
	maxTags = 500 // of all cases together
	// maxGrowth is how many times the limit on a suite its cases may take, once its rows are cases.
	maxGrowth = 8
)

// A gathering is a suite's cases, those of its rows too, as they are validated one by one.
type gathering struct {
	set    caseSet
	tags   map[string]int  // how many cases have each
	models map[string]bool // that play a tool or a user in some case
	live   map[string]bool // the tools that some case has a live mock of
	notes  []string        // on how the rows were read

	names map[string]bool
	bytes int
}

// gatherCases validates a suite's cases, makes those of its rows, and takes the credentials
// out of their tools, in the suite as well. variables are those that its prompts need. It calls
// visit, if that is not nil, with each valid case. Its faults are of the suite.
func (s *Service) gatherCases(ctx context.Context, scope auth.Scope, suite *Suite, variables []string, visit func(position int, c Case) error) (*gathering, error) {
	if len(suite.Cases) > maxCases {
		return nil, fault.Invalid("cases", "must hold from 1 to %d cases", maxCases)
	}
	g := &gathering{set: caseSet{written: len(suite.Cases)}, tags: map[string]int{}, models: map[string]bool{}, live: map[string]bool{}, names: map[string]bool{}}
	judged := scoring.JudgeVariables(suite.Scores)
	add := func(c Case) error {
		if err := c.validateJudged(judged); err != nil {
			return err
		}
		if err := g.add(s, c); err != nil || visit == nil {
			return err
		}
		return visit(len(g.set.cases), c)
	}

	suite.Cases = slices.Clone(suite.Cases)
	for i := range suite.Cases {
		c := &suite.Cases[i]
		var err error
		if c.Tools, err = s.Prompts.AdmitTools(ctx, scope, c.Tools); err != nil {
			return nil, fault.At("cases", i, err)
		}
		if err := add(*c); err != nil {
			return nil, atCase(i, err)
		}
	}
	if suite.Rows != nil {
		suite.Rows = new(*suite.Rows)
		var err error
		if suite.Rows.Tools, err = s.Prompts.AdmitTools(ctx, scope, suite.Rows.Tools); err != nil {
			return nil, fault.Under("rows", err)
		}
		g.set.rowsFile = suite.Rows.Data
		if g.notes, err = s.expandRows(*suite.Rows, slices.Concat(variables, judged), suite.Cases, add); err != nil {
			return nil, err
		}
		g.notes = append(g.notes, suite.unfilledTags()...)
	}
	if len(g.set.cases) == 0 {
		return nil, fault.Invalid("cases", "must hold from 1 to %d cases", maxCases)
	}
	return g, nil
}

// add validates the next case, and keeps it in its stored form.
func (g *gathering) add(s *Service, c Case) error {
	if c.Name == "" || g.names[c.Name] {
		return fault.Invalid("name", "is required, and must differ from the other cases' names")
	}
	g.names[c.Name] = true
	if err := c.validate(s.Schemas); err != nil {
		return err
	}
	stored, err := storedForm(c)
	if err != nil {
		return err
	}
	g.set.cases = append(g.set.cases, stored)
	g.bytes += len(stored.document)
	for _, tag := range c.Tags {
		g.tags[tag]++
	}
	for _, model := range c.sideModels() {
		g.models[model] = true
	}
	g.noteLive(c.Mocks)

	switch {
	case len(g.set.cases) > maxCases:
		return fault.Invalid("", "is past the limit of %d cases", maxCases)
	case len(g.tags) > maxTags:
		return fault.Invalid("tags", "takes the suite past the limit of %d different tags", maxTags)
	case g.bytes > maxGrowth*s.MaxSuiteBytes:
		return fault.New(fault.KindTooLarge, "the first %d cases take more than %d bytes, which is %d times --max-request-bytes",
			len(g.set.cases), maxGrowth*s.MaxSuiteBytes, maxGrowth)
	default:
		return nil
	}
}

// sideModels returns the models that play the case's tools and its user.
func (c Case) sideModels() (models []string) {
	for _, m := range c.Mocks {
		if m.Simulate != nil {
			models = append(models, m.Simulate.Model)
		}
	}
	if c.User != nil {
		models = append(models, c.User.Model)
	}
	return models
}

// sideModels returns the models of a suite's judges, simulators and simulated users, sorted.
func (g *gathering) sideModels(suite Suite) []string {
	models := slices.AppendSeq(Case{Mocks: suite.Mocks}.sideModels(), maps.Keys(g.models))
	models = append(models, score.JudgeModels(suite.Scores)...)
	slices.Sort(models)
	return slices.Compact(models)
}

func (g *gathering) noteLive(mocks []Mock) {
	for _, m := range mocks {
		if m.Live {
			g.live[m.Tool] = true
		}
	}
}

// liveTools returns the tools whose calls a check of the suite may send, sorted.
func (g *gathering) liveTools(suite Suite) []string {
	if suite.Until == UntilFirstCalls {
		return nil
	}
	g.noteLive(suite.Mocks)
	return slices.Sorted(maps.Keys(g.live))
}

// A locatedFault is of a field that is not a case's, though a case has brought it to light. Its
// path is complete, so it is put under no case.
type locatedFault struct{ error }

func (p locatedFault) Unwrap() error { return p.error }

func isLocated(err error) bool {
	_, ok := errors.AsType[locatedFault](err)
	return ok
}

// atCase puts a fault under the case at an index, unless its path is complete.
func atCase(i int, err error) error {
	if isLocated(err) {
		return err
	}
	return fault.At("cases", i, err)
}
