// Package prompt owns prompts and project tools: how they are written and validated,
// their saved versions, and what a run makes of them.
//
// A prompt goes through these forms:
//
//   - A [Document] is the prompt as a person writes it. To admit one is to validate it,
//     move the credentials in its tools into the project's secrets, and look up the project
//     tools that it links. Every document from outside is admitted before it is stored or run.
//   - A [Pinned] prompt is an admitted document with its own copies of those tools. Saved
//     versions, pipelines and checks store this form, so later edits do not change them.
//   - [Prepared] is a pinned prompt with its variables filled in: the messages that the
//     model gets, and a [Plan] of every tool that it may call. A run stores the plan, and
//     [Service.Bind] makes its tools callable each time a worker takes the run up.
//
// Package versions stores the versions and labels. This package starts no run, and knows
// nothing of runs, batches or pipelines.
package prompt
