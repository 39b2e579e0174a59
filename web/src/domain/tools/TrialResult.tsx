import type { Schemas } from "@/api/client";
import { Badge } from "@/components/Badge";
import { reveal } from "@/components/focus";
import { duration } from "@/components/format";
import { ToolOutput } from "./ToolOutput";
import styles from "./Tools.module.css";

const verdicts = { ok: "OK", invalid: "Invalid arguments", error: "Error" };

/** What came of a test call of a tool. It scrolls into view when it appears. */
export function TrialResult({ trial }: { trial: Schemas["ToolTrial"] }) {
  return (
    <section ref={reveal} aria-label="Test result" className={styles.trialResult}>
      <div className={styles.verdict}>
        <Badge dot tone={trial.status === "ok" ? "success" : "danger"}>
          {verdicts[trial.status]}
        </Badge>
        {trial.status !== "invalid" && duration(trial.latency_ms)}
      </div>
      <ToolOutput text={trial.error || trial.result} images={trial.images} pdfs={trial.pdfs} />
    </section>
  );
}
