import { FilterChoices } from "@/components/filters/FilterChoices";
import { SearchBox } from "@/components/filters/SearchBox";
import paged from "@/components/paged/PagedList.module.css";
import { optionsOf } from "@/components/Select";
import { versionNumbers } from "@/domain/documents/versions/labels";
import { type Batch, batchName } from "../batches/batch";
import { readFieldVersions, type TaskFilter } from "../filters";
import type { Pipeline } from "../PipelineTab";
import { flags, taskStatuses, verdicts } from "../taskStatus";
import { llmFieldNames } from "./layout";

type Props = {
  pipeline: Pipeline;
  batches: Batch[];
  filter: TaskFilter;
  onFilter: (filter: Record<string, unknown>) => void;
};

export function TaskFilters({ pipeline: { document, latest_version }, batches, filter, onFilter }: Props) {
  const uploads = batches.map((batch) => ({ value: batch.id, label: batchName(batch) }));
  // No task stays at a gate.
  const nodes = document.nodes.flatMap(({ id, kind, title }) =>
    kind === "gate" ? [] : { value: id, label: title || id },
  );
  const versions = versionNumbers(latest_version)
    .map(String)
    .map((value) => ({
      value,
      label: `Version ${value}`,
    }));
  const generated = llmFieldNames(document).flatMap((field) =>
    versions.map(({ value }) => ({ value: `${field}_version=${value}`, label: `${field} v${value}` })),
  );
  return (
    <div className={paged.filters}>
      <SearchBox
        label="Search the values"
        className={paged.search}
        value={filter.search}
        onValue={(search) => onFilter({ ...filter, search })}
      />
      <FilterChoices
        filter={withChoice(filter)}
        choices={[
          { key: "status", label: "Status", any: "Any status", options: optionsOf(taskStatuses) },
          { key: "batch", label: "Batch", any: "Any batch", options: uploads },
          { key: "node", label: "Node", any: "Any node", options: nodes },
          { key: "flag", label: "Flag", any: "Any flag", options: optionsOf(flags) },
          { key: "review", label: "Review", any: "Any review", options: optionsOf(verdicts) },
          latest_version > 1 && { key: "version", label: "Version", any: "Any version", options: versions },
          latest_version > 1 &&
            generated.length > 0 && {
              key: "generated",
              label: "Version of a field",
              any: "Field version",
              options: generated,
            },
        ]}
        onFilter={(next) => onFilter(withoutChoice(next))}
      />
    </div>
  );
}

/** One select stands for every `NAME_version` of a filter, with values such as `answer_version=2`. */
function withChoice({ search, status, batch, node, flag, review, version, ...others }: TaskFilter) {
  const pairs = Object.entries(readFieldVersions(others)).map((pair) => pair.join("="));
  return { search, status, batch, node, flag, review, version, generated: pairs.join("&") };
}

function withoutChoice({ generated = "", ...filter }: Record<string, unknown>) {
  return { ...filter, ...Object.fromEntries(new URLSearchParams(String(generated))) };
}
