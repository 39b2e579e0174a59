import { ArrowDown } from "lucide-react";
import { Button } from "@/components/Button";
import { count } from "@/components/format";
import { Notice } from "@/components/Notice";
import { textOf } from "@/domain/runs/content";
import { whyEnded } from "@/domain/runs/RunEnding";
import { totals } from "@/domain/runs/totals";
import { hasEnded, isTurn, openCalls, type RunSummary, type Transcript } from "@/domain/runs/transcript";
import styles from "./Runs.module.css";

type Props = { transcript: Transcript; summary: RunSummary; onShow: (turn: number, anchor: string) => void };

/** Says at the top of a long run's page how the run stands, as its end is far below, and leads there. */
export function Latest({ transcript, summary, onShow }: Props) {
  const { turns } = totals(transcript.entries);
  const turn = transcript.entries.findLast(isTurn);
  const waiting = openCalls(transcript);
  const [first] = waiting;
  const button = (
    <Button size="sm" icon={ArrowDown} onClick={() => onShow(turns, first?.id ?? `turn-${turns}`)}>
      {first ? "Show" : "Go to the end"}
    </Button>
  );
  if (first) {
    return (
      <Notice tone="warning" action={button}>
        Waiting for a person: {waiting.length === 1 ? <code>{first.name}</code> : count(waiting.length, "call")}.
      </Notice>
    );
  }
  const answer = summary.status === "completed" && turn && textOf(turn.message).slice(0, 1000);
  return (
    <Notice tone={summary.status === "failed" ? "danger" : "neutral"} action={button}>
      <p>{hasEnded(summary) ? whyEnded(summary) : `The run has taken ${count(turns, "turn")} so far.`}</p>
      {answer && <p className={styles.excerpt}>{answer}</p>}
    </Notice>
  );
}
