import { useQuery } from "@tanstack/react-query";
import type { ReactNode } from "react";
import type { Schemas } from "@/api/client";
import { sentence } from "@/api/problem";
import { count, dollars, facts } from "@/components/format";
import { Notice } from "@/components/Notice";
import paged from "@/components/paged/PagedList.module.css";
import { RowPanel } from "@/components/paged/RowPanel";
import { Loaded } from "@/components/States";
import { Time } from "@/components/Time";
import { useProject } from "@/session/access";
import styles from "../Explorer.module.css";
import type { Pipeline } from "../PipelineTab";
import { type Task, taskQuery } from "../queries";
import { Flags, TaskStatus, Verdict } from "../taskStatus";
import { FieldRun } from "./FieldRun";
import { Values } from "./Values";

type Props = { id: string; pipeline: Pipeline; rows: Task[]; current: number; onOpen: (task?: Task) => void };

/** One task beside the table, with its values, reviews and runs. */
export function TaskPanel({ id, pipeline, ...table }: Props) {
  const history = useQuery(taskQuery(useProject(), id));
  const task = history.data ?? table.rows[table.current];
  const heading = task && (
    <>
      <h2>Row {task.row}</h2>
      <TaskStatus task={task} />
    </>
  );
  return (
    <RowPanel label="Task" heading={heading} {...table}>
      <Loaded key={id} query={history}>
        {(task) => <History task={task} document={pipeline.document} />}
      </Loaded>
    </RowPanel>
  );
}

type HistoryProps = { task: Schemas["PipelineTaskHistory"]; document: Pipeline["document"] };

function History({ task, document }: HistoryProps) {
  const versions = Object.values(task.versions).some((version) => version !== task.version) ? task.versions : undefined;
  const summary = facts(
    `Version ${task.version}`,
    task.node && `at ${task.node}`,
    task.tokens > 0 && count(task.tokens, "token"),
    task.cost_usd ? dollars(task.cost_usd) : null,
  );
  return (
    <div className={paged.detail}>
      <div className={paged.stack}>
        <div className={paged.line}>
          <span className={paged.aside}>
            {summary} · changed <Time at={task.updated_at} />
          </span>
          <Flags task={task} />
        </div>
        {task.error && <Notice tone="danger">{sentence(task.error)}</Notice>}
      </div>
      <Part title="Values" of={task.fields}>
        <Values
          taskID={task.id}
          values={task.fields}
          originals={task.originals}
          versions={versions}
          stale={task.stale}
          document={document}
        />
      </Part>
      <Part title="Other columns" of={task.extra}>
        <Values values={task.extra} />
      </Part>
      <Part title="Reviews and submissions" of={task.submissions}>
        {task.submissions.map((submission) => (
          <Submission key={submission.node + submission.submitted_at} submission={submission} document={document} />
        ))}
      </Part>
      <Part title="Runs and tool calls" of={task.runs}>
        {task.runs.map((run) => (
          <FieldRun key={run.run.id} {...run} />
        ))}
      </Part>
    </div>
  );
}

/** A section, which is left out if what it shows is empty. */
function Part({ title, of, children }: { title: string; of: object; children: ReactNode }) {
  return (
    Object.keys(of).length > 0 && (
      <section aria-label={title} className={paged.stack}>
        <h3>{title}</h3>
        {children}
      </section>
    )
  );
}

type SubmissionProps = { submission: Schemas["PipelineSubmission"]; document: Pipeline["document"] };

function Submission({ submission: { kind, pass, reason, fields = {}, ...who }, document }: SubmissionProps) {
  return (
    <article className={paged.stack}>
      <div className={paged.line}>
        <span>{who.person}</span>
        <span className={paged.aside}>
          {kind === "review" ? "reviewed" : "submitted"} at {who.node} · <Time at={who.submitted_at} />
        </span>
        {kind === "review" && <Verdict passed={pass === true} />}
      </div>
      {reason && <blockquote className={styles.quote}>{reason}</blockquote>}
      {Object.keys(fields).length > 0 && (
        <div className={styles.quote}>
          <Values values={fields} document={document} />
        </div>
      )}
    </article>
  );
}
