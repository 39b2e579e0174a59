import { Link } from "@tanstack/react-router";
import { X } from "lucide-react";
import { IconButton } from "@/components/Button";
import { Field } from "@/components/Field";
import { Notice } from "@/components/Notice";
import { type Option, Select } from "@/components/Select";
import { ErrorState, Loading } from "@/components/States";
import { AutoScroll } from "@/components/scroll/AutoScroll";
import { ModelPicker } from "@/domain/prompts/editor/ModelPicker";
import { AnsweringContext } from "@/domain/runs/answering";
import { CompareLink } from "@/domain/runs/CompareLink";
import { Conversation } from "@/domain/runs/Conversation";
import { costOf } from "@/domain/runs/format";
import { LiveRunStatus } from "@/domain/runs/status";
import { totals } from "@/domain/runs/totals";
import { isActive, type RunSummary } from "@/domain/runs/transcript";
import { WindowMeter } from "@/domain/runs/WindowMeter";
import styles from "./Forks.module.css";
import type { Column } from "./useColumns";

type Props = {
  column: Column;
  name: string;
  versions: Option<string>[];
  /** The run that this column's can be compared with. */
  baseline?: string;
  removable: boolean;
  /** Whether another column has an answer, so that a message would be a reply. */
  isChatting: boolean;
};

/** A version and a model, and the run that they have made. */
export function RunColumn({ column, name, versions, baseline, removable, isChatting }: Props) {
  const { run, runID, error } = column;
  const { summary, entries } = run.transcript;
  return (
    <section aria-label={name} className={styles.runColumn}>
      <div className={styles.runColumnHead}>
        <div className={styles.line}>
          <Select
            aria-label="Version"
            value={String(column.version ?? "")}
            options={versions}
            onValue={(version) => column.set({ version: Number(version) || undefined })}
          />
          {removable && <IconButton size="sm" icon={X} label={`Remove ${name}`} onClick={column.remove} />}
        </div>
        <Field label="Model" hideLabel>
          <ModelPicker value={column.model} disabled={false} onValue={(model) => column.set({ model })} />
        </Field>
        <div className={styles.line}>
          <LiveRunStatus summary={summary} />
          {summary && (
            <Link to="/runs/$id" params={{ id: summary.id }} className={styles.aside}>
              Open run
            </Link>
          )}
        </div>
        {error && <Notice tone="danger">{error.message}</Notice>}
      </div>
      <AutoScroll key={runID} growing={isActive(summary)}>
        {run.error ? <ErrorState error={run.error} onRetry={run.reload} /> : runID && !summary && <Loading />}
        {summary && (
          <AnsweringContext value={column.answering}>
            <Conversation transcript={run.transcript} summary={summary} onRetry={column.retry} />
            <div className={styles.runColumnFoot}>
              <p className={styles.aside}>{costOf(entries)}</p>
              <p className={styles.aside}>
                <WindowMeter short window={totals(entries).window} />
              </p>
              {baseline && !isActive(summary) && <CompareLink left={baseline} right={summary.id} />}
            </div>
          </AnsweringContext>
        )}
        {isChatting && !column.busy && <SkipNotice column={column} />}
      </AutoScroll>
    </section>
  );
}

const startAll = "press Clear, and then Run, to start all columns together";

const whySkipped: Partial<Record<RunSummary["status"], string>> = {
  failed: `its run has failed. Retry it, or ${startAll}.`,
  cancelled: `its run was stopped. To include it, ${startAll}.`,
  waiting: "its run waits. Answer its tool call first.",
};

/** Says why a reply would not reach a column, if it would not. */
function SkipNotice({ column: { runID, run } }: { column: Column }) {
  const status = run.transcript.summary?.status;
  const why = runID ? status && whySkipped[status] : `it has not run yet. To include it, ${startAll}.`;
  return why && <Notice tone="warning">Replies skip this column, as {why}</Notice>;
}
