import { useMutation, useQuery, useQueryClient } from "@tanstack/react-query";
import { deepEqual } from "@tanstack/react-router";
import { useCallback } from "react";
import { hasStatus } from "@/api/problem";
import { toast } from "@/components/Toast";
import { useAccess } from "@/shell/access";
import { toolsQuery } from "../tools/queries";
import type { Edit, PromptDocument, Version } from "./document";
import { promptQuery, savePrompt } from "./queries";
import { keptPrefix, useKept } from "./useKept";

/** Unsaved changes, and the version that they were made to. */
type Draft = { base: number; document: PromptDocument };

export function draftKey(promptID: string): string {
  return `${keptPrefix(promptID)}draft`;
}

/** A saved prompt as it is being edited. */
export function useDraft(saved: Version) {
  const { project, canEdit } = useAccess();
  const client = useQueryClient();
  // A draft holds no credential: each tool enters it through the server's check, which makes secrets of them.
  const [kept, setDraft, tooLarge] = useKept<Draft>(draftKey(saved.id));
  const draft = canEdit ? kept : undefined;
  const document = draft?.document ?? saved.document;
  const changedLinks = useChangedLinks(saved);

  const edit = useCallback(
    (change: Edit) =>
      setDraft((last) => {
        const document = change(last?.document ?? saved.document);
        return deepEqual(document, saved.document) ? undefined : { base: last?.base ?? saved.version, document };
      }),
    [saved, setDraft],
  );

  const { queryKey } = promptQuery(project, saved.name);
  const save = useMutation({
    mutationFn: ({ document, base }: Draft) => savePrompt(project, document, base),
    onSuccess(version, sent) {
      client.setQueryData(queryKey, version);
      client.invalidateQueries({ queryKey: ["prompts"] });
      // What was typed while the save was on its way is the next draft.
      setDraft((last) => (last && last.document !== sent.document ? { ...last, base: version.version } : undefined));
      toast(`Saved version ${version.version}`);
    },
    onError: (error) => hasStatus(error, 409) && client.invalidateQueries({ queryKey }),
  });

  return {
    document,
    base: draft?.base ?? saved.version,
    edited: draft !== undefined,
    changedLinks,
    /** Whether running the document would differ from running the saved version. */
    unsaved: draft !== undefined || changedLinks.length > 0,
    tooLarge,
    edit,
    save,
    discard: () => setDraft(undefined),
  };
}

/** Names the project tools that have changed since a version pinned them. */
function useChangedLinks({ document, created_at }: Version): string[] {
  const { data: tools = [] } = useQuery(toolsQuery(useAccess().project));
  const isLinked = (name: string) => document.tools?.some(({ link }) => link === name);
  return tools
    .filter(({ name, updated_at }) => isLinked(name) && Date.parse(updated_at) > Date.parse(created_at))
    .map(({ name }) => name);
}
