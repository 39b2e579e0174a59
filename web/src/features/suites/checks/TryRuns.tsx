import { Link } from "@tanstack/react-router";
import type { ReactNode } from "react";
import { sideRuns } from "@/domain/runs/status";
import { formatScore } from "@/domain/suites/checks/figures";
import type { Try } from "@/domain/suites/checks/queries";
import styles from "./Check.module.css";

/** The links to a try's run and to its side runs, and its scores with their reasons. */
export function TryRuns({ of, isOnly }: { of: Try; isOnly: boolean }) {
  const { number, run_id, scores = [], side_runs = [] } = of;
  // A judge that has given a score is linked from that.
  const others = side_runs.filter((side) => !scores.some((score) => score.run_id === side.run_id));
  return (
    <div>
      <p className={styles.runs}>
        {run_id ? (
          <RunLink id={run_id}>{isOnly ? "Open the run" : `Try ${number}`}</RunLink>
        ) : (
          <span>{isOnly ? "It" : `Try ${number}`} has no run.</span>
        )}
        {others.map((side) => {
          const alike = others.filter(({ role }) => role === side.role);
          return (
            <RunLink key={side.run_id} id={side.run_id}>
              {sideRuns[side.role].label} {alike.length > 1 && alike.indexOf(side) + 1}
            </RunLink>
          );
        })}
      </p>
      {scores.map(({ name, value, reason, run_id: judge }) => (
        <p key={name} className={styles.score}>
          <strong>
            {name}: {formatScore(value)}
          </strong>{" "}
          {reason && `· ${reason} `}
          {judge && <RunLink id={judge}>{sideRuns.judge.label}</RunLink>}
        </p>
      ))}
    </div>
  );
}

function RunLink({ id, children }: { id: string; children: ReactNode }) {
  return (
    <Link to="/runs/$id" params={{ id }}>
      {children}
    </Link>
  );
}
