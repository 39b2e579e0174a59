import { useMutation } from "@tanstack/react-query";
import { ArrowUp, Play, RotateCcw, Square, X } from "lucide-react";
import { type DragEvent, type KeyboardEvent, type ReactNode, useState } from "react";
import { Button, IconButton } from "@/components/Button";
import { toastError } from "@/components/Toast";
import { commandKey } from "@/components/useShortcut";
import type { RunSummary } from "@/domain/runs/transcript";
import { AttachButton, AttachedFiles } from "./AttachedFiles";
import { forReply, readFiles, whyNoFiles } from "./files";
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
  /** Follows the note. */
  meter?: ReactNode;
  /** The prompt has run_code, and the next step can send files. */
  takesFiles: boolean;
};

/** The next message, and the one button that runs, sends and stops. */
export function Composer({ inputs, status, repliesOnly, step, busy, onTake, note, meter, takesFiles }: Props) {
  const { message, question } = inputs;
  const isBlank = message.trim() === "";
  const { label, icon, variant, showsKey } = step === "start" && status === "waiting" ? startOver : buttons[step];
  const startsWithMessage = step === "start" && !status && !isBlank;
  const sendsMessage = step === "reply" || startsWithMessage;

  const [hovered, setHovered] = useState(false);
  const attach = useMutation({
    mutationFn: (chosen: File[]) => readFiles(chosen, inputs.files),
    onSuccess: inputs.attach,
    onError: toastError,
  });

  function drag(event: DragEvent) {
    if (!event.dataTransfer.types.includes("Files")) {
      return;
    }
    event.preventDefault(); // or else the browser would leave the page for the file
    setHovered(takesFiles && event.type === "dragover");
    if (event.type === "drop") {
      drop([...event.dataTransfer.files]);
    }
  }

  function drop(files: File[]) {
    if (takesFiles) {
      attach.mutate(files);
    } else {
      toastError(
        new Error(repliesOnly && !status ? "A fork keeps its run's files. You can add more to a reply." : whyNoFiles),
      );
    }
  }

  function sendOnEnter(event: KeyboardEvent) {
    const isPlainEnter = event.key === "Enter" && !event.shiftKey && !event.nativeEvent.isComposing;
    if (isPlainEnter && sendsMessage) {
      event.preventDefault();
      onTake();
    }
  }

  return (
    // biome-ignore lint/a11y/noStaticElementInteractions: a button does what a drop does
    <div
      className={styles.composer}
      data-hovered={hovered || undefined}
      onDragOver={drag}
      onDragLeave={drag}
      onDrop={drag}
    >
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
      <AttachedFiles files={step === "start" ? inputs.files : forReply(inputs.files)} onRemove={inputs.detach} />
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
        {takesFiles && <AttachButton busy={attach.isPending} onFiles={attach.mutate} />}
        <div className={styles.note}>
          <span>{note}</span>
          {meter}
        </div>
        <Button
          variant={variant}
          icon={icon}
          busy={busy || attach.isPending}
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
