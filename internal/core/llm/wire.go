package llm

import (
	"slices"
	"strings"

	"github.com/go-json-experiment/json/jsontext"
)

// Providers refuse a conversation that has gaps. These texts fill them.
const (
	noOutput   = "(no output)"                                                  // for an empty result
	noContent  = "(empty message)"                                              // for a user's empty message
	noResult   = "Error: the call was interrupted, and its outcome is unknown." // for a call that has no result
	noCall     = "The result of an earlier tool call:\n"                        // before a result that has no call
	noQuestion = "(start of the conversation)"                                  // before an assistant that speaks first
	noReply    = "(continue)"                                                   // after an assistant that nobody answers
)

// A Target describes what one model behind one server accepts. An adapter gives it to Prepare.
type Target struct {
	// Origin marks the turns that the target makes. Only turns so marked go
	// back with their Native data and the provider's own call ids.
	Origin string

	// LegalName reports whether it takes a tool's name. Any other name is replaced by an
	// alias that matches [a-zA-Z_][a-zA-Z0-9_-]{0,63}, which it must take. Required.
	LegalName func(string) bool
	// LegalID reports whether it takes a call's id. Any other is replaced by a PortableID. Required.
	LegalID func(string) bool
	// LegalProperty, if set, is like LegalName for the properties in tools' schemas.
	LegalProperty func(string) bool

	PlainSchemas bool // it understands neither const nor $schema
	StrictFormat bool // it enforces an answer's schema even when not asked to

	// Unenforceable, if set, reports whether it refuses a keyword in a schema that it is
	// to enforce. Such a keyword is moved into the description, where the model reads it.
	Unenforceable func(keyword string, value jsontext.Value) bool
	// RefusesPDF, if set, reports whether a PDF in a call's result must give way to a note.
	RefusesPDF func(callID string, pdf Part) bool
}

func (t Target) refusesPDF(callID string, pdf Part) bool {
	return t.RefusesPDF != nil && t.RefusesPDF(callID, pdf)
}

func (t Target) schemaRules(strict bool) schemaRules {
	return schemaRules{plain: t.PlainSchemas, strict: strict, unenforceable: t.Unenforceable}
}

// A Wire is a Request as its Target accepts it, ready to be encoded as the
// provider's JSON. It shares memory with the Request, so it is read-only.
type Wire struct {
	Origin     string
	Model      string
	Turns      []Turn
	Tools      []Tool     // with legal names, each with an object schema
	ToolChoice ToolChoice // with a mode, and a legal name
	Settings   Settings
	CacheKey   string // empty if the settings turn caching off

	// These concern the files in the results of calls.
	ImageLimit   *int // the limit in force, or nil
	ImagesSent   int  // how many images are in Turns
	FilesLeftOut int  // how many images and PDFs were replaced by a note

	names     aliases
	renamings map[string]*renaming // by the own name of each tool that needs one
}

// A Turn is one message on the wire, of any role, together with the results of its calls.
// It is never empty.
type Turn struct {
	Role      Role   // never RoleTool
	Parts     []Part // no text is blank
	Calls     []Call
	Reasoning string         // only if the target made the turn
	Native    jsontext.Value // likewise

	generated bool // some model made it, and no person wrote it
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
	Added      []Tool // those of the Wire's Tools that the result brought in; see KeepAdditions

	ownID string // its ToolCall's ID
}

// Output returns the text of the result. It is never empty, even if the result has only files.
func (c Call) Output() string {
	if text := (Message{Parts: c.Result}).Text(); text != "" {
		return text
	}
	return "The result is attached."
}

// MarkedOutput is Output for an API that has no flag for a failed call: the text of a
// failure begins with the word "Error", so that the model can tell.
func (c Call) MarkedOutput() string {
	const mark = "Error"
	text := c.Output()
	saysSoItself := strings.EqualFold(text[:min(len(text), len(mark))], mark)
	if !c.Failed || saysSoItself {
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

// Attachments returns the files in the results of calls, each call's under a label. An API
// whose results hold only text sends them as a user's message. It is nil if there are none.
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

// Prepare turns a request into one that target accepts, without changing req. It gives
// illegal names aliases, adapts schemas, and pairs every call with a result.
//
// It is deterministic, and a longer conversation keeps the ids and names of a shorter one,
// so that providers' prompt caches stay warm.
func Prepare(req Request, target Target) *Wire {
	initial, later := req.toolNames()
	w := &Wire{
		Origin:     target.Origin,
		Model:      req.Model,
		Tools:      make([]Tool, len(req.Tools)),
		ToolChoice: req.ToolChoice,
		Settings:   req.Settings,
		names:      newAliases(initial, later, target.LegalName),
		renamings:  map[string]*renaming{},
	}
	for i, tool := range req.Tools {
		rules := target.schemaRules(tool.Strict)
		if r := newRenaming(tool.Parameters, target.LegalProperty); r != nil {
			w.renamings[tool.Name] = r
			rules.properties = r.names
		}
		tool.Name = w.names.onWire(tool.Name)
		tool.Parameters = rules.adaptParameters(tool.Parameters)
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
	w.Turns = w.buildTurns(req.Messages, target)
	w.limitFiles(req.imageLimit(target.Origin), target)
	w.placeAdditions()
	if !req.Settings.NoCache {
		w.CacheKey = req.CacheKey
	}
	return w
}

// OwnName returns the user's name for the tool that a provider knows as name.
func (w *Wire) OwnName(name string) string {
	return w.names.own(name)
}

// OwnArguments translates the arguments that a model wrote back to the property names in
// the user's schema. The tool is given by the user's name for it.
func (w *Wire) OwnArguments(tool, arguments string) string {
	return w.renamings[tool].own(arguments)
}

// Aliases returns the names that Prepare has changed.
func (w *Wire) Aliases() Aliases {
	properties := make(map[string]map[string]string, len(w.renamings))
	for tool, r := range w.renamings {
		properties[tool] = r.names.byName
	}
	return Aliases{Tools: w.names.byName, Properties: properties}
}

// AsksForSingleCalls reports whether to tell the model to make one call at most. The APIs
// take that setting only from a request in which it may call a tool.
func (w *Wire) AsksForSingleCalls() bool {
	return w.Settings.SingleCalls && len(w.Tools) > 0 && w.ToolChoice.Mode != ToolsNone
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

// OpensWithInstructions reports whether the system messages are all that a model has for its first
// turn. Dialogue then sends them as the user's message, in that turn and in every later one.
func (w *Wire) OpensWithInstructions() bool {
	first := slices.IndexFunc(w.Turns, func(t Turn) bool { return t.Role != RoleSystem })
	if first < 0 {
		return len(w.Turns) > 0
	}
	return first > 0 && w.Turns[first].generated
}

// Dialogue splits the conversation for an API that takes the system messages separately,
// and that wants the user or a tool to speak before and after each turn of the assistant.
// Where neither does, it puts in a short message from the user.
func (w *Wire) Dialogue() (system string, turns []Turn) {
	system = w.System()
	turns = make([]Turn, 0, len(w.Turns)+1)
	filler := noQuestion // what the user must say if the assistant is next, or "" if nothing
	if w.OpensWithInstructions() {
		turns = append(turns, Turn{Role: RoleUser, Parts: Text(system)})
		system, filler = "", ""
	}
	for _, turn := range w.Turns {
		if turn.Role == RoleSystem {
			continue
		}
		if turn.Role == RoleAssistant && filler != "" {
			turns = append(turns, Turn{Role: RoleUser, Parts: Text(filler)})
		}
		turns = append(turns, turn)
		filler = ""
		if turn.Role == RoleAssistant && len(turn.Calls) == 0 {
			filler = noReply
		}
	}
	if filler != "" {
		turns = append(turns, Turn{Role: RoleUser, Parts: Text(filler)})
	}
	return system, turns
}
