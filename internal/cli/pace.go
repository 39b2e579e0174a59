package cli

import (
	"github.com/spf13/pflag"

	"github.com/toolroom-dev/toolroom/internal/project/batch"
)

// registerPace adds the flags that every command has which starts a batch. units are what
// a trial takes the first few of.
func registerPace(flags *pflag.FlagSet, s *batch.Settings, units string) {
	flags.Var(count{&s.Try, 0}, "try", units+" to run, and then estimate the rest")
	flags.Float64Var(&s.BudgetUSD, "budget-usd", 0, "stop once this many `DOLLARS` are spent")
	flags.Int64Var(&s.BudgetTokens, "budget-tokens", 0, "stop once `N` tokens are spent")
	flags.Var(count{&s.Concurrency, 1}, "concurrency", "runs at once")
}
