import type { PromptVersion } from "./document";
import { savePrompt } from "./queries";
import { useLinkedDraft } from "./useLinkedDraft";

/** Returns a saved prompt with the person's unsaved changes, and the mutation that saves them. */
export function usePromptDraft(saved: PromptVersion) {
  return useLinkedDraft(saved, "prompts", savePrompt);
}
