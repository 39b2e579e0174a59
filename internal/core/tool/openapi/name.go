package openapi

import (
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"regexp"
	"strconv"
	"strings"
	"unicode"
)

// Names are spelled so that every provider takes them as they are.
const maxNameLength = 64

var (
	notInToolName     = regexp.MustCompile(`[^A-Za-z0-9_-]+`)
	notInArgumentName = regexp.MustCompile(`[^A-Za-z0-9_.-]+`)
)

// respell joins the legal runs of a name with underscores.
func respell(name string, illegal *regexp.Regexp) string {
	return strings.Join(strings.Fields(illegal.ReplaceAllString(name, " ")), "_")
}

// name gives each operation a name that does not depend on their order, so that
// a binding cannot come to mean another operation when the document changes.
func (r *reader) name(operations []*operation) {
	wanted, stated := map[string]int{}, map[string]int{}
	for _, op := range operations {
		op.name = cmp.Or(respell(op.OperationID, notInToolName), op.derivedName())
		wanted[op.name]++
		stated[op.OperationID]++
	}
	taken := map[string]bool{}
	var unsettled []*operation
	for _, op := range operations {
		ownsName := wanted[op.name] == 1 || op.name == op.OperationID && stated[op.name] == 1
		if ownsName && len(op.name) <= maxNameLength {
			taken[op.name] = true
		} else {
			unsettled = append(unsettled, op)
		}
	}
	for _, op := range unsettled {
		sum := sha256.Sum256([]byte(op.method + " " + op.path))
		op.name = claim(taken, op.name, "_"+hex.EncodeToString(sum[:4]))
		if op.OperationID != "" && stated[op.OperationID] > 1 {
			r.warn(op.source.get("operationId"), "another operation has the same id, so this one is named %s", op.name)
		}
	}
	for _, op := range operations {
		if strings.ContainsFunc(op.OperationID, isLostInName) || op.OperationID != "" && respell(op.OperationID, notInToolName) == "" {
			r.warn(op.source.get("operationId"), "a tool's name can have only ASCII letters, digits, _ and -, so this one is named %s", op.name)
		}
	}
}

// isLostInName reports whether char is a letter or a digit that a tool's name cannot have.
func isLostInName(char rune) bool {
	return char > unicode.MaxASCII && unicode.In(char, unicode.Letter, unicode.Number)
}

// derivedName spells GET /pets/{id} as get_pets_by_id.
func (op *operation) derivedName() string {
	return respell(strings.ToLower(op.method)+" "+strings.ReplaceAll(op.path, "{", " by "), notInToolName)
}

// claim takes stem and suffix as a name, shortened to fit and numbered if taken.
func claim(taken map[string]bool, stem, suffix string) string {
	fit := func(suffix string) string { return stem[:min(len(stem), maxNameLength-len(suffix))] + suffix }
	name := fit(suffix)
	for n := len(taken); taken[name]; n++ {
		name = fit(suffix + "_" + strconv.Itoa(n))
	}
	taken[name] = true
	return name
}

// nameArguments lets the first argument with a legal name keep it. The others
// are respelled and, where that is not enough, say where they go: body_id.
func nameArguments(arguments []argument) {
	taken := map[string]bool{}
	for i, a := range arguments {
		if a.Name != "" && len(a.Name) <= maxNameLength && !notInArgumentName.MatchString(a.Name) && !taken[a.Name] {
			arguments[i].Argument = claim(taken, a.Name, "")
		}
	}
	for i, a := range arguments {
		if a.Argument != "" {
			continue
		}
		name := respell(a.Name, notInArgumentName)
		if name == "" || taken[name] {
			name = respell(a.In.prefix()+" "+name, notInArgumentName)
		}
		arguments[i].Argument = claim(taken, name, "")
	}
}
