import type { UseInfiniteQueryResult } from "@tanstack/react-query";
import type { ReactNode } from "react";
import { Button } from "../Button";
import { Spinner } from "../Spinner";
import styles from "./TableSummary.module.css";

type Props = { summary: string; pages: UseInfiniteQueryResult; children?: ReactNode };

/** Says how many rows a PagedTable has, and whether the latest of its loads has failed. */
export function TableSummary({ summary, pages, children }: Props) {
  return (
    <div className={styles.summary}>
      <p className="muted">{pages.data !== undefined && summary}</p>
      {children}
      {pages.isFetchingNextPage && <Spinner />}
      {pages.error && pages.data !== undefined && (
        <>
          <p role="alert" className="truncate">
            {pages.error.message}
          </p>
          <Button size="sm" onClick={() => (pages.isFetchNextPageError ? pages.fetchNextPage() : pages.refetch())}>
            Try again
          </Button>
        </>
      )}
    </div>
  );
}
