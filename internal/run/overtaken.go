package run

import "github.com/toolroom-dev/toolroom/internal/loop"

// holdWrites returns a copy of bindings in which every write waits for approval.
func holdWrites(bindings []loop.Binding) []loop.Binding {
	held := make([]loop.Binding, len(bindings))
	for i, binding := range bindings {
		held[i].MaxRounds = binding.MaxRounds
		for _, t := range binding.Tools {
			guarded := *t
			guarded.Approval = t.Approval || !t.ReadOnly
			held[i].Tools = append(held[i].Tools, &guarded)
		}
	}
	return held
}
