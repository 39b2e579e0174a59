import { useMutation, useQueryClient } from "@tanstack/react-query";
import { deepEqual } from "@tanstack/react-router";
import { useCallback } from "react";
import { fieldError, hasStatus } from "@/api/problem";
import { useAccess } from "@/shell/access";
import { keptPrefix, useKept } from "../prompts/useKept";
import type { Edit, Pipeline, PipelineVersion } from "./document";
import { pipelineQuery, publishPipeline } from "./queries";

/** What a draft starts from. A pipeline that was never published is at version 0. */
export type Origin = Pick<PipelineVersion, "id" | "version" | "document">;

type Kept = { base: number; document: Pipeline };

export type PipelineDraft = ReturnType<typeof usePipelineDraft>;

export function pipelineDraftKey(id: string): string {
  return `${keptPrefix(id)}draft`;
}

/** A pipeline as it is being edited. */
export function usePipelineDraft(origin: Origin) {
  const { project, canEdit } = useAccess();
  const client = useQueryClient();
  const [kept, setDraft, tooLarge] = useKept<Kept>(pipelineDraftKey(origin.id));
  const draft = canEdit ? kept : undefined;

  const edit = useCallback(
    (change: Edit) =>
      setDraft((last) => {
        const document = change(last?.document ?? origin.document);
        return deepEqual(document, origin.document) ? undefined : { base: last?.base ?? origin.version, document };
      }),
    [origin, setDraft],
  );

  const publish = useMutation({
    mutationFn: ({ document, base }: Kept) => publishPipeline(project, document, base),
    onSuccess(version, sent) {
      client.setQueryData(pipelineQuery(project, version.name).queryKey, version);
      client.invalidateQueries({ queryKey: ["pipelines"] });
      // What was typed while the version was on its way is the next draft.
      const isTypedSince = (last: Kept) => sent.base > 0 && last.document !== sent.document;
      setDraft((last) => (last && isTypedSince(last) ? { ...last, base: version.version } : undefined));
    },
    onError: (error) => hasStatus(error, 409) && client.invalidateQueries({ queryKey: ["pipelines"] }),
  });

  const document = draft?.document ?? origin.document;
  const refusal = publish.variables?.document.name === document.name && fieldError(publish.error, "name");

  return {
    document,
    /** What only publishing finds: that the name is missing or taken. */
    nameFaults: refusal ? [{ location: "name", message: refusal }] : [],
    base: draft?.base ?? origin.version,
    edited: draft !== undefined,
    tooLarge,
    edit,
    publish,
    discard: () => setDraft(undefined),
  };
}
