import { useQuery, useQueryClient } from "@tanstack/react-query";
import { Dependents } from "@/components/Dependents";
import type { PipelineVersion } from "@/domain/pipelines/document";
import { pipelinesQuery } from "@/domain/pipelines/queries";
import type { PromptVersion } from "@/domain/prompts/document";
import { promptQuery } from "@/domain/prompts/queries";
import { referenceTo, suiteQuery, suitesQuery } from "@/domain/suites/queries";
import { useProject } from "@/session/access";

/** Names what deleting a prompt cuts off from it. */
export function PromptDependents({ prompt: { name, labels } }: { prompt: PromptVersion }) {
  const project = useProject();
  const refused = useQuery({
    ...suitesQuery(project, name),
    select: (suites) => [
      ...Object.keys(labels).map((label) => `Calls of ${name}@${label}`),
      ...suites.map((suite) => `The suite ${referenceTo(suite)}`),
    ],
  });
  const fields = useQuery({
    ...pipelinesQuery(project),
    select: (pipelines) => pipelines.flatMap((pipeline) => fieldsUsing(name, pipeline)),
    staleTime: 0,
  });
  return (
    <>
      <Dependents title="These can no longer run" query={refused} />
      <Dependents title="These go on with their own copy" query={fields} />
    </>
  );
}

/** Names the suites that run a prompt by one of its labels, in their latest or a labelled version. Only their documents tell that. */
export function LabelDependents({ name, label }: { name: string; label: string }) {
  const project = useProject();
  const client = useQueryClient();
  const refused = useQuery({
    queryKey: ["label-suites", project, name, label],
    async queryFn() {
      const summaries = await client.fetchQuery(suitesQuery(project, name));
      const refs = summaries.flatMap(({ id, version, labels }) =>
        [...new Set([version, ...Object.values(labels)])].map((number) => `${id}@${number}`),
      );
      const suites = await Promise.all(refs.map((ref) => client.fetchQuery(suiteQuery(project, ref))));
      const { id } = await client.fetchQuery(promptQuery(project, name));
      const isByLabel = (prompt: unknown) => prompt === `${name}@${label}` || prompt === `${id}@${label}`;
      return suites
        .filter((suite) => suite.prompt === name)
        .filter(({ document }) => [document, ...(document.variants ?? [])].some(({ prompt }) => isByLabel(prompt)))
        .map((suite) => `The suite ${referenceTo(suite)}`);
    },
    gcTime: 0,
  });
  return <Dependents title="These can no longer run" query={refused} />;
}

function fieldsUsing(name: string, pipeline: PipelineVersion): string[] {
  return pipeline.document.nodes
    .flatMap(({ fields = [] }) => fields)
    .filter(({ prompt }) => typeof prompt === "string" && prompt.startsWith(`${name}@`))
    .map((field) => `The field ${field.name} of the pipeline ${pipeline.name}`);
}
