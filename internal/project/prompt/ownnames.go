package prompt

// OwnNames returns the names that the plan's renamed tools have at their endpoints, by the
// names that the model knows them by. It is Source for all the tools at once.
func (p Plan) OwnNames() map[string]string {
	names := map[string]string{}
	for t := range p.tools {
		if t.OwnName != "" {
			names[t.Name] = t.OwnName
		}
	}
	return names
}
