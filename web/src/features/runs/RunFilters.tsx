import { useQuery } from "@tanstack/react-query";
import { FilterChoices, nameOptions } from "@/components/filters/FilterChoices";
import { periods } from "@/components/filters/periods";
import { optionsOf } from "@/components/Select";
import { promptsQuery } from "@/domain/prompts/queries";
import { runStatuses, sideRuns } from "@/domain/runs/status";
import type { RunSummary } from "@/domain/runs/transcript";
import { toolsetsQuery } from "@/domain/toolsets/queries";
import { useProject } from "@/session/access";
import { type Filter, metadataName, metadataRows } from "./filter";
import { MoreFilters } from "./MoreFilters";
import styles from "./Runs.module.css";
import { sideRunsQuery } from "./SideRuns";

type Props = { filter: Filter; runs: RunSummary[]; onFilter: (filter: Record<string, unknown>) => void };

export function RunFilters({ filter, runs, onFilter }: Props) {
  const project = useProject();
  const { data: prompts = [] } = useQuery(promptsQuery(project));
  const { data: saved = [] } = useQuery(toolsetsQuery(project));
  const { data: someSideRuns } = useQuery(sideRunsQuery(project, { side_run: "any", limit: 1 }));
  const hasSideRuns = Boolean(someSideRuns?.items.length);
  const promptNames = [...prompts.map(({ name }) => name), ...runs.map(({ prompt }) => prompt)];
  const models = [...prompts.map(({ document }) => document.model), ...runs.map(({ model }) => model)];
  const toolsets = nameOptions([
    filter.toolset,
    ...saved.map(({ name }) => name),
    ...runs.map(({ toolset }) => toolset),
  ]);
  const sessions = nameOptions([filter.session, ...runs.map(({ session }) => session)]);
  return (
    <div className={styles.filters}>
      <FilterChoices
        filter={filter}
        choices={[
          { key: "status", label: "Status", any: "Any status", options: optionsOf(runStatuses) },
          { key: "prompt", label: "Prompt", any: "Any prompt", options: nameOptions(promptNames) },
          toolsets.length > 0 && { key: "toolset", label: "Toolset", any: "Any toolset", options: toolsets },
          { key: "model", label: "Model", any: "Any model", options: nameOptions(models) },
          sessions.length > 0 && { key: "session", label: "Session", any: "Any session", options: sessions },
          { key: "within", label: "Started", any: "Any time", options: periods },
          (hasSideRuns || filter.side_run !== undefined) && {
            key: "side_run",
            label: "Side runs",
            any: filter.of_run ? "Any side run" : "No side runs",
            options: [{ value: "any", label: "Side runs" }, ...optionsOf(sideRuns)],
          },
          filter.of_run !== undefined && { key: "of_run", label: "Side runs of", any: "Any run", options: [] },
          ...metadataRows(filter).map(({ key, value }) => ({
            key: metadataName(key),
            label: `Metadata ${key}`,
            any: `Any ${key}`,
            options: [{ value, label: `${key}: ${value}` }],
          })),
        ]}
        onFilter={onFilter}
      >
        <MoreFilters filter={filter} onFilter={onFilter} />
      </FilterChoices>
    </div>
  );
}
