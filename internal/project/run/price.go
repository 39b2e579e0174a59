package run

import (
	"context"

	"github.com/toolroom-dev/toolroom/internal/base/fault"
	"github.com/toolroom-dev/toolroom/internal/core/llm"
	"github.com/toolroom-dev/toolroom/internal/org/auth"
	"github.com/toolroom-dev/toolroom/internal/store/db"
)

// totalCost is nil unless every turn has a cost: a part would pass for the whole.
func (s *state) totalCost() *float64 {
	var total float64
	for _, turns := range [][]Turn{s.turns, s.failedTurns} {
		for _, turn := range turns {
			if turn.CostUSD == nil {
				return nil
			}
			total += *turn.CostUSD
		}
	}
	return &total
}

func setCosts(turns []Turn, byIndex map[int]float64) {
	for i, cost := range byIndex {
		turns[i].CostUSD = &cost
	}
}

// A Pricing is what a run's turns of unknown cost come to at today's prices.
type Pricing struct {
	RunID         string
	costs, wasted map[int]float64 // by the index of a turn, and of a failed one
}

// Price works out a run's Pricing, and stores nothing. It reports whether every turn then has a cost.
func (s *Service) Price(ctx context.Context, scope auth.Scope, id string) (p Pricing, whole bool, err error) {
	run, err := load(s.DB.Read(ctx), scope, id)
	if err != nil {
		return p, false, err
	}
	p.RunID = id
	if p.costs, whole, err = s.priceTurns(ctx, scope.OrgID, run.turns); whole {
		p.wasted, whole, err = s.priceTurns(ctx, scope.OrgID, run.failedTurns)
	}
	return p, whole, err
}

// priceTurns returns, by index, the costs of the turns that have none. It stops at one that it cannot price.
func (s *Service) priceTurns(ctx context.Context, orgID string, turns []Turn) (costs map[int]float64, whole bool, err error) {
	costs = map[int]float64{}
	for i, turn := range turns {
		if turn.CostUSD != nil {
			continue
		}
		model, err := s.Providers.Model(ctx, orgID, turn.Model)
		if fault.Is(err, fault.KindInvalid) { // its provider has been deleted
			return costs, false, nil
		}
		if err != nil {
			return costs, false, err
		}
		cost := model.Cost(llm.Reply{Usage: turn.Usage, Unmetered: turn.Unmetered})
		if cost == nil {
			return costs, false, nil
		}
		costs[i] = *cost
	}
	return costs, true, nil
}

// Charge adds a Pricing to its run's journal, unless a worker is keeping the run's totals.
func (s *Service) Charge(tx *db.Tx, scope auth.Scope, p Pricing) error {
	run, err := load(tx.Reader, scope, p.RunID)
	if err != nil || run.Status == Running {
		return err
	}
	return s.append(tx, run, entry{Prices: p.costs, WastedPrices: p.wasted})
}
