import { useMutation, useQuery, useQueryClient } from "@tanstack/react-query";
import { hasStatus } from "@/api/problem";
import { toast } from "@/components/Toast";
import { useProject } from "@/shell/access";
import { type Draft, useEdits } from "../drafts/useEdits";
import { toolsQuery } from "../tools/queries";
import type { PromptDocument, Version } from "./document";
import { promptQuery, savePrompt } from "./queries";

/** A saved prompt as it is being edited. */
export function useDraft(saved: Version) {
  const project = useProject();
  const client = useQueryClient();
  // A draft holds no credential: each tool enters it through the server's check, which makes secrets of them.
  const { settle, ...draft } = useEdits(saved);
  const changedLinks = useChangedLinks(saved);

  const { queryKey } = promptQuery(project, saved.name);
  const save = useMutation({
    mutationFn: ({ document, base }: Draft<PromptDocument>) => savePrompt(project, document, base),
    onSuccess(version, sent) {
      client.setQueryData(queryKey, version);
      client.invalidateQueries({ queryKey: ["prompts"] });
      settle(sent.document, version.version);
      toast(`Saved version ${version.version}`);
    },
    onError: (error) => hasStatus(error, 409) && client.invalidateQueries({ queryKey }),
  });

  return {
    ...draft,
    changedLinks,
    /** Whether running the document would differ from running the saved version. */
    unsaved: draft.edited || changedLinks.length > 0,
    save,
  };
}

/** Names the project tools that have changed since a version pinned them. */
function useChangedLinks({ document, created_at }: Version): string[] {
  const { data: tools = [] } = useQuery(toolsQuery(useProject()));
  const isLinked = (name: string) => document.tools?.some(({ link }) => link === name);
  return tools
    .filter(({ name, updated_at }) => isLinked(name) && Date.parse(updated_at) > Date.parse(created_at))
    .map(({ name }) => name);
}
