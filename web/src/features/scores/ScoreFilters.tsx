import { useQuery } from "@tanstack/react-query";
import { api, body } from "@/api/client";
import { FilterChoices, nameOptions } from "@/components/filters/FilterChoices";
import { periods } from "@/components/filters/periods";
import { facts } from "@/components/format";
import { promptsQuery } from "@/domain/prompts/queries";
import { useProject } from "@/session/access";
import type { Filter, QueueFilter } from "./filter";
import styles from "./Scores.module.css";

type Props = {
  filter: Filter & QueueFilter;
  /** The queue is narrowed to the judged runs, where the other pages are narrowed to a period. */
  forQueue?: boolean;
  onFilter: (filter: Record<string, unknown>) => void;
};

const moment = new Intl.DateTimeFormat("en", { dateStyle: "medium", timeStyle: "short" });

export function ScoreFilters({ filter, forQueue, onFilter }: Props) {
  const project = useProject();
  const { data: prompts = [] } = useQuery(promptsQuery(project));
  const query = { project, limit: 20 };
  const { data: checks = [] } = useQuery({
    queryKey: ["suite-checks", query],
    queryFn: async () => (await body(api.GET("/api/v1/suite-checks", { params: { query } }))).items,
  });
  const checkOptions = checks.map(({ id, suite, created_at }) => ({
    value: id,
    label: facts(suite, moment.format(new Date(created_at))),
  }));
  return (
    <div className={styles.filters}>
      <FilterChoices
        filter={{ ...filter, judged: filter.judged && "true" }}
        choices={[
          { key: "prompt", label: "Prompt", any: "Any prompt", options: nameOptions(prompts.map(({ name }) => name)) },
          (checks.length > 0 || filter.batch !== undefined) && {
            key: "batch",
            label: "Check",
            any: "In a check or not",
            options: checkOptions,
          },
          forQueue
            ? {
                key: "judged",
                label: "Judged",
                any: "Judged or not",
                options: [{ value: "true", label: "Only judged" }],
              }
            : { key: "within", label: "Scored", any: "Any time", options: periods },
        ]}
        onFilter={onFilter}
      />
    </div>
  );
}
