import { useInfiniteQuery } from "@tanstack/react-query";
import { Link } from "@tanstack/react-router";
import { RefreshCw, SquareFunction } from "lucide-react";
import { useMemo, useState } from "react";
import { Button, buttonClass, IconButton } from "@/components/Button";
import { NoMatch } from "@/components/filters/NoMatch";
import { count, duration } from "@/components/format";
import { cellText } from "@/components/paged/cells";
import paged from "@/components/paged/PagedList.module.css";
import { type PagedColumn, PagedTable, rowOpenerClass } from "@/components/paged/PagedTable";
import { RowPanel } from "@/components/paged/RowPanel";
import { TableSummary } from "@/components/paged/TableSummary";
import { Empty, NotLoaded } from "@/components/States";
import { Time } from "@/components/Time";
import { TaskLink } from "@/domain/pipelines/TaskLink";
import { SessionLink } from "@/domain/runs/SessionLink";
import { useProject } from "@/session/access";
import { CallBadge, CallRecord, TruncatedBadge } from "../CallRecord";
import { type CallFilter, isNarrowed } from "../filters";
import { callsQuery, type ListedCall } from "../queries";
import { CallFilters } from "./CallFilters";
import { ExportCalls } from "./ExportCalls";

type Props = { pipeline?: string; filter: CallFilter; onFilter: (filter: CallFilter) => void };

/** The tool calls of a pipeline's runs, or of all the project's. */
export function Calls({ pipeline, filter, onFilter }: Props) {
  const pages = useInfiniteQuery(callsQuery(useProject(), pipeline, filter));
  const calls = useMemo(() => pages.data?.pages.flatMap(({ items }) => items) ?? [], [pages.data]);
  const [open, setOpen] = useState<ListedCall>();
  const columns = useMemo(() => callColumns(setOpen), []);
  const current = open ? calls.findIndex((call) => keyOf(call) === keyOf(open)) : -1;
  const shown = calls[current] ?? open;

  function list() {
    if (!pages.data) {
      return <NotLoaded query={pages} />;
    }
    if (calls.length > 0) {
      const table = { columns, rows: calls, rowKey: keyOf, current, pages };
      return <PagedTable key={JSON.stringify(filter)} label="Tool calls" {...table} />;
    }
    return isNarrowed(filter) ? (
      <NoMatch noun="call" by="filters" />
    ) : (
      <Empty icon={SquareFunction} title="No tool calls yet">
        A run's calls are listed here once it has ended, or waits for a person.
      </Empty>
    );
  }

  return (
    <>
      <CallFilters filter={filter} calls={calls} onFilter={onFilter}>
        <IconButton
          label="Refresh"
          icon={RefreshCw}
          className={paged.end}
          busy={pages.isRefetching}
          onClick={() => pages.refetch()}
        />
        <ExportCalls pipeline={pipeline} filter={filter} />
      </CallFilters>
      <TableSummary summary={`${pages.hasNextPage ? "More than " : ""}${count(calls.length, "call")}`} pages={pages} />
      <div className={paged.panes}>
        <div className={paged.list}>{list()}</div>
        {shown && (
          <RowPanel label="Call" heading={<h2>Tool call</h2>} rows={calls} current={current} onOpen={setOpen}>
            <CallDetail key={keyOf(shown)} call={shown} onRun={() => onFilter({ run: shown.run_id })} />
          </RowPanel>
        )}
      </div>
    </>
  );
}

function keyOf({ run_id, round, id }: ListedCall): string {
  return `${run_id} ${round} ${id}`;
}

function callColumns(onOpen: (call: ListedCall) => void): PagedColumn<ListedCall>[] {
  return [
    {
      header: "Tool",
      width: 170,
      grow: true,
      cell: (call) => (
        <>
          <button type="button" className={rowOpenerClass} onClick={() => onOpen(call)}>
            {call.name}
          </button>{" "}
          <span className={paged.aside}>{call.endpoint}</span>
        </>
      ),
    },
    { header: "Status", width: 150, cell: (call) => <CallBadge call={call} /> },
    { header: "Arguments", width: 140, grow: true, cell: (call) => <code>{cellText(call.arguments)}</code> },
    {
      header: "Result or error",
      width: 150,
      grow: true,
      cell: (call) => (
        <span className={paged.badges}>
          <code className="truncate">{cellText(call.error || call.result)}</code>
          {call.truncated && <TruncatedBadge />}
        </span>
      ),
    },
    { header: "Latency", width: 76, align: "end", cell: (call) => call.attempts > 0 && duration(call.latency_ms) },
    { header: "Started", width: 120, align: "end", cell: (call) => call.started_at && <Time at={call.started_at} /> },
  ];
}

function CallDetail({ call, onRun }: { call: ListedCall; onRun: () => void }) {
  return (
    <div className={paged.detail}>
      <CallRecord call={call} runID={call.run_id} />
      {call.toolset && <p className="muted">From an MCP client, through the toolset {call.toolset}.</p>}
      <div className={paged.line}>
        <Link to="/runs/$id" params={{ id: call.run_id }} className={buttonClass({ size: "sm" })}>
          Open the run
        </Link>
        <TaskLink of={call} size="sm" />
        {call.session && (
          <SessionLink session={call.session} className={buttonClass({ size: "sm" })}>
            Open the session
          </SessionLink>
        )}
        <Button size="sm" variant="ghost" onClick={onRun}>
          List this run's calls
        </Button>
      </div>
    </div>
  );
}
