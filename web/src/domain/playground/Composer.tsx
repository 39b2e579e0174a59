import { ArrowUp, Play, RotateCcw, Square, X } from "lucide-react";
import type { KeyboardEvent } from "react";
import { Button, IconButton } from "@/components/Button";
import { commandKey } from "@/components/useShortcut";
import type { RunSummary } from "@/domain/runs/transcript";
import styles from "./Playground.module.css";
import type { Inputs } from "./useInputs";
import type { Step } from "./usePlayground";

const buttons = {
  start: { label: "Run", icon: Play, variant: "primary", showsKey: true },
  respond: { label: "Run", icon: Play, variant: "primary", showsKey: true },
  reply: { label: "Send", icon: ArrowUp, variant: "primary", showsKey: false },
  stop: { label: "Stop", icon: Square, variant: "secondary", showsKey: false },
} as const;

/** The button that starts over while a call waits. A plain Run would read as "go on" there. */
const startOver = { label: "Run again", icon: RotateCcw, variant: "secondary", showsKey: false } as const;

const placeholders: Record<RunSummary["status"], string> = {
  queued: "Reply when the model has answered",
  running: "Reply when the model has answered",
  waiting: "Answer the tool call above to go on",
  completed: "Reply to go on chatting",
  failed: "Retry, or Run to start again",
  cancelled: "Run to start again",
};

type Props = {
  inputs: Inputs;
  status?: RunSummary["status"];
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
  const { label, icon, variant, showsKey } = step === "start" && status === "waiting" ? startOver : buttons[step];
  const startsWithMessage = step === "start" && !status && !isBlank;
  const sendsMessage = step === "reply" || startsWithMessage;

  function sendOnEnter(event: KeyboardEvent) {
    const isPlainEnter = event.key === "Enter" && !event.shiftKey && !event.nativeEvent.isComposing;
    if (isPlainEnter && sendsMessage) {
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
          variant={variant}
          icon={icon}
          busy={busy}
          aria-keyshortcuts={step === "stop" ? undefined : "Control+Enter Meta+Enter"}
          onClick={onTake}
        >
          {label}
          {showsKey && <kbd aria-hidden>{commandKey} ↵</kbd>}
        </Button>
      </div>
    </div>
  );
}
