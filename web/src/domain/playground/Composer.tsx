import { ArrowUp, Play, RotateCcw, Square, X } from "lucide-react";
import type { KeyboardEvent } from "react";
import { Button, IconButton } from "@/components/Button";
import { commandKey } from "@/components/useShortcut";
import type { Summary } from "@/domain/runs/transcript";
import styles from "./Playground.module.css";
import type { Inputs } from "./useInputs";
import type { Step } from "./usePlayground";

const buttons = {
  start: { label: "Run", icon: Play },
  respond: { label: "Run", icon: Play },
  reply: { label: "Send", icon: ArrowUp },
  stop: { label: "Stop", icon: Square },
};

/** Run would read as "go on" beside a call that waits. */
const startOver = { label: "Run again", icon: RotateCcw };

const placeholders: Record<Summary["status"], string> = {
  queued: "Reply when the model has answered",
  running: "Reply when the model has answered",
  waiting: "Answer the tool call above to go on",
  completed: "Reply to go on chatting",
  failed: "Retry, or Run to start again",
  cancelled: "Run to start again",
};

type Props = {
  inputs: Inputs;
  status?: Summary["status"];
  repliesOnly?: boolean;
  step: Step;
  busy: boolean;
  onTake: () => void;
  note: string;
};

/** The next message, and the one button that runs, sends and stops. */
export function Composer({ inputs, status, repliesOnly, step, busy, onTake, note }: Props) {
  const { message, question } = inputs;
  const isBlank = message.trim() === "";
  const { label, icon } = step === "start" && status === "waiting" ? startOver : buttons[step];
  const sendsMessage = step === "reply" || (step === "start" && !status && !isBlank);

  function sendOnEnter(event: KeyboardEvent) {
    if (event.key === "Enter" && !event.shiftKey && !event.nativeEvent.isComposing && sendsMessage) {
      event.preventDefault();
      onTake();
    }
  }

  return (
    <div className={styles.composer}>
      {question && isBlank && step === "start" && (
        <div className={styles.question}>
          <p className="truncate" title={question}>
            {label} asks again: {question}
          </p>
          <IconButton
            size="sm"
            icon={X}
            label="Leave the question out"
            onClick={() => inputs.set({ question: undefined })}
          />
        </div>
      )}
      <textarea
        aria-label="Message"
        rows={1}
        hidden={repliesOnly && !status}
        placeholder={status ? placeholders[status] : "Add a message after the prompt's own (optional)"}
        value={message}
        onChange={(event) => inputs.set({ message: event.target.value })}
        onKeyDown={sendOnEnter}
      />
      <div className={styles.bar}>
        <span className="truncate" title={note}>
          {note}
        </span>
        <Button
          variant={label === "Run" || label === "Send" ? "primary" : "secondary"}
          icon={icon}
          busy={busy}
          aria-keyshortcuts={step === "stop" ? undefined : "Control+Enter Meta+Enter"}
          onClick={onTake}
        >
          {label}
          {label === "Run" && <kbd aria-hidden>{commandKey} ↵</kbd>}
        </Button>
      </div>
    </div>
  );
}
