import { Link } from "@tanstack/react-router";
import clsx from "clsx";
import type { Schemas } from "@/api/client";
import { count } from "@/components/format";
import { optionsOf } from "@/components/Select";
import tones from "@/components/tones.module.css";
import { taskStatuses } from "../taskStatus";
import styles from "./Batches.module.css";

type Props = { pipeline: string; counts: Schemas["PipelineCounts"]; batch?: string };

/** The tasks of a batch or of a whole pipeline by status: a bar, and a link to each part of it. */
export function Progress({ pipeline, counts, batch }: Props) {
  const parts = optionsOf(taskStatuses).filter(({ value }) => counts[value] > 0);
  const total = parts.reduce((sum, { value }) => sum + counts[value], 0);
  const ended = total - counts.pending - counts.in_progress;
  const look = (status: keyof typeof counts) =>
    clsx(styles.part, status === "pending" ? styles.pending : tones[taskStatuses[status].tone]);
  return (
    <div className={styles.progress}>
      <div
        role="progressbar"
        aria-label="Tasks ended"
        aria-valuenow={ended}
        aria-valuemax={total}
        className={styles.bar}
      >
        {parts.map(({ value }) => (
          <span key={value} className={look(value)} style={{ flexGrow: counts[value] }} />
        ))}
      </div>
      <div className={styles.legend}>
        {parts.map(({ value, label }) => (
          <Link key={value} to="/pipelines/$name" params={{ name: pipeline }} search={{ batch, status: value }}>
            <span className={look(value)} />
            {counts[value].toLocaleString("en")} {label.toLowerCase()}
          </Link>
        ))}
        <span>{count(total, "row")}</span>
      </div>
    </div>
  );
}
