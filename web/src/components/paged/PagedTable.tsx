import type { UseInfiniteQueryResult } from "@tanstack/react-query";
import { useVirtualizer } from "@tanstack/react-virtual";
import { memo, type ReactNode, useEffect, useEffectEvent, useRef } from "react";
import type { Column } from "../Table";
import styles from "./PagedTable.module.css";

/** A column's width is its least. Those that `grow` share any room that is left. */
export type PagedColumn<Row> = Column<Row> & { width: number; grow?: boolean; control?: ReactNode };

/** The class of the link or button in a row that a click anywhere on the row presses. */
export const rowOpenerClass = styles.opener;

const headerHeight = 36;
const rowsAhead = 60;

type Props<Row> = {
  label: string;
  columns: PagedColumn<Row>[];
  rows: Row[];
  rowKey: (row: Row) => string;
  /** The index of the row that is open, which is kept in view, or -1. */
  current: number;
  rowHeight?: number;
  pages: Pick<
    UseInfiniteQueryResult,
    "hasNextPage" | "isFetchingNextPage" | "isFetchNextPageError" | "isPlaceholderData"
  > & { fetchNextPage: () => unknown };
};

/** A table that draws only the rows in view, and loads the next page as its end nears. */
export function PagedTable<Row>({ label, columns, rows, rowKey, current, rowHeight = 36, pages }: Props<Row>) {
  const scroller = useRef<HTMLDivElement>(null);
  const virtualizer = useVirtualizer({
    count: rows.length,
    getScrollElement: () => scroller.current,
    estimateSize: () => rowHeight,
    paddingStart: headerHeight,
    scrollPaddingStart: headerHeight,
    overscan: 8,
  });
  const shown = virtualizer.getVirtualItems();
  const first = shown[0]?.index ?? 0;
  const end = (shown.at(-1)?.index ?? -1) + 1;

  const isIdle = !pages.isFetchingNextPage && !pages.isFetchNextPageError && !pages.isPlaceholderData;
  const isNearEnd = end + rowsAhead > rows.length;
  // A count and not a flag, so that the effect runs again for each page.
  const wantedAfter = pages.hasNextPage && isIdle && isNearEnd ? rows.length : 0;
  const loadMore = useEffectEvent(pages.fetchNextPage);
  useEffect(() => {
    if (wantedAfter > 0) {
      loadMore();
    }
  }, [wantedAfter]);

  useEffect(() => {
    if (current >= 0) {
      virtualizer.scrollToIndex(current);
    }
  }, [current, virtualizer]);

  const template = columns.map(({ width, grow }) => (grow ? `minmax(${width}px, ${width}fr)` : `${width}px`));
  return (
    <div ref={scroller} className={styles.scroller}>
      <table
        aria-label={label}
        aria-rowcount={pages.hasNextPage ? -1 : rows.length + 1}
        aria-busy={pages.isPlaceholderData}
        className={styles.table}
        style={{
          gridTemplateColumns: template.join(" "),
          minWidth: columns.reduce((sum, { width }) => sum + width, 0),
        }}
      >
        <thead>
          <tr aria-rowindex={1} style={{ height: headerHeight }}>
            {columns.map(({ header, control, align }, i) => (
              // biome-ignore lint/suspicious/noArrayIndexKey: headings can repeat
              <th key={i} scope="col" title={header} data-align={align}>
                {control ?? header}
              </th>
            ))}
          </tr>
        </thead>
        <tbody style={{ paddingTop: first * rowHeight, height: rows.length * rowHeight }}>
          {rows.slice(first, end).map((row, i) => (
            <TableRow
              key={rowKey(row)}
              row={row}
              index={first + i}
              columns={columns}
              height={rowHeight}
              open={first + i === current}
            />
          ))}
        </tbody>
      </table>
    </div>
  );
}

type RowProps<Row> = { row: Row; index: number; columns: PagedColumn<Row>[]; height: number; open: boolean };

const TableRow = memo(function TableRow<Row>({ row, index, columns, height, open }: RowProps<Row>) {
  return (
    <tr aria-rowindex={index + 2} aria-current={open || undefined} style={{ height }}>
      {columns.map(({ cell, align }, i) => (
        // biome-ignore lint/suspicious/noArrayIndexKey: headings can repeat
        <td key={i} data-align={align}>
          {cell(row)}
        </td>
      ))}
    </tr>
  );
}) as <Row>(props: RowProps<Row>) => ReactNode;
