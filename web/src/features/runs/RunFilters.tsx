import { useQuery } from "@tanstack/react-query";
import { Button } from "@/components/Button";
import { Select } from "@/components/Select";
import { useProject } from "@/shell/access";
import { promptsQuery } from "../prompts/queries";
import type { Filter } from "./filter";
import styles from "./Runs.module.css";
import { runStatuses } from "./status";
import type { Summary } from "./transcript";

const statuses = Object.entries(runStatuses).map(([value, { label }]) => ({ value, label }));

const periods = [
  { value: "hour", label: "Last hour" },
  { value: "day", label: "Last 24 hours" },
  { value: "week", label: "Last 7 days" },
  { value: "month", label: "Last 30 days" },
];

function named(names: (string | undefined)[]) {
  return [...new Set(names)].sort().flatMap((name) => (name ? [{ value: name, label: name }] : []));
}

type Props = { filter: Filter; runs: Summary[]; onFilter: (filter: Record<string, unknown>) => void };

export function RunFilters({ filter, runs, onFilter }: Props) {
  const { data: prompts = [] } = useQuery(promptsQuery(useProject()));
  const promptNames = [filter.prompt, ...prompts.map(({ name }) => name), ...runs.map(({ prompt }) => prompt)];
  const models = [filter.model, ...prompts.map(({ document }) => document.model), ...runs.map(({ model }) => model)];
  const choices = [
    { key: "status", label: "Status", any: "Any status", options: statuses },
    { key: "prompt", label: "Prompt", any: "Any prompt", options: named(promptNames) },
    { key: "model", label: "Model", any: "Any model", options: named(models) },
    { key: "within", label: "Started", any: "Any time", options: periods },
  ] as const;
  return (
    <div className={styles.filters}>
      {choices.map(({ key, label, any, options }) => (
        <Select
          key={key}
          aria-label={label}
          value={filter[key] ?? ""}
          options={[{ value: "", label: any }, ...options]}
          onValue={(value) => onFilter({ ...filter, [key]: value })}
        />
      ))}
      {choices.some(({ key }) => filter[key]) && (
        <Button variant="ghost" onClick={() => onFilter({})}>
          Clear filters
        </Button>
      )}
    </div>
  );
}
