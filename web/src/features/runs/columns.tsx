import { Link } from "@tanstack/react-router";
import { MessagesSquare } from "lucide-react";
import { StatusBadge } from "@/components/Badge";
import { dollars, facts } from "@/components/format";
import { type Column, rowLink } from "@/components/Table";
import { Time } from "@/components/Time";
import { tokens } from "@/domain/runs/format";
import { SessionLink } from "@/domain/runs/SessionLink";
import { DemoBadge, runLook, ServedBadge, sideRuns, ToolsetBadge } from "@/domain/runs/status";
import { subjectOf } from "@/domain/runs/subject";
import type { RunSummary } from "@/domain/runs/transcript";
import styles from "./Runs.module.css";

export const columns: Column<RunSummary>[] = [
  { header: "Run", cell: (run) => <Subject run={run} /> },
  { header: "Status", width: 106, cell: (run) => <StatusBadge {...runLook(run)} /> },
  {
    header: "Model",
    width: 200,
    cell: (run) => (run.toolset ? <span className={styles.aside}>None</span> : <Model run={run} />),
  },
  { header: "Rounds", width: 64, align: "end", cell: (run) => !run.toolset && run.rounds },
  { header: "Started", width: 124, align: "end", cell: (run) => <Started run={run} /> },
];

function Subject({ run }: { run: RunSummary }) {
  const { name, version } = subjectOf(run);
  return (
    <>
      <Link to="/runs/$id" params={{ id: run.id }} className={rowLink}>
        {run.side_run ? sideRuns[run.side_run].label : name}
      </Link>{" "}
      <span className={styles.aside}>
        {facts(!run.side_run && version, run.forked_from && "fork", run.tools === "recorded" && "recorded")}
      </span>{" "}
      <ServedBadge served={run.served} />
      <ToolsetBadge toolset={run.toolset} />
      <p className={`truncate ${styles.aside}`}>{(run.error || run.output || run.tool || run.id).slice(0, 300)}</p>
    </>
  );
}

function Model({ run }: { run: RunSummary }) {
  return (
    <>
      {run.model} <DemoBadge model={run.model} />
      <p className={`truncate ${styles.aside}`}>
        {facts(tokens(run.usage), run.cost_usd !== null && dollars(run.cost_usd))}
      </p>
    </>
  );
}

/** The names that Toolroom gives to served conversations begin alike, so only the end of one is shown. */
const generatedStart = /^session_[0-9a-f]{24}/;

function Started({ run: { created_at, session } }: { run: RunSummary }) {
  return (
    <>
      <Time at={created_at} />
      {session && (
        <SessionLink session={session} className={styles.session}>
          <MessagesSquare role="img" aria-label="In the session" />
          <span className="truncate">{session.replace(generatedStart, "…")}</span>
        </SessionLink>
      )}
    </>
  );
}
