import type { ReactNode } from "react";
import { dollars, duration, facts } from "@/components/format";
import { Time } from "@/components/Time";
import { cacheSaving, cacheTokens, tokens } from "@/domain/runs/format";
import { DemoBadge, ServedBadge } from "@/domain/runs/status";
import { totals } from "@/domain/runs/totals";
import type { Entry, RunSummary } from "@/domain/runs/transcript";
import { WindowMeter } from "@/domain/runs/WindowMeter";
import styles from "./Runs.module.css";
import { usePromptOf } from "./usePromptOf";

/** What a run is of, and its totals so far. */
export function Overview({ summary, entries }: { summary: RunSummary; entries: Entry[] }) {
  const { usage, cost, cacheSaved, rounds, calls, workMS, window } = totals(entries);
  const { isDeleted } = usePromptOf(summary);
  const reasoning = usage.reasoning_tokens > 0 && `${usage.reasoning_tokens.toLocaleString("en")} reasoning`;
  const whyNoCost = summary.unmetered ? "Unknown" : "No price";
  const figures: Record<string, ReactNode> = {
    Prompt: !summary.side_run && (
      <>
        {facts(
          summary.prompt || "Unnamed",
          summary.prompt_version ? `v${summary.prompt_version}` : "unsaved",
          isDeleted && "deleted",
        )}{" "}
        <ServedBadge served={summary.served} />
      </>
    ),
    Model: (
      <>
        {summary.model} <DemoBadge model={summary.model} />
      </>
    ),
    Started: <Time at={summary.created_at} />,
    "Time at work": duration(workMS),
    Rounds: String(rounds),
    "Tool calls": calls.toLocaleString("en"),
    Tokens: facts(
      tokens(usage) || "Not reported",
      reasoning,
      summary.unmetered && tokens(usage) && "some not reported",
    ),
    Cost: cost === null ? whyNoCost : dollars(cost),
    [window?.limit ? "Window" : "Latest request"]: window && <WindowMeter window={window} />,
    Cache: facts(cacheTokens(usage), cost !== null && cacheSaving(cacheSaved)),
  };
  return (
    <dl className={styles.overview}>
      {Object.entries(figures)
        .filter(([, value]) => value)
        .map(([name, value]) => (
          <div key={name}>
            <dt>{name}</dt>
            <dd>{value}</dd>
          </div>
        ))}
    </dl>
  );
}
