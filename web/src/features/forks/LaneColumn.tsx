import { Link } from "@tanstack/react-router";
import { X } from "lucide-react";
import { StatusBadge } from "@/components/Badge";
import { IconButton } from "@/components/Button";
import { Field } from "@/components/Field";
import { Notice } from "@/components/Notice";
import { type Option, Select } from "@/components/Select";
import { ErrorState, Loading } from "@/components/States";
import { Follower } from "@/components/scroll/AutoScroll";
import { ModelPicker } from "@/domain/prompts/editor/ModelPicker";
import { AnsweringContext } from "@/domain/runs/answering";
import { CompareLink } from "@/domain/runs/CompareLink";
import { Conversation } from "@/domain/runs/Conversation";
import { costOf } from "@/domain/runs/format";
import { runStatuses } from "@/domain/runs/status";
import { isActive, type Summary } from "@/domain/runs/transcript";
import styles from "./Forks.module.css";
import type { Lane } from "./useLanes";

type Props = {
  lane: Lane;
  name: string;
  versions: Option<string>[];
  /** The run that the lane's can be compared with. */
  baseline?: string;
  removable: boolean;
  /** Whether another lane has an answer, so that a message would be a reply. */
  isChatting: boolean;
};

/** A version and a model, and the run that they have made. */
export function LaneColumn({ lane, name, versions, baseline, removable, isChatting }: Props) {
  const { run, runID, error } = lane;
  const { summary, entries } = run.transcript;
  return (
    <section aria-label={name} className={styles.lane}>
      <div className={styles.laneHead}>
        <div className={styles.line}>
          <Select
            aria-label="Version"
            value={String(lane.version ?? "")}
            options={versions}
            onValue={(version) => lane.set({ version: Number(version) || undefined })}
          />
          {removable && <IconButton size="sm" icon={X} label={`Remove ${name}`} onClick={lane.remove} />}
        </div>
        <Field label="Model" hideLabel>
          <ModelPicker value={lane.model} disabled={false} onValue={(model) => lane.set({ model })} />
        </Field>
        <div className={styles.line}>
          <span role="status" aria-label="Run status">
            {summary && <StatusBadge {...runStatuses[summary.status]} />}
          </span>
          {summary && (
            <Link to="/runs/$id" params={{ id: summary.id }} className={styles.aside}>
              Open run
            </Link>
          )}
        </div>
        {error && <Notice tone="danger">{error.message}</Notice>}
      </div>
      <Follower key={runID} growing={isActive(summary)}>
        {run.error ? <ErrorState error={run.error} onRetry={run.reload} /> : runID && !summary && <Loading />}
        {summary && (
          <AnsweringContext value={lane.answering}>
            <Conversation transcript={run.transcript} summary={summary} onRetry={lane.retry} />
            <div className={styles.laneFoot}>
              <p className={styles.aside}>{costOf(entries)}</p>
              {baseline && !isActive(summary) && <CompareLink left={baseline} right={summary.id} />}
            </div>
          </AnsweringContext>
        )}
        {isChatting && !lane.busy && <SkipNotice lane={lane} />}
      </Follower>
    </section>
  );
}

const startAll = "press Clear, and then Run, to start all columns together";

const whySkipped: Partial<Record<Summary["status"], string>> = {
  failed: `its run has failed. Retry it, or ${startAll}.`,
  cancelled: `its run was stopped. To include it, ${startAll}.`,
  waiting: "its run waits. Answer its tool call first.",
};

/** Says why a reply would not reach a lane, if it would not. */
function SkipNotice({ lane: { runID, run } }: { lane: Lane }) {
  const status = run.transcript.summary?.status;
  const why = runID ? status && whySkipped[status] : `it has not run yet. To include it, ${startAll}.`;
  return why && <Notice tone="warning">Replies skip this column, as {why}</Notice>;
}
