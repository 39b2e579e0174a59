import { keepPreviousData, useInfiniteQuery } from "@tanstack/react-query";
import { Link, useNavigate, useSearch } from "@tanstack/react-router";
import { Activity } from "lucide-react";
import { useState } from "react";
import { api, body, cursorPaging } from "@/api/client";
import { buttonClass } from "@/components/Button";
import { Checkbox } from "@/components/Checkbox";
import { NoMatch } from "@/components/filters/NoMatch";
import { startOf } from "@/components/filters/periods";
import { count } from "@/components/format";
import { PageBody, PageHeader } from "@/components/Page";
import { ShowMore } from "@/components/paged/ShowMore";
import { Empty, NotLoaded } from "@/components/States";
import { type Column, Table } from "@/components/Table";
import { isActive, type RunSummary } from "@/domain/runs/transcript";
import { canBeCase, SaveRuns } from "@/domain/suites/SaveAsSuite";
import { useAccess, useProject } from "@/session/access";
import { columns } from "./columns";
import { type Filter, readFilter } from "./filter";
import { RunFilters } from "./RunFilters";
import styles from "./Runs.module.css";

function useRuns(filter: Filter) {
  const project = useProject();
  const { within, ...exact } = filter;
  return useInfiniteQuery({
    queryKey: ["runs", project, filter],
    queryFn({ pageParam: cursor }) {
      const side_run = exact.side_run ?? (exact.of_run ? undefined : "none");
      const query = { project, ...exact, side_run, since: startOf(within), cursor, limit: 50 } as const;
      return body(api.GET("/api/v1/runs", { params: { query } }));
    },
    ...cursorPaging,
    placeholderData: keepPreviousData,
    staleTime: 0,
    refetchInterval: ({ state }) => (state.data?.pages[0]?.items.some(isActive) ? 2_000 : 15_000),
  });
}

/** Lets runs be selected for a suite. Those that a filter hides do not count as chosen. */
function useChoice(runs: RunSummary[] = []) {
  const [picked, setPicked] = useState<string[]>([]);
  const column: Column<RunSummary> = {
    header: "Choose",
    hideHeader: true,
    width: 40,
    cell: (run) =>
      canBeCase(run) && (
        <Checkbox
          hideLabel
          label={`Choose ${run.id}`}
          checked={picked.includes(run.id)}
          onChecked={(on) => setPicked(on ? [...picked, run.id] : picked.filter((id) => id !== run.id))}
        />
      ),
  };
  return { column, chosen: runs.filter(({ id }) => picked.includes(id)).reverse() };
}

export function RunsPage() {
  const { canEdit } = useAccess();
  const filter = readFilter(useSearch({ from: "/shell/runs" }));
  const navigate = useNavigate();
  const query = useRuns(filter);
  const runs = query.data?.pages.flatMap(({ items }) => items);
  const { column, chosen } = useChoice(runs);

  function list() {
    if (!runs) {
      return <NotLoaded query={query} />;
    }
    if (runs.length > 0) {
      return (
        <Table label="Runs" columns={canEdit ? [column, ...columns] : columns} rows={runs} rowKey={({ id }) => id} />
      );
    }
    if (Object.values(filter).some(Boolean)) {
      return <NoMatch noun="run" by="filters" />;
    }
    const link = (
      <Link to="/prompts" className={buttonClass()}>
        Go to Prompts
      </Link>
    );
    return (
      <Empty icon={Activity} title="No runs yet" action={link}>
        Every run of the project is kept here, from the Playground, the command line and the API.
      </Empty>
    );
  }

  return (
    <>
      <PageHeader title="Runs">
        {chosen.length > 0 && <span className="muted">{count(chosen.length, "run")} chosen</span>}
        <SaveRuns runs={chosen} />
        <Link to="/runs/calls" className={buttonClass()}>
          All tool calls
        </Link>
      </PageHeader>
      <PageBody>
        <div className={styles.list}>
          <RunFilters
            filter={filter}
            runs={runs ?? []}
            onFilter={(next) => navigate({ to: "/runs", search: readFilter(next), replace: true })}
          />
          {list()}
          <ShowMore pages={query} className={styles.more}>
            Show older runs
          </ShowMore>
        </div>
      </PageBody>
    </>
  );
}
