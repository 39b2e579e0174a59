package llm

import "slices"

// noImage stands where the model is not shown an image.
const noImage = "\n[The result has an image here, which cannot be shown to you.]\n"

// imageLimit returns the request's own limit, or else the one under which the
// model at origin made its last turn.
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

// limitImages keeps the newest images in the results of calls. A user's own images
// always stay: a model that cannot see them cannot do what it was asked.
func (w *Wire) limitImages(limit *int) {
	w.ImageLimit = limit
	for _, turn := range slices.Backward(w.Turns) {
		for i := range slices.Backward(turn.Calls) {
			if call := &turn.Calls[i]; slices.ContainsFunc(call.Result, Part.IsImage) {
				call.Result = w.withinImageLimit(call.Result)
			}
		}
	}
}

func (w *Wire) withinImageLimit(result []Part) []Part {
	result = slices.Clone(result)
	for i, part := range slices.Backward(result) {
		switch {
		case !part.IsImage():
		case w.ImageLimit == nil || w.ImagesSent < *w.ImageLimit:
			w.ImagesSent++
		default:
			result[i] = Part{Type: PartText, Text: noImage}
			w.ImagesLeftOut++
		}
	}
	return result
}
