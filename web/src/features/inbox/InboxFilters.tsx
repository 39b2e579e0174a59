import { useQuery } from "@tanstack/react-query";
import { FilterChoices, nameOptions } from "@/components/filters/FilterChoices";
import paged from "@/components/paged/PagedList.module.css";
import { pipelinesQuery } from "@/domain/pipelines/queries";
import { summaryQuery } from "@/domain/runs/inbox";
import { callStatuses } from "@/domain/runs/status";
import { toolsetsQuery } from "@/domain/toolsets/queries";
import { useProject } from "@/session/access";
import { type Filter, kinds } from "./filter";

type Props = { filter: Filter; onFilter: (filter: Record<string, unknown>) => void };

/** Offers the tools, endpoints, pipelines and batches that have calls in the inbox. */
export function InboxFilters({ filter, onFilter }: Props) {
  const project = useProject();
  const groups = useQuery(summaryQuery(project)).data?.groups ?? [];
  const { data: pipelines = [] } = useQuery(pipelinesQuery(project));
  const { data: saved = [] } = useQuery(toolsetsQuery(project));
  const toolsets = nameOptions([filter.toolset, ...saved.map(({ name }) => name)]);
  const pipelineName = (id: string) => pipelines.find((pipeline) => pipeline.id === id)?.name;
  const batches = new Map(
    groups.filter(({ pipeline_id }) => pipeline_id).map((group) => [group.batch_id, group.pipeline_id]),
  );

  const statuses = kinds.map((value) => ({ value, label: callStatuses[value].label }));
  const namesOf = (name: (group: (typeof groups)[number]) => string | undefined) => nameOptions(groups.map(name));
  return (
    <div className={paged.filters}>
      <FilterChoices
        filter={filter}
        choices={[
          { key: "status", label: "Kind", any: "Any kind", options: statuses },
          { key: "tool", label: "Tool", any: "Any tool", options: namesOf(({ tool }) => tool) },
          { key: "endpoint", label: "Endpoint", any: "Any endpoint", options: namesOf(({ endpoint }) => endpoint) },
          {
            key: "pipeline",
            label: "Pipeline",
            any: "Any pipeline",
            options: namesOf((group) => pipelineName(group.pipeline_id)),
          },
          {
            key: "batch",
            label: "Batch",
            any: "Any batch",
            options: [...batches].map(([value, id]) => ({
              value,
              label: `${pipelineName(id) ?? "Batch"} …${value.slice(-6)}`,
            })),
          },
          toolsets.length > 0 && { key: "toolset", label: "Toolset", any: "Any toolset", options: toolsets },
          // Only a link sets these, as the counts are not grouped by them.
          Boolean(filter.task) && { key: "task", label: "Task", any: "Any task", options: [] },
          Boolean(filter.prompt) && { key: "prompt", label: "Prompt", any: "Any prompt", options: [] },
          Boolean(filter.run) && { key: "run", label: "Run", any: "Any run", options: [] },
        ]}
        onFilter={onFilter}
      />
    </div>
  );
}
