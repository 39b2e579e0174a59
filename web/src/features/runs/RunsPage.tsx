import { keepPreviousData, useInfiniteQuery } from "@tanstack/react-query";
import { Link, useNavigate, useSearch } from "@tanstack/react-router";
import { Activity, Search } from "lucide-react";
import { api, body } from "@/api/client";
import { Button, buttonClass } from "@/components/Button";
import { PageBody, PageHeader } from "@/components/Page";
import { Empty, ErrorState, Loading } from "@/components/States";
import { type Column, rowLink, Table } from "@/components/Table";
import { Time } from "@/components/Time";
import { useProject } from "@/shell/access";
import { type Filter, readFilter, startOf } from "./filter";
import { dollars, facts, tokens } from "./format";
import { RunFilters } from "./RunFilters";
import styles from "./Runs.module.css";
import { DemoBadge, runStatuses, ServedBadge, StatusBadge } from "./status";
import { isActive, type Summary } from "./transcript";

const columns: Column<Summary>[] = [
  {
    header: "Run",
    cell: (run) => (
      <>
        <Link to="/runs/$id" params={{ id: run.id }} className={rowLink}>
          {run.prompt || "Unnamed"}
        </Link>{" "}
        <span className={styles.aside}>
          {facts(
            run.prompt_version ? `v${run.prompt_version}` : "unsaved",
            run.forked_from && "fork",
            run.tools === "recorded" && "recorded",
          )}
        </span>{" "}
        <ServedBadge served={run.served} />
        <p className={`truncate ${styles.aside}`}>{(run.error || run.output || run.id).slice(0, 300)}</p>
      </>
    ),
  },
  { header: "Status", width: 106, cell: (run) => <StatusBadge {...runStatuses[run.status]} /> },
  {
    header: "Model",
    width: 200,
    cell: (run) => (
      <>
        {run.model} <DemoBadge model={run.model} />
        <p className={`truncate ${styles.aside}`}>
          {facts(tokens(run.usage), run.cost_usd !== null && dollars(run.cost_usd))}
        </p>
      </>
    ),
  },
  { header: "Rounds", width: 64, align: "end", cell: (run) => run.rounds },
  { header: "Started", width: 124, align: "end", cell: (run) => <Time at={run.created_at} /> },
];

function useRuns(filter: Filter) {
  const project = useProject();
  const { within, ...exact } = filter;
  return useInfiniteQuery({
    queryKey: ["runs", project, filter],
    queryFn({ pageParam: cursor }) {
      const since = startOf(within);
      return body(api.GET("/api/v1/runs", { params: { query: { project, ...exact, since, cursor, limit: 50 } } }));
    },
    initialPageParam: undefined as string | undefined,
    getNextPageParam: (page) => page.next_cursor || undefined,
    placeholderData: keepPreviousData,
    staleTime: 0,
    refetchInterval: ({ state }) => (state.data?.pages[0]?.items.some(isActive) ? 2_000 : 15_000),
  });
}

export function RunsPage() {
  const filter = readFilter(useSearch({ from: "/shell/runs" }));
  const navigate = useNavigate();
  const query = useRuns(filter);
  const runs = query.data?.pages.flatMap(({ items }) => items);

  function list() {
    if (!runs) {
      return query.error ? <ErrorState error={query.error} onRetry={query.refetch} /> : <Loading />;
    }
    if (runs.length > 0) {
      return <Table label="Runs" columns={columns} rows={runs} rowKey={({ id }) => id} />;
    }
    if (Object.values(filter).some(Boolean)) {
      return (
        <Empty icon={Search} title="No run matches">
          Widen or clear the filters.
        </Empty>
      );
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
          {query.hasNextPage && (
            <Button className={styles.more} busy={query.isFetchingNextPage} onClick={() => query.fetchNextPage()}>
              Show older runs
            </Button>
          )}
        </div>
      </PageBody>
    </>
  );
}
