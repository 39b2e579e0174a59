import { useQuery } from "@tanstack/react-query";
import { useSettled } from "@/components/useSettled";
import { useProject } from "@/session/access";
import { toolSearchQuery } from "../toolSearch";

const typingPauseMS = 250;

type Options = { limit: number; endpoint?: string; enabled: boolean };

/**
 * Has the server rank tools for a text, once the typing pauses. `found` is only ever the answer to the present text. A
 * pattern is not sent, as it is no search.
 */
export function useToolSearch(text: string, { enabled, ...scope }: Options) {
  const q = text.trim();
  const hasPaused = useSettled(q, typingPauseMS) === q;
  const isWanted = enabled && q !== "" && !q.includes("*");
  const { data, error } = useQuery({
    ...toolSearchQuery({ project: useProject(), q, ...scope }),
    enabled: isWanted && hasPaused,
  });
  return {
    found: isWanted ? data : undefined,
    isPending: isWanted && !data && !error,
    error: isWanted && !data ? error : null,
  };
}
