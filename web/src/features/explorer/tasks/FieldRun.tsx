import { Link } from "@tanstack/react-router";
import clsx from "clsx";
import type { Schemas } from "@/api/client";
import { sentence } from "@/api/problem";
import { Badge, StatusBadge } from "@/components/Badge";
import { buttonClass } from "@/components/Button";
import { dollars, facts } from "@/components/format";
import paged from "@/components/paged/PagedList.module.css";
import { ForkLink } from "@/domain/runs/ForkLink";
import { tokens } from "@/domain/runs/format";
import { RunFiles } from "@/domain/runs/RunFiles";
import { DemoBadge, runStatuses } from "@/domain/runs/status";
import { useAccess } from "@/session/access";
import { CallRecord } from "../CallRecord";
import styles from "../Explorer.module.css";

/** A run that was to generate a field, with each of its calls. */
export function FieldRun({ field, version, current, run }: Schemas["PipelineFieldRun"]) {
  const answerable = useAccess().canEdit && run.status === "waiting";
  return (
    <article aria-label={`Run for ${field}`} className={clsx(paged.stack, styles.run)}>
      <div>
        <div className={paged.line}>
          <h4>{field}</h4>
          <StatusBadge {...runStatuses[run.status]} />
          {run.status === "completed" && !current && <Badge>Not in use</Badge>}
          <DemoBadge model={run.model} />
          <Link
            to="/runs/$id"
            params={{ id: run.id }}
            className={clsx(buttonClass({ size: "sm", variant: answerable ? "primary" : "secondary" }), paged.end)}
          >
            {answerable ? "Answer the run" : "Open the run"}
          </Link>
          <ForkLink runID={run.id} size="sm" />
        </div>
        <p className={paged.aside}>
          {facts(
            `Version ${version}`,
            run.model,
            tokens(run.usage),
            run.cost_usd ? dollars(run.cost_usd) : null,
            run.tool_calls.length === 0 && "no tool calls",
          )}
        </p>
      </div>
      {run.tool_calls.map((call) => (
        <CallRecord key={`${call.round} ${call.id}`} call={call} runID={run.id} />
      ))}
      <RunFiles runID={run.id} given={[]} written={run.files} />
      {run.error && <p className={styles.quote}>{sentence(run.error)}</p>}
    </article>
  );
}
