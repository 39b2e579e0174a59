package llm

import (
	"slices"
	"strings"

	"github.com/go-json-experiment/json/jsontext"
)

// What stands in where a provider refuses a gap.
const (
	noOutput   = "(no output)"
	noContent  = "(empty message)"
	noResult   = "Error: the call was interrupted, and its outcome is unknown."
	noCall     = "The result of an earlier tool call:\n"
	noQuestion = "(start of the conversation)"
	noReply    = "(continue)"
)

// A Target is what one model behind one server accepts.
type Target struct {
	// Origin marks the turns that the target makes. Only turns so marked go
	// back with their Native data and the provider's own call ids.
	Origin string

	LegalName func(string) bool // tool names; aliases match [a-zA-Z_][a-zA-Z0-9_-]{0,63}
	LegalID   func(string) bool // call ids; their replacements are PortableIDs
	// LegalProperty, if set, is LegalName for the properties in tools' schemas.
	LegalProperty func(string) bool

	PlainSchemas bool // it reads neither const nor $schema
	StrictFormat bool // it enforces an answer's schema even when not asked to

	// Unenforceable, if set, picks the keywords that it refuses in a schema that
	// it is to enforce. They are told to the model in a description instead.
	Unenforceable func(keyword string, value jsontext.Value) bool
}

func (t Target) schemaRules(strict bool) schemaRules {
	return schemaRules{plain: t.PlainSchemas, strict: strict, unenforceable: t.Unenforceable}
}

// A Wire is a Request as its Target accepts it, ready to be spelled in the
// provider's JSON. It shares memory with the Request, so it is read-only.
type Wire struct {
	Origin     string
	Model      string
	Turns      []Turn
	Tools      []Tool     // with legal names, each with an object schema
	ToolChoice ToolChoice // with a mode, and a legal name
	Settings   Settings

	// ImageLimit is the one in force, if any. Of the images in the results of calls,
	// ImagesSent are within it, and ImagesLeftOut have given way to a note.
	ImageLimit                *int
	ImagesSent, ImagesLeftOut int

	names     aliases
	renamings map[string]*renaming // by the own name of each tool that needs one
}

// A Turn is a message that is not empty, together with the results of its calls.
type Turn struct {
	Role      Role   // never RoleTool
	Parts     []Part // no text is blank
	Calls     []Call
	Reasoning string         // only if the target made the turn
	Native    jsontext.Value // likewise
}

// Text returns the turn's text parts, joined.
func (t Turn) Text() string {
	return Message{Parts: t.Parts}.Text()
}

// A Call is a past tool call and its result.
type Call struct {
	ID         string // legal, and unique in the conversation
	ProviderID string // the id that the target gave it, which Native may mention
	Name       string
	Arguments  string // a JSON object
	Result     []Part // never empty, and no text is blank
	Failed     bool
}

// Output returns the text of the result.
func (c Call) Output() string {
	if text := (Message{Parts: c.Result}).Text(); text != "" {
		return text
	}
	return "The result is attached."
}

// MarkedOutput is Output for an API that has no flag for a failed call.
func (c Call) MarkedOutput() string {
	const mark = "Error"
	text := c.Output()
	if !c.Failed || strings.EqualFold(text[:min(len(text), len(mark))], mark) {
		return text
	}
	return mark + ": " + text
}

// Files returns the images and PDFs of the result.
func (c Call) Files() []Part {
	var files []Part
	for _, part := range c.Result {
		if part.IsFile() {
			files = append(files, part)
		}
	}
	return files
}

// Attachments returns the files in the results of calls, labelled, as a user
// message for an API whose results hold only text. It is nil if there are none.
func Attachments(calls []Call) []Part {
	var parts []Part
	for _, call := range calls {
		if files := call.Files(); files != nil {
			label := "Attached to the result of " + call.Name + " (call " + call.ID + "):"
			parts = slices.Concat(parts, Text(label), files)
		}
	}
	return parts
}

// Prepare applies the rules that all providers share. It is deterministic, and
// a longer conversation keeps the ids and names of a shorter one, so that
// providers' prompt caches stay warm.
func Prepare(req Request, target Target) *Wire {
	offered, called := req.toolNames()
	w := &Wire{
		Origin:     target.Origin,
		Model:      req.Model,
		Tools:      make([]Tool, len(req.Tools)),
		ToolChoice: req.ToolChoice,
		Settings:   req.Settings,
		names:      newAliases(offered, called, target.LegalName),
		renamings:  map[string]*renaming{},
	}
	for i, tool := range req.Tools {
		rules := target.schemaRules(tool.Strict)
		if r := newRenaming(tool.Parameters, target.LegalProperty); r != nil {
			w.renamings[tool.Name], rules.properties = r, r.names
		}
		tool.Name, tool.Parameters = w.names.onWire(tool.Name), rules.parameters(tool.Parameters)
		w.Tools[i] = tool
	}
	if w.ToolChoice.Mode == "" {
		w.ToolChoice.Mode = ToolsAuto
	}
	if w.ToolChoice.Name != "" {
		w.ToolChoice.Name = w.names.onWire(w.ToolChoice.Name)
	}
	if format := &w.Settings.Format; format.Type == FormatSchema {
		format.Schema = target.schemaRules(format.Strict || target.StrictFormat).adapt(format.Schema)
		if !PortableName(format.Name) {
			format.Name = "answer"
		}
	}
	w.Turns = w.pair(req.Messages, target)
	w.limitImages(req.imageLimit(target.Origin))
	return w
}

// OwnName returns the user's name for the tool that a provider knows as name.
func (w *Wire) OwnName(name string) string {
	return w.names.own(name)
}

// OwnArguments returns the arguments of a call with the properties that the tool's
// own schema has. The tool is given by its own name.
func (w *Wire) OwnArguments(tool, arguments string) string {
	return w.renamings[tool].own(arguments)
}

// Aliases returns the names that have been changed.
func (w *Wire) Aliases() Aliases {
	properties := make(map[string]map[string]string, len(w.renamings))
	for tool, r := range w.renamings {
		properties[tool] = r.names.byName
	}
	return Aliases{Tools: w.names.byName, Properties: properties}
}

// System returns all system messages as one text, wherever they stand.
func (w *Wire) System() string {
	var texts []string
	for _, turn := range w.Turns {
		if turn.Role == RoleSystem {
			texts = append(texts, turn.Text())
		}
	}
	return strings.Join(texts, "\n\n")
}

// Dialogue splits the conversation for an API that takes its instructions
// apart, and wants the user or a tool to speak before and after the assistant.
func (w *Wire) Dialogue() (system string, turns []Turn) {
	system = w.System()
	turns = make([]Turn, 0, len(w.Turns)+1)
	cue := noQuestion // what the user must say if the assistant is next
	for _, turn := range w.Turns {
		if turn.Role == RoleSystem {
			continue
		}
		if turn.Role == RoleAssistant && cue != "" {
			turns = append(turns, Turn{Role: RoleUser, Parts: Text(cue)})
		}
		turns, cue = append(turns, turn), ""
		if turn.Role == RoleAssistant && len(turn.Calls) == 0 {
			cue = noReply
		}
	}
	if len(turns) == 0 && system != "" {
		system, cue = "", system
	}
	if cue != "" {
		turns = append(turns, Turn{Role: RoleUser, Parts: Text(cue)})
	}
	return system, turns
}
