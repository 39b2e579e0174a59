import { Link } from "@tanstack/react-router";
import { Send } from "lucide-react";
import { Badge, StatusBadge, type Tone } from "@/components/Badge";
import { buttonClass } from "@/components/Button";
import { DialogButton } from "@/components/DialogButton";
import { count } from "@/components/format";
import { Notice } from "@/components/Notice";
import { Time } from "@/components/Time";
import { uploadKind } from "@/domain/batches/kind";
import { Spending } from "@/domain/batches/Spending";
import { Notes } from "@/domain/rows/Notes";
import { useAccess } from "@/session/access";
import { BatchActions } from "./BatchActions";
import { SendAgainDialog } from "./BatchDialogs";
import styles from "./Batches.module.css";
import { type Batch, batchName, unfinishedTasks } from "./batch";
import { Progress } from "./Progress";

const statuses: Record<Batch["status"], { label: string; tone: Tone }> = {
  running: { label: "Running", tone: "accent" },
  paused: { label: "Paused", tone: "warning" },
  finished: { label: "Finished", tone: "success" },
  cancelled: { label: "Cancelled", tone: "neutral" },
};

export function BatchCard({ pipeline, batch }: { pipeline: string; batch: Batch }) {
  const { canEdit } = useAccess();
  return (
    <article aria-label={batchName(batch)} className={styles.card}>
      <div className={styles.head}>
        <h2 className="truncate">
          <Link to="/pipelines/$name" params={{ name: pipeline }} search={{ batch: batch.id }}>
            {batchName(batch)}
          </Link>
        </h2>
        {batch.status === "running" && !batch.busy ? (
          <Badge dot tone="accent">
            Waiting for people
          </Badge>
        ) : (
          <StatusBadge {...statuses[batch.status]} />
        )}
        <Time at={batch.created_at} />
        <div className={styles.actions}>{canEdit && <BatchActions batch={batch} />}</div>
      </div>
      <Progress pipeline={pipeline} counts={batch.counts} batch={batch.id} />
      <Spending batch={batch} kind={uploadKind} />
      <Notes notes={batch.notes} />
      {batch.holds_writes && unfinishedTasks(batch) > 0 && <HeldWrites batch={batch} />}
      {batch.kept_rows !== undefined && (
        <Notice>{count(batch.kept_rows, "row")} had finished in an earlier batch, and did not run again.</Notice>
      )}
      {batch.waiting_runs > 0 && <WaitingRuns batch={batch.id} runs={batch.waiting_runs} />}
    </article>
  );
}

function HeldWrites({ batch }: { batch: Batch }) {
  const { canEdit } = useAccess();
  const send = (
    <DialogButton size="sm" label="Send without approval" icon={Send}>
      {(close) => <SendAgainDialog batch={batch} onClose={close} />}
    </DialogButton>
  );
  return (
    <Notice tone="warning" action={canEdit && send}>
      Each write waits for approval, as it may have been sent since the backup.
    </Notice>
  );
}

function WaitingRuns({ batch, runs }: { batch: string; runs: number }) {
  const link = (
    <Link to="/inbox" search={{ batch }} className={buttonClass({ size: "sm" })}>
      Open the inbox
    </Link>
  );
  return (
    <Notice tone="warning" action={link}>
      {count(runs, "run")} {runs === 1 ? "waits" : "wait"} for an answer or a sign-in.
    </Notice>
  );
}
