package cli

import (
	"context"
	"fmt"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/pflag"

	"github.com/toolroom-dev/toolroom/internal/base/document"
	"github.com/toolroom-dev/toolroom/internal/base/fault"
	"github.com/toolroom-dev/toolroom/internal/cli/client"
	"github.com/toolroom-dev/toolroom/internal/project/eval"
	"github.com/toolroom-dev/toolroom/internal/project/prompt"
)

// againstFlags name variants to compare with a suite's baseline, in place of its other variants.
// Each is the baseline with one thing changed, so that a difference has one cause.
type againstFlags struct {
	promptNames, models []string

	prompts []promptArg // set by read
}

func (f *againstFlags) register(flags *pflag.FlagSet) {
	flags.StringArrayVar(&f.promptNames, "against-prompt", nil, "a prompt's `FILE`, or a saved prompt's name, to compare with the baseline; repeatable")
	flags.StringArrayVar(&f.models, "against-model", nil, "a `PROVIDER/MODEL` to compare with the baseline; repeatable")
}

func (f *againstFlags) isGiven() bool { return len(f.promptNames)+len(f.models) > 0 }

// read reads the prompts, and tells arg where each field of the request's variants comes from.
func (f *againstFlags) read(arg *suiteArg, limits document.Limits) error {
	if slices.Contains(f.promptNames, "") { // as from an unset variable, which would compare the baseline with itself
		return fault.Invalid("--against-prompt", "must not be empty")
	}
	if slices.Contains(f.models, "") {
		return fault.Invalid("--against-model", "must not be empty")
	}
	for i := range 1 + len(f.promptNames) + len(f.models) {
		own := fmt.Sprintf("variants[%d].", i)
		for _, field := range []string{"prompt", "model", "settings"} {
			arg.aliases[own+field] = "suite.variants[0]." + field
		}
		switch {
		case i > len(f.promptNames):
			arg.aliases[own+"model"] = "--against-model"
		case i > 0:
			other, err := readPrompt(f.promptNames[i-1], limits)
			if err != nil {
				return err
			}
			f.prompts = append(f.prompts, other)
			arg.prompts[own+"prompt"] = other
			delete(arg.aliases, own+"prompt")
		}
	}
	return nil
}

// variants returns a baseline, and then one variant for each flag: first the prompts, then the models.
func (f *againstFlags) variants(baseline eval.Variant) []eval.Variant {
	variants := []eval.Variant{baseline}
	for _, other := range f.prompts {
		v := baseline
		v.Name, v.Prompt = freeVariantName(variants, filepath.Base(other.name)), other.inRequest()
		variants = append(variants, v)
	}
	for _, model := range f.models {
		v := baseline
		v.Name, v.Model = freeVariantName(variants, path.Base(model)), model
		variants = append(variants, v)
	}
	return variants
}

// freeVariantName returns a valid name, like the one that is wanted, that none of the others has.
func freeVariantName(others []eval.Variant, wanted string) string {
	wanted = strings.ReplaceAll(wanted, "@", ":")
	name := wanted
	for n := len(others) + 1; ; n++ {
		isTaken := slices.ContainsFunc(others, func(v eval.Variant) bool { return v.Name == name })
		switch {
		case document.ValidateName("name", name) != nil:
			wanted = "variant"
		case !isTaken:
			return name
		}
		name = fmt.Sprintf("%s (%d)", wanted, n)
	}
}

// baseline returns the variant that those of the flags are compared with: the first that the suite
// lists. --prompt and --model overrule what that has of its own, and it then loses its name.
func (f *checkFlags) baseline(listed []eval.Variant) eval.Variant {
	if len(listed) == 0 {
		return eval.Variant{Name: eval.SoleVariant}
	}
	v := listed[0]
	if f.prompt != "" {
		v.Prompt = prompt.Source{}
	}
	if f.model != "" {
		v.Model = ""
	}
	if v != listed[0] {
		v.Name = eval.SoleVariant
	}
	return v
}

// listedVariants returns the suite's own variants. It asks for those of a saved suite only if they are needed.
func (f *checkFlags) listedVariants(ctx context.Context, api *client.Client, arg *suiteArg) ([]eval.Variant, error) {
	if arg.source != nil || !f.against.isGiven() {
		return arg.suite.Variants, nil
	}
	saved, err := api.SuiteOutline(ctx, arg.path)
	return saved.Document.Variants, fault.Under("suite", err)
}
