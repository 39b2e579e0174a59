import { ChevronsUpDown } from "lucide-react";
import { memo, useState } from "react";
import { Button } from "@/components/Button";
import { count } from "@/components/format";
import styles from "./Conversation.module.css";
import { InputMessage } from "./InputMessage";
import { RequestDialog } from "./RequestDialog";
import { RunEnding } from "./RunEnding";
import { DraftTurn, ModelTurn } from "./Turn";
import { hasEnded, isActive, isFinal, isTurn, type Summary, type Transcript } from "./transcript";

type Props = {
  transcript: Transcript;
  summary: Summary;
  onRetry?: () => void;
  /** Gets the number of the turn that ends an exchange. It should stay the same function. */
  onExample?: (turn: number) => void;
};

/** A run's messages, calls and results, from the prompt's last message on. */
export const Conversation = memo(function Conversation({ transcript, summary, onRetry, onExample }: Props) {
  const { entries, draft, progress } = transcript;
  const [unfolded, setUnfolded] = useState(false);
  const [requestOf, setRequestOf] = useState<number>();
  const firstTurn = entries.findIndex(isTurn);
  const folded = unfolded ? 0 : (firstTurn < 0 ? entries.length : firstTurn) - 1;
  const lastTurn = entries.findLast(isTurn);
  const modelIsNext = isActive(summary) && (lastTurn?.calls.every(isFinal) ?? true);

  return (
    <div className={styles.conversation}>
      {folded > 0 && (
        <Button
          size="sm"
          variant="ghost"
          icon={ChevronsUpDown}
          className={styles.unfold}
          onClick={() => setUnfolded(true)}
        >
          Show {count(folded, "earlier message")}
        </Button>
      )}
      {entries.map((entry, place) => {
        const key = `entry ${place}`; // entries are only ever appended
        if (!isTurn(entry)) {
          return place >= folded && <InputMessage key={key} message={entry.message} />;
        }
        const live = entry === lastTurn && !hasEnded(summary);
        return (
          <ModelTurn
            key={key}
            turn={entry}
            progress={live ? progress : undefined}
            onRequest={setRequestOf}
            onExample={onExample}
          />
        );
      })}
      {(modelIsNext || draft.text || draft.reasoning) && <DraftTurn {...draft} model={summary.model} />}
      <RunEnding summary={summary} onRetry={onRetry} onRequest={() => setRequestOf((lastTurn?.number ?? 0) + 1)} />
      {requestOf && <RequestDialog runID={summary.id} turn={requestOf} onClose={() => setRequestOf(undefined)} />}
    </div>
  );
});
