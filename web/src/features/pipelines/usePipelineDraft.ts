import { useMutation, useQueryClient } from "@tanstack/react-query";
import { fieldError, hasStatus } from "@/api/problem";
import { type Draft, type Stored, useEdits } from "@/domain/documents/drafts/useEdits";
import type { Pipeline } from "@/domain/pipelines/document";
import { pipelineQuery, publishPipeline } from "@/domain/pipelines/queries";
import { useProject } from "@/session/access";

/** What a draft starts from. */
export type Origin = Stored<Pipeline>;

export type PipelineDraft = ReturnType<typeof usePipelineDraft>;

/** A pipeline as it is being edited. */
export function usePipelineDraft(origin: Origin) {
  const project = useProject();
  const client = useQueryClient();
  const { settle, ...draft } = useEdits(origin);

  const publish = useMutation({
    mutationFn: ({ document, base }: Draft<Pipeline>) =>
      publishPipeline(project, document, base, base > 0 ? origin.id : undefined),
    onSuccess(version, sent) {
      client.setQueryData(pipelineQuery(project, version.name).queryKey, version);
      client.invalidateQueries({ queryKey: ["pipelines"] });
      if (sent.base > 0) {
        settle(sent.document, version.version);
      } else {
        draft.discard(); // a new pipeline's draft would pass to the next new one
      }
    },
    onError: (error) => hasStatus(error, 409) && client.invalidateQueries({ queryKey: ["pipelines"] }),
  });

  const refusal = publish.variables?.document.name === draft.document.name && fieldError(publish.error, "name");

  return {
    ...draft,
    /** What only publishing finds: that the name is missing or taken. */
    nameFaults: refusal ? [{ location: "name", message: refusal }] : [],
    publish,
  };
}
