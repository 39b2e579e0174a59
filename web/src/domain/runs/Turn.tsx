import { BookmarkPlus, Braces, GitFork } from "lucide-react";
import { memo } from "react";
import { isObject, tryJSON } from "@/api/json";
import { sentence } from "@/api/problem";
import { StatusBadge } from "@/components/Badge";
import { IconButton } from "@/components/Button";
import { CopyButton } from "@/components/CopyButton";
import { CodeBlock } from "@/components/code/CodeBlock";
import { count, dollars, duration, facts } from "@/components/format";
import { Markdown } from "@/components/markdown/Markdown";
import { ToolOutput } from "@/domain/tools/ToolOutput";
import { CallAnswer } from "./CallAnswer";
import { CallCard } from "./CallCard";
import styles from "./Conversation.module.css";
import { textOf } from "./content";
import { callFacts, tokens } from "./format";
import { MessageFrame } from "./MessageFrame";
import { callStatuses, DemoBadge } from "./status";
import { type Call, isFinal, isOpen, type Progress, type Transcript, type Turn } from "./transcript";

type Props = {
  turn: Turn;
  /** Given only while the turn's calls can change. */
  progress?: Transcript["progress"];
  onRequest: (turn: number) => void;
  onExample?: (turn: number) => void;
  onFork?: (turn: number) => void;
};

/** An Assistant message with its calls, then a Tool message for each that has finished. */
export const ModelTurn = memo(function ModelTurn({ turn, progress, onRequest, onExample, onFork }: Props) {
  const text = textOf(turn.message);
  const cost = turn.kept
    ? "Kept"
    : facts(
        duration(turn.latency_ms),
        turn.attempts > 1 && count(turn.attempts, "attempt"),
        turn.images_left_out ? `${count(turn.images_left_out, "image")} not shown` : null,
        turn.unmetered ? "Tokens not reported" : tokens(turn.usage),
        turn.cost_usd !== null && dollars(turn.cost_usd),
      );
  const detail = (
    <>
      <DemoBadge model={turn.model} />
      <span className={styles.cost} title={`${turn.model} · ${cost}`}>
        {cost}
      </span>
      <span className={styles.actions}>
        {text && <CopyButton text={text} label="Copy the answer" />}
        {onExample && turn.calls.length === 0 && (
          <IconButton
            size="sm"
            icon={BookmarkPlus}
            label="Add to the prompt as an example"
            onClick={() => onExample(turn.number)}
          />
        )}
        {onFork && (
          <IconButton size="sm" icon={GitFork} label="Fork before this turn" onClick={() => onFork(turn.number)} />
        )}
        {!turn.kept && (
          <IconButton size="sm" icon={Braces} label="View the request" onClick={() => onRequest(turn.number)} />
        )}
      </span>
    </>
  );
  return (
    <>
      <MessageFrame from="assistant" id={`turn-${turn.number}`} detail={detail}>
        <Reasoning text={turn.message.reasoning} />
        {text ? <Answer text={text} /> : turn.calls.length === 0 && <p className="muted">The answer is empty.</p>}
        {turn.calls.map((call) => (
          <LiveCall key={call.id} call={call} live={progress !== undefined} progress={progress?.[call.id]} />
        ))}
      </MessageFrame>
      {turn.calls.filter(isFinal).map((call) => (
        <ToolMessage key={call.id} call={call} />
      ))}
    </>
  );
});

/** The turn in flight, or what had come of it when the run was stopped. */
export function PartialTurn({ text, reasoning, model }: Transcript["partial"] & { model: string }) {
  return (
    <MessageFrame from="assistant" detail={<DemoBadge model={model} />}>
      <Reasoning text={reasoning} />
      {text ? (
        <Markdown text={text} />
      ) : (
        <span role="img" aria-label="Waiting for the model" className={styles.thinking} />
      )}
    </MessageFrame>
  );
}

function Answer({ text }: { text: string }) {
  const value = tryJSON(text);
  const isStructured = isObject(value) || Array.isArray(value);
  return isStructured ? <CodeBlock className={styles.output} code={text} unfolded /> : <Markdown text={text} />;
}

function Reasoning({ text }: { text?: string }) {
  return (
    text && (
      <details className={styles.reasoning}>
        <summary>Reasoning</summary>
        <p className={styles.verbatim}>{text}</p>
      </details>
    )
  );
}

function LiveCall({ call, live, progress }: { call: Call; live: boolean; progress?: Progress }) {
  return (
    <CallCard call={call} badge={<StatusBadge {...callStatuses[call.status]} />} facts={callFacts(call)}>
      {call.status === "running" && progress && (
        <p className={styles.callNote}>
          {progress.total !== undefined && (
            <progress aria-label={progress.message ?? "Progress"} value={progress.done} max={progress.total} />
          )}
          {progress.message ?? "In progress"}
        </p>
      )}
      {!isFinal(call) && call.error && <p className={styles.callNote}>{sentence(call.error)}</p>}
      {live && isOpen(call) && <CallAnswer call={call} />}
    </CallCard>
  );
}

const ToolMessage = memo(function ToolMessage({ call }: { call: Call }) {
  const detail = (
    <>
      <code className={styles.id} title={call.id}>
        {call.name}
      </code>
      {call.truncated && <span className={styles.cost}>Cut to fit the limit</span>}
    </>
  );
  return (
    <MessageFrame from="tool" detail={detail}>
      <div className={styles.output} data-failed={call.status === "ok" ? undefined : true}>
        <ToolOutput text={call.status === "ok" ? call.result : call.error} images={call.images} />
      </div>
    </MessageFrame>
  );
});
