import { Link } from "@tanstack/react-router";
import type { ReactNode } from "react";
import { sentence } from "@/api/problem";
import { Badge, StatusBadge } from "@/components/Badge";
import { Time } from "@/components/Time";
import { giverOf } from "./format";
import type { RunScore } from "./queries";
import styles from "./Scores.module.css";

/** One score of one run: its value, who or what gave it, and why. Its children are its actions. */
export function GivenScore({ score, children }: { score: RunScore; children?: ReactNode }) {
  const { judge_run_id, error, reason, comment } = score;
  const words = error ? sentence(error) : (reason ?? comment);
  return (
    <div className={styles.given}>
      <Value {...score} />
      <div>
        <p className={styles.giver}>
          {giverOf(score)} · <Time at={score.scored_at} />
          {judge_run_id && (
            <>
              {" · "}
              <Link to="/runs/$id" params={{ id: judge_run_id }}>
                The judge's run
              </Link>
            </>
          )}
        </p>
        {words && <p className={styles.words}>{words}</p>}
      </div>
      {children}
    </div>
  );
}

/** From an expression or from code, 1 may as well be a count as a yes. A judge's and people's count as yes and no. */
function Value({ status, source, value }: RunScore) {
  if (status === "pending") {
    return <StatusBadge label="Pending" tone="accent" />;
  }
  if (value === null) {
    return <StatusBadge label="Error" tone="warning" />;
  }
  const isVerdict = source !== "cel" && source !== "code" && (value === 0 || value === 1);
  if (isVerdict) {
    return value === 1 ? <Badge tone="success">Yes (1)</Badge> : <Badge tone="danger">No (0)</Badge>;
  }
  return <Badge title={String(value)}>{value.toLocaleString("en", { maximumFractionDigits: 6 })}</Badge>;
}
