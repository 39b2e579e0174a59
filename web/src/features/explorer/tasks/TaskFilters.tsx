import { optionsOf } from "@/components/Select";
import { type Batch, batchName } from "../../batches/batch";
import { FilterChoices } from "../../runs/FilterChoices";
import styles from "../Explorer.module.css";
import type { TaskFilter } from "../filters";
import type { Pipeline } from "../PipelineTab";
import { SearchBox } from "../SearchBox";
import { flags, taskStatuses, verdicts } from "./status";

type Props = {
  pipeline: Pipeline;
  batches: Batch[];
  filter: TaskFilter;
  onFilter: (filter: Record<string, unknown>) => void;
};

export function TaskFilters({ pipeline: { document, latest_version }, batches, filter, onFilter }: Props) {
  const uploads = batches.map((batch) => ({ value: batch.id, label: batchName(batch) }));
  // No task rests at a gate.
  const nodes = document.nodes.flatMap(({ id, kind, title }) =>
    kind === "gate" ? [] : { value: id, label: title || id },
  );
  const versions = Array.from({ length: latest_version }, (_, i) => String(latest_version - i)).map((value) => ({
    value,
    label: `Version ${value}`,
  }));
  return (
    <div className={styles.filters}>
      <SearchBox
        label="Search the values"
        className={styles.search}
        value={filter.search}
        onValue={(search) => onFilter({ ...filter, search })}
      />
      <FilterChoices
        filter={filter}
        choices={[
          { key: "status", label: "Status", any: "Any status", options: optionsOf(taskStatuses) },
          { key: "batch", label: "Batch", any: "Any batch", options: uploads },
          { key: "node", label: "Node", any: "Any node", options: nodes },
          { key: "flag", label: "Flag", any: "Any flag", options: optionsOf(flags) },
          { key: "review", label: "Review", any: "Any review", options: optionsOf(verdicts) },
          latest_version > 1 && { key: "version", label: "Version", any: "Any version", options: versions },
        ]}
        onFilter={onFilter}
      />
    </div>
  );
}
