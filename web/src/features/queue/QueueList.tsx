import { useInfiniteQuery } from "@tanstack/react-query";
import { Link } from "@tanstack/react-router";
import type { ReactNode } from "react";
import { api, body, cursorPaging, type Schemas } from "@/api/client";
import { Badge } from "@/components/Badge";
import { facts } from "@/components/format";
import { ShowMore } from "@/components/paged/ShowMore";
import { Loaded } from "@/components/States";
import { type Column, rowLink, Table, TitleCell } from "@/components/Table";
import { Time } from "@/components/Time";
import { useIsPhone } from "@/components/useIsPhone";
import { useProject } from "@/session/access";
import { kinds } from "./assignments";
import { ClaimClock } from "./Claim";
import type { Filter } from "./filter";
import styles from "./Queue.module.css";

type Item = Schemas["PipelineAssignmentSummary"];

/** Pages through the person's assignments of one status, and refreshes them every few seconds. */
export function useQueue(status: Item["status"], filter: Filter) {
  const project = useProject();
  return useInfiniteQuery({
    queryKey: ["queue", project, status, filter],
    queryFn: ({ pageParam: cursor }) =>
      body(api.GET("/api/v1/assignments", { params: { query: { project, status, ...filter, cursor, limit: 50 } } })),
    ...cursorPaging,
    select: ({ pages }) => pages.flatMap(({ items }) => items),
    gcTime: 0, // a list from before the last few submissions would only mislead
    refetchInterval: 5_000,
  });
}

function ItemTitle({ item: { id, title, preview, detail, review_reason }, filter }: { item: Item; filter: Filter }) {
  return (
    <TitleCell detail={review_reason ? `Failed review: ${review_reason}` : detail}>
      <Link to="/queue/$id" params={{ id }} search={filter} className={rowLink}>
        {preview.trim() || title}
      </Link>
    </TitleCell>
  );
}

function ItemTime({ item: { expires_at, updated_at } }: { item: Item }) {
  return expires_at ? <ClaimClock until={expires_at} /> : <Time at={updated_at} />;
}

function columnsFor(filter: Filter): Column<Item>[] {
  return [
    { header: "Task", cell: (item) => <ItemTitle item={item} filter={filter} /> },
    { header: "Step", width: 170, cell: ({ title, pipeline }) => <TitleCell detail={pipeline}>{title}</TitleCell> },
    { header: "Kind", width: 88, cell: ({ kind }) => <Badge>{kinds[kind].label}</Badge> },
    { header: "When", width: 176, align: "end", cell: (item) => <ItemTime item={item} /> },
  ];
}

/** A phone has no room for columns, so an item is a few lines. */
function Cards({ label, items, filter }: { label: string; items: Item[]; filter: Filter }) {
  return (
    <ul aria-label={label} className={styles.cards}>
      {items.map((item) => (
        <li key={item.id}>
          <ItemTitle item={item} filter={filter} />
          <div className={styles.cardFacts}>
            <span className="truncate">{facts(kinds[item.kind].label, item.title, item.pipeline)}</span>
            <ItemTime item={item} />
          </div>
        </li>
      ))}
    </ul>
  );
}

type Props = {
  label: string;
  query: ReturnType<typeof useQueue>;
  filter: Filter;
  /** Shown if the list is empty. */
  children?: ReactNode;
};

export function QueueList({ label, query, filter, children }: Props) {
  const isPhone = useIsPhone();
  const list = (items: Item[]) =>
    isPhone ? (
      <Cards label={label} items={items} filter={filter} />
    ) : (
      <Table label={label} columns={columnsFor(filter)} rows={items} rowKey={({ id }) => id} />
    );
  return (
    <div className={styles.list}>
      <Loaded query={query}>{(items) => (items.length > 0 ? list(items) : children)}</Loaded>
      <ShowMore pages={query} className={styles.more}>
        Show more
      </ShowMore>
    </div>
  );
}
