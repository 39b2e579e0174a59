package search

import "time"

// SetPatience sets how long a search waits for vectors. No search may be in progress.
func (s *Service) SetPatience(patience time.Duration) { s.patience = patience }

// Settle waits for the work that searches have left in the background.
func (s *Service) Settle() { s.background.Wait() }

// EndPauses is as if the pauses after failures had passed. No search may be in progress.
func (s *Service) EndPauses() {
	for _, e := range s.embedders {
		e.forQueries.until, e.forTools.until = time.Time{}, time.Time{}
	}
}
