import { type UseQueryResult, useInfiniteQuery, useQueries, useQuery } from "@tanstack/react-query";
import { Link, useParams } from "@tanstack/react-router";
import { api, body, cursorPaging, type Schemas } from "@/api/client";
import { exactAPI } from "@/api/exactAPI";
import { Badge } from "@/components/Badge";
import { buttonClass } from "@/components/Button";
import { dollars, facts } from "@/components/format";
import { PageBody, PageHeader } from "@/components/Page";
import { ShowMore } from "@/components/paged/ShowMore";
import { Loaded, NotLoaded } from "@/components/States";
import { Time } from "@/components/Time";
import { cacheTokens, tokens } from "@/domain/runs/format";
import type { RunSummary } from "@/domain/runs/transcript";
import { useProject } from "@/session/access";
import { Figures } from "./Figures";
import { countRepeated, toldBy } from "./history";
import styles from "./Runs.module.css";
import { type Run, SessionRun } from "./SessionRun";

type Totals = Schemas["RunSessionTotals"];

/** Each run is fetched with its whole conversation, so a page has few. */
const runsPerPage = 20;

function pollMS(totals?: Totals): number {
  return totals?.unfinished ? 2_000 : 15_000;
}

/** The runs that share a session, oldest first, with their totals. */
export function SessionPage() {
  const { name } = useParams({ from: "/shell/runs/sessions/$name" });
  const project = useProject();
  const totals = useQuery({
    queryKey: ["runs", project, "session", name],
    queryFn: () => body(api.GET("/api/v1/run-sessions/{name}", { params: { path: { name }, query: { project } } })),
    staleTime: 0,
    refetchInterval: ({ state }) => pollMS(state.data),
  });
  return (
    <>
      <PageHeader title={name} parent={<Link to="/runs">Runs</Link>} detail={<Badge>Session</Badge>}>
        <Link to="/runs" search={{ session: name }} className={buttonClass()}>
          List its runs
        </Link>
        <Link to="/runs/calls" search={{ session: name }} className={buttonClass()}>
          Tool calls
        </Link>
      </PageHeader>
      <PageBody>
        <Loaded query={totals}>
          {(sums) => (
            <>
              <SessionFigures totals={sums} />
              <SessionRuns totals={sums} />
            </>
          )}
        </Loaded>
      </PageBody>
    </>
  );
}

function SessionFigures({ totals }: { totals: Totals }) {
  const { runs, unfinished, failed, usage, unmetered, cost_usd } = totals;
  const used = tokens(usage);
  const hasUsedModel = used !== "" || cost_usd !== 0;
  const figures = {
    Runs: facts(
      runs.toLocaleString("en"),
      unfinished > 0 && `${unfinished} unfinished`,
      failed > 0 && `${failed} failed`,
    ),
    Started: <Time at={totals.first_at} />,
    "Last active": <Time at={totals.last_at} />,
    Cost: hasUsedModel && (cost_usd === null ? "Unknown" : dollars(cost_usd)),
    Tokens: hasUsedModel && facts(used || "Not reported", unmetered && used && "some not reported"),
    Cache: cacheTokens(usage),
  };
  return <Figures figures={figures} />;
}

function SessionRuns({ totals }: { totals: Totals }) {
  const project = useProject();
  const { session } = totals;
  const pages = useInfiniteQuery({
    queryKey: ["runs", project, "session", session, "runs"],
    queryFn({ pageParam: cursor }) {
      const query = { project, session, order: "oldest", cursor, limit: runsPerPage } as const;
      return body(api.GET("/api/v1/runs", { params: { query } }));
    },
    ...cursorPaging,
    staleTime: 0,
    refetchInterval: pollMS(totals),
  });
  const summaries = pages.data?.pages.flatMap(({ items }) => items) ?? [];
  const { runs, repeated } = useQueries({ queries: summaries.map((run) => runQuery(project, run)), combine });
  if (!pages.data) {
    return <NotLoaded query={pages} />;
  }
  return (
    <div className={styles.list}>
      {summaries.map((summary, i) => (
        <SessionRun key={summary.id} number={i + 1} summary={summary} query={runs[i]} repeated={repeated[i]} />
      ))}
      <ShowMore pages={pages} className={styles.more}>
        Show later runs
      </ShowMore>
    </div>
  );
}

/** A run is fetched again only when the list shows that it has changed. */
function runQuery(project: string, { id, status, updated_at }: RunSummary) {
  return {
    queryKey: ["run", project, id, "whole", status, updated_at],
    queryFn: () => body(exactAPI.GET("/api/v1/runs/{id}", { params: { path: { id }, query: { project } } })),
    staleTime: Number.POSITIVE_INFINITY,
    gcTime: 0,
  };
}

function combine(runs: UseQueryResult<Run>[]) {
  return { runs, repeated: countRepeated(runs.map(({ data }) => toldBy(data))) };
}
