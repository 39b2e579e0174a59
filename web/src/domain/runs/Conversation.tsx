import clsx from "clsx";
import { ChevronsUpDown } from "lucide-react";
import { memo, type ReactNode, useState } from "react";
import { Badge } from "@/components/Badge";
import { Button } from "@/components/Button";
import { count } from "@/components/format";
import styles from "./Conversation.module.css";
import { textOf } from "./content";
import { InputMessage } from "./InputMessage";
import { RequestDialog } from "./RequestDialog";
import { RunEnding } from "./RunEnding";
import { ModelTurn, PartialTurn } from "./Turn";
import { type Entry, hasEnded, isActive, isFinal, isTurn, type RunSummary, type Transcript } from "./transcript";
import { Warnings } from "./Warnings";

type Props = {
  transcript: Transcript;
  summary: RunSummary;
  onRetry?: () => void;
  /** Gets the number of the turn that ends an exchange. It should stay the same function. */
  onExample?: (turn: number) => void;
  /** Gets the number of a turn to be asked again. It too should stay the same function. */
  onFork?: (turn: number) => void;
  /** The turn at which the run parts from another. */
  differsAt?: number;
  /** For the element whose children are the prompt, each turn, and the ending. */
  className?: string;
};

/** A run's messages, calls and results, from the prompt's last message on. */
export const Conversation = memo(function Conversation(props: Props) {
  const { transcript, summary, onRetry, onExample, onFork, differsAt, className } = props;
  const { entries, partial, progress, warnings } = transcript;
  const [requestOf, setRequestOf] = useState<number>();
  const firstTurn = entries.findIndex(isTurn);
  const prompt = firstTurn < 0 ? entries : entries.slice(0, firstTurn);
  const steps = stepsOf(entries.slice(prompt.length));
  const lastTurn = entries.findLast(isTurn);
  const modelIsNext = isActive(summary) && (lastTurn?.calls.every(isFinal) ?? true);

  const showsPartial = modelIsNext || partial.text || partial.reasoning;
  const ending = (
    <>
      {showsPartial && <PartialTurn {...partial} model={summary.model} />}
      <RunEnding
        summary={summary}
        lastText={lastTurn ? textOf(lastTurn.message) : ""}
        onRetry={onRetry}
        onRequest={() => setRequestOf(steps.length)}
      />
    </>
  );
  return (
    <div className={clsx(styles.conversation, className)}>
      <Prompt entries={prompt} warnings={warnings} />
      {steps.map(({ number, followUp, turn }) => (
        <Step key={number} marked={number === differsAt}>
          <Messages entries={followUp} />
          {turn ? (
            <ModelTurn
              turn={turn}
              progress={turn === lastTurn && !hasEnded(summary) ? progress : undefined}
              onRequest={setRequestOf}
              onExample={onExample}
              onFork={onFork}
            />
          ) : (
            ending
          )}
        </Step>
      ))}
      {requestOf && <RequestDialog runID={summary.id} turn={requestOf} onClose={() => setRequestOf(undefined)} />}
    </div>
  );
});

/** Gives each turn with what a user said just before it, and then one step for what follows the last. */
function stepsOf(entries: Entry[]) {
  const ends = [...entries.flatMap((entry, index) => (isTurn(entry) ? index : [])), entries.length];
  return ends.map((end, i) => ({
    number: i + 1,
    followUp: entries.slice((ends[i - 1] ?? -1) + 1, end),
    turn: entries.slice(end, end + 1).find(isTurn),
  }));
}

function Step({ marked, children }: { marked: boolean; children: ReactNode }) {
  return (
    <div className={styles.step} data-marked={marked || undefined} tabIndex={marked ? -1 : undefined}>
      {marked && <Badge tone="accent">First difference</Badge>}
      {children}
    </div>
  );
}

function Prompt({ entries, warnings }: { entries: Entry[]; warnings?: string[] }) {
  const [unfolded, setUnfolded] = useState(false);
  const folded = unfolded ? 0 : entries.length - 1;
  return (
    <div className={styles.step}>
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
      <Messages entries={entries} from={folded} />
      <Warnings warnings={warnings} />
    </div>
  );
}

function Messages({ entries, from = 0 }: { entries: Entry[]; from?: number }) {
  return entries.map((entry, index) => {
    const key = `entry ${index}`; // entries are only ever appended
    return index >= from && !isTurn(entry) && <InputMessage key={key} message={entry.message} />;
  });
}
