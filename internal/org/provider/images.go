package provider

import (
	"slices"

	"github.com/toolroom-dev/toolroom/internal/base/fault"
	"github.com/toolroom-dev/toolroom/internal/core/llm"
)

// This file keeps images from a model that is known to take none. Where that is unknown they are
// sent, and the adapter learns from a refusal.

func (m *Model) takesNoImages() bool { return m.facts.Images != nil && !*m.facts.Images }

// withImageLimit returns req, with a note in the place of each image in a tool's result if the
// model takes no images.
func (m *Model) withImageLimit(req llm.Request) llm.Request {
	if m.takesNoImages() {
		req.ImageLimit = new(0)
	}
	return req
}

// validateImages refuses a user's own image for a model that takes none. Unlike a tool's, it
// cannot be left out, because the model could not then do what it was asked.
func (m *Model) validateImages(messages []llm.Message) error {
	if !m.takesNoImages() || !slices.ContainsFunc(messages, hasUsersImage) {
		return nil
	}
	who := "the provider's settings say"
	if m.facts.Sources.Images == ListedInTable {
		who = "the built-in table says"
	}
	return fault.Invalid("messages", "%s that %s takes no images; remove the image, use another model, or set models.%s.images to true on the provider %s",
		who, m.ID, m.ID, m.Provider())
}

func hasUsersImage(message llm.Message) bool {
	return message.Role == llm.RoleUser && slices.ContainsFunc(message.Parts, llm.Part.IsImage)
}
