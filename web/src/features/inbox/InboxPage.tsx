import { useInfiniteQuery } from "@tanstack/react-query";
import { getRouteApi } from "@tanstack/react-router";
import { Inbox } from "lucide-react";
import { useMemo, useState } from "react";
import { NoMatch } from "@/components/filters/NoMatch";
import { count } from "@/components/format";
import { PageHeader } from "@/components/Page";
import paged from "@/components/paged/PagedList.module.css";
import { PagedTable } from "@/components/paged/PagedTable";
import { RowPanel } from "@/components/paged/RowPanel";
import { TableSummary } from "@/components/paged/TableSummary";
import { Empty, NotLoaded } from "@/components/States";
import { useIsPhone } from "@/components/useIsPhone";
import { useWaitingCalls } from "@/domain/runs/inbox";
import { useAccess } from "@/session/access";
import { BulkActions } from "./BulkActions";
import { CallPanel } from "./CallPanel";
import { callColumns, phoneColumn, selectColumn } from "./columns";
import { type Filter, readFilter } from "./filter";
import { InboxFilters } from "./InboxFilters";
import { inboxQuery, type OpenCall } from "./queries";
import { none, resolveSelection } from "./selection";
import { WaitingElsewhere } from "./WaitingElsewhere";

const route = getRouteApi("/shell/inbox");

export function InboxPage() {
  const search = route.useSearch();
  const navigate = route.useNavigate();
  const filter = readFilter(search);
  const isPhone = useIsPhone();

  /** On a phone a call covers the list, so Back has to lead there. */
  function open(call?: OpenCall) {
    const coversList = isPhone && !search.call;
    void navigate({ search: { ...filter, call: call?.id }, replace: !coversList });
  }

  return (
    <>
      <PageHeader title="Inbox" detail={<WaitingElsewhere />} />
      <InboxFilters filter={filter} onFilter={(next) => navigate({ search: readFilter(next), replace: true })} />
      <OpenCalls key={JSON.stringify(filter)} filter={filter} openID={search.call} onOpen={open} />
    </>
  );
}

type Props = { filter: Filter; openID?: string; onOpen: (call?: OpenCall) => void };

function OpenCalls({ filter, openID, onOpen }: Props) {
  const { project, canEdit } = useAccess();
  const pages = useInfiniteQuery(inboxQuery(project, filter));
  const calls = useMemo(() => pages.data?.pages.flatMap(({ items }) => items) ?? [], [pages.data]);
  const [chosen, onChosen] = useState(none);
  const isPhone = useIsPhone();
  const seen = pages.data?.pages[0];
  const selected = resolveSelection(chosen, calls, filter);
  const current = calls.findIndex(({ id }) => id === openID);

  function list() {
    if (!seen) {
      return <NotLoaded query={pages} />;
    }
    if (calls.length === 0) {
      return <NoCalls filtered={Object.values(filter).some(Boolean)} />;
    }
    const checkboxes = canEdit ? [selectColumn({ chosen, onChosen, calls, seen })] : [];
    const layout = isPhone
      ? { columns: [...checkboxes, phoneColumn(onOpen)], rowHeight: 60 }
      : { columns: [...checkboxes, ...callColumns(onOpen, Boolean(openID))] };
    return (
      <PagedTable
        key={layout.rowHeight}
        label="Open calls"
        rows={calls}
        rowKey={({ id }) => id}
        {...{ ...layout, current, pages }}
      />
    );
  }

  const total = count(seen?.total ?? 0, "call");
  const picked = selected.countOf().toLocaleString("en");
  return (
    <>
      <TableSummary summary={selected.countOf() > 0 ? `${picked} of ${total} selected` : total} pages={pages}>
        <BulkActions selected={selected} onDone={() => onChosen(none)} />
      </TableSummary>
      <div className={paged.panes}>
        <div className={paged.list}>{list()}</div>
        {openID && (
          <RowPanel label="Open call" heading={<h2>Open call</h2>} rows={calls} current={current} onOpen={onOpen}>
            <CallPanel key={openID} id={openID} onAnswered={() => onOpen(calls[current + 1] ?? calls[current - 1])} />
          </RowPanel>
        )}
      </div>
    </>
  );
}

function NoCalls({ filtered }: { filtered: boolean }) {
  const { project } = useAccess();
  const { elsewhere } = useWaitingCalls();
  return filtered ? (
    <NoMatch noun="call" by="filters" />
  ) : (
    <Empty icon={Inbox} title={elsewhere.length > 0 ? `Nothing waits in ${project}` : "Nothing waits for you"}>
      A tool call comes here when it needs an approval, a typed response or a sign-in, or when its outcome is unknown.
    </Empty>
  );
}
