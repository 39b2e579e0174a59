import { ArrowLeft, Check, MessageSquare, X } from "lucide-react";
import { type KeyboardEvent, useRef } from "react";
import { Input } from "@/components/Input";
import { LetterButton } from "@/components/KeyButton";
import { Notice } from "@/components/Notice";
import layout from "@/components/Sheet.module.css";
import styles from "./Scores.module.css";
import type { Scoring } from "./useScoring";

type Props = {
  scoring: Scoring;
  question: string;
  /** Takes the focus from the comment, so that the keys work again. */
  onCommented: () => void;
};

/** The foot of the queue: the question, a comment, and a button with its key for each thing that one can do. */
export function ScoringControls({ scoring, question, onCommented }: Props) {
  const { run, given, transcript, error } = scoring;
  const commentInput = useRef<HTMLInputElement>(null);
  const isUnread = !transcript.data; // no one may score what they have not been shown

  function leaveComment({ key, nativeEvent }: KeyboardEvent) {
    if ((key === "Enter" || key === "Escape") && !nativeEvent.isComposing) {
      onCommented();
    }
  }

  return (
    <>
      {error && (
        <Notice tone="danger" title="That was not saved">
          {error.message}
        </Notice>
      )}
      <div className={styles.question}>
        <strong>{run && question}</strong>
        <span role="status" className={styles.aside}>
          {whatWasSaid(scoring)}
        </span>
      </div>
      {run && (
        <div className={styles.comment}>
          <LetterButton letter="C" variant="ghost" icon={MessageSquare} onPress={() => commentInput.current?.focus()}>
            Comment
          </LetterButton>
          <Input
            ref={commentInput}
            aria-label="Comment"
            placeholder="Optional. Enter returns to the keys."
            spellCheck
            value={scoring.comment}
            onValue={scoring.setComment}
            onKeyDown={leaveComment}
          />
        </div>
      )}
      <div className={layout.actions}>
        <LetterButton
          letter="B"
          variant="ghost"
          icon={ArrowLeft}
          disabled={scoring.position === 0}
          onPress={scoring.back}
        >
          Back
        </LetterButton>
        <LetterButton letter="S" variant="ghost" disabled={!run} onPress={scoring.next}>
          {given ? "Keep" : "Skip"}
        </LetterButton>
        {given && (
          <LetterButton letter="U" variant="ghost" onPress={scoring.withdraw}>
            Undo
          </LetterButton>
        )}
        <span />
        <LetterButton letter="N" icon={X} disabled={isUnread} onPress={() => scoring.say(false)}>
          No
        </LetterButton>
        <LetterButton letter="Y" icon={Check} disabled={isUnread} onPress={() => scoring.say(true)}>
          Yes
        </LetterButton>
      </div>
    </>
  );
}

/** One run can look much like the next, so this confirms each score. */
function whatWasSaid({ given, previous, comment }: Scoring): string {
  if (given) {
    const isUnsaved = comment.trim() !== given.comment;
    return `You said ${given.yes ? "yes" : "no"} to this run.${isUnsaved ? " Answer again to save the comment." : ""}`;
  }
  return previous ? `You said ${previous.yes ? "yes" : "no"} to the last run.` : "";
}
