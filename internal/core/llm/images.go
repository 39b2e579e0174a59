package llm

import "slices"

// The largest image that every provider takes. The limits are those of Claude, the strictest.
const (
	MaxImageBytes = 3_750_000 // 5 MB in base64
	MaxImageSide  = 8000      // in pixels
)

// These are what the model reads in the place of a file that it is not shown.
const (
	imageLeftOut = "\n[The result has an image here, which cannot be shown to you.]\n"
	pdfLeftOut   = "\n[The result has a PDF here, which cannot be shown to you.]\n"
)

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

// limitFiles puts a note in the place of the oldest images in the results of calls, so that at
// most limit remain, and in the place of the PDFs that the target does not take. A user's own
// files always stay, because a model that cannot see them cannot do what it was asked.
func (w *Wire) limitFiles(limit *int, target Target) {
	w.ImageLimit = limit
	takesOnlyText := limit != nil && *limit == 0
	surplus := w.surplusImages()
	for _, turn := range w.Turns {
		for i := range turn.Calls {
			call := &turn.Calls[i]
			if !slices.ContainsFunc(call.Result, Part.IsFile) {
				continue
			}
			call.Result = slices.Clone(call.Result)
			for j, part := range call.Result {
				switch {
				case part.IsImage() && surplus > 0:
					surplus--
					call.Result[j] = w.noteFor(imageLeftOut)
				case part.IsImage():
					w.ImagesSent++
				case part.IsPDF() && (takesOnlyText || target.refusesPDF(call.ID, part)):
					call.Result[j] = w.noteFor(pdfLeftOut)
				}
			}
		}
	}
}

// noteFor counts a file as left out, and returns the part that takes its place.
func (w *Wire) noteFor(text string) Part {
	w.FilesLeftOut++
	return Part{Type: PartText, Text: text}
}

// surplusImages returns how many of the oldest images to leave out. Leaving one out changes the
// request in its middle, which loses the provider's cache, so half of the limit goes at a time.
// The images that the model has not yet seen go only if they alone are too many.
func (w *Wire) surplusImages() int {
	if w.ImageLimit == nil {
		return 0
	}
	limit := *w.ImageLimit
	step := max(1, limit/2)
	total, surplus := 0, 0
	for _, turn := range w.Turns {
		seen := total
		for _, call := range turn.Calls {
			for _, part := range call.Result {
				if part.IsImage() {
					total++
				}
			}
		}
		if total-surplus > limit {
			surplus = max(total-limit, min(surplus+step, seen))
		}
	}
	return surplus
}
