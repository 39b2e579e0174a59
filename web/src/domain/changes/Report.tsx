import { useInfiniteQuery, useMutation, useQueryClient } from "@tanstack/react-query";
import { api } from "@/api/client";
import { Button } from "@/components/Button";
import { Notice } from "@/components/Notice";
import { ShowMore } from "@/components/paged/ShowMore";
import { NotLoaded } from "@/components/States";
import { Time } from "@/components/Time";
import { toastError } from "@/components/Toast";
import { useAccess } from "@/session/access";
import styles from "./Changes.module.css";
import { causes, describeChange, statuses } from "./format";
import { reportQuery, type Source } from "./queries";
import { ToolChange } from "./ToolChange";

type Props = { source: Source; change: string; onDecide: () => void };

/** The impact of one change, tool by tool. An admin accepts or dismisses a held change here. */
export function Report(props: Props) {
  const pages = useInfiniteQuery(reportQuery(props.source, props.change));
  const report = pages.data?.pages[0];
  if (!report) {
    return <NotLoaded query={pages} />;
  }
  const { status, decided_by, decided_at } = report;
  return (
    <>
      <div>
        <h2>{describeChange(report)}</h2>
        <p className="muted">
          {causes[report.cause]}, <Time at={report.created_at} />.{" "}
          {decided_at && (
            <>
              {statuses[status].label} by {decided_by ?? "a later discovery"}, <Time at={decided_at} />.
            </>
          )}
        </p>
      </div>
      {status === "held" && <Held {...props} />}
      {pages.data?.pages.flatMap(({ items }) => items.map((tool) => <ToolChange key={tool.name} tool={tool} />))}
      <ShowMore pages={pages}>Show more tools</ShowMore>
    </>
  );
}

function Held({ source, change, onDecide }: Props) {
  const { admin } = useAccess();
  const client = useQueryClient();
  const decide = useMutation({
    mutationFn: (verb: "accept" | "dismiss") =>
      api.POST(`/api/v1/endpoints/{ref}/changes/{change}/${verb}`, { params: { path: { ref: source.ref, change } } }),
    onMutate: onDecide,
    onError: toastError,
    onSettled: () => client.invalidateQueries({ queryKey: [source.of] }),
  });
  const buttons = (
    <span className={styles.line}>
      <Button size="sm" busy={decide.isPending} onClick={() => decide.mutate("dismiss")}>
        Dismiss
      </Button>
      <Button size="sm" variant="primary" busy={decide.isPending} onClick={() => decide.mutate("accept")}>
        Accept
      </Button>
    </span>
  );
  return (
    <Notice tone="warning" title="This change is held" action={admin && buttons}>
      New runs, and the clients of toolsets, get the tools as they were, until an admin accepts it.
    </Notice>
  );
}
