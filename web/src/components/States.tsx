import type { UseQueryResult } from "@tanstack/react-query";
import { CircleAlert, type LucideIcon } from "lucide-react";
import type { ReactNode } from "react";
import { hasStatus } from "@/api/problem";
import { Button } from "./Button";
import { Spinner } from "./Spinner";
import styles from "./States.module.css";

type EmptyProps = { icon: LucideIcon; title: string; action?: ReactNode; children?: ReactNode };

/** Fills the space of a list or a pane that has nothing to show, and says what to do next. */
export function Empty({ icon: Icon, title, action, children }: EmptyProps) {
  return (
    <div className={styles.state}>
      <span className={styles.icon}>
        <Icon aria-hidden />
      </span>
      <strong>{title}</strong>
      {children && <p>{children}</p>}
      {action && <div className={styles.action}>{action}</div>}
    </div>
  );
}

/** A spinner with a label. It appears only after a moment, so that a quick load does not flicker. */
export function Loading({ label = "Loading" }: { label?: string }) {
  return (
    <div role="status" className={styles.loading}>
      <Spinner />
      {label}…
    </div>
  );
}

/** Says why something could not be loaded. With `onRetry`, it offers to try again. */
export function ErrorState({ error, onRetry }: { error: Error; onRetry?: () => void }) {
  return (
    <div role="alert" className={styles.alert}>
      <Empty
        icon={CircleAlert}
        title={hasStatus(error, 404) ? "Not found" : "This could not be loaded"}
        action={onRetry && <Button onClick={onRetry}>Try again</Button>}
      >
        {error.message}
      </Empty>
    </div>
  );
}

/** Stands in for a query that has no data yet. It says that the query is loading, or why it failed. */
export function NotLoaded({ query }: { query: { error: Error | null; refetch: () => unknown } }) {
  return query.error ? <ErrorState error={query.error} onRetry={() => query.refetch()} /> : <Loading />;
}

type LoadedProps<Data> = { query: UseQueryResult<Data>; children: (data: Data) => ReactNode };

/** Shows a query's data, or that it is loading, or why it failed. */
export function Loaded<Data>({ query, children }: LoadedProps<Data>) {
  return query.data === undefined ? <NotLoaded query={query} /> : children(query.data);
}
