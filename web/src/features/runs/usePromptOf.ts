import { useQuery } from "@tanstack/react-query";
import { hasStatus } from "@/api/problem";
import { promptQuery } from "@/domain/prompts/queries";
import { originQuery } from "@/domain/runs/queries";
import type { RunSummary } from "@/domain/runs/transcript";
import { useProject } from "@/session/access";

/** Says whether the saved prompt that a run is named after is there. Another that has taken its name does not count. */
export function usePromptOf({ id, prompt: name, prompt_version }: RunSummary): { exists: boolean; isDeleted: boolean } {
  const project = useProject();
  const { data: origin } = useQuery(originQuery(project, id));
  const { data: prompt, error } = useQuery({ ...promptQuery(project, name), enabled: name !== "" });
  const isNamesake = Boolean(prompt && origin?.prompt_id && origin.prompt_id !== prompt.id);
  const isGone = isNamesake || hasStatus(error, 404);
  return {
    exists: prompt !== undefined && !isNamesake,
    isDeleted: prompt_version > 0 && isGone,
  };
}
