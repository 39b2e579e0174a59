import { memo } from "react";
import { count } from "@/components/format";
import { Markdown } from "@/components/markdown/Markdown";
import styles from "./Conversation.module.css";
import { MessageFrame } from "./MessageFrame";
import { type TurnActions, TurnDetail } from "./TurnDetail";
import type { SummaryTurn } from "./transcript";

type Props = TurnActions & {
  turn: SummaryTurn;
  /** A later summary has taken its place. */
  replaced: boolean;
};

/** The turn in which the model summarised earlier messages, to make room in its window. */
export const SummaryMessage = memo(function SummaryMessage({ turn, replaced, ...actions }: Props) {
  const messages = count(turn.window?.summarized?.length ?? 0, "message");
  const followsAnother = turn.before.summaries.length > 0;
  return (
    <MessageFrame
      from="summary"
      id={`turn-${turn.number}`}
      mark={replaced ? { summarized: true } : undefined}
      detail={<TurnDetail turn={turn} {...actions} />}
    >
      <div className={styles.summary}>
        <p className={styles.aside}>
          To make room, this took the place of {followsAnother ? `the last summary and ${messages}` : messages}.
        </p>
        <Markdown text={turn.summary ?? ""} />
      </div>
    </MessageFrame>
  );
});
