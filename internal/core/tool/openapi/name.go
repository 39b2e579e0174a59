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

// maxNameLength is the longest name of a tool or an argument that every provider takes.
const maxNameLength = 64

var (
	notInToolName     = regexp.MustCompile(`[^A-Za-z0-9_-]+`)
	notInArgumentName = regexp.MustCompile(`[^A-Za-z0-9_.-]+`)
)

// sanitize joins the legal runs of a name with underscores.
func sanitize(name string, illegal *regexp.Regexp) string {
	return strings.Join(strings.Fields(illegal.ReplaceAllString(name, " ")), "_")
}

// name gives each operation a name that does not depend on their order, so that a binding
// cannot come to mean another operation when the document changes. A name that is shared or
// too long gets a hash of the method and the path.
func (r *reader) name(operations []*operation) {
	wanted, stated := map[string]int{}, map[string]int{}
	for _, op := range operations {
		op.name = cmp.Or(sanitize(op.OperationID, notInToolName), op.derivedName())
		wanted[op.name]++
		stated[op.OperationID]++
	}
	taken := map[string]bool{}
	var needSuffix []*operation
	for _, op := range operations {
		isOwnUniqueID := op.name == op.OperationID && stated[op.name] == 1
		ownsName := wanted[op.name] == 1 || isOwnUniqueID
		if ownsName && len(op.name) <= maxNameLength {
			taken[op.name] = true
		} else {
			needSuffix = append(needSuffix, op)
		}
	}
	for _, op := range needSuffix {
		sum := sha256.Sum256([]byte(op.method + " " + op.path))
		op.name = uniqueName(taken, op.name, "_"+hex.EncodeToString(sum[:4]))
		if op.OperationID != "" && stated[op.OperationID] > 1 {
			r.warn(op.source.get("operationId"), "another operation has the same id, so this one is named %s", op.name)
		}
	}
	for _, op := range operations {
		nothingIsLeft := op.OperationID != "" && sanitize(op.OperationID, notInToolName) == ""
		if nothingIsLeft || strings.ContainsFunc(op.OperationID, isLostInName) {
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
	return sanitize(strings.ToLower(op.method)+" "+strings.ReplaceAll(op.path, "{", " by "), notInToolName)
}

// uniqueName returns stem and suffix as a name, shortened to fit and numbered if it is taken,
// and marks that name as taken.
func uniqueName(taken map[string]bool, stem, suffix string) string {
	fit := func(suffix string) string { return stem[:min(len(stem), maxNameLength-len(suffix))] + suffix }
	name := fit(suffix)
	for n := len(taken); taken[name]; n++ {
		name = fit(suffix + "_" + strconv.Itoa(n))
	}
	taken[name] = true
	return name
}

// nameArguments lets the first argument with a legal name keep it. The others
// are sanitized and, where that is not enough, say where they go: body_id.
func nameArguments(arguments []argument) {
	taken := map[string]bool{}
	for i, a := range arguments {
		if isLegalArgumentName(a.Name) && !taken[a.Name] {
			arguments[i].Argument = uniqueName(taken, a.Name, "")
		}
	}
	for i, a := range arguments {
		if a.Argument != "" {
			continue
		}
		name := sanitize(a.Name, notInArgumentName)
		if name == "" || taken[name] {
			name = sanitize(a.In.prefix()+" "+name, notInArgumentName)
		}
		arguments[i].Argument = uniqueName(taken, name, "")
	}
}

func isLegalArgumentName(name string) bool {
	return name != "" && len(name) <= maxNameLength && !notInArgumentName.MatchString(name)
}
