import { Braces, GitFork } from "lucide-react";
import type { ReactNode } from "react";
import { IconButton } from "@/components/Button";
import styles from "./Conversation.module.css";
import { turnFacts } from "./format";
import { DemoBadge } from "./status";
import type { SummaryTurn, Turn } from "./transcript";

export type TurnActions = { onRequest: (turn: number) => void; onFork?: (turn: number) => void };

type Props = TurnActions & {
  turn: Turn | SummaryTurn;
  /** More buttons. */
  children?: ReactNode;
};

/** The rest of a turn's heading: what it took, and what can be done with it. */
export function TurnDetail({ turn, onRequest, onFork, children }: Props) {
  const cost = turnFacts(turn);
  return (
    <>
      <DemoBadge model={turn.model} />
      <span className={styles.cost} title={`Turn ${turn.number} · ${turn.model} · ${cost}`}>
        {cost}
      </span>
      <span className={styles.actions}>
        {children}
        {onFork && (
          <IconButton size="sm" icon={GitFork} label="Fork before this turn" onClick={() => onFork(turn.number)} />
        )}
        {!turn.kept && (
          <IconButton size="sm" icon={Braces} label="View the request" onClick={() => onRequest(turn.number)} />
        )}
      </span>
    </>
  );
}
