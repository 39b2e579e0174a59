import type { RunSummary } from "./transcript";

/** Reports whether a client has called a model by its own name, so that the run has no prompt. */
export function isBare({ served, prompt }: RunSummary): boolean {
  return Boolean(served) && prompt === "";
}

/** Names what a run is of: a toolset, a prompt, or a model that was called without one. */
export function subjectOf(run: RunSummary): { name: string; version: string } {
  if (run.toolset) {
    return { name: run.toolset, version: run.toolset_version ? `v${run.toolset_version}` : "unsaved" };
  }
  if (isBare(run)) {
    return { name: run.model, version: "no prompt" };
  }
  return { name: run.prompt || "Unnamed", version: run.prompt_version ? `v${run.prompt_version}` : "unsaved" };
}
