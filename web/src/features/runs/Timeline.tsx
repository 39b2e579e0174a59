import { Sparkles, SquareFunction } from "lucide-react";
import { duration } from "@/components/format";
import tones from "@/components/tones.module.css";
import { callStatuses } from "@/domain/runs/status";
import styles from "./Runs.module.css";
import type { Span } from "./spans";

const minBar = "4px";

/** Each turn and call as a bar in time. A click shows it in the conversation. */
export function Timeline({ spans }: { spans: Span[] }) {
  return (
    <ol aria-label="Timeline" className={styles.timeline}>
      {spans.map(({ turn, call, left, width }) => {
        const anchor = call?.id ?? `turn-${turn.number}`;
        const { label, tone } = call ? callStatuses[call.status] : { label: "", tone: "accent" };
        const Icon = call ? SquareFunction : Sparkles;
        const succeeded = call?.status === "ok" && call.attempts > 0;
        return (
          <li key={anchor}>
            <button type="button" onClick={() => document.getElementById(anchor)?.scrollIntoView()}>
              <span className={styles.step} data-call={call && true}>
                <Icon aria-hidden />
                {call ? <code className="truncate">{call.name}</code> : `Turn ${turn.number}`}
              </span>
              <span className={styles.track}>
                <span
                  className={tones[tone]}
                  style={{ left: `min(${left * 100}%, 100% - ${minBar})`, minWidth: minBar, width: `${width * 100}%` }}
                />
              </span>
              <span className={styles.took}>{!call || succeeded ? duration((call ?? turn).latency_ms) : label}</span>
            </button>
          </li>
        );
      })}
    </ol>
  );
}
