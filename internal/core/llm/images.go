package llm

import "slices"

// The largest image that every provider takes. The limits are those of Claude, the strictest.
const (
	MaxImageBytes = 3_750_000 // 5 MB in base64
	MaxImageSide  = 8000      // in pixels
)

// imageLeftOut is what the model reads in the place of an image that it is not shown.
const imageLeftOut = "\n[The result has an image here, which cannot be shown to you.]\n"

// imageLimit returns the request's own limit, or else the one under which the model at
// origin made its last turn. It is nil if there is no limit.
func (r Request) imageLimit(origin string) *int {
	if r.ImageLimit != nil {
		return r.ImageLimit
	}
	for _, m := range slices.Backward(r.Messages) {
		if m.Native.Origin == origin {
			return m.Native.ImageLimit
		}
	}
	return nil
}

// limitImages keeps at most limit of the images in the results of calls, the newest, and
// counts those that it keeps and drops. A user's own images always stay, because a model
// that cannot see them cannot do what it was asked.
func (w *Wire) limitImages(limit *int) {
	w.ImageLimit = limit
	for _, turn := range slices.Backward(w.Turns) {
		for i := range slices.Backward(turn.Calls) {
			call := &turn.Calls[i]
			if slices.ContainsFunc(call.Result, Part.IsImage) {
				call.Result = w.withinImageLimit(call.Result)
			}
		}
	}
}

// withinImageLimit returns a copy of result with a note in the place of each image past the limit.
func (w *Wire) withinImageLimit(result []Part) []Part {
	result = slices.Clone(result)
	for i, part := range slices.Backward(result) {
		switch {
		case !part.IsImage():
		case w.ImageLimit == nil || w.ImagesSent < *w.ImageLimit:
			w.ImagesSent++
		default:
			result[i] = Part{Type: PartText, Text: imageLeftOut}
			w.ImagesLeftOut++
		}
	}
	return result
}
